package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/predict"
)

const figureWidth, figureHeight = 440, 270

func (a axis) ends() (low, high float64) { return math.Pow(10, a.low), math.Pow(10, a.high) }

// roofline sets options under their devices' roofs. It is "" for code with no floating-point work.
func roofline(options []predict.Option, roofs map[string]Roof) string {
	xs, ys := []float64{0.1, 100}, []float64{}
	for _, o := range options {
		flops, bytes := o.Work()
		if flops <= 0 || bytes <= 0 {
			return ""
		}
		xs, ys = append(xs, flops/bytes), append(ys, flops/o.Seconds, roofs[o.Device].FP32)
	}
	x := spanning("flops for each byte of memory traffic", tick(magnitude), xs)
	left, right := x.ends()
	for _, o := range options {
		ys = append(ys, left*roofs[o.Device].Bandwidth)
	}
	c := newChart(figureWidth, figureHeight, x, spanning("flops a second", tick(magnitude), ys))
	classes := map[string]string{}
	for _, o := range options {
		if roof := roofs[o.Device]; classes[o.Device] == "" {
			classes[o.Device] = c.series(o.Device + " (solid FP32, dashed FP64)")
			for i, peak := range []float64{roof.FP32, cmp.Or(roof.FP64, roof.FP32)} {
				ridge := min(max(peak/roof.Bandwidth, left), right)
				top := min(peak, ridge*roof.Bandwidth)
				c.curve(classes[o.Device]+[]string{"", " dashed"}[i], []float64{left, ridge, right}, []float64{min(left*roof.Bandwidth, top), top, top})
			}
		}
		flops, bytes := o.Work()
		c.dot(classes[o.Device], flops/bytes, flops/o.Seconds, o.Variant+" on "+o.Device)
		px, py := c.place(flops/bytes, flops/o.Seconds)
		if px > figureWidth/2 {
			c.text(px-8, py+4, "end", o.Variant)
		} else {
			c.text(px+8, py+4, "start", o.Variant)
		}
	}
	return c.svg("Roofline", "")
}

// scalingChart draws a region's time against its size. It is "" if no size can vary.
func scalingChart(r predict.Region) string {
	if len(r.Curves) == 0 {
		return ""
	}
	var times []float64
	for _, curve := range r.Curves {
		times = append(times, curve.Seconds...)
	}
	sizes := r.Curves[0].Values
	c := newChart(figureWidth, figureHeight, spanning(r.Curves[0].Size+", with the other sizes in proportion", tick(magnitude), sizes), spanning("time", tick(Seconds), times))
	for _, curve := range r.Curves {
		c.curve(c.series(curve.Variant+" on "+curve.Device), curve.Values, curve.Seconds)
	}
	for i, b := range slices.SortedFunc(slices.Values(r.BreakEven), func(a, b predict.BreakEven) int { return cmp.Compare(b.Value, a.Value) }) {
		x, _ := c.place(b.Value, 1)
		fmt.Fprintf(c, `<path class="mark" d="M%.1f %dV%d"/>`, x, topMargin, figureHeight-bottomMargin)
		if y := float64(topMargin + 12 + 14*i); x > figureWidth/2 {
			c.text(x-4, y, "end", BreakEven(b))
		} else {
			c.text(x+4, y, "start", BreakEven(b))
		}
	}
	return c.svg("Runtime against size", "")
}
