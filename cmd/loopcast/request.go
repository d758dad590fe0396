package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/predict"
)

// request reads a line of score's input over the command's defaults. It returns the id even if the rest is bad.
func (s *scorer) request(line []byte) (id json.RawMessage, r predict.Request, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(line, &fields); err != nil {
		if _, valid := errors.AsType[*json.UnmarshalTypeError](err); valid {
			return nil, r, errors.New("the line is not a JSON object")
		}
		return nil, r, fmt.Errorf("the line is not JSON: %w", err)
	}
	r = predict.Request{Function: s.function, Set: maps.Clone(s.set), Threads: s.threads, Precision: s.precision}
	if len(s.devices) > 0 {
		r.Device = s.devices[0]
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if name := strings.ToLower(strings.TrimSpace(key)); name == "id" {
			id = fields[key]
		} else if expected := s.setField(&r, name, fields[key]); expected != "" {
			err = cmp.Or(err, fmt.Errorf("%s must be %s, not %.60s", key, expected, fields[key]))
		}
	}
	if r.Path == "" && r.Text == nil {
		return id, r, cmp.Or(err, errors.New(`the line needs "file" or "source"`))
	}
	var flagsErr error
	r.Source, flagsErr = s.withFlags(r.Source)
	for _, warning := range s.finder.Warnings() {
		s.warnOnce(warning)
	}
	return id, r, cmp.Or(err, flagsErr)
}

// setField returns what the value should have been, if it is anything else.
func (s *scorer) setField(r *predict.Request, name string, raw json.RawMessage) (expected string) {
	texts := map[string]*string{"file": &r.Path, "function": &r.Function, "device": &r.Device, "variant": &r.Variant, "precision": &r.Precision}
	var text string
	var number json.Number
	var set map[string]json.Number
	switch {
	case string(raw) == "null":
	case texts[name] != nil || name == "source":
		if json.Unmarshal(raw, &text) != nil {
			return "text"
		} else if name == "source" {
			r.Text = append([]byte{}, text...)
		} else {
			*texts[name] = cmp.Or(text, *texts[name])
		}
	case name == "flags":
		if json.Unmarshal(raw, &r.Flags) != nil {
			return `a list, such as ["-DN=4"]`
		}
	case name == "threads" || name == "line":
		err := json.Unmarshal(raw, &number)
		x, _ := number.Float64()
		if err != nil || x < 0 || x > math.MaxInt32 || x != math.Floor(x) {
			return "a positive whole number"
		}
		count := map[string]*int{"threads": &r.Threads, "line": &r.Line}[name]
		*count = cmp.Or(int(x), *count)
	case name == "set":
		err := json.Unmarshal(raw, &set)
		for size, value := range set {
			var bad error
			r.Set[size], bad = value.Float64()
			err = cmp.Or(err, bad)
		}
		if err != nil {
			return `names with numbers, such as {"n": 4096}`
		}
	default:
		s.warnOnce(fmt.Sprintf("the key %.60q is not one that score reads, and is ignored", name))
	}
	return ""
}
