// Command loopcast predicts the runtime of C and OpenMP loops, and ranks changes and devices for them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/report"
)

// version is set when a release is built.
var version string

func versionText() string {
	if info, found := debug.ReadBuildInfo(); version == "" && found && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	} else if version == "" {
		return "devel"
	}
	return version
}

// status ends the command with an exit status, once all that there is to say has been said.
type status int

const (
	badInput    status = 1
	badUsage    status = 2
	gateClosed  status = 3
	interrupted status = 130
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// inputError is a failure of a command that was properly called. Any other error is one of usage.
type inputError struct{ error }

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// action adapts a command's body to cobra, and marks its errors.
func action(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := body(cmd.Context(), args)
		_, misused := errors.AsType[usageError](err)
		if _, ended := errors.AsType[status](err); err == nil || misused || ended {
			return err
		} else if errors.Is(err, context.Canceled) {
			return interrupted
		}
		return inputError{err}
	}
}

// interruptible lets a long command tidy up. A second signal ends it at once.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// say writes a line to standard error.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, report.Plain(fmt.Sprintf(format, args...)))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "loopcast",
		Short: "Predict the runtime of C and OpenMP loops, and rank changes and devices for them",
		Long: `loopcast says how long each loop nest of a C file takes on a CPU, GPU, TPU or dataflow
chip, and which change and device are best, without compiling or running anything.

Exit status: 0 done, 1 bad input, 2 bad usage, 3 a finding past --fail-on.`,
		Example: `  loopcast advise kernel.c --set n=4096
  loopcast review --base origin/main --format markdown`,
		Version: versionText(), SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(adviseCommand(), predictCommand(), inspectCommand(), graphCommand(), scoreCommand(), reviewCommand(), placeCommand(),
		devicesCommand(), datasetCommand(), trainCommand(), evalCommand(), calibrateCommand(), learnCommand())
	return root
}

func run() int {
	cmd, err := rootCommand().ExecuteC()
	if ended, ok := errors.AsType[status](err); ok || err == nil {
		return int(ended)
	} else if _, ok := errors.AsType[inputError](err); ok {
		say("loopcast: %v", err)
		return int(badInput)
	}
	fmt.Fprintf(os.Stderr, "loopcast: %v\nSee \"%s --help\".\n", err, cmd.CommandPath())
	return int(badUsage)
}

func main() { os.Exit(run()) }
