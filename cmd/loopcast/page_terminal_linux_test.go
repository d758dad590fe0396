package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/loopcast/loopcast/internal/testkit"
)

// adviceInWindow runs advise with a real terminal of some width as its output.
func adviceInWindow(t *testing.T, width uint16) string {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer screen.Close()
	require.NoError(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(int(screen.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: width}))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	shown := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(screen) // it ends with an error, once the terminal is closed
		shown <- all
	}()
	defer func(args []string, stdout *os.File) { os.Args, os.Stdout = args, stdout }(os.Args, os.Stdout)
	os.Args, os.Stdout = []string{"loopcast", "advise", testkit.Path("examples", "matmul.c"), "--predictor", "analytic"}, terminal
	assert.Zero(t, run())
	require.NoError(t, terminal.Close())
	return string(<-shown)
}

func TestTerminalWidthAndColour(t *testing.T) {
	t.Setenv("COLUMNS", "")
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	coloured := adviceInWindow(t, 60)
	assert.Contains(t, coloured, "\x1b[32m")
	for line := range strings.Lines(text.StripEscape(coloured)) {
		assert.LessOrEqual(t, text.StringWidth(strings.TrimRight(line, "\r\n")), 60, line)
	}
	assert.NotContains(t, callIn(t, testkit.Path("examples"), "advise", "matmul.c").stdout, "\x1b", "a file gets no colour")
	t.Setenv("NO_COLOR", "1")
	assert.Equal(t, text.StripEscape(coloured), adviceInWindow(t, 60))
}
