package files

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// Output is a file that the process means to replace, and so must not read.
type Output struct {
	path string
	// existing is nil unless a file is there now.
	existing fs.FileInfo
	read     atomic.Bool
}

// outputs holds each *Output. Inputs are opened in many packages, and all of them through Read or Open.
var outputs sync.Map

var errIsOutput = errors.New("is both an input and the output: name another file to write")

// Reserve makes any later reading of the file at path fail, and then its writing.
func Reserve(path string) *Output {
	o := &Output{path: path}
	_, stream := descriptor(path)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !stream {
		o.existing = info
		outputs.Store(o, nil)
	}
	return o
}

// Check fails if the file has been an input.
func (o *Output) Check() error {
	if o.read.Load() {
		return Describe(o.path, errIsOutput)
	}
	return nil
}

// Write replaces the file, unless it has been an input.
func (o *Output) Write(data []byte) error {
	if err := o.Check(); err != nil {
		return err
	}
	return Write(o.path, data)
}

// noteRead refuses a reserved file.
func noteRead(info fs.FileInfo) (err error) {
	for key := range outputs.Range {
		if o := key.(*Output); os.SameFile(o.existing, info) {
			o.read.Store(true)
			err = errIsOutput
		}
	}
	return err
}

// StdinName stands for standard input in messages.
const StdinName = "<stdin>"

// Open opens a file or a stream to read, or standard input for "-".
func Open(path string) (file *os.File, err error) {
	if path == "-" {
		file, path = os.Stdin, StdinName
	} else if file, err = os.Open(path); err != nil {
		return nil, Describe(path, err)
	}
	info, err := file.Stat()
	if err == nil {
		err = noteRead(info)
	}
	if err != nil {
		return nil, errors.Join(Describe(path, err), file.Close())
	}
	return file, nil
}
