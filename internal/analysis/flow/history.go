package flow

import (
	"slices"
	"sort"

	"github.com/loopcast/loopcast/internal/analysis/alias"
)

// history records the writes to memory in the order of the text, so that a load
// can find the last one that may have changed what it reads.
type history struct {
	clock  int
	events map[*alias.Object][]event
	// unseen and wild hold the times at which globals, or anything at all, may have changed.
	unseen, wild []int
	// earlier is the history of the function before a part of it.
	earlier *history
	start   int
}

type event struct {
	time  int
	place alias.Place
	store *Access // nil if what was written is not known
}

func (h *history) inherit(earlier *history, clock int) {
	h.earlier, h.start, h.clock = earlier, clock, clock
}

func (h *history) record(places alias.Set, store *Access) {
	h.clock++
	if len(places) == 0 && store != nil {
		h.wild = append(h.wild, h.clock)
	}
	if h.events == nil {
		h.events = map[*alias.Object][]event{}
	}
	for _, p := range places {
		h.events[p.Object] = append(h.events[p.Object], event{h.clock, p, store})
	}
}

func (h *history) clobber(places alias.Set) { h.record(places, nil) }

func (h *history) clobberLasting() {
	h.clock++
	h.unseen = append(h.unseen, h.clock)
}

// maxLookBack keeps long runs of stores from making the search quadratic.
const maxLookBack = 80

// last finds the latest event that may touch places, passing over stores that are known to miss.
func (h *history) last(places alias.Set, misses func(*Access) bool) event {
	return h.lastBefore(h.clock, places, misses)
}

func (h *history) lastBefore(time int, places alias.Set, misses func(*Access) bool) event {
	if len(places) == 0 {
		return event{time: time}
	}
	var latest event
	consider := func(times []int) {
		if i := sort.SearchInts(times, time+1); i > 0 && times[i-1] > latest.time {
			latest = event{time: times[i-1]}
		}
	}
	consider(h.wild)
	for _, p := range places {
		if p.Object.Lasting {
			consider(h.unseen)
		}
		events := h.events[p.Object]
		events = events[:sort.Search(len(events), func(i int) bool { return events[i].time > time })]
		for i, e := range slices.Backward(events) {
			if e.time <= latest.time {
				break
			}
			if len(events)-i > maxLookBack {
				latest = event{time: e.time}
			} else if p.Overlaps(e.place) && (e.store == nil || !misses(e.store)) {
				latest = e
			}
		}
	}
	if latest.time == 0 && h.earlier != nil {
		return h.earlier.lastBefore(h.start, places, misses)
	}
	return latest
}

// StoredBefore finds what the program put at an address before a call, or returns nil.
// The address is base plus the members and fixed subscripts that lead from a
// callee's pointer to path, an address in the callee's own program.
func (p *Program) StoredBefore(call *Call, base, path *Value) *Value {
	algebra := Algebra{Resolve: true}
	calleeAlgebra := Algebra{Resolve: true}
	offset, constant := calleeAlgebra.Of(path).Minus(calleeAlgebra.Of(path.Root())).Constant()
	if !constant {
		return nil
	}
	places := p.Places(base)
	if path.Op == Member {
		places = places.Member(path.Field)
	}
	gap := func(store *Access) (int64, bool) {
		return algebra.Of(store.Address).Minus(algebra.Of(base)).Shift(-offset).Constant()
	}
	last := p.history.lastBefore(call.clock, places, func(store *Access) bool {
		distance, known := gap(store)
		size, _ := store.Bytes.Constant()
		return known && (distance > 0 || -distance >= size)
	})
	if last.store != nil {
		if distance, known := gap(last.store); known && distance == 0 && last.store.Value.Type.Class != Bulk {
			return last.store.Value
		}
	}
	return nil
}
