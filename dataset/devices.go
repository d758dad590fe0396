package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/loopcast/loopcast/accelerators"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/opaque"
)

// Devices finds the devices that the rows name: the dataset's own files first.
func (d *Dataset) Devices() accelerators.Loader {
	return accelerators.Loader{Dirs: []string{filepath.Join(d.Dir, "devices")}}
}

// AddDevice writes a device's file, and its host's, into a dataset directory, unless they are built in.
// A file that is there keeps its calibration. It is an error if that file describes the device otherwise.
func AddDevice(dir string, d *accelerators.Device) error {
	for ; d != nil; d = d.Host() {
		path := filepath.Join(dir, "devices", opaque.Open(d).Chip()+".yaml")
		if wanted, err := shouldStore(path, d); err != nil {
			return err
		} else if !wanted {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return files.Describe(dir, err)
		}
		if err := files.Write(path, d.YAML()); err != nil {
			return err
		}
	}
	return nil
}

func shouldStore(path string, d *accelerators.Device) (bool, error) {
	builtin, err := accelerators.Load(d.Name())
	isBuiltin := err == nil && bytes.Equal(builtin.YAML(), d.YAML())
	stored, err := accelerators.Load(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return !isBuiltin, nil
	case err != nil:
		return false, err
	case isBuiltin:
		return false, nil // within a dataset, its own file stands for the name
	}
	difference := differingFigure(d, stored)
	switch {
	case difference == "" && (untuned(d) || maps.Equal(d.Tuning(), stored.Tuning())):
		return false, nil
	case difference == "" && untuned(stored):
		return true, nil
	case difference == "":
		difference = "tuning"
	}
	const text = "%s: differs in %s from the %s that is named: copy yours over it, or name this file with --device"
	return false, fmt.Errorf(text, path, difference, d.Name())
}

// untuned reports whether a device has no calibration, or only one that it inherits from a built-in device.
func untuned(d *accelerators.Device) bool {
	return len(d.Tuning()) == 0 || slices.ContainsFunc(accelerators.Names(), func(name string) bool {
		builtin, err := accelerators.Load(name)
		return err == nil && maps.Equal(d.Tuning(), builtin.Tuning())
	})
}

// differingFigure names a figure in which two devices differ, or returns "".
func differingFigure(a, b *accelerators.Device) string {
	for _, pair := range [][2]*accelerators.Device{{a, b}, {b, a}} {
		others := pair[1].Figures()
		for _, figure := range pair[0].Figures() {
			if !slices.ContainsFunc(others, func(other accelerators.Figure) bool { return other.Key == figure.Key && other.Value == figure.Value }) {
				return figure.Key
			}
		}
	}
	return ""
}
