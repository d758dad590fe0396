package measure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/estimate/unit"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// wrapAllocation sends a program's allocations to the functions of c/inputs.h.
const wrapAllocation = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"

// ownDriver finds the function that a comment names to build a kernel's inputs. It returns nil if there is no such comment.
func ownDriver(fn *unit.Function) (*unit.Function, error) {
	if fn.Driver == "" {
		return nil, nil
	}
	if len(fn.Examples) == 0 {
		return nil, fmt.Errorf("no sizes can be drawn for the driver %s: give them, as in \"// loopcast: sizes n=1000\"", fn.Driver)
	}
	return fn.Unit.Named(fn.Driver)
}

// isDriver reports whether a function only builds the inputs of another.
func isDriver(fn *unit.Function) bool {
	return slices.ContainsFunc(fn.Unit.Functions, func(kernel *ast.Function) bool {
		driver := fn.Unit.Function(kernel.Driver)
		return driver != nil && kernel != fn.Function && (driver == fn.Function || slices.Contains(fn.Unit.Code().Callees(driver.Def), fn.Function))
	})
}

// isBuilt reports whether the user's driver gives one of the kernel's pointers its value.
func (h *harness) isBuilt(v *ast.Var) bool {
	return h.driver != nil && v != nil && !isScalar(v.Type) && slices.ContainsFunc(h.driver.Params, func(p *ast.Var) bool { return p.Name == v.Name })
}

// callDriver passes it sizes by name, and the addresses of the pointers that it builds.
func (h *harness) callDriver() error {
	var args []string
	for _, param := range h.driver.Params {
		at := slices.IndexFunc(h.fn.Params, func(v *ast.Var) bool { return v.Name == param.Name })
		switch {
		case isScalar(param.Type) && at >= 0:
			args = append(args, param.Name)
		case isScalar(param.Type):
			args = append(args, h.addScalar(param))
		case at >= 0 && param.Type.Kind == ast.Pointer && param.Type.Elem.Kind == ast.Pointer:
			args = append(args, fmt.Sprintf("loopcast_typed((void *)&loopcast_arg%d)", at))
		default:
			return fmt.Errorf("the parameter %s of %s is neither a size nor the address of one of the kernel's pointers", param.Name, h.driver.Name)
		}
	}
	// Through a volatile pointer, so that the stores to the untyped slots are not lost.
	const call = "    __typeof__(&%s) volatile loopcast_build = %[1]s;\n    loopcast_start_building(); loopcast_build(%s); loopcast_stop_building();\n"
	fmt.Fprintf(&h.setArrays, call, h.driver.Name, strings.Join(args, ", "))
	return nil
}
