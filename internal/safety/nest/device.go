package nest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/deps"
	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

const maxDeviceScratch = 4 << 10

// Offloadable says why a loop that may run in parallel cannot do so on a GPU, or returns nil.
func (p *Permit) Offloadable() error {
	l, v := p.Loop, p.Verdict
	if len(v.Linear) > 0 {
		return fmt.Errorf("%s needs a linear clause, which teams cannot take", v.Linear[0].Var.Name)
	}
	for _, call := range l.Calls {
		if call.Library != nil && (call.Library.Effect != libc.WritesOut || call.Library.Draws()) {
			return fmt.Errorf("%s, called on line %d, is not available on every GPU", call.Library.Name, call.Line())
		}
	}
	for _, variable := range slices.Concat(v.Private, v.FirstPrivate) {
		if size, sized := variable.Type.Size(); variable.Type.Aggregate() && (!sized || size > maxDeviceScratch) {
			return fmt.Errorf("%s is too large for each GPU thread to have a copy", variable.Name)
		}
	}
	problems := []error{unfitForDevice(l.Node, nil), p.addressesDiffer()}
	for _, callee := range p.Nest.analysis.Code.Callees(l.Node) {
		problems = append(problems, unfitForDevice(callee.Def, callee))
	}
	for _, access := range l.Accesses {
		atomic := access.Construct != nil && access.Construct.Directive.Has("atomic") || slices.Contains(v.Atomics(false), access.Node)
		if access.Store && access.Value.Type.Bytes < 4 && atomic {
			problems = append(problems, fmt.Errorf("line %d needs an atomic update of fewer than 4 bytes", access.Line()))
		}
	}
	for _, reduction := range v.Reductions {
		if reduction.Var.Register {
			problems = append(problems, fmt.Errorf("%s is declared register, so it cannot be copied back", reduction.Var.Name))
		}
	}
	for _, problem := range problems {
		if problem != nil {
			return problem
		}
	}
	return nil
}

func unfitForDevice(text *ast.Node, callee *ast.Function) error {
	for n := range text.All() {
		_, sized := n.Type.Size()
		switch t := n.Type.Innermost(); {
		case t.Kind == ast.Complex || t.Kind != ast.Record && t.Bytes > 8:
			return fmt.Errorf("line %d uses %s, which GPUs lack", n.Line(), t)
		case n.Kind == ast.Decl && n.Type.Kind == ast.Array && !sized:
			return fmt.Errorf("%s, declared on line %d, has a variable length, which GPUs lack", n.Var.Name, n.Line())
		case n.Kind == ast.Decl && n.Var.Lasting():
			return fmt.Errorf("%s, declared on line %d, is static", n.Var.Name, n.Line())
		case n.Kind == ast.Name && n.Var.DeclareTarget && !n.Var.Fixed():
			return fmt.Errorf("the device has its own copy of %s, used on line %d, which map does not bring up to date", n.Var.Name, n.Line())
		case n.Kind == ast.Name && callee != nil && n.Var.Storage == ast.Global:
			return fmt.Errorf("%s uses the global %s, which is not on the device", callee.Name, n.Var.Name)
		case n.WrittenOutside(text) && !n.Var.Fixed() && !text.Span.Contains(n.Var.Span):
			return fmt.Errorf("line %d uses %s through an accessor, a lambda or a default value, which map does not reach", n.Line(), n.Var.Name)
		case n.Kind == ast.Member && callee == nil && (n.Kids[0].Kind == ast.StmtExpr || n.Op == "." && n.Kids[0].Kind == ast.Call):
			return fmt.Errorf("line %d takes a member of a temporary, which Clang 19 rejects in a target region", n.Line())
		case n.Kind == ast.Omp && callee != nil && !n.Directive.Has("atomic") && n.Directive.Name() != "simd":
			return fmt.Errorf("%s has a directive of its own on line %d", callee.Name, n.Line())
		}
	}
	return nil
}

// addressesDiffer finds a use of a pointer's own value, which is another on the device.
func (p *Permit) addressesDiffer() error {
	l := p.Loop
	for _, access := range l.Accesses {
		root := access.Address.Root()
		temporary := root.Op == flow.Object && !p.Nest.analysis.Inherited(root) || p.Verdict.Copies(root)
		target := access.Node.Target()
		if access.Store && !temporary && (access.Value.Type.Class == flow.Address || target != nil && target.Type.HoldsPointer()) {
			return fmt.Errorf("line %d stores a pointer, which would point into the device's memory", access.Line())
		}
	}
	for id := l.Counter.ID; id < l.EndID; id++ {
		v := p.Nest.analysis.Value(id)
		compares := v.Op == flow.Less || v.Op == flow.LessEq || v.Op == flow.Equal || v.Op == flow.Sub
		if compares && v.Args[0].Type.Class == flow.Address && v.Args[0].Root() != v.Args[1].Root() && !p.maps(deps.NullTested(v)) {
			return fmt.Errorf("the loop on line %d compares pointers, which have other values on the device", l.Line())
		}
	}
	for _, variable := range p.Verdict.LastPrivate {
		if variable.Type.Kind == ast.Pointer || variable.Register {
			return fmt.Errorf("%s is used after the loop on line %d, and cannot be copied back", variable.Name, l.Line())
		}
	}
	return nil
}

// maps reports whether a pointer from outside the nest gets a section, and so is null on the device just when it is on the host.
func (p *Permit) maps(root *flow.Value) bool {
	return root != nil && root.Op == flow.Input && root.Varies == 0 &&
		slices.ContainsFunc(p.Loop.Accesses, func(access *flow.Access) bool { return access.Address.Root() == root && !access.Guard.Is(0) })
}

// Approximates names a maths function in a permit's loop that a device's library may round otherwise, or returns "".
func (p *Permit) Approximates() string {
	for id := p.Loop.Counter.ID; id < p.Loop.EndID; id++ {
		if v := p.Nest.analysis.Value(id); v.Op == flow.Math && v.Library.Approximate() {
			return v.Library.Name
		}
	}
	return ""
}

// Data is the memory that kernels need on a device, and what mapping it rests on.
type Data struct {
	Sections []deps.Section
	// Incomplete is set if some memory has no section. Then some condition is open.
	Incomplete bool
	// WhenRunning lists tests that must pass for the sections to make sense. They are safe to evaluate in order.
	WhenRunning []*ast.Node
	// MayTrap is set if the sections cannot even be evaluated unless they do.
	MayTrap    bool
	Conditions []Condition
}

func detailedLoops(kernels []*Permit) (loops []*flow.Loop) {
	for _, k := range kernels {
		loops = append(loops, k.Loop)
	}
	return loops
}

// Map works out the data for kernels that the nest has permitted, to be mapped just before it.
func (n *Nest) Map(kernels ...*Permit) (*Data, error) {
	loops, key := detailedLoops(kernels), ""
	for _, l := range loops {
		key += fmt.Sprint(l.Index, " ")
	}
	known, found := n.data[key]
	if !found {
		known.data, known.err = n.findData(loops)
		n.data[key] = known
	}
	return known.data, known.err
}

func (n *Nest) findData(loops []*flow.Loop) (*Data, error) {
	found := n.analysis.Data(loops)
	if found.Incomplete && n.code.Trusting {
		return nil, fmt.Errorf("the data cannot be mapped until %s", Describe(n.resolve(found.Conditions), true)[0])
	}
	apart, err := n.keepsOnDevice(loops)
	if err != nil {
		return nil, err
	}
	data := &Data{Sections: found.Sections, Incomplete: found.Incomplete, WhenRunning: found.WhenRunning, MayTrap: found.MayTrap}
	data.Conditions = n.resolve(found.Conditions.With(apart...))
	for _, k := range loops {
		if err := n.checkMeaning(k, data); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Resident gives what it takes for kernels to use data that is on the device already.
func (n *Nest) Resident(kernels ...*Permit) ([]Condition, error) {
	loops := detailedLoops(kernels)
	_, blockers := n.analysis.DeviceRoots(loops)
	if len(blockers) > 0 && n.code.Trusting {
		return nil, errors.New("the device cannot reach the data until " + blockers[0].Text)
	}
	apart, err := n.keepsOnDevice(loops)
	return n.resolve(blockers.With(apart...)), err
}

func (n *Nest) keepsOnDevice(kernels []*flow.Loop) (deps.Conditions, error) {
	if len(n.analysis.Tops()) == 1 && kernels[0] == n.analysis.Loops[1] {
		return nil, nil
	}
	roots, _ := n.analysis.DeviceRoots(kernels)
	why, conditions := n.analysis.HostUses(kernels, roots)
	if why != "" {
		return nil, errors.New("the data cannot stay on the device: " + why)
	}
	return conditions, nil
}

// checkMeaning makes sure that the names in the clauses mean the same at a kernel as before the nest.
func (n *Nest) checkMeaning(kernel *flow.Loop, data *Data) error {
	code := slices.Clone(data.WhenRunning)
	for _, section := range data.Sections {
		if !section.Implicit {
			code = append(code, section.Item)
		}
	}
	entry := n.analysis.Loops[1].Before
	for name := range ast.Within(code...) {
		if name.Kind == ast.Name && (!kernel.Before.Sees(name.Var) || kernel.Before.ValueOf(name.Var) != entry.ValueOf(name.Var)) {
			return fmt.Errorf("%s changes its meaning before line %d", name.Var.Name, kernel.Line())
		}
	}
	return nil
}
