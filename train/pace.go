package train

import (
	"math"
	"slices"

	"github.com/loopcast/loopcast/dataset"
)

const (
	// paceShare is the power of the pace kernel's slowdown by which others slow, in the median of those timed on zen1-2.
	paceShare = 0.4
	// mostDrift bounds that slowdown. More is an interruption of the pace kernel itself.
	mostDrift = 2
)

// steadied is a dataset with each time as it would have been at its device's usual pace.
func steadied(d *dataset.Dataset) *dataset.Dataset {
	type team struct {
		device  string
		threads int
	}
	paces := map[team][]float64{}
	for _, row := range d.Rows {
		if t := (team{row.Device, row.Threads}); row.Pace > 0 {
			paces[t] = append(paces[t], row.Pace)
		}
	}
	if len(paces) == 0 {
		return d
	}
	usual := map[team]float64{}
	for t, list := range paces {
		usual[t] = quantile(list, 0.5)
	}
	steady := *d
	steady.Rows = slices.Clone(d.Rows)
	for i, row := range d.Rows {
		if row.Pace > 0 {
			drift := min(max(row.Pace/usual[team{row.Device, row.Threads}], 1.0/mostDrift), mostDrift)
			steady.Rows[i].Seconds /= math.Pow(drift, paceShare)
		}
	}
	return &steady
}
