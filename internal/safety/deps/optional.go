package deps

import (
	"github.com/loopcast/loopcast/internal/analysis/flow"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// NullTested gives the pointer that a value compares with null, or nil.
func NullTested(v *flow.Value) *flow.Value {
	if v.Op != flow.Equal || v.Args[0].Type.Class != flow.Address {
		return nil
	}
	for i, pointer := range v.Args {
		if v.Args[1-i].Is(0) && pointer == pointer.Root() && pointer.Op != flow.Object && !isChoice(pointer) {
			return pointer
		}
	}
	return nil
}

// nullTest finds where the loops ask whether a root is null, as they do of an optional argument. It is nil if they never do.
func (s *speller) nullTest(root *flow.Value) *flow.Value {
	for id := s.loops[0].Counter.ID; id < s.loops[len(s.loops)-1].EndID; id++ {
		if v := s.Value(id); NullTested(v) == root {
			return v
		}
	}
	return nil
}

// unlessNull has a test of some roots pass, before it works out an address, if one of them is optional and absent.
func (s *speller) unlessNull(test *ast.Node, roots []*flow.Value) *ast.Node {
	for _, root := range roots {
		if test == nil || s.nullTest(root) == nil {
			continue
		}
		if base := s.pointer(root); base != nil {
			test = ast.NewBinary("||", ast.NewBinary("==", base, ast.NewInt(0)), test)
		}
	}
	return test
}
