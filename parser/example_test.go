package parser_test

import (
	"fmt"
	"log"

	"github.com/loopcast/loopcast/parser"
)

func ExampleParse() {
	source := `#include "tuning.h"
#ifdef WITH_CLEAR
void clear(int n, float *a) { for (int i = 0; i < n; i++) a[i] = 0; }
#endif`
	file, err := parser.Parse("clear.c", []byte(source), parser.Options{Flags: []string{"-DWITH_CLEAR"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Functions())
	for _, w := range file.Warnings() {
		fmt.Println(w.Line, w.Message)
	}
	// Output:
	// [clear]
	// 1 header tuning.h not found: add its folder with -I
}
