package unit

import (
	"maps"
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/base/sizes"
	"github.com/loopcast/loopcast/internal/estimate/counts"
	"github.com/loopcast/loopcast/internal/estimate/loops"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// Given holds the sizes that the user supplies, other than in comments.
type Given struct {
	Set, Config map[string]float64
	// Run, unless it is nil, holds the counts of the whole program. Rescaled says that Set is not what they were made with.
	Run      *counts.Run
	Rescaled bool
}

// Size is the value that a name took, and where that came from.
type Size struct {
	Name   string
	Value  float64
	Source string
}

// The sources of a size, strongest first.
const (
	FromSet     = "set"
	FromComment = "comment"
	FromConfig  = "config"
	FromCode    = "code"
	FromCaller  = "caller"
	FromBounds  = "array bounds"
	FromProfile = "profile"
	FromGuess   = "guess"
	FromDefault = "default"
)

func (s Size) String() string { return s.Name + " = " + sizes.Number(s.Value) + " (" + s.Source + ")" }

// Guessed reports whether nothing gave the size.
func (s Size) Guessed() bool { return s.Source == FromGuess || s.Source == FromDefault }

const unnamed = "an unnamed size"

// Settable reports whether the size has a name that can be set.
func (s Size) Settable() bool {
	return s.Name != unnamed && s.Name != flow.ThreadCount && s.Name != flow.ThreadNumber
}

// Merge lays the sources of sizes over one another.
func (f *Function) Merge(given Given) map[string]float64 {
	if len(given.Config)+len(f.Sizes) == 0 {
		return given.Set
	}
	merged := map[string]float64{}
	for _, layer := range []map[string]float64{given.Config, f.Sizes, given.Set} {
		maps.Copy(merged, layer)
	}
	return merged
}

// defaultIterations is how much work a region is given when its sizes are unknown.
const defaultIterations = 1e8

// Bind numbers the inputs of a program: the function's, or that of a part of it.
func (f *Function) Bind(a *loops.Analysis, given Given) *loops.Binding {
	b := &loops.Binding{Given: f.Merge(given), Default: 1}
	for name := range b.Given {
		_, configured := given.Config[name]
		if !configured || slices.ContainsFunc(f.Params, func(p *ast.Var) bool { return p.Name == name }) {
			b.Spare = append(b.Spare, name)
		}
	}
	slices.Sort(b.Spare)
	if given.Run.Of(f.Function) != nil {
		f.takeFromRun(a, b, given)
	} else {
		f.takeFromCode(a, b, given)
	}
	if b.Run == nil && slices.ContainsFunc(a.Sizes, func(v *flow.Value) bool { return f.source(v, b, given) == FromDefault }) {
		b.Default = defaultSize(a, b)
	} else {
		// Only strides and offsets are unknown; the largest size is the likeliest stride.
		counter := a.NewCounter(b)
		for _, v := range a.Sizes {
			if x, _ := counter.Number(v); v.Type.Class == flow.Integer {
				b.Default = max(b.Default, x)
			}
		}
	}
	return b
}

func (f *Function) takeFromCode(a *loops.Analysis, b *loops.Binding, given Given) {
	for name := range a.Used {
		if _, found := b.Given[name]; !found && !f.constants()[name] || name == "" {
			derived := f.derived(Given{Set: given.Set, Config: given.Config}, 0)
			b.Derived, b.Sources = derived.Derived, derived.Sources
			return
		}
	}
}

// takeFromRun gives a function the sizes that it has in the whole program's run.
func (f *Function) takeFromRun(a *loops.Analysis, b *loops.Binding, given Given) {
	b.Run, b.Rescaled, b.Derived, b.Sources = given.Run, given.Rescaled, map[string]float64{}, map[string]string{}
	for name, size := range given.Run.Of(f.Function).Sizes {
		if f.constants()[name] && !slices.ContainsFunc(f.Params, func(p *ast.Var) bool { return p.Name == name }) {
			continue
		}
		b.Derived[name], b.Sources[name] = size.Value, FromCaller
		if size.Guesses != 0 {
			b.Sources[name] = FromGuess
		}
	}
	b.Held = a.HeldBy(given.Run.Of(f.Function))
	for name, x := range a.SizesFromTrips(given.Run) {
		switch {
		case given.Run.Profiled && math.Abs(x-b.Derived[name]) > 0.1*x, given.Run.Profiled && b.Sources[name] == FromGuess:
			b.Derived[name], b.Sources[name] = x, FromProfile
		case b.Sources[name] == "" && given.Run.GuessesIn(f.Def) == 0:
			b.Derived[name], b.Sources[name] = x, FromCaller
		case b.Sources[name] == "":
			b.Derived[name], b.Sources[name] = x, FromGuess
		}
	}
}

// defaultSize searches for the common size at which the innermost loops run about defaultIterations times.
func defaultSize(a *loops.Analysis, b *loops.Binding) float64 {
	work := func(size float64) float64 {
		trial := *b
		trial.Default = size
		return max(a.InnermostIterations(&trial), 1)
	}
	size, previous := 400.0, 20.0
	done, doneBefore := work(size), work(previous)
	for range 5 {
		power := math.Log(done/doneBefore) / math.Log(size/previous)
		if !(power > 0.2) {
			power = 1
		}
		next := min(max(math.Round(size*math.Pow(defaultIterations/done, 1/power)), 2), defaultIterations)
		if math.Abs(next/size-1) < 0.02 {
			size = next
			break
		}
		previous, doneBefore, size, done = size, done, next, work(next)
	}
	// Two or three digits are as many as an assumption deserves.
	unit := math.Pow(10, max(math.Floor(math.Log10(size*2))-2, 0))
	return math.Round(size/unit) * unit
}

func (f *Function) source(v *flow.Value, b *loops.Binding, given Given) string {
	for i, layer := range [...]map[string]float64{given.Set, f.Sizes, given.Config} {
		if _, found := layer[v.Name]; found {
			return [...]string{FromSet, FromComment, FromConfig}[i]
		}
	}
	if source := b.Sources[v.Name]; source != "" {
		return source
	}
	if v.Op == flow.Named || v.Name == flow.ThreadCount || v.Name == flow.ThreadNumber || v.Type.Class != flow.Integer {
		return FromCode
	}
	return FromDefault
}

// Describe lists the sizes on which a program's trips depend.
func (f *Function) Describe(a *loops.Analysis, b *loops.Binding, given Given) []Size {
	var list []Size
	counter := a.NewCounter(b)
	for _, v := range a.SizesUnder(b) {
		if held, found := b.Held[v]; found {
			list = append(list, heldSize(held, b))
			continue
		}
		size := Size{Name: v.Name, Source: f.source(v, b, given)}
		size.Value, _ = counter.Number(v)
		if v.Op == flow.Named && size.Source == FromCode && loops.RestsOnInput(v) {
			size.Source = FromDefault
		}
		if size.Source == FromDefault && b.Run != nil {
			continue // the run has the trips that it would give
		}
		named := slices.ContainsFunc(a.Sizes, func(other *flow.Value) bool { return other.Op == flow.Named && loops.RestsOnInput(other) })
		if size.Name == "" && !named {
			size.Name = unnamed
		}
		if size.Name != "" && v.Type.Class == flow.Integer && !slices.ContainsFunc(list, func(s Size) bool { return s.Name == size.Name }) {
			list = append(list, size)
		}
	}
	return list
}

func heldSize(held loops.Held, b *loops.Binding) Size {
	if x, given := b.Given[held.Name]; given {
		return Size{held.Name, x, FromSet}
	} else if held.Guesses != 0 {
		return Size{held.Name, held.Value, FromGuess}
	}
	return Size{held.Name, held.Value, FromCode}
}

// derive adds the sizes that the code tells: from the largest call, initial values and array bounds.
func (f *Function) derive(b *loops.Binding, given Given, depth int) {
	b.Derived, b.Sources = map[string]float64{}, map[string]string{}
	offer := func(values map[string]float64, source string) {
		for name, x := range values {
			if b.Sources[name] == "" {
				b.Derived[name], b.Sources[name] = x, source
			}
		}
	}
	program := f.Counted(f.Overridden(b.Given))
	var leaves []*flow.Value
	for _, v := range program.Values() {
		if _, found := b.Given[v.Name]; loops.IsLeaf(v) && v.Name != "" && !found {
			leaves = append(leaves, v)
		}
	}
	offer(f.fromCallers(leaves, given, depth), FromCaller)
	offer(initialValues(leaves), FromCode)
	offer(program.BoundedSizes(b), FromBounds)
}

// A size is followed through this many callers, and this far up.
const (
	maxCallersAsked = 8
	maxCallerDepth  = 6
)

// derivation is a function's sizes as they were last asked for.
type derivation struct {
	given   Given
	binding *loops.Binding
}

// derived finds the function's sizes once for all of its regions and callees.
func (f *Function) derived(given Given, depth int) *loops.Binding {
	last := f.derivedAt[depth].Load()
	if last != nil && maps.Equal(last.given.Set, given.Set) && maps.Equal(last.given.Config, given.Config) {
		return last.binding
	}
	b := &loops.Binding{Given: f.Merge(given), Default: 1}
	f.derive(b, given, depth)
	f.derivedAt[depth].Store(&derivation{Given{Set: maps.Clone(given.Set), Config: given.Config}, b})
	return b
}

func (f *Function) fromCallers(leaves []*flow.Value, given Given, depth int) map[string]float64 {
	var best map[string]float64
	greatest := math.Inf(-1)
	all := f.Unit.Whole.Calls().Callers(f.Function)
	for _, definition := range all[:min(len(all), max(maxCallersAsked>>depth, 1))] {
		caller := f.Unit.Whole.Of(definition)
		if depth == maxCallerDepth || len(leaves) == 0 {
			break
		}
		b := caller.derived(given, depth+1)
		program := caller.Counted(caller.Overridden(b.Given))
		counter := program.NewCounter(b)
		for _, call := range deps.CallsIn(program.Program, f.Function) {
			values, weight := map[string]float64{}, 0.0
			for _, leaf := range leaves {
				if passed := f.passed(leaf, program.Program, call); passed != nil && passed.Varies == 0 {
					if x, known := counter.Number(passed); known {
						values[leaf.Name], weight = x, weight+1+math.Log1p(math.Abs(x))
					}
				}
			}
			if weight > greatest {
				best, greatest = values, weight
			}
		}
	}
	return best
}

// passed finds what a caller has, at a call, for one of the callee's inputs.
func (f *Function) passed(v *flow.Value, caller *flow.Program, call *flow.Call) *flow.Value {
	if v.Op == flow.Load {
		if base := f.passed(v.Args[0].Root(), caller, call); base != nil {
			if base.Type.Class == flow.Bulk && base.Op == flow.Load {
				base = base.Args[0] // a struct passed by value
			}
			return caller.StoredBefore(call, base, v.Args[0])
		}
		return nil
	}
	if i := slices.Index(f.Params, v.Var); i >= 0 {
		return call.Args[i]
	} else if v.Var != nil && v.Var.Lasting() {
		return call.Globals.ValueOf(v.Var)
	}
	return nil
}

// initialValues reads the initialisers of globals that the file could change but may not.
func initialValues(leaves []*flow.Value) map[string]float64 {
	values := map[string]float64{}
	for _, v := range leaves {
		init := (*ast.Node)(nil)
		if v.Op == flow.Load {
			algebra, root := flow.Algebra{Resolve: true}, v.Args[0].Root()
			if offset, fixed := algebra.Of(v.Args[0]).Minus(algebra.Of(root)).Constant(); fixed && root.Op == flow.Object && root.Var != nil && root.Var.Lasting() {
				init = flow.InitialValue(root.Var, offset)
			}
		} else if v.Var != nil && v.Var.Lasting() {
			init = v.Var.Init
		}
		if x, constant := ast.Constant(init); constant && x > 0 {
			values[v.Name] = float64(x)
		}
	}
	return values
}

// Arguments is what a callee is given at one call: its sizes, and the caller's names for its arrays.
type Arguments struct {
	Sizes  map[string]float64
	Arrays map[string]string
}

// Passed finds the arguments of the call that holds one of the loops of the function's program.
func (f *Function) Passed(l *flow.Loop, b *loops.Binding) Arguments {
	program := f.Counted(f.Overridden(b.Given))
	passed, counter := Arguments{map[string]float64{}, map[string]string{}}, program.NewCounter(b)
	maps.Copy(passed.Sizes, b.Given)
	for _, call := range slices.Backward(program.Calls) {
		if call.Order > l.Order || call.Node.Func != l.Function {
			continue
		}
		for i, param := range l.Function.Params {
			if arg := call.Args[i]; arg.Type.Class == flow.Address {
				passed.Arrays[param.Name] = arg.Label()
			} else if arg.Type.Class == flow.Integer {
				passed.Sizes[param.Name], _ = counter.Number(arg)
			}
		}
		break
	}
	return passed
}
