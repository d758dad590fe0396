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

	"github.com/loopcast/loopcast/internal/base/toolchain"
	"github.com/loopcast/loopcast/predict"
)

// question is a line of score's input.
type question struct {
	id      json.RawMessage
	request predict.Request
	against *predict.Request
}

// fields is a request as JSON has it, with its keys as they were written.
type fields map[string]json.RawMessage

// take removes a key, in any letter case, and returns its value.
func (f fields) take(name string) (value json.RawMessage) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		if plainKey(key) == name {
			value = f[key]
			delete(f, key)
		}
	}
	return value
}

func plainKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// question returns the id even if the rest is bad.
func (s *scorer) question(line []byte) (q question, err error) {
	var own, other fields
	if err := json.Unmarshal(line, &own); err != nil {
		if _, valid := errors.AsType[*json.UnmarshalTypeError](err); valid {
			return q, errors.New("the line is not a JSON object")
		}
		return q, fmt.Errorf("the line is not JSON: %w", err)
	}
	q.id = own.take("id")
	if against := own.take("against"); against != nil && json.Unmarshal(against, &other) != nil {
		return q, fmt.Errorf(`against must be a request, such as {"variant": "cpu"}, not %.60s`, against)
	}
	if q.request, err = s.request(own); err != nil || other == nil {
		return q, err
	}
	other.take("id")
	layers := []fields{other}
	if probe := maps.Clone(other); probe.take("file") == nil && probe.take("source") == nil {
		// It is about the same code, so it need only say what differs.
		own.take("variant")
		layers = []fields{own, other}
	}
	against, err := s.request(layers...)
	if err != nil {
		return q, fmt.Errorf("against: %w", err)
	}
	q.against = &against
	return q, nil
}

// request reads each layer over the last, and the first over the command's defaults.
func (s *scorer) request(layers ...fields) (r predict.Request, err error) {
	r = predict.Request{Function: s.function, Set: maps.Clone(s.set), Threads: s.threads, Precision: s.precision}
	if len(s.devices) > 0 {
		r.Device = s.devices[0]
	}
	compiler := ""
	for _, layer := range layers {
		for _, key := range slices.Sorted(maps.Keys(layer)) {
			if expected := s.setField(&r, &compiler, plainKey(key), layer[key]); expected != "" {
				err = cmp.Or(err, fmt.Errorf("%s must be %s, not %.60s", key, expected, layer[key]))
			}
		}
	}
	if r.Path == "" && r.Text == nil {
		return r, cmp.Or(err, errors.New(`the line needs "file" or "source"`))
	}
	if compiler != "" {
		r.Flags = append(r.Flags, toolchain.CompilerFlag+compiler)
	}
	var flagsErr error
	r.Source, flagsErr = s.withFlags(r.Source)
	for _, warning := range s.finder.Warnings() {
		s.warnOnce(warning)
	}
	return r, cmp.Or(err, flagsErr)
}

// setField returns what the value should have been, if it is anything else.
func (s *scorer) setField(r *predict.Request, compiler *string, name string, raw json.RawMessage) (expected string) {
	texts := map[string]*string{"cc": compiler, "file": &r.Path, "function": &r.Function, "device": &r.Device, "variant": &r.Variant, "precision": &r.Precision}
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
