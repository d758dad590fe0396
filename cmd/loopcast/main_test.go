package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/loopcast/loopcast/internal/testkit"
)

// TestMain puts a loopcast on the PATH, for scripts and for tests that start it themselves.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"loopcast": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: testkit.Path("scripts"), RequireExplicitExec: true, RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": scriptExits, "json": scriptJSON},
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", testkit.Path("examples"))
			env.Setenv("FORMATS", testkit.Path("formats"))
			// The search for settings stops at the top of a repository.
			return os.Mkdir(env.WorkDir+"/.git", 0o755)
		},
	})
}

// exitStatus is that of a command which ran, and -1 for any other.
func exitStatus(err error) int {
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// scriptExits is "exits STATUS COMMAND ARG...".
func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND ARG...")
	}
	if err := ts.Exec(args[1], args[2:]...); strconv.Itoa(exitStatus(err)) != args[0] {
		ts.Fatalf("want status %s, got %v", args[0], err)
	}
}

// scriptJSON is "json PATH KEY[=VALUE]...": standard output has these keys at a path such as .regions.0.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: json PATH KEY[=VALUE]...")
	}
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	for _, arg := range args[1:] {
		key, want, compared := strings.Cut(arg, "=")
		node, found := document, true
		for step := range strings.FieldsFuncSeq(args[0]+"."+key, func(r rune) bool { return r == '.' }) {
			if node, found = jsonChild(node, step); !found {
				ts.Fatalf("%s.%s: there is no %s", args[0], key, step)
			}
		}
		if got := fmt.Sprint(node); compared && got != want {
			ts.Fatalf("%s.%s is %s, not %s", args[0], key, got, want)
		}
	}
}

// jsonChild finds an object's member, a list's element, or a list's "length".
func jsonChild(node any, step string) (child any, found bool) {
	switch node := node.(type) {
	case map[string]any:
		child, found = node[step]
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i < len(node) {
			return node[i], true
		}
		return len(node), step == "length"
	}
	return child, found
}
