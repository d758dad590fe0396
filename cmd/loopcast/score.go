package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/predict"
)

func scoreCommand() *cobra.Command {
	s := &scorer{said: map[string]bool{}}
	cmd := &cobra.Command{
		Use:   "score [FILE]",
		Short: "Answer JSON Lines, for compilers and tuners",
		Long: `Read one request on each line, and answer each on a line, in order, as soon as it is known.

A request has "file" or "source", and may have "id", "function", "set", "device", "threads",
"cc", "flags", "line", "variant" and "precision". The command's own flags are its defaults.
"against" is a second request to compare with, which adds "speedup" and "speedup_low" to the answer.
A bad line gets {"id": ..., "error": "..."}, and the rest go on.`,
		Example: `  echo '{"id": 1, "file": "kernel.c", "set": {"n": 4096}, "variant": "cpu"}' | loopcast score`,
		Args:    cobra.MaximumNArgs(1), RunE: action(s.run),
	}
	s.register(cmd, "json")
	s.registerPrecision(cmd)
	return cmd
}

type scorer struct {
	project
	predictor *predict.Predictor
	// flawed is set by a bad line or a warning.
	flawed atomic.Bool

	mutex sync.Mutex
	said  map[string]bool
}

// job is a line on its way to being answered.
type job struct {
	line   []byte
	err    error
	answer chan []byte
}

const (
	// maxLineBytes leaves room for the largest source, escaped.
	maxLineBytes = 2*files.MaxSourceBytes + 1<<20
	// Several workers share each core, since those on one file wait while it is parsed.
	workersPerCore = 8
)

func (s *scorer) run(ctx context.Context, args []string) (err error) {
	if err = s.load(nil); err != nil {
		return err
	} else if _, err = s.policy(s.loadPredictor); err != nil {
		return err // an unknown default device would fail every line
	}
	if s.predictor, err = s.loadPredictor(); err != nil {
		return err
	}
	input, err := files.Open(append(args, "-")[0])
	if err != nil {
		return err
	}
	defer input.Close()
	if s.toStdout() {
		err = s.stream(ctx, input, os.Stdout)
	} else {
		var answers bytes.Buffer
		if err = s.stream(ctx, input, &answers); err == nil {
			err = s.write(answers.Bytes())
		}
	}
	if err == nil && s.strict && s.flawed.Load() {
		return badInput
	}
	return err
}

func (s *scorer) stream(ctx context.Context, in io.Reader, out io.Writer) error {
	workers := workersPerCore * runtime.GOMAXPROCS(0)
	waiting, inOrder := make(chan job), make(chan job, 4*workers)
	for range workers {
		go func() {
			for j := range waiting {
				j.answer <- s.answer(ctx, j.line, j.err)
			}
		}()
	}
	var readErr error
	go func() {
		defer close(inOrder)
		defer close(waiting)
		for reader := bufio.NewReaderSize(files.Text(in), 1<<16); readErr == nil; {
			j := job{answer: make(chan []byte, 1)}
			if j.line, j.err, readErr = readLine(reader); len(bytes.TrimSpace(j.line)) > 0 || j.err != nil {
				inOrder <- job{answer: j.answer}
				waiting <- j
			}
		}
	}()
	writer := bufio.NewWriter(out)
	for j := range inOrder {
		if len(j.answer) == 0 {
			_ = writer.Flush() // an error comes again from Write
		}
		if _, err := writer.Write(<-j.answer); err != nil {
			return err
		} else if len(inOrder) == 0 {
			_ = writer.Flush()
		}
	}
	if errors.Is(readErr, io.EOF) {
		readErr = nil
	}
	return cmp.Or(readErr, writer.Flush())
}

var errLongLine = errors.New("the line is longer than 33 MiB")

// readLine reads to the next line end. It passes over a line that is too long, and returns that as a refusal.
func readLine(reader *bufio.Reader) (line []byte, refusal, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		if piece, err = reader.ReadSlice('\n'); len(line)+len(piece) > maxLineBytes {
			line, refusal = nil, errLongLine
		} else if refusal == nil {
			line = append(line, piece...)
		}
	}
	return line, refusal, err
}

type scored struct {
	ID json.RawMessage `json:"id"`
	*predict.Prediction
	*grounds
	*comparison
	Error string `json:"error,omitempty"`
}

type comparison struct {
	Speedup    float64 `json:"speedup"`
	SpeedupLow float64 `json:"speedup_low"`
}

// grounds is what an answer rests on.
type grounds struct {
	Guessed     bool     `json:"guessed"`
	Assumptions []string `json:"assumptions"`
}

func (s *scorer) answer(ctx context.Context, line []byte, err error) []byte {
	var out scored
	var asked question
	if err == nil {
		asked, err = s.question(line)
		out.ID = asked.id
	}
	if err == nil {
		err = s.fill(ctx, &out, asked)
	}
	if err != nil {
		out.Error = err.Error()
		s.flawed.Store(true)
	}
	text, _ := json.Marshal(out) // the id was read as JSON, and predictions are finite
	return append(text, '\n')
}

func (s *scorer) fill(ctx context.Context, out *scored, asked question) error {
	score, err := s.score(ctx, asked.request)
	if err != nil {
		return err
	}
	if asked.against != nil {
		other, err := s.score(ctx, *asked.against)
		if err != nil {
			return fmt.Errorf("against: %w", err)
		}
		out.comparison = &comparison{}
		out.Speedup, out.SpeedupLow = score.SpeedupOver(other.Prediction)
	}
	out.Prediction, out.grounds = &score.Prediction, &grounds{score.Guessed(), score.Assumptions()}
	return nil
}

func (s *scorer) score(ctx context.Context, request predict.Request) (*predict.Score, error) {
	score, err := s.predictor.Score(ctx, request)
	if err == nil {
		for _, w := range append(score.Warnings(), score.UnreadLoops()...) {
			s.warnOnce(w.String())
		}
	}
	return score, err
}

const maxWarnings = 1000

func (s *scorer) warnOnce(text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.flawed.Store(true); !s.said[text] && len(s.said) < maxWarnings {
		s.said[text] = true
		say("warning: %s", text)
	}
}
