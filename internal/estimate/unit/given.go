package unit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/program"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/parser"
)

// findInputs gives the type of each name that can be set. A macro's is as wide as its value needs.
func (f *Function) findInputs() map[string]flow.Type {
	types := map[string]flow.Type{}
	for _, v := range f.Program().Values() {
		_, known := types[v.Name]
		switch {
		case v.Name == "" || known && v.Op != flow.Input:
		case v.Op == flow.Named && v.Type.Class == flow.Integer && v.Var == nil:
			types[v.Name] = flow.Type{Class: flow.Integer, Bytes: 8}
		case v.Op == flow.Named && v.Type.Class != flow.Address || loops.IsLeaf(v):
			types[v.Name] = v.Type
		}
	}
	return types
}

// misfit says why a function's variable of some name cannot hold a value, or returns "".
func (f *Function) misfit(name string, value float64) string {
	t, used := f.inputs()[name]
	if !used || t.Class != flow.Integer {
		return ""
	}
	least, most := -math.Exp2(8*float64(t.Bytes)-1), math.Exp2(8*float64(t.Bytes)-1)-1
	if t.Unsigned {
		least, most = 0, most-least
	}
	switch {
	case value != math.Floor(value):
		return "is an integer"
	case value < least || value > most:
		return fmt.Sprintf("holds only %.0f to %.0f", least, most)
	}
	return ""
}

// CheckGiven refuses a value, from the user or a comment, that none of the variables of its name in some functions can hold.
func CheckGiven(functions []*Function, set map[string]float64) error {
	for _, f := range functions {
		for _, layer := range []map[string]float64{set, f.Sizes} {
			for name, value := range layer {
				why := f.misfit(name, value)
				holds := func(other *Function) bool {
					_, used := other.inputs()[name]
					return used && other.misfit(name, value) == ""
				}
				if given, overridden := set[name]; why != "" && (!overridden || given == value) && !slices.ContainsFunc(functions, holds) {
					return ast.Errorf(f.NameSpan, "%s cannot be %s: in %s it %s", name, sizes.Number(value), f.Name, why)
				}
			}
		}
	}
	return nil
}

// Fitting leaves out the sizes that the function's variables cannot hold, which are meant for others of the same names.
func (f *Function) Fitting(given Given) Given {
	for _, layer := range []*map[string]float64{&given.Set, &given.Config} {
		for name, value := range *layer {
			if f.misfit(name, value) != "" {
				*layer = maps.Clone(*layer)
				delete(*layer, name)
			}
		}
	}
	return given
}

const unusedPrefix = "nothing uses the size "

// Unused warns of each given name that some functions make nothing of. A size may also reach
// a function through its callers, or be the basis of an estimate that some notes explain.
func Unused(functions []*Function, set map[string]float64, notes func() []string) (warnings []parser.Warning) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if len(functions) == 0 || functions[0].Unit.Whole.took(name) || slices.ContainsFunc(functions, func(f *Function) bool { return f.takes(name) }) ||
			slices.ContainsFunc(notes(), func(note string) bool { return strings.Contains(note, "(from "+name+")") }) {
			continue
		}
		var known []string
		for _, f := range functions {
			known = slices.AppendSeq(known, maps.Keys(f.inputs()))
		}
		at, message := functions[0].NameSpan, unusedPrefix+name
		if near := nearest(name, known); near != "" {
			message += ": the nearest name is " + near
		}
		warnings = append(warnings, parser.Warning{File: at.File(), Line: at.Line(), Column: at.Column(), Message: message})
	}
	return warnings
}

// UnusedName is the size that one of Unused's warnings is about, or "" for any other warning.
func UnusedName(w parser.Warning) string {
	rest, unused := strings.CutPrefix(w.Message, unusedPrefix)
	if name, _, _ := strings.Cut(rest, ": "); unused {
		return name
	}
	return ""
}

// CheckTimed refuses a timing at sizes that would have to be invented. ignored lists its table's columns that were not read.
func CheckTimed(defaulted []string, set map[string]float64, ignored []string) error {
	at := slices.IndexFunc(defaulted, func(name string) bool { return Size{Name: name}.Settable() })
	if at < 0 {
		return nil
	}
	found := "it gives none"
	if len(set) > 0 {
		found = "it gives " + sizes.Format(set)
	}
	if len(ignored) > 0 {
		found += ", and these columns are not read: " + strings.Join(ignored, ", ")
	}
	return fmt.Errorf("the row needs the size %s, as %[1]s=NUMBER in the column set: %s", defaulted[at], found)
}

func (f *Function) takes(name string) bool {
	_, own := f.inputs()[name]
	return own || slices.ContainsFunc(f.Unit.Whole.Calls().CallsLeadingTo(f.Function), func(call program.Call) bool {
		_, callers := f.Unit.Whole.Of(call.Caller).inputs()[name]
		return callers
	})
}

// nearest is the one among some names that a mistyped one most likely meant, or "" if there are none.
func nearest(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	distance := func(other string) int {
		return levenshtein.Distance(strings.ToLower(name), strings.ToLower(other), nil)
	}
	return slices.MinFunc(known, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
}
