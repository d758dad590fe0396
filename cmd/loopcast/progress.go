package main

import (
	"fmt"
	"os"
	"slices"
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
		p.bar = p.display.AddBar(
			0,
			mpb.PrependDecorators(decor.Name(label+" ")),
			mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.AverageETA(decor.ET_STYLE_GO)),
		)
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

// fileProgress shows nothing for a quick run. In a longer one it names the file that has been worked on longest.
type fileProgress struct {
	verb          string
	stop, stopped chan struct{}

	mutex       sync.Mutex
	active      []*activeFile
	done, total int
}

type activeFile struct {
	name  string
	since time.Time
	named bool
}

// A file that takes slowFile is named in the log too.
const slowFile = 10 * time.Second

func newFileProgress(verb string) *fileProgress {
	f := &fileProgress{verb: verb, stop: make(chan struct{}), stopped: make(chan struct{})}
	go f.show()
	return f
}

func (f *fileProgress) start(name string, total int) (done func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	file := &activeFile{name: name, since: time.Now()}
	f.active, f.total = append(f.active, file), total
	return func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.active = slices.DeleteFunc(f.active, func(other *activeFile) bool { return other == file })
		f.done++
	}
}

func (f *fileProgress) show() {
	defer close(f.stopped)
	bar := sync.OnceValue(newProgress)
	for shown := false; ; shown = true {
		select {
		case <-time.After(time.Second):
			f.draw(bar())
		case <-f.stop:
			if shown {
				bar().close()
			}
			return
		}
	}
}

func (f *fileProgress) draw(bar *progress) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.active) > 0 {
		bar.update(f.verb+" "+report.Plain(f.active[0].name), f.done, f.total)
	}
	for _, file := range f.active {
		if !file.named && time.Since(file.since) > slowFile {
			file.named = true
			bar.say("%s: is taking long", file.name)
		}
	}
}

func (f *fileProgress) close() {
	close(f.stop)
	<-f.stopped
}

// counter is update under one label, as a job's options take it.
func (p *progress) counter(label string) func(done, total int) {
	return func(done, total int) { p.update(label, done, total) }
}

func (p *progress) warn(err error) { p.say("warning: %v", err) }
