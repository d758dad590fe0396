package parser_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/parser"
)

// nameUnder gives the value that a file's macro NAME has after some lines.
func nameUnder(t *testing.T, lines, flags string) string {
	t.Helper()
	headers := map[string]string{
		"conf/name.h":   "#define NAME set\n",
		"conf/text.h":   "#define NAME set\nvoid extra(void) {}\n",
		"flags.rsp":     "-O2\r\n@more.rsp\r\n",
		"more.rsp":      `"-DNAME=set"`,
		"quote/which.h": "#define NAME quote\n",
		"plain/which.h": "#define NAME plain\n",
		"sys/which.h":   "#define NAME sys\n",
		"wrap/which.h":  "#include_next <which.h>\n",
	}
	options := parser.Options{Flags: strings.Fields(flags), ReadFile: inMemory(headers)}
	file, err := parser.Parse("k.c", []byte(lines+"\nvoid NAME(void) {}\n"), options)
	require.NoError(t, err)
	require.Empty(t, file.Warnings(), flags)
	return file.Functions()[0]
}

func TestEveryWayToDefineAMacroCounts(t *testing.T) {
	for _, flags := range []string{
		"-imacros conf/text.h", "-Wp,-DNAME=set", "-Wp,-U,X,-D,NAME=set", "-Xpreprocessor -DNAME=set", "--define-macro=NAME=set",
		"@flags.rsp", "cl.exe /DNAME=set", "cl.exe /D NAME=set", "cl -DNAME#set", `clang-cl /Iconf /FIname.h`, "--include=conf/name.h",
		"-include name.h -Iconf", "-Xclang -include -Xclang conf/name.h",
	} {
		assert.Equal(t, "set", nameUnder(t, "", flags), flags)
	}
	assert.Equal(t, "NAME", nameUnder(t, "", "cc /DNAME=set"), "only cl.exe takes a slash")
}

func TestHeadersAreSearchedInTheCompilersOrder(t *testing.T) {
	const quoted, angled = `#include "which.h"`, "#include <which.h>"
	for _, c := range []struct{ line, flags, want string }{
		{quoted, "-isystem sys -Iplain -iquote quote", "quote"},
		{angled, "-isystem sys -Iplain -iquote quote", "plain"},
		{angled, "-idirafter plain -isystem sys", "sys"},
		{angled, "-Isys -Iplain -isystem sys", "plain"},
		{angled, "-Iwrap -isystem sys", "sys"},
	} {
		assert.Equal(t, c.want, nameUnder(t, c.line, c.flags), "%s under %s", c.line, c.flags)
	}
}
