package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/loopcast/loopcast/internal/base/toolchain"
)

// Flag is a compiler flag that changes how a file is read, in GCC's short spelling.
type Flag struct{ Name, Value string }

func (f Flag) String() string { return f.Name + f.Value }

// IsMacro reports whether the flag defines or undefines one. The value of any other is a path.
func (f Flag) IsMacro() bool { return f.Name == "-D" || f.Name == "-U" }

// IsForced reports whether the flag names a file to read before the source.
func (f Flag) IsForced() bool { return f.Name == "-include" || f.Name == "-imacros" }

// spellings maps those of GCC and Clang to the short ones. "" marks a flag whose value only has to be passed over.
var spellings = map[string]string{
	"-D": "-D", "-U": "-U", "-I": "-I", "-iquote": "-iquote", "-isystem": "-isystem", "-idirafter": "-idirafter",
	"-include": "-include", "-imacros": "-imacros",
	"--define-macro": "-D", "--undefine-macro": "-U", "--include-directory": "-I", "--include-directory-after": "-idirafter",
	"--include": "-include", "--imacros": "-imacros",
	"-include-pch": "", "-isystem-after": "", "-o": "", "-MF": "", "-MT": "", "-MQ": "", "-Xlinker": "", "-Xassembler": "",
}

// microsoftSpellings are those of cl.exe, which takes / or - before each.
var microsoftSpellings = [][2]string{
	{"D", "-D"}, {"U", "-U"}, {"I", "-I"}, {"FI", "-include"}, {"external:I", "-isystem"}, {"imsvc", "-isystem"}, {"clang:", ""},
}

// IsMicrosoft reports whether a command is for cl.exe or clang-cl.
func IsMicrosoft(args []string) bool {
	// A launcher, such as ccache, may come first.
	return slices.Contains(args, "--driver-mode=cl") || slices.ContainsFunc(args[:min(len(args), 2)], func(arg string) bool {
		name := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(arg, `\`, "/"))), ".exe")
		return name == "cl" || name == "clang-cl"
	})
}

// SplitCommand splits a command or a response file into words. For cl.exe a backslash escapes only a quote.
func SplitCommand(text string, microsoft bool) ([]string, error) {
	if microsoft {
		text = strings.NewReplacer(`\"`, `\"`, `\`, "/", "'", `\'`).Replace(text)
	}
	return shlex.Split(strings.ReplaceAll(text, " #", ` \#`))
}

const maxResponseFiles = 100

// Reader supplies the files that flags name. It reports a missing one with an error that matches fs.ErrNotExist.
type Reader func(path string) ([]byte, error)

// withResponses replaces each @file by its words.
func withResponses(args []string, dir string, read Reader) ([]string, error) {
	for count, i := 0, 0; i < len(args); {
		name, isResponse := strings.CutPrefix(args[i], "@")
		if !isResponse {
			i++
			continue
		}
		count++
		if count > maxResponseFiles {
			return nil, fmt.Errorf("@%s: more than %d response files are followed", name, maxResponseFiles)
		}
		words, err := readResponse(Resolve(dir, name), read, IsMicrosoft(args))
		if err != nil {
			return nil, fmt.Errorf("the response file %w", err)
		}
		args = slices.Concat(args[:i], words, args[i+1:])
	}
	return args, nil
}

func readResponse(path string, read Reader, microsoft bool) ([]string, error) {
	raw, err := read(path)
	if err != nil {
		return nil, err
	}
	text, err := ReadAll(path, Text(bytes.NewReader(raw)), 2*MaxSourceBytes)
	words, splitErr := SplitCommand(string(text), microsoft)
	return words, cmp.Or(err, Describe(path, splitErr))
}

// unwrapped spells cl.exe's flags as GCC's, and puts those that the driver only passes on after its own, as drivers do.
func unwrapped(args []string) []string {
	var own, passed []string
	microsoft := IsMicrosoft(args)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		list, isList := strings.CutPrefix(arg, "-Wp,")
		switch {
		case isList:
			passed = append(passed, strings.Split(list, ",")...)
		case (arg == "-Xclang" || arg == "-Xpreprocessor") && i+1 < len(args):
			i++
			passed = append(passed, args[i])
		case microsoft:
			own = append(own, fromMicrosoft(arg))
		default:
			own = append(own, arg)
		}
	}
	return append(own, passed...)
}

func fromMicrosoft(arg string) string {
	arg = strings.ReplaceAll(arg, `\`, "/")
	for _, spelling := range microsoftSpellings {
		for _, prefix := range []string{"/", "-"} {
			value, matches := strings.CutPrefix(arg, prefix+spelling[0])
			// A source under /Users or /Data is no flag.
			if matches && !(prefix == "/" && IsSource(arg)) {
				if spelling[1] == "-D" && !strings.Contains(value, "=") {
					value = strings.Replace(value, "#", "=", 1)
				}
				return spelling[1] + value
			}
		}
	}
	return arg
}

// joined splits a flag that has its value in the same word.
func joined(arg string) (Flag, bool) {
	if name, value, valued := strings.Cut(arg, "="); valued && strings.HasPrefix(name, "--") {
		return Flag{spellings[name], value}, spellings[name] != ""
	}
	for _, name := range []string{"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"} {
		if value, matches := strings.CutPrefix(arg, name); matches {
			return Flag{name, value}, arg != "-I-"
		}
	}
	return Flag{}, false
}

// PreprocessorFlags picks the macros, include folders and forced includes out of a compiler's arguments. It opens no response file.
func PreprocessorFlags(args []string) ([]Flag, error) {
	var flags []Flag
	args = unwrapped(args)
	for i := 0; i < len(args); i++ {
		name, separate := spellings[args[i]]
		switch {
		case !separate:
			if flag, found := joined(args[i]); found {
				flags = append(flags, flag)
			}
			continue
		case name != "" && i+1 == len(args):
			return nil, fmt.Errorf("the flag %s needs a value", args[i])
		case name != "":
			flags = append(flags, Flag{name, args[i+1]})
		}
		i++
	}
	return flags, nil
}

// ResolveFlags reads a compiler's arguments as it would in dir. It keeps the preprocessor's flags, with
// their paths resolved, and those that may change what code means or how fast it runs.
func ResolveFlags(args []string, dir string, read Reader) (resolved []string, err error) {
	args, err = withResponses(args, dir, read)
	if err != nil {
		return nil, err
	}
	flags, err := PreprocessorFlags(args)
	for _, flag := range flags {
		if !flag.IsMacro() && !(flag.IsForced() && isMissing(read, Resolve(dir, flag.Value))) {
			flag.Value = Resolve(dir, flag.Value)
		}
		resolved = append(resolved, flag.String())
	}
	for _, arg := range unwrapped(args) {
		arg = strings.Replace(arg, "-fp:", "/fp:", 1)
		if toolchain.Counts(arg) {
			resolved = append(resolved, arg)
		}
	}
	return resolved, err
}

// isMissing tells a forced include that is left to be found in the include folders.
func isMissing(read Reader, path string) bool {
	_, err := read(path)
	return errors.Is(err, fs.ErrNotExist)
}
