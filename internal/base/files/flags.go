package files

import (
	"fmt"
	"slices"
	"strings"
)

// Flag is a compiler flag that changes how a file is read.
type Flag struct{ Name, Value string }

// PreprocessorFlags picks the macros, include folders and forced includes out of a compiler's arguments.
func PreprocessorFlags(args []string) ([]Flag, error) {
	var flags []Flag
	for i := 0; i < len(args); i++ {
		for _, name := range [...]string{"-D", "-U", "-I", "-isystem", "-iquote", "-include"} {
			value, matches := strings.CutPrefix(args[i], name)
			if !matches || args[i] == "-include-pch" {
				continue
			}
			if value == "" {
				i++
				if i == len(args) {
					return nil, fmt.Errorf("the flag %s needs a value", name)
				}
				value = args[i]
			}
			flags = append(flags, Flag{name, value})
			break
		}
	}
	return flags, nil
}

// RebaseFlags keeps the preprocessor's flags, with their relative paths resolved against dir, and those that may change what code means.
func RebaseFlags(args []string, dir string) ([]string, error) {
	flags, err := PreprocessorFlags(args)
	var rebased []string
	for _, flag := range flags {
		if flag.Name != "-D" && flag.Name != "-U" {
			flag.Value = Resolve(dir, flag.Value)
		}
		rebased = append(rebased, flag.Name+flag.Value)
	}
	for _, arg := range args {
		if slices.Contains(dialectFlags, strings.Replace(arg, "-fno-", "-f", 1)) {
			rebased = append(rebased, arg)
		}
	}
	return rebased, err
}

var dialectFlags = strings.Fields(`-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -fmath-errno
	-frounding-math -fstrict-aliasing -fwrapv -fstrict-overflow -ffp-model=fast -ffp-model=precise -ffp-model=strict
	/fp:fast /fp:precise /fp:strict`)
