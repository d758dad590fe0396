// Package guard keeps a bug that one file sets off from ending the program.
package guard

import "fmt"

// File, when deferred, turns a panic into an error that names the file.
func File(name string, err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%s: internal error, which is a bug in loopcast: %v", name, problem)
	}
}
