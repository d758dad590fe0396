package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/internal/lab/measure"
	"github.com/loopcast/loopcast/internal/project/config"
)

// compilerFlags is the toolchain as the command line has it. Only this is ever run: a project's settings may be a stranger's.
type compilerFlags struct {
	cc string
	// cflags is nil unless it is given, since an empty one means no flags.
	cflags *string
}

func (c *compilerFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.cc, "cc", "", "the C compiler's `command`, gcc or clang (default: the build's, or clang; to build with, $CC or cc)")
	cmd.Flags().Func("cflags", "its `flags` (default: the build's, or \""+measure.DefaultCFlags+"\")", func(flags string) error {
		c.cflags = &flags
		return nil
	})
}

func (c compilerFlags) cflagsOr(otherwise string) string { return *cmp.Or(c.cflags, &otherwise) }

// over gives the flags to predict for: the command line's, or else the settings'.
func (c compilerFlags) over(settings *config.Config, read files.Reader) ([]string, error) {
	command, ccErr := files.SplitCommand(cmp.Or(c.cc, settings.CC), false)
	flags, err := files.SplitCommand(c.cflagsOr(settings.CFlags), false)
	if err = cmp.Or(ccErr, err); err != nil {
		return nil, usagef("--cc and --cflags cannot be split into words: %v", err)
	}
	if c.cflags == nil {
		flags, err = files.ResolveFlags(flags, settings.Dir, read)
	}
	if compiler := toolchain.Of(command); compiler != "" {
		flags = append(flags, toolchain.CompilerFlag+compiler)
	}
	return flags, err
}
