package main

import (
	"bytes"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/report"
)

// output is where a command's result goes, and in which format.
type output struct {
	path, format string
	file         *files.Output
}

// register adds -o, and --format if there are formats. The first is the default.
func (o *output) register(cmd *cobra.Command, formats ...string) {
	cmd.Flags().VarP(value{"string", "", o.choose}, "output", "o", "write to this `file`, not to standard output")
	if len(formats) > 0 {
		o.format = formats[0]
		choiceFlag(cmd, &o.format, "format", "how to write the result", formats...)
	}
}

// choose reserves the file at once, so that nothing is read from it.
func (o *output) choose(path string) error {
	o.path = path
	if !o.toStdout() {
		o.file = files.Reserve(path)
	}
	return nil
}

func (o *output) toStdout() bool { return o.path == "" || o.path == "-" }

func (o *output) write(data []byte) error {
	if !o.toStdout() {
		return o.file.Write(data)
	}
	_, err := os.Stdout.Write(data)
	return err
}

func (o *output) json(document any) error {
	var text bytes.Buffer
	if err := report.JSON(&text, document); err != nil {
		return err
	}
	return o.write(text.Bytes())
}

// show writes a document as JSON if that is the format, and otherwise what draw makes of it.
func (o *output) show(document any, draw func(*report.Terminal)) error {
	if o.format == "json" {
		return o.json(document)
	}
	t := &report.Terminal{}
	if window := int(os.Stdout.Fd()); o.toStdout() && term.IsTerminal(window) {
		t.Width, _, _ = term.GetSize(window)
		t.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 && o.toStdout() {
		t.Width = columns
	}
	draw(t)
	return o.write([]byte(t.String()))
}
