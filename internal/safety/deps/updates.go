package deps

import (
	"fmt"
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
		target.Kind == ast.Member && target.Field.Overlaid || target.Type.Enum {
		return "", nil
	}
	// An atomic directive takes only the bare statement, and may evaluate its target twice.
	if n.Parenthesised || target.Any(func(m *ast.Node) bool { return m.Target() != nil || m.Kind == ast.Comma }) {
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
		if ast.Format(read) != ast.Format(target) || target.Any(isInlined) || value.Parenthesised || read.Parenthesised != target.Parenthesised {
			return "", nil
		}
	}
	if operand.Any(func(m *ast.Node) bool { return m.Target() != nil }) {
		return "", nil
	}
	// Adding a real to an integer truncates at each step, so the order matters.
	if target.Type.Kind == ast.Int && !operand.Type.Integer() {
		return "", nil
	}
	return updateOps[op], read
}

// isInlined reports whether a node stands for a call, which a compiler does not take for the same element as another.
func isInlined(n *ast.Node) bool {
	return n.Spelt != "" || n.Private || n.Kind == ast.Member && n.Field.Getter != ""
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

// IsUpdate reports whether an access is part of a statement that only combines a value into its target.
func (a *Analysis) IsUpdate(l *flow.Loop, access *flow.Access) bool {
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
		update := Update{Root: stores[0].Address.Root()}
		update.Op, _ = updateForm(stores[0].Node)
		for _, store := range stores {
			if op, _ := updateForm(store.Node); op != update.Op || store.Value.Type != stores[0].Value.Type {
				v.refuse("%s is combined in different ways on lines %d and %d", name, stores[0].Line(), store.Line())
			} else if !underAtomic(store.Point) {
				update.Statements = appendNew(update.Statements, store.Node)
			}
		}
		if len(update.Statements) == len(stores) {
			update.Section = s.reducibleSection(update.Root, v)
		}
		for _, store := range stores {
			if store.Via != nil && !underAtomic(store.Point) {
				v.refuse("different iterations may update %s on line %d, and it is not atomic", Describe(store), store.Line())
			}
		}
		if stores[0].Value.Type.Class == flow.Real || stores[0].Node.Type.Variance == ast.VariesInKind {
			v.Conditions = v.Conditions.With(reordered(name))
		}
		v.Updates = append(v.Updates, update)
	}
}

// maxReducedElements bounds the array of which each thread gets a copy.
const maxReducedElements = 4096

// reducibleSection names a root in a reduction clause, if the loop only updates it, by name, and it is small.
func (s *search) reducibleSection(root *flow.Value, v *Verdict) *ast.Node {
	variable := root.Var
	if variable == nil || variable.Name == "this" || root.Op != flow.Object && root.Op != flow.Input || s.scope.Before.ValueOf(variable) != root ||
		s.scope.PhiOf(variable) != nil {
		return nil
	}
	var accesses []*flow.Access
	op := ""
	for _, access := range s.scope.Accesses {
		if access.Address.Root() != root {
			continue
		}
		store := s.updateOf(s.scope, access)
		if store == nil || store.Via != nil || store.Node.Target().Base() != variable || store.Node.MentionsFromOutside(variable) {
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
	if variable.Lasting() && variable.Type.Kind != ast.Array && s.Exact() {
		return nil // see Update.item
	}
	length, certain := s.reducedLength(root, accesses, v)
	count, constant := ast.Constant(length)
	if !constant || count < 1 || count > maxReducedElements || length.Any(s.cannotBeNamed) {
		return nil
	}
	bytes := poly.Int(count * element.Bytes)
	if length.Any(func(n *ast.Node) bool { return n.Varying != nil }) && s.Exact() {
		// Another build may make it any length, and only the array's own says what that is.
		extent, known := s.Extent(root)
		if !known || !certain {
			return nil
		}
		bytes = s.of(extent.Bytes, 0)
		room := poly.Int(maxScratchBytes).Minus(s.guards().of(extent.Bytes, 0)).Reduced()
		text := fmt.Sprintf("%s takes at most %d KiB of each thread's stack", variable.Name, maxScratchBytes>>10)
		v.Conditions = v.Conditions.With(Condition{Kind: Numeric, Text: text, NeedsOriginal: true, atLeastZero: []poly.Poly{room}})
	}
	if !certain {
		// A parameter's declared length is only a hint, so the subscripts must bear it out.
		for _, access := range accesses {
			offset := s.offset(access.Address, 0)
			if !s.impossible(poly.Or(poly.Above(nil, offset), poly.AtLeast(offset, bytes)), s.at(access.Point, 0)) {
				return nil
			}
		}
		long := blocker("%s is as long as its declaration says, which binds no caller", variable.Name)
		long.Remedy = fmt.Sprintf(`say "// loopcast: array %s[%s]"`, variable.Name, ast.Format(length))
		v.Conditions = v.Conditions.With(long)
	}
	return &ast.Node{Kind: ast.Section, Type: element, Kids: []*ast.Node{ast.NewName(variable), ast.Nothing, length}}
}

// reducedLength is the number of elements to reduce, and whether that many certainly exist and cover the accesses.
func (s *search) reducedLength(root *flow.Value, accesses []*flow.Access, v *Verdict) (length *ast.Node, certain bool) {
	variable := root.Var
	if variable.Type.Kind == ast.Array {
		return variable.Type.Len, true
	}
	if extent, _ := s.Extent(root); extent.Stated && s.Function.Note(variable) != nil {
		return s.Function.Note(variable).Length, true
	}
	// The threads' totals are added to the first element even if no iteration would have touched it.
	for _, access := range accesses {
		if access.Address != root || !access.Guard.Is(1) {
			return variable.Bound, false
		}
	}
	if s.Exact() {
		guards := s.guards()
		runs, certain := guards.certainWhen(accesses[0].Point)
		if !certain {
			return nil, false
		}
		if len(runs) > 0 {
			text := fmt.Sprintf("the loop on line %d runs, so that %s points to something", s.scope.Line(), variable.Name)
			v.Conditions = v.Conditions.With(Condition{Kind: Numeric, Text: text, NeedsOriginal: true, atLeastZero: runs})
		}
	}
	return ast.NewInt(1), true
}

func (s *search) cannotBeNamed(n *ast.Node) bool {
	return n.Symbol != "" && !s.Function.Sees(n.Symbol) || n.Kind == ast.SizeOf || n.Kind == ast.Cast || n.Unsettled ||
		n.Varying != nil && n.Varying.Text == "" || !s.Code.Holds(n.Span)
}
