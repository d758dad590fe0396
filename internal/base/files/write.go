package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/google/renameio/v2"
)

// Write gives a file new contents, and keeps its permissions, its owner and every link to it. It refuses a read-only file.
// A stream or a device is written to as it is.
func Write(path string, data []byte) error { return Describe(path, write(path, data)) }

func write(path string, data []byte) error {
	if number, open := descriptor(path); open {
		return writeDescriptor(number, data)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return renameio.WriteFile(path, data, 0o644, renameio.WithTempDir(filepath.Dir(path)))
	case !info.Mode().IsRegular():
		return os.WriteFile(path, data, 0o644)
	}
	if err := checkWritable(path, info); err != nil {
		return err
	}
	target := Real(path)
	pending, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithStaticPermissions(info.Mode().Perm()))
	if err != nil {
		return err
	}
	defer pending.Cleanup()
	if _, err := pending.Write(data); err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	if owner.Nlink == 1 && pending.Chown(int(owner.Uid), int(owner.Gid)) == nil {
		return pending.CloseAtomicallyReplace()
	}
	// A new file would not be this one. The copy beside it outlives a crash.
	return cmp.Or(pending.Sync(), overwrite(target, data))
}

func checkWritable(path string, info fs.FileInfo) error {
	const mayWrite = 2
	if info.Mode().Perm()&0o222 == 0 || syscall.Access(path, mayWrite) != nil {
		return errors.New("is read-only, so it is left alone")
	}
	return nil
}

// overwrite puts the old contents back if the new ones do not fit.
func overwrite(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(data, 0); err != nil {
		data = old
		_, _ = file.WriteAt(old, 0) // into room that it had
	}
	return cmp.Or(err, file.Truncate(int64(len(data))), file.Sync(), file.Close())
}

// Append adds to the end of a file: all of some data, or none of it.
func Append(path string, data []byte) error {
	info, err := os.Stat(path)
	if err == nil {
		err = checkWritable(path, info)
	}
	if err != nil {
		return Describe(path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return Describe(path, err)
	}
	if _, err = file.Write(data); err != nil {
		err = errors.Join(err, file.Truncate(info.Size()))
	}
	return Describe(path, cmp.Or(err, file.Close()))
}

// descriptor finds the file descriptor that a path such as /dev/stdout names.
func descriptor(path string) (number int, found bool) {
	const mostLinks = 40
	for range mostLinks {
		dir := Real(filepath.Dir(path))
		if dir == "/dev/fd" || dir == fmt.Sprintf("/proc/%d/fd", os.Getpid()) {
			number, err := strconv.Atoi(filepath.Base(path))
			return number, err == nil
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = Resolve(dir, next)
	}
	return 0, false
}

// writeDescriptor shares the stream's position, which opening its path anew would not.
func writeDescriptor(number int, data []byte) error {
	copied, err := syscall.Dup(number)
	if err != nil {
		return err
	}
	stream := os.NewFile(uintptr(copied), "")
	_, err = stream.Write(data)
	return cmp.Or(err, stream.Close())
}
