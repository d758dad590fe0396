package predict_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopcast/loopcast/predict"
)

var waves = predict.Source{Path: "waves.c", Text: []byte(`#include <math.h>
void waves(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = sin(x[i]) * exp(x[i]);
}
`)}

func ExampleLoad() {
	predictor, err := predict.Load(predict.Options{Predictor: "analytic"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predictor.Name())

	_, err = predict.Load(predict.Options{Model: "missing.model"})
	fmt.Println(err)
	// Output:
	// analytic
	// missing.model: no such file or directory
}

// Threads pay only once there is enough work.
func ExamplePredictor_Score() {
	predictor, err := predict.Load(predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, n := range []float64{4, 1e7} {
		seconds := map[string]float64{}
		for _, variant := range []string{"as_written", "cpu"} {
			request := predict.Request{Source: waves, Set: map[string]float64{"n": n}, Device: "xeon-16", Variant: variant}
			score, err := predictor.Score(context.Background(), request)
			if err != nil {
				log.Fatal(err)
			}
			seconds[variant] = score.Seconds
		}
		fmt.Printf("n = %.0f: threads pay: %t\n", n, seconds["cpu"] < seconds["as_written"])
	}
	// Output:
	// n = 4: threads pay: false
	// n = 10000000: threads pay: true
}

func ExamplePredictor_Advise() {
	predictor, err := predict.Load(predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	advice, err := predictor.Advise(context.Background(), waves, predict.AdviseOptions{Set: map[string]float64{"n": 1e7}, Devices: []string{"xeon-16"}})
	if err != nil {
		log.Fatal(err)
	}
	// advice.Apply(choices) would give the patched file.
	choices := advice.Choose(predict.DefaultPolicy())
	for _, c := range choices {
		fmt.Printf("line %d: build with %s; checks that %s\n", c.Region.Line, c.Option.Flags, c.Option.Guards[0])
	}
	// Output: line 3: build with -fopenmp; checks that x and y do not overlap
}

// The first loop is worth a GPU. The second is a recurrence, which stays on the CPU.
func ExamplePredictor_Place() {
	source := predict.Source{Text: []byte(`#include <math.h>
void field(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += 1 / sqrt(1 + x[i] * x[j]);
  for (int i = 1; i < n; i++)
    y[i] += sin(y[i - 1]);
}`)}
	predictor, err := predict.Load(predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := predictor.Place(context.Background(), source, predict.PlaceOptions{Set: map[string]float64{"n": 1e6}, Devices: []string{"xeon-16", "h100-sxm"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, kernel := range plan.Kernels {
		fmt.Println("line", kernel.Line, "on", kernel.Device)
	}
	// Output:
	// line 3 on h100-sxm
	// line 6 on xeon-16
}
