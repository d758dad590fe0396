package parser

import (
	"slices"
	"sort"
	"strings"

	"github.com/loopcast/loopcast/parser/internal/cpp"
)

// dropped is a word that the grammar is not shown, and that may change what a declaration means.
type dropped struct {
	word string
	// before is the next token that is shown.
	before int32
	// attribute is false for a name that no header defines.
	attribute bool
}

// harmlessAttributes change neither what code computes nor which memory a name stands for.
var harmlessAttributes = strings.Fields(`aligned align packed unused used maybe_unused deprecated nodiscard fallthrough
	always_inline noinline gnu_inline artificial flatten hot cold const pure malloc alloc_size assume_aligned nonnull
	returns_nonnull warn_unused_result noreturn nothrow leaf format visibility dllexport dllimport likely unlikely gnu`)

// dropAttributes passes over the attribute specifier that runs from first to last, and returns last.
func (d *disguiser) dropAttributes(first, last int) int {
	listDepth := 2
	switch d.text(first) {
	case "_Alignas", "_Static_assert":
		return last
	case "__declspec":
		listDepth = 1
	case "asm", "__asm", "__asm__":
		d.pending = append(d.pending, dropped{word: "asm", attribute: true})
		return last
	}
	depth := 0
	for _, t := range d.tokens[first:min(last, len(d.tokens))] {
		depth += cpp.Nesting(t)
		name := strings.Trim(t.Text, "_")
		if t.Kind == cpp.Ident && depth == listDepth && !slices.Contains(harmlessAttributes, name) {
			d.pending = append(d.pending, dropped{word: name, attribute: true})
		}
	}
	return last
}

func (c *converter) droppedWithin(first, last int32) *dropped {
	i := sort.Search(len(c.dropped), func(i int) bool { return c.dropped[i].before >= first })
	if i < len(c.dropped) && c.dropped[i].before <= last {
		return &c.dropped[i]
	}
	return nil
}
