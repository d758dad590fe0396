package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/loopcast/loopcast/internal/report"
)

// progress draws a bar on a terminal, and writes a line now and then to anything else. It is safe for concurrent use.
type progress struct {
	mutex sync.Mutex
	label string
	last  time.Time
	// Both are nil unless standard error is a terminal.
	display *mpb.Progress
	bar     *mpb.Bar
}

const logInterval = 30 * time.Second

func newProgress() *progress {
	p := &progress{last: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.display = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40), mpb.WithRefreshRate(time.Second/2))
	}
	return p
}

func (p *progress) update(label string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.display == nil {
		if time.Since(p.last) > logInterval {
			say("%s: %d of %d", label, done, total)
			p.last = time.Now()
		}
		return
	}
	if p.bar == nil || label != p.label {
		p.dropBar()
		p.label = label
		p.bar = p.display.AddBar(0, mpb.PrependDecorators(decor.Name(label+" ")), mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.AverageETA(decor.ET_STYLE_GO)))
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

func (p *progress) dropBar() {
	if p.bar != nil {
		p.bar.Abort(true)
	}
}

// say writes a line above the bar.
func (p *progress) say(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.last = time.Now(); p.bar == nil {
		say(format, args...)
	} else {
		fmt.Fprintln(p.display, report.Plain(fmt.Sprintf(format, args...)))
	}
}

func (p *progress) close() {
	if p.dropBar(); p.display != nil {
		p.display.Wait()
	}
}
