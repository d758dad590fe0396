package measure

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Timing is a variant's time, or why it has none.
type Timing struct {
	Seconds, Fastest, Slowest float64
	Repeats                   int
	// Pace is the time of the driver's fixed kernel, run just before and after.
	Pace float64
	Err  error
}

// errBusy is the cause of a timing that was dropped.
var errBusy = errors.New("other programs kept the machine busy; --allow-load keeps such timings")

const (
	attempts   = 3
	retryPause = 300 * time.Millisecond
)

// run times some variants of the linked driver. An error means that none could be timed.
func (b *Bench) run(ctx context.Context, program string, values []float64, threads int, variants []variant, wanted []int) (map[int]Timing, error) {
	// Idle threads spin for a while, so what runs on one thread goes first.
	wanted = slices.Clone(wanted)
	slices.SortStableFunc(wanted, func(a, b int) int { return int(ast.Truth(variants[a].threaded) - ast.Truth(variants[b].threaded)) })
	timings := map[int]Timing{}
	for attempt := 1; len(wanted) > 0; {
		watch := watchLoad()
		found, used, err := b.runOnce(ctx, program, values, threads, variants, wanted)
		switch {
		case err != nil:
			return nil, err
		case b.AllowLoad || !watch.disturbed(used):
			for i, timing := range found {
				timings[wanted[i]] = timing
			}
			wanted = wanted[len(found):]
		case attempt == attempts:
			return nil, errBusy
		default:
			attempt++
			time.Sleep(retryPause)
		}
	}
	return timings, nil
}

// runOnce gives the timings of the wanted variants as far as the first that ends the process, and the processor time that it took.
func (b *Bench) runOnce(ctx context.Context, program string, values []float64, threads int, variants []variant, wanted []int) ([]Timing, time.Duration, error) {
	enough := map[bool]string{false: "0.025", true: "0.003"}[b.brief]
	args := []string{sizes.Number(b.Timeout.Seconds()), enough, strconv.Itoa(threads)}
	for _, x := range values {
		args = append(args, sizes.Number(x))
	}
	args = append(args, "--")
	for _, i := range wanted {
		args = append(args, strconv.Itoa(i))
	}
	// The driver has its own alarm; this is for a kernel that defeats it.
	limited, cancel := context.WithTimeout(ctx, b.Timeout*time.Duration(len(wanted)+2))
	defer cancel()
	command := b.command(limited, program, args...)
	if slices.ContainsFunc(wanted, func(i int) bool { return variants[i].offloads }) {
		command.Env = append(command.Env, "OMP_TARGET_OFFLOAD=MANDATORY")
	}
	output, failure := command.Output()
	if ctx.Err() != nil {
		return nil, 0, ctx.Err()
	}
	rest, ready := strings.CutPrefix(string(output), "ready\n")
	var timings []Timing
	for line := range strings.Lines(rest) {
		timings = append(timings, parseTiming(line))
	}
	if len(timings) < len(wanted) && (ready || len(timings) == 0) {
		timings = append(timings, Timing{Err: b.describeEnd(failure)})
	}
	if !ready {
		return nil, 0, timings[0].Err
	}
	return timings[:min(len(timings), len(wanted))], command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}

func parseTiming(line string) (t Timing) {
	if _, err := fmt.Sscanf(line, "time %g %g %g %d %g", &t.Seconds, &t.Fastest, &t.Slowest, &t.Repeats, &t.Pace); err != nil {
		return Timing{Err: errors.New(strings.TrimSpace(strings.TrimPrefix(line, "fault ")))}
	} else if !(t.Fastest > 0) {
		return Timing{Err: errors.New("it is too short to time")}
	}
	return t
}

func (b *Bench) describeEnd(err error) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return errors.Join(errors.New("it ended the program"), err)
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGALRM {
		return fmt.Errorf("it ran for more than %s", b.Timeout)
	}
	said, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
	return fmt.Errorf("it crashed (%s)", strings.TrimSuffix(fmt.Sprintf("%v: %.200s", err, said), ": "))
}
