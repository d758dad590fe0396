package parser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
)

// maxTreeDepth bounds chains such as a+b+c+... and else-if, which nest without brackets.
const maxTreeDepth = 4000

// Error recovery can take quadratic time, so an item gets a budget that valid C never nears. Tree-sitter
// counts no work, so the budget is of the thread's own processor time, which a pause or a busy machine does not spend.
const (
	parseBudget         = time.Second
	parseBudgetPerPiece = 4 * time.Microsecond
)

var (
	errTooDeep = fmt.Errorf("statements or expressions nest more than %d deep", maxTreeDepth)
	errTooSlow = errors.New("there are too many syntax errors to recover from")
)

// syntax is a copy of a named tree-sitter node. Tree-sitter's own nodes are
// not safe to share or to keep.
type syntax struct {
	kind, field string
	pieces      []piece
	kids        []*syntax
	// flawed is set if the node itself has an error, and damaged if it or anything under it has.
	flawed, damaged bool
	// firstError is the token at which the first error under the node shows.
	firstError int32
	missing    string
}

func (s *syntax) child(field string) *syntax {
	for _, kid := range s.kids {
		if kid.field == field {
			return kid
		}
	}
	return nil
}

func (s *syntax) first() int32 { return s.pieces[0].token }
func (s *syntax) last() int32 {
	return s.pieces[len(s.pieces)-1].token + s.pieces[len(s.pieces)-1].more
}

// after is the piece that follows a child.
func (s *syntax) after(kid *syntax) piece {
	return s.pieces[cap(s.pieces)-cap(kid.pieces)+len(kid.pieces)]
}

// language is one of tree-sitter's grammars.
type language struct {
	*sitter.Language
	// names gives each named symbol's, and "" for punctuation and keywords.
	names []string
}

func newLanguage(tables *sitter.Language) language {
	names := make([]string, tables.SymbolCount())
	for i := range names {
		if tables.SymbolType(sitter.Symbol(i)) == sitter.SymbolTypeRegular {
			names[i] = tables.SymbolName(sitter.Symbol(i))
		}
	}
	return language{tables, names}
}

var (
	cLanguage   = sync.OnceValue(func() language { return newLanguage(c.GetLanguage()) })
	cxxLanguage = sync.OnceValue(func() language { return newLanguage(cpp.GetLanguage()) })
)

// grammar wraps one tree-sitter parser. A parser that timed out would resume its
// old input, so it is never used again.
type grammar struct {
	language
	parser  *sitter.Parser
	text    []byte
	pieceAt []int32
	pieces  []piece
	spare   []syntax
	err     error
}

func newGrammar(l language) *grammar {
	g := &grammar{language: l, parser: sitter.NewParser()}
	g.parser.SetLanguage(l.Language)
	return g
}

func (g *grammar) close() { g.parser.Close() }

func (g *grammar) parse(pieces []piece) (*syntax, error) {
	if g.err != nil {
		return nil, g.err
	}
	g.text, g.pieceAt, g.pieces = g.text[:0], g.pieceAt[:0], pieces
	for i, p := range pieces {
		g.text = append(append(g.text, p.shown...), ' ')
		for len(g.pieceAt) < len(g.text) {
			g.pieceAt = append(g.pieceAt, int32(i))
		}
	}
	parsed, err := g.parseWithin(parseBudget + parseBudgetPerPiece*time.Duration(len(pieces)))
	if err != nil {
		g.err = errTooSlow
		return nil, g.err
	}
	defer parsed.Close()
	root := parsed.RootNode()
	cursor := sitter.NewTreeCursor(root)
	defer cursor.Close()
	return g.copy(cursor, root, root.HasError(), 0), g.err
}

// parseWithin lets tree-sitter go on from where its own limit, which is by the clock, stops it.
func (g *grammar) parseWithin(budget time.Duration) (*sitter.Tree, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const slice = 50 * time.Millisecond
	g.parser.SetOperationLimit(int(slice.Microseconds()))
	var deadline time.Duration
	for {
		parsed, err := g.parser.ParseCtx(context.Background(), nil, g.text)
		if err == nil {
			return parsed, nil
		}
		now, clockErr := threadTime()
		deadline = cmp.Or(deadline, now+budget)
		if now > deadline || clockErr != nil || !errors.Is(err, sitter.ErrOperationLimit) {
			return nil, err
		}
	}
}

func threadTime() (time.Duration, error) {
	var now unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now)
	return time.Duration(now.Nano()), err
}

func (g *grammar) pieceOf(offset uint32) int32 { return g.pieceAt[min(int(offset), len(g.pieceAt)-1)] }

func (g *grammar) copy(cursor *sitter.TreeCursor, node *sitter.Node, hasErrors bool, depth int) *syntax {
	if len(g.spare) == 0 {
		g.spare = make([]syntax, 128)
	}
	s := &g.spare[0]
	g.spare = g.spare[1:]
	first := g.pieceOf(node.StartByte())
	s.kind, s.pieces = "ERROR", g.pieces[first:max(g.pieceOf(node.EndByte()), first)+1]
	if symbol := int(node.Symbol()); symbol < len(g.names) {
		s.kind = g.names[symbol]
	} else {
		s.flawed, s.damaged, s.firstError = true, true, s.first()
	}
	if depth > maxTreeDepth {
		g.err = errTooDeep
	}
	if len(s.pieces) == 1 && !hasErrors && s.kind != "parameter_declaration" && s.kind != "type_descriptor" &&
		s.kind != "enumerator" && s.kind != "abstract_pointer_declarator" || g.err != nil || !cursor.GoToFirstChild() {
		return s
	}
	for more := true; more; more = cursor.GoToNextSibling() {
		g.adopt(s, cursor, hasErrors, depth)
	}
	cursor.GoToParent()
	if hasErrors && !s.damaged {
		s.flawed, s.damaged, s.firstError = true, true, s.first()
	}
	return s
}

func (g *grammar) adopt(parent *syntax, cursor *sitter.TreeCursor, hasErrors bool, depth int) {
	node := cursor.CurrentNode()
	if hasErrors && node.IsMissing() {
		if !parent.damaged {
			parent.firstError, parent.missing = g.pieces[g.pieceOf(node.StartByte())].token, node.Type()
		}
		parent.flawed, parent.damaged = true, true
		return
	}
	if symbol := int(node.Symbol()); symbol < len(g.names) && g.names[symbol] == "" {
		return
	}
	field := cursor.CurrentFieldName()
	kid := g.copy(cursor, node, hasErrors && node.HasError(), depth+1)
	kid.field = field
	if kid.damaged && !parent.damaged {
		parent.damaged, parent.firstError, parent.missing = true, kid.firstError, kid.missing
	}
	parent.flawed = parent.flawed || kid.kind == "ERROR"
	parent.kids = append(parent.kids, kid)
}
