package flow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var opNames = strings.Fields(`const input named unsure object counter phi exit-value exit-count escaped load offset member
	convert wrap math add sub mul div rem shl shr bit-and bit-or bit-xor neg min max less less-eq equal not and or select`)

func (op Op) String() string { return opNames[op] }

// String spells a value as a term, with its variables by name. Deep operands are given by number.
func (v *Value) String() string { return v.spell(6) }

func (v *Value) spell(depth int) string {
	switch {
	case v.Op == Const && v.Type.Class == Real:
		return fmt.Sprint(v.Float())
	case v.Op == Const:
		return fmt.Sprint(v.Bits)
	case v.Op == Phi || v.Op == ExitValue && v.Var != nil:
		return fmt.Sprintf("%v(%s)", v.Op, v.Var.Name)
	case v.Name != "" && v.Op != Load:
		return v.Name
	case v.Var != nil:
		return v.Var.Name
	case depth == 0 || len(v.Args) == 0:
		return fmt.Sprintf("%v#%d", v.Op, v.ID)
	case v.Op == Convert && v.Widens():
		return v.Args[0].spell(depth)
	}
	var parts []string
	for _, arg := range v.Args {
		parts = append(parts, arg.spell(depth-1))
	}
	name := v.Op.String()
	switch {
	case v.Op == Member:
		parts = append(parts, v.Field.Name)
	case v.Op == Math:
		name = v.Library.Name
	case v.Ideal:
		name = "exact"
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}

// String lists the program's loops, with their trips, variables and accesses.
func (p *Program) String() string {
	var out strings.Builder
	for _, l := range p.Loops {
		indent := strings.Repeat("  ", l.Depth-p.Loops[0].Depth)
		if l != p.Loops[0] {
			fmt.Fprintf(&out, "%sloop on line %d: trips %s\n", indent[2:], l.Line(), orUnknown(l.Trips))
			for _, phi := range l.Phis {
				fmt.Fprintf(&out, "%s%s: from %v, step %s\n", indent, phi.Var.Name, phi.Args[0], orUnknown(phi.Step))
			}
		}
		for _, access := range l.Accesses {
			if access.Loop != l {
				continue
			}
			fmt.Fprintf(&out, "%s%s %v", indent, map[bool]string{false: "load", true: "store"}[access.Store], access.Address)
			if !access.Guard.Is(1) {
				fmt.Fprintf(&out, " if %v", access.Guard)
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func orUnknown(v *Value) string {
	if v == nil {
		return "unknown"
	}
	return v.String()
}

// Verify checks what the analyses take for granted of a program.
func (p *Program) Verify() error {
	var problems []error
	check := func(holds bool, v *Value, rule string) {
		if !holds {
			problems = append(problems, fmt.Errorf("value %d, %v: %s", v.ID, v, rule))
		}
	}
	for _, v := range p.values {
		check(p.Value(v.ID) == v, v, "its number must find it")
		check(v.Op == Const || v.Bits == 0, v, "only a constant has bits")
		check(v.Op != Wrap || p.Exact(), v, "only an exact program wraps")
		check(v.Op != Phi || len(v.Args) == 2 && slices.Contains(v.Loop.Phis, v), v, "a phi has two values, and its loop lists it")
		check(v.Step == nil || v.Op == Phi && !v.Step.VariesIn(v.Loop), v, "a step is a phi's, and is fixed in its loop")
		if v.Op < Load {
			continue
		}
		for _, arg := range v.Args {
			check(arg.ID < v.ID, v, "its operands must come first")
			check(arg.Varies&^v.Varies == 0, v, "it must vary wherever an operand does")
		}
	}
	for _, l := range p.Loops[1:] {
		check(len(l.ExitValues) == len(l.Phis), l.Counter, "its loop has an exit value for each phi")
		check(l.Depth == l.Parent().Depth+1 && slices.Contains(l.Parent().Children, l), l.Counter, "its loop is a child of its parent")
		check(l.Trips == nil || !l.Trips.VariesIn(l), l.Counter, "its loop's trips are fixed in it")
	}
	for _, access := range p.Accesses {
		check(access.Address.Type.Class == Address, access.Address, "it must be an address")
		check(access.Guard.Type.Class == Truth, access.Guard, "a guard must be a truth")
	}
	return errors.Join(problems...)
}
