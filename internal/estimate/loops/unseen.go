package loops

import (
	"maps"

	"github.com/loopcast/loopcast/internal/syntax/ast"
	"github.com/loopcast/loopcast/internal/syntax/libc"
)

// Unseen holds the calls whose time is not known, by name.
type Unseen map[string]UnseenCalls

// UnseenCalls is how often one function is called. Library is set for one of the C library's, which does none of a program's own work.
type UnseenCalls struct {
	Count   float64
	Library bool
}

// With holds the names of both.
func (u Unseen) With(other Unseen) Unseen {
	both := Unseen{}
	maps.Copy(both, u)
	maps.Copy(both, other)
	return both
}

func (p *profiler) findUnseen() (unseen Unseen) {
	for _, call := range p.Calls {
		f, name := call.Library, call.Node.Text
		isShort := f != nil && (f.Draws() || f.Effect == libc.Exits || f.Effect == libc.Frees || asksAboutThreads(call)) || name == "bsearch"
		if call.Hazard == "" || isShort || libc.Priced(name) {
			continue
		}
		if call.Node.Kind == ast.Unread {
			name = "code that could not be parsed"
		}
		if unseen == nil {
			unseen = Unseen{}
		}
		unseen[name] = UnseenCalls{unseen[name].Count + p.runs(call.Loop, call.Guard), f != nil}
	}
	maps.DeleteFunc(unseen, func(_ string, calls UnseenCalls) bool { return calls.Count == 0 })
	return unseen
}
