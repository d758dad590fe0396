package deps

import (
	"slices"

	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/analysis/poly"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

var updateOps = map[string]string{"+": "+", "-": "+", "*": "*", "&": "&", "|": "|", "^": "^"}

// updateForm recognises "x op= e", "x++" and "x = x op e". It returns the operator and the node that reads x.
func updateForm(n *ast.Node) (string, *ast.Node) {
	target := n.Target()
	if target == nil || target.Type.Kind != ast.Int && target.Type.Kind != ast.Float || target.Type.Bytes > 8 ||
		target.Kind == ast.Member && target.Field.Overlaid {
		return "", nil
	}
	if n.Kind != ast.Assign {
		return "+", target
	}
	op, read, operand := n.Op, target, n.Kids[1]
	if value := n.Kids[1]; op == "" && value.Kind == ast.Binary {
		op, read, operand = value.Op, value.Kids[0], value.Kids[1]
		if op != "-" && ast.Format(read) != ast.Format(target) {
			read, operand = operand, read
		}
		if ast.Format(read) != ast.Format(target) || target.Any(func(m *ast.Node) bool { return m.Target() != nil }) {
			return "", nil
		}
	}
	// Adding a real to an integer truncates at each step, so the order matters.
	if target.Type.Kind == ast.Int && !operand.Type.Integer() {
		return "", nil
	}
	return updateOps[op], read
}

// updateOf finds the store of the update statement to which an access belongs, or nil.
func (a *Analysis) updateOf(l *flow.Loop, access *flow.Access) *flow.Access {
	for _, store := range l.Accesses[max(slices.Index(l.Accesses, access), 0):] {
		if !store.Store || store.Address != access.Address {
			continue
		}
		if op, read := updateForm(store.Node); op != "" && a.statements()[store.Node] && (store == access || access.Node == read) {
			return store
		}
		return nil
	}
	return nil
}

// twins lists an access and the repeats of it that the search left out.
func twins(l *flow.Loop, access *flow.Access) []*flow.Access {
	return slices.DeleteFunc(slices.Clone(l.Accesses), func(other *flow.Access) bool {
		return other.Address != access.Address || other.Store != access.Store || other.Guard != access.Guard || other.Loop != access.Loop
	})
}

func (a *Analysis) allUpdates(l *flow.Loop, access *flow.Access) bool {
	return !slices.ContainsFunc(twins(l, access), func(twin *flow.Access) bool { return a.updateOf(l, twin) == nil })
}

func underAtomic(p flow.Point) bool { return p.Construct != nil && p.Construct.Directive.Has("atomic") }

// planUpdates turns the updates that conflict into atomics or reductions, one for each array.
func (s *search) planUpdates(accesses []*flow.Access, v *Verdict) {
	var arrays []string
	byArray := map[string][]*flow.Access{}
	for _, access := range accesses {
		name := access.Address.Label()
		for _, twin := range twins(s.scope, access) {
			arrays, byArray[name] = appendNew(arrays, name), appendNew(byArray[name], s.updateOf(s.scope, twin))
		}
	}
	for _, name := range arrays {
		stores := byArray[name]
		update := Update{}
		update.Op, _ = updateForm(stores[0].Node)
		for _, store := range stores {
			if op, _ := updateForm(store.Node); op != update.Op || store.Value.Type != stores[0].Value.Type {
				v.refuse("%s is combined in different ways on lines %d and %d", name, stores[0].Line(), store.Line())
			} else if !underAtomic(store.Point) {
				update.Statements = appendNew(update.Statements, store.Node)
			}
		}
		if len(update.Statements) == len(stores) {
			update.Section = s.reducibleSection(stores[0].Address.Root())
		}
		for _, store := range stores {
			if store.Via != nil && !underAtomic(store.Point) {
				v.refuse("different iterations may update %s on line %d, and it is not atomic", describe(store), store.Line())
			}
		}
		if stores[0].Value.Type.Class == flow.Real {
			v.Reorders = append(v.Reorders, name)
		}
		v.Updates = append(v.Updates, update)
	}
}

// maxReducedElements bounds the array of which each thread gets a copy.
const maxReducedElements = 4096

// reducibleSection names a root in a reduction clause, if the loop only updates it, by name, and it is small.
func (s *search) reducibleSection(root *flow.Value) *ast.Node {
	variable := root.Var
	if variable == nil || root.Op != flow.Object && root.Op != flow.Input || s.scope.Before.ValueOf(variable) != root || s.scope.PhiOf(variable) != nil {
		return nil
	}
	var accesses []*flow.Access
	op := ""
	for _, access := range s.scope.Accesses {
		if access.Address.Root() != root {
			continue
		}
		store := s.updateOf(s.scope, access)
		if store == nil || store.Via != nil || store.Node.Target().Base() != variable {
			return nil
		}
		if own, _ := updateForm(store.Node); op == "" {
			op = own
		} else if own != op {
			return nil
		}
		accesses = append(accesses, access)
	}
	if !variable.Type.Indexable() {
		if variable.Type.Aggregate() {
			return nil
		}
		return ast.NewName(variable)
	}
	element := variable.Type.Elem
	if element.Kind != ast.Int && element.Kind != ast.Float {
		return nil
	}
	length := variable.Bound
	if variable.Type.Kind == ast.Array {
		length = variable.Type.Len
	}
	if !slices.ContainsFunc(accesses, func(access *flow.Access) bool { return access.Address != root || !access.Guard.Is(1) }) {
		length = ast.NewInt(1)
	}
	count, constant := ast.Constant(length)
	if !constant || count < 1 || count > maxReducedElements || length.Symbol != "" && !s.Function.Sees(length.Symbol) {
		return nil
	}
	// A parameter's declared length is only a hint, so the subscripts must bear it out.
	for _, access := range accesses {
		offset := s.offset(access.Address, 0)
		if root.Op == flow.Input && !s.impossible(poly.Or(poly.Above(nil, offset), poly.AtLeast(offset, poly.Int(count*element.Bytes))), s.at(access.Point, 0)) {
			return nil
		}
	}
	return &ast.Node{Kind: ast.Section, Type: element, Kids: []*ast.Node{ast.NewName(variable), ast.Nothing, length}}
}
