// Package placement assigns a sequence of kernels to devices, at least cost when moving their arrays costs too.
package placement

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// MaxDevices is the most that a problem can have.
const MaxDevices = 64

// Problem is kernels that run in order. Every array starts on device 0, and must be there at the end.
type Problem struct {
	Kernels         []Kernel
	Devices, Arrays int
	// Move is the cost of copying an array between two devices.
	Move func(array, from, to int) float64
}

// Kernel has a cost on each device, which is infinite where it cannot run. It can run on device 0.
type Kernel struct {
	Costs []float64
	Uses  []Use
}

// Use is how a kernel uses an array. A write leaves every other copy stale.
type Use struct {
	Array         int
	Reads, Writes bool
}

// Move is one copy, made before a kernel, or after the last.
type Move struct{ Array, From, To, Before int }

// holders has a bit for each device with a valid copy, for each array.
type holders []uint64

// fetch makes an array valid on a device, from the cheapest holder.
func (p *Problem) fetch(h holders, array, to int, note func(from int)) float64 {
	if h[array]>>to&1 != 0 {
		return 0
	}
	least, source := math.Inf(1), 0
	for from := range p.Devices {
		if h[array]>>from&1 != 0 {
			if cost := p.Move(array, from, to); cost < least {
				least, source = cost, from
			}
		}
	}
	h[array] |= 1 << to
	if note != nil {
		note(source)
	}
	return least
}

// run changes h as running kernel k on a device does, and returns the cost. One past the last kernel, it brings everything home.
func (p *Problem) run(h holders, k, device int, moves *[]Move) (cost float64) {
	fetch := func(array int) {
		var note func(int)
		if moves != nil {
			note = func(from int) { *moves = append(*moves, Move{array, from, device, k}) }
		}
		cost += p.fetch(h, array, device, note)
	}
	if k == len(p.Kernels) {
		for array := range h {
			fetch(array)
		}
		return cost
	}
	for _, use := range p.Kernels[k].Uses {
		if use.Reads {
			fetch(use.Array)
		}
		if use.Writes {
			h[use.Array] = 1 << device
		}
	}
	return cost + p.Kernels[k].Costs[device]
}

func (p *Problem) start() holders { return slices.Repeat(holders{1}, p.Arrays) }

// Cost is the total for a device for each kernel, and the copies that it needs.
func (p *Problem) Cost(devices []int) (total float64, moves []Move) {
	h := p.start()
	for k, device := range append(slices.Clip(devices), 0) {
		total += p.run(h, k, device, &moves)
	}
	return total, moves
}

// BestSingle is the best plan that uses one device, but for the kernels that cannot run there, which stay on device 0.
func (p *Problem) BestSingle() (best []int) {
	least := math.Inf(1)
	for device := range p.Devices {
		devices := make([]int, len(p.Kernels))
		for k := range devices {
			if !math.IsInf(p.Kernels[k].Costs[device], 1) {
				devices[k] = device
			}
		}
		if cost, _ := p.Cost(devices); cost < least {
			best, least = devices, cost
		}
	}
	return best
}

// partial is a plan for the kernels so far.
type partial struct {
	holders
	cost     float64
	device   int
	previous *partial
}

// maxPartials bounds the plans that are kept after each kernel.
const maxPartials = 4000

// Solve finds the best plan by dynamic programming over where the arrays are.
// exact is false if it had to drop plans that might have been the best.
func (p *Problem) Solve() (devices []int, exact bool) {
	devices, exact = p.BestSingle(), true
	bound, _ := p.Cost(devices)
	// rest[k] is the least that the kernels from k on can cost; lastUse, the last kernel to use each array.
	rest, lastUse := make([]float64, len(p.Kernels)+1), slices.Repeat([]int{-1}, p.Arrays)
	for k, kernel := range slices.Backward(p.Kernels) {
		rest[k] = rest[k+1] + slices.Min(kernel.Costs)
		for _, use := range kernel.Uses {
			lastUse[use.Array] = max(lastUse[use.Array], k)
		}
	}
	plans := []*partial{{holders: p.start()}}
	for k := range p.Kernels {
		plans = p.extend(plans, k, lastUse, bound-rest[k+1])
		if len(plans) > maxPartials {
			plans, exact = plans[:maxPartials], false
		}
	}
	if len(plans) > 0 && plans[0].cost < bound {
		for plan, k := plans[0], len(devices)-1; k >= 0; plan, k = plan.previous, k-1 {
			devices[k] = plan.device
		}
	}
	return devices, exact
}

// extend tries kernel k on every device after each plan, and keeps the cheapest way to each state, cheapest first.
func (p *Problem) extend(plans []*partial, k int, lastUse []int, limit float64) (next []*partial) {
	place := map[string]int{}
	var key []byte
	for _, plan := range plans {
		for device, cost := range p.Kernels[k].Costs {
			if plan.cost+cost > limit {
				continue
			}
			after := &partial{slices.Clone(plan.holders), plan.cost, device, plan}
			after.cost += p.run(after.holders, k, device, nil)
			// An array that is finished with goes home now, so that plans which differ only in it become one.
			key = key[:0]
			for array, last := range lastUse {
				if last == k {
					after.cost += p.fetch(after.holders, array, 0, nil)
					after.holders[array] = 1
				}
				key = binary.AppendUvarint(key, after.holders[array])
			}
			if at, found := place[string(key)]; !found && after.cost <= limit {
				place[string(key)], next = len(next), append(next, after)
			} else if found && after.cost < next[at].cost {
				next[at] = after
			}
		}
	}
	slices.SortStableFunc(next, func(a, b *partial) int { return cmp.Compare(a.cost, b.cost) })
	return next
}
