// Package compdb finds a file's macros and include folders in compile_commands.json
// or compile_flags.txt. It reads the commands, and never runs them.
package compdb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/toolchain"
)

const (
	commandsName = "compile_commands.json"
	flagsName    = "compile_flags.txt"
	// MaxBytes is the size of the largest database that is read.
	MaxBytes = 512 << 20
)

// Finder gives each file its flags. It is safe for concurrent use.
type Finder struct {
	read func(path string) ([]byte, error)
	// named is the database that the user gave, if any.
	named *database

	mutex sync.Mutex
	found map[string]lookup
	// asked holds each database that has been asked about a source, with the first that it lacked.
	asked map[*database]*coverage
}

type coverage struct {
	matched bool
	lacked  string
}

type lookup struct {
	*database
	err error
}

// New makes a Finder. location is a database or its folder; if it is "", each
// file gets the nearest one in or above its own folder, or in a build folder there.
func New(location string, read func(path string) ([]byte, error)) (f *Finder, err error) {
	f = &Finder{read: read, found: map[string]lookup{}, asked: map[*database]*coverage{}}
	if extension := strings.ToLower(filepath.Ext(location)); extension == ".json" || extension == ".txt" {
		f.named, err = f.load(location)
	} else if location != "" {
		f.named, err = f.first(filepath.Join(location, commandsName), filepath.Join(location, flagsName))
		if f.named == nil && err == nil {
			err = fmt.Errorf("%s: has no %s or %s", location, commandsName, flagsName)
		}
	}
	return f, err
}

// Builds returns the flags of each of a file's entries, with their paths resolved.
func (f *Finder) Builds(path string) ([][]string, error) {
	if f.named != nil {
		return f.builds(f.named, path)
	}
	near := f.nearest(filepath.Dir(path))
	if near.database == nil {
		return nil, near.err
	}
	return f.builds(near.database, path)
}

// Sources lists the real paths of all the files in a file's database, if that has the file.
func (f *Finder) Sources(path string) []string {
	db := f.named
	if db == nil {
		db = f.nearest(filepath.Dir(path)).database
	}
	if db == nil || db.entries[files.Real(path)] == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(db.entries))
}

// nearest remembers its answer for each folder on the way, since score asks again on every line.
func (f *Finder) nearest(start string) (near lookup) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var passed []string
	for dir := range files.Ancestors(start) {
		var known bool
		near, known = f.found[dir]
		if known {
			break
		}
		passed = append(passed, dir)
		near.database, near.err = f.first(filepath.Join(dir, commandsName), filepath.Join(dir, flagsName), filepath.Join(dir, "build", commandsName))
		if near.database != nil || near.err != nil {
			break
		}
	}
	for _, dir := range passed {
		f.found[dir] = near
	}
	return near
}

func (f *Finder) first(paths ...string) (*database, error) {
	for _, path := range paths {
		if db, err := f.load(path); !errors.Is(err, fs.ErrNotExist) {
			return db, err
		}
	}
	return nil, nil
}

type entry struct {
	Directory, File, Command string
	Arguments                []string
}

type database struct {
	path string
	// entries is by the files' real paths. common is for every file.
	entries map[string][]*entry
	common  *entry
}

func (f *Finder) load(path string) (*database, error) {
	raw, err := f.read(path)
	if err != nil {
		return nil, err
	}
	text, err := files.ReadAll(path, files.Text(bytes.NewReader(raw)), MaxBytes)
	if err != nil {
		return nil, err
	}
	db := &database{path: path, entries: map[string][]*entry{}}
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		db.common = &entry{Directory: filepath.Dir(path)}
		for line := range strings.Lines(string(text)) {
			// People write "-I include" on one line, although the format wants two.
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "-") && len(line) > 2 {
				name, value, _ := strings.Cut(line, " ")
				if _, lacksValue := files.PreprocessorFlags([]string{name}); lacksValue != nil && value != "" {
					db.common.Arguments, line = append(db.common.Arguments, name), strings.TrimSpace(value)
				}
			}
			if line != "" {
				db.common.Arguments = append(db.common.Arguments, line)
			}
		}
		return db, nil
	}
	var entries []entry
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, describe(path, text, err)
	}
	for i := range entries {
		e := &entries[i]
		e.Directory = files.Resolve(filepath.Dir(path), strings.ReplaceAll(e.Directory, `\`, "/"))
		key := files.Real(files.Resolve(e.Directory, strings.ReplaceAll(e.File, `\`, "/")))
		db.entries[key] = append(db.entries[key], e)
	}
	return db, nil
}

func describe(path string, text []byte, err error) error {
	offset := int64(0)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = mismatch.Offset, errors.New("expected a list of objects with directory, file, and arguments or command")
	}
	return fmt.Errorf("%s:%d: %w", path, 1+bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")), err)
}

func (f *Finder) builds(db *database, path string) (builds [][]string, err error) {
	entries := []*entry{db.common}
	if db.common == nil {
		entries = db.entries[files.Real(path)]
	}
	if files.IsSource(path) {
		f.note(db, path, len(entries) > 0)
	}
	for _, e := range entries {
		flags, err := e.flags(f.read)
		if err != nil {
			return nil, fmt.Errorf("%s: the flags for %s: %w", db.path, path, err)
		}
		builds = append(builds, flags)
	}
	return builds, nil
}

func (f *Finder) note(db *database, path string, matched bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.asked[db] == nil {
		f.asked[db] = &coverage{lacked: path}
	}
	c := f.asked[db]
	c.matched, c.lacked = c.matched || matched, min(c.lacked, path)
}

// Warnings names each database that has had no entry for any source so far.
func (f *Finder) Warnings() (warnings []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for db, c := range f.asked {
		if !c.matched {
			const text = "%s: has no entry for %s, which is read without its flags: if the project has moved, generate it again"
			warnings = append(warnings, fmt.Sprintf(text, db.path, c.lacked))
		}
	}
	slices.Sort(warnings)
	return warnings
}

func (e *entry) flags(read files.Reader) (flags []string, err error) {
	args := e.Arguments
	if len(args) == 0 {
		microsoft, _ := files.SplitCommand(e.Command, true) // only to see which compiler it is for
		args, err = files.SplitCommand(e.Command, files.IsMicrosoft(microsoft))
	}
	if err != nil {
		return nil, err
	}
	flags, err = files.ResolveFlags(args, e.Directory, read)
	return append(toolchain.Implied(args), flags...), err
}
