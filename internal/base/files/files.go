// Package files reads and writes the user's files within loopcast's limits.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSourceBytes is the size of the largest C file or header that is read.
const MaxSourceBytes = 16 << 20

// ReadSource reads a C file or header.
func ReadSource(path string) ([]byte, error) { return Read(path, MaxSourceBytes) }

// Read reads a regular file of at most limit bytes. Pipes and devices are
// refused, since reading one may never end.
func Read(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, Describe(path, fs.ErrNotExist)
	case err != nil:
		return nil, Describe(path, err)
	case info.IsDir():
		return nil, fmt.Errorf("%s: is a directory", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: is not a regular file", path)
	case info.Size() > limit:
		return nil, tooLarge(path, limit)
	}
	if err := noteRead(info); err != nil {
		return nil, Describe(path, err)
	}
	text, err := os.ReadFile(path)
	return text, Describe(path, err)
}

// ReadAll reads a stream of at most limit bytes. name is for messages.
func ReadAll(name string, r io.Reader, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(text)) > limit {
		return nil, tooLarge(name, limit)
	}
	return text, Describe(name, err)
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s: the file is larger than %d MiB", name, limit>>20)
}

// Describe words a file error as "path: cause". It keeps nil.
func Describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Text decodes UTF-8, or UTF-16 with a byte order mark, and drops the mark.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadText reads a settings file as Text does.
func ReadText(path string, limit int64) ([]byte, error) {
	raw, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	return ReadAll(path, Text(bytes.NewReader(raw)), 2*limit)
}
