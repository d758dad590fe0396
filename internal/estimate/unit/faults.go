package unit

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/safety/faults"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

func (f *Function) findFaults() []faults.Fault {
	if !f.Def.Any(func(n *ast.Node) bool { return n.Kind == ast.Omp || n.IsLoop() }) {
		return nil
	}
	return faults.In(f.Deps(), f.Unit.Whole.setting().Of(f.Function))
}

// FaultsIn lists the provable errors in directives that show within some of the function's loops. With none, it lists those that show in no loop.
func (f *Function) FaultsIn(loops ...*flow.Loop) []faults.Fault {
	if len(loops) == 0 && !f.Def.Any(func(n *ast.Node) bool { return n.Kind == ast.Omp }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.faults()), func(fault faults.Fault) bool {
		if fault.Loop == nil {
			return len(loops) > 0
		}
		return !slices.ContainsFunc(loops, func(l *flow.Loop) bool { return l.Encloses(fault.Loop) })
	})
}

// Own lists the function of the file's own text that has a name, or all of them if that is empty.
func (u *Unit) Own(name string) (list []*Function) {
	for _, fn := range u.Functions {
		if (u.included || fn.Def.Span.Source == u.Source && u.Whole.isReported(fn)) && (name == "" || fn.IsCalled(name)) {
			list = append(list, u.functions[fn])
		}
	}
	return list
}
