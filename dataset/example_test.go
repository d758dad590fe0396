package dataset_test

import (
	"fmt"
	"log"
	"os"

	"github.com/loopcast/loopcast/dataset"
)

// A tuner can keep its own timings as a dataset, to train on later.
func ExampleAppend() {
	dir, err := os.MkdirTemp("", "timings")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	timing := dataset.Row{File: "saxpy.c", Set: map[string]float64{"n": 4096}, Device: "xeon-16", Threads: 1, Seconds: 1.5e-6}
	if _, err := dataset.Append(dir, []dataset.Row{timing, timing}); err != nil {
		log.Fatal(err)
	}
	d, err := dataset.Read(dir)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range d.Rows {
		fmt.Println(row.File, row.Set, row.Device, row.Seconds)
	}
	// Output: saxpy.c map[n:4096] xeon-16 1.5e-06
}
