// Package config reads a project's defaults from .loopcast.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/model"
)

// Config is a project's settings, with their paths resolved. Zero values are settings that were not given.
type Config struct {
	// Dir holds the file. It is "" if there is none.
	Dir string

	Devices                         []string
	Threads                         int
	Sizes                           map[string]float64
	Model, Predictor                string
	Flags                           []string
	CompileCommands, CC, CFlags     string
	Entry, Profile                  string
	Args                            []string
	Paths, Exclude                  []string
	MinSpeedup, MinSeconds          *float64
	FailOn                          []string
	StrictAlias, StrictFP, Resident bool
	AssumeDistinct, ReorderFP       bool
}

// FindingKinds lists what fail_on may name.
var FindingKinds = []string{"race", "slowdown", "advice"}

const formatVersion = "1"

// Find looks for the file in a directory and those above it, as far as the top of a repository. It returns "" if there is none.
func Find(dir string) string {
	return FindAmong(dir, func(path string) bool {
		_, err := os.Lstat(path)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// FindAmong is Find in another state of the tree.
func FindAmong(dir string, exists func(path string) bool) string {
	for dir := range files.Ancestors(dir) {
		for _, name := range []string{".loopcast.yaml", ".loopcast.yml"} {
			if exists(filepath.Join(dir, name)) {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}

// Parse reads the text of the file at path.
func Parse(path string, text []byte) (*Config, error) {
	pairs, err := files.YAMLMapping(path, text)
	if err != nil {
		return nil, err
	}
	// A later version's keys are not mistakes, so this is checked first.
	if version := pairs.Value("version"); version != nil && version.Value != formatVersion {
		return nil, fmt.Errorf("%s:%d: version %q is not one that this loopcast reads (%s)", path, version.Line, version.Value, formatVersion)
	}
	c := &Config{Dir: filepath.Dir(path)}
	for _, pair := range pairs {
		if pair.Node.ShortTag() == "!!null" {
			continue
		}
		if err := c.set(strings.ReplaceAll(pair.Key, "-", "_"), pair.Node); err != nil {
			return nil, fmt.Errorf("%s:%d: %s: %w", path, pair.Line, pair.Key, err)
		}
	}
	return c, nil
}

const keys = "version, devices, threads, sizes, model, predictor, include, define, compile_commands, paths, exclude, " +
	"entry, args, profile, cc, cflags, " +
	"min_speedup, min_time, fail_on, strict_alias, strict_fp, assume_distinct, reorder_fp, resident"

func (c *Config) set(key string, node *yaml.Node) (err error) {
	switch key {
	case "sizes", "set":
		c.Sizes, err = readSizes(node)
		return err
	case "devices", "device", "include", "define", "paths", "exclude", "fail_on":
		items := node.Content
		if node.Kind == yaml.ScalarNode {
			items = []*yaml.Node{node}
		}
		for _, item := range items {
			if node.Kind == yaml.MappingNode || item.Kind != yaml.ScalarNode {
				return errors.New("expected a list of words")
			} else if err := c.add(key, strings.TrimSpace(item.Value)); err != nil {
				return err
			}
		}
		return nil
	}
	switches := map[string]*bool{
		"strict_alias": &c.StrictAlias, "strict_fp": &c.StrictFP, "resident": &c.Resident,
		"assume_distinct": &c.AssumeDistinct, "reorder_fp": &c.ReorderFP,
	}
	if setting := switches[key]; setting != nil {
		if node.Decode(setting) != nil {
			return fmt.Errorf("%q is neither true nor false", node.Value)
		}
		return nil
	}
	if !slices.Contains(strings.Split(keys, ", "), key) {
		return errors.New("unknown key: the keys are " + keys)
	} else if node.Kind != yaml.ScalarNode {
		return errors.New("expected a single value")
	}
	return c.setValue(key, strings.TrimSpace(node.Value))
}

func (c *Config) setValue(key, value string) (err error) {
	switch key {
	case "threads":
		c.Threads, err = strconv.Atoi(value)
		if err != nil || c.Threads < 1 {
			return fmt.Errorf("%q is not a positive whole number", value)
		}
	case "model":
		c.Model = c.resolve(value)
	case "compile_commands":
		c.CompileCommands = c.resolve(value)
	case "cc":
		c.CC = value
	case "cflags":
		c.CFlags = value
		_, err = files.SplitCommand(value, false)
	case "entry":
		c.Entry = value
	case "args":
		c.Args, err = files.SplitCommand(value, false)
	case "profile":
		c.Profile = c.resolve(value)
	case "predictor":
		c.Predictor = strings.ToLower(value)
		if !slices.Contains(model.Predictors, c.Predictor) {
			return fmt.Errorf("%q is not one of %s", value, strings.Join(model.Predictors, ", "))
		}
	case "min_speedup":
		c.MinSpeedup = new(float64)
		*c.MinSpeedup, err = ParseSpeedup(value)
	case "min_time":
		c.MinSeconds = new(float64)
		*c.MinSeconds, err = ParseSeconds(value)
	}
	return err
}

func (c *Config) resolve(path string) string {
	return files.Resolve(c.Dir, strings.ReplaceAll(path, `\`, "/"))
}

func (c *Config) add(key, value string) error {
	switch key {
	case "devices", "device":
		if lower := strings.ToLower(value); strings.Contains(lower, ".yaml") || strings.Contains(lower, ".yml") {
			value = c.resolve(value)
		}
		c.Devices = append(c.Devices, value)
	case "include":
		c.Flags = append(c.Flags, "-I"+c.resolve(value))
	case "define":
		name, _, _ := strings.Cut(value, "=")
		name, _, _ = strings.Cut(name, "(")
		if name == "" || strings.ContainsAny(name, " \t,;-") {
			return fmt.Errorf("%q is not NAME or NAME=VALUE: list several as [A, B=2]", value)
		}
		c.Flags = append(c.Flags, "-D"+value)
	case "fail_on":
		for kind := range strings.SplitSeq(strings.ToLower(value), ",") {
			kind = strings.TrimSpace(kind)
			if !slices.Contains(FindingKinds, kind) && kind != "none" {
				return fmt.Errorf("%q is not one of %s", kind, strings.Join(FindingKinds, ", "))
			}
			c.FailOn = append(c.FailOn, kind)
		}
	default:
		pattern := filepath.ToSlash(filepath.Clean(strings.ReplaceAll(value, `\`, "/")))
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a pattern", value)
		} else if key == "paths" {
			c.Paths = append(c.Paths, pattern)
		} else {
			c.Exclude = append(c.Exclude, pattern)
		}
	}
	return nil
}

func readSizes(node *yaml.Node) (map[string]float64, error) {
	if node.Kind == yaml.ScalarNode {
		return sizes.Parse(node.Value)
	} else if node.Kind != yaml.MappingNode {
		return nil, errors.New(`expected lines of "name: number"`)
	}
	set := map[string]float64{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, text := pair[0].Value, pair[1].Value
		x, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 64)
		if _, twice := set[name]; twice {
			return nil, fmt.Errorf("%s is given again on line %d", name, pair[0].Line)
		} else if err != nil {
			return nil, fmt.Errorf("%s, on line %d, must be a number, not %q", name, pair[0].Line, text)
		}
		set[name] = x
	}
	return set, sizes.Check(set)
}

// ParseSpeedup reads "1.5" or "1.5x".
func ParseSpeedup(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimRight(text, "x× "), 64)
	if err != nil || !(x >= 1) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is not a factor of 1 or more", text)
	}
	return x, nil
}

// ParseSeconds reads "1ms", "250 us", or a number of seconds.
func ParseSeconds(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if duration, failed := time.ParseDuration(strings.ReplaceAll(text, " ", "")); failed == nil {
		x, err = duration.Seconds(), nil
	}
	if err != nil || !(x >= 0 && x < 1e9) {
		return 0, fmt.Errorf("%q is not a time, such as 1ms or 0.5s", text)
	}
	return x, nil
}

// Covers reports whether paths and exclude let a file be looked at. A pattern that matches a folder matches all that is in it.
func (c *Config) Covers(path string) bool {
	relative, inside := files.Within(c.Dir, path)
	matches := func(pattern string) bool {
		return pattern == "." || doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
	}
	return c.Dir == "" || !inside || (len(c.Paths) == 0 || slices.ContainsFunc(c.Paths, matches)) && !slices.ContainsFunc(c.Exclude, matches)
}
