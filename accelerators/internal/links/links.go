// Package links models work that is divided among several chips, and what they exchange.
package links

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/internal/estimate/cost"
)

var exchangeItems = func() map[cost.Class]cost.Item {
	items := map[cost.Class]cost.Item{}
	for _, class := range cost.Classes {
		items[class] = cost.NewItem(class, "exchange", cost.Network, 1)
	}
	return items
}()

// Model is a device model, which Across extends to several chips.
type Model = func(*cost.Machine, *cost.Work, cost.Run, *cost.Bill)

// Across bills one chip's share of the work, and adds the traffic between the chips.
func Across(single Model) Model {
	return func(m *cost.Machine, w *cost.Work, run cost.Run, bill *cost.Bill) {
		if m.Chips() == 1 {
			single(m, w, run, bill)
			return
		}
		shards := findShards(m, w)
		single(m, share(w, shards), run, bill)
		for _, s := range shards {
			bill.Add(m, s.loop, exchangeItems[m.Class], s.exchange(m, w))
		}
		if capacity := m.Memory + m.Spill + m.L3; bill.Fit == cost.Fits && w.Footprint() > capacity {
			bill.Fit = cost.Split
		}
	}
}

// shard is an outermost parallel loop, divided among chips.
type shard struct {
	loop    int
	members []int // the loop and those in it
	chips   float64
	// replicated marks the arrays of which every chip needs the whole.
	replicated map[int]bool
}

func findShards(m *cost.Machine, w *cost.Work) []*shard {
	var shards []*shard
	owner := make([]*shard, len(w.Loops))
	for i := 1; i < len(w.Loops); i++ {
		l := &w.Loops[i]
		parallel := l.Independence != cost.Ordered
		if !m.Class.Ported() {
			parallel = l.Sharing != nil && (l.Offloaded || m.Class == cost.CPU)
		}
		if owner[i] = owner[l.Parent]; owner[i] == nil && parallel && l.Trips() >= 2 {
			owner[i] = &shard{loop: i, chips: l.Trips() / math.Ceil(l.Trips()/m.Chips()), replicated: map[int]bool{}}
			shards = append(shards, owner[i])
		}
		if s := owner[i]; s != nil {
			s.members = append(s.members, i)
			for _, stream := range l.Streams {
				if depth := w.Loops[s.loop].Depth; stream.Strides[depth] == 0 || stream.Scattered != 0 {
					s.replicated[stream.Array] = !w.Arrays[stream.Array].Local
				}
			}
		}
	}
	return shards
}

// share is the work of the busiest chip.
func share(w *cost.Work, shards []*shard) *cost.Work {
	out := w.Clone()
	if len(shards) == 0 {
		return out
	}
	whole, kept := 0.0, 0.0
	for i, array := range out.Arrays {
		if whole += array.Bytes; !slices.ContainsFunc(shards, func(s *shard) bool { return s.replicated[i] }) {
			out.Arrays[i].Bytes /= shards[0].chips
		}
		kept += out.Arrays[i].Bytes
	}
	held := kept / max(whole, 1)
	for i := range out.Transfers {
		out.Transfers[i].Bytes *= held
	}
	divided := map[int]bool{}
	for _, s := range shards {
		top := &out.Loops[s.loop]
		for _, outer := range append(out.Path(top.Parent), 0) {
			if !divided[outer] {
				divided[outer], out.Loops[outer].Span = true, out.Loops[outer].Span*held
			}
		}
		if top.Sharing != nil {
			top.Sharing.Width = max(top.Sharing.Width/s.chips, 1)
		}
		for _, i := range s.members {
			s.divide(&out.Loops[i], top.Depth, held)
		}
	}
	return out
}

func (s *shard) divide(l *cost.Loop, depth int, held float64) {
	if l.Iterations /= s.chips; l.Depth > depth {
		l.Entries /= s.chips
	}
	for j := range l.Streams {
		if !s.replicated[l.Streams[j].Array] {
			l.Streams[j].Range /= s.chips
		}
	}
	for j := range l.Reuse {
		r, part := &l.Reuse[j], 1/s.chips
		if r.Depth < depth {
			part, r.Distance, r.Common = held, r.Distance*held, r.Common*held
		}
		r.Bytes, r.Written, r.Pages = r.Bytes*part, r.Written*part, r.Pages*part
	}
}

// exchange is the time that the chips spend on halos, gathers and reductions for a shard.
func (s *shard) exchange(m *cost.Machine, w *cost.Work) float64 {
	top := &w.Loops[s.loop]
	halo, gathered, reduced := 0.0, map[int]float64{}, map[int]float64{}
	for _, i := range s.members {
		for _, stream := range w.Loops[i].Streams {
			switch array := w.Arrays[stream.Array]; {
			case array.Local:
			case s.replicated[stream.Array] && stream.Stores > 0:
				reduced[stream.Array] = stream.Range
			case s.replicated[stream.Array] && array.Written:
				gathered[stream.Array] = min(stream.Range, w.Loops[top.Parent].Span)
			case array.Written && stream.Offsets > 1 && stream.Loads > 0:
				halo += 2 * stream.Strides[top.Depth]
			}
		}
	}
	seconds := Halo(m, halo)
	for array := range w.Arrays {
		seconds += AllGather(m, gathered[array]) + 2*AllGather(m, reduced[array])
	}
	reduces := top.Independence == cost.Reducing || slices.ContainsFunc(w.Forks, func(f cost.Fork) bool { return f.Loop == s.loop && f.Reductions > 0 })
	if reduces {
		seconds += 2 * AllGather(m, 8)
	}
	return top.Entries * seconds
}

// Halo is the time to swap some bytes with each neighbour.
func Halo(m *cost.Machine, bytes float64) float64 {
	if bytes == 0 {
		return 0
	}
	if m.Chips() > m.Fabric.Pod {
		return cost.NetworkLatency + bytes/2/m.Fabric.Network
	}
	return m.Fabric.Latency + bytes/2/m.Fabric.Bandwidth
}

// AllGather is the time for every chip to get the whole of some bytes that are spread over all. An all-reduce takes two.
func AllGather(m *cost.Machine, bytes float64) float64 {
	if bytes == 0 {
		return 0
	}
	f, chips := m.Fabric, m.Chips()
	local := min(chips, f.Pod)
	hops, rate := 2.0, f.Bandwidth
	if f.Axes > 0 {
		hops, rate = 0, 0
		for _, length := range axes(m.Shape, f, local) {
			// A ring sends both ways round; an open line only one.
			if wraps := length >= f.Wrap && math.Mod(length, f.Wrap) == 0 && (f.Axes < 3 || local >= f.Wrap*f.Wrap*f.Wrap); wraps {
				hops, rate = hops+length/2, rate+2*f.Bandwidth
			} else if length > 1 {
				hops, rate = hops+length-1, rate+f.Bandwidth
			}
		}
		if m.Twisted {
			hops *= twistedDiameter
		}
	}
	seconds := 0.0
	if local > 1 {
		seconds = f.Latency*2 + max(hops*f.Latency, bytes*(1-1/local)/rate)
	}
	if pods := math.Ceil(chips / f.Pod); pods > 1 {
		seconds += cost.NetworkLatency*math.Log2(pods) + bytes*(1-1/pods)/(f.Network*local)
	}
	return seconds
}

// twistedDiameter is how much a twist shortens the longest path: from 2k to 3k/2 hops in a k by k by 2k torus.
const twistedDiameter = 0.75

// axes gives the lengths of a slice, folding a plain count of chips into the most even shape.
func axes(shape []int, f cost.Fabric, chips float64) []float64 {
	var lengths []float64
	if len(shape) > 1 {
		for _, length := range shape {
			lengths = append(lengths, float64(length))
		}
		return lengths
	}
	for remaining := f.Axes; remaining > 0; remaining-- {
		length := math.Floor(math.Pow(chips, 1/remaining) + 1e-9)
		for math.Mod(chips, length) != 0 {
			length--
		}
		lengths, chips = append(lengths, length), chips/length
	}
	return lengths
}
