package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopcast/loopcast/predict"
)

const figureWidth, figureHeight = 500, 280

func (a axis) ends() (low, high float64) { return math.Pow(10, a.low), math.Pow(10, a.high) }

// palette gives each of a region's options one colour in all of its charts.
type palette []string

// series adds an option to a chart's legend, and returns its class.
func (p *palette) series(c *chart, variant, device string) string {
	name := variant + " on " + device
	if !slices.Contains(*p, name) {
		*p = append(*p, name)
	}
	return c.entry(seriesClass(slices.Index(*p, name)), name)
}

// roofline sets options under their devices' roofs. It is "" for code with no floating-point work.
func roofline(options []predict.Option, roofs map[string]Roof, colours *palette) string {
	xs, ys := []float64{0.1, 100}, []float64{}
	for _, o := range options {
		flops, _ := o.Work()
		_, bytes, rate := o.Traffic()
		if flops <= 0 || bytes <= 0 || rate <= 0 || roofs[o.Device].FP32 <= 0 {
			return ""
		}
		xs, ys = append(xs, flops/bytes), append(ys, flops/o.Seconds, roofs[o.Device].FP32)
	}
	x := spanning("flops for each byte of traffic", tick(magnitude), xs)
	left, right := x.ends()
	for _, o := range options {
		_, _, rate := o.Traffic()
		ys = append(ys, left*rate)
	}
	c := newChart(figureWidth, figureHeight, x, spanning("flops a second", tick(magnitude), ys))
	roofed := map[string]bool{}
	for _, o := range options {
		class := colours.series(c, o.Variant, o.Device)
		level, bytes, rate := o.Traffic()
		if roof := roofs[o.Device]; !roofed[o.Device+level] {
			roofed[o.Device+level] = true
			for i, peak := range []float64{roof.FP32, cmp.Or(roof.FP64, roof.FP32)} {
				ridge := min(max(peak/rate, left), right)
				top := min(peak, ridge*rate)
				c.curve(class+[]string{"", " dashed"}[i], []float64{left, ridge, right}, []float64{min(left*rate, top), top, top})
			}
		}
		flops, _ := o.Work()
		c.dot(class, flops/bytes, flops/o.Seconds, fmt.Sprintf("%s on %s: %s flops a second, fed from %s", o.Variant, o.Device, magnitude(flops/o.Seconds), level))
	}
	return c.svg("Roofline", "")
}

// scalingChart draws a region's time against its size. It is "" if no size can vary.
func scalingChart(r predict.Region, colours *palette) string {
	if len(r.Curves) == 0 {
		return ""
	}
	var times []float64
	for _, curve := range r.Curves {
		times = append(times, curve.Seconds...)
	}
	sizes := r.Curves[0].Values
	c := newChart(
		figureWidth,
		figureHeight,
		spanning(r.Curves[0].Size+", with the other sizes in proportion", tick(magnitude), sizes),
		spanning("time", tick(Seconds), times),
	)
	for _, curve := range r.Curves {
		c.curve(colours.series(c, curve.Variant, curve.Device), curve.Values, curve.Seconds)
	}
	// Curves rise to the right, so the larger size's label goes higher.
	for i, b := range slices.SortedFunc(slices.Values(r.BreakEven), func(a, b predict.BreakEven) int { return cmp.Compare(b.Value, a.Value) }) {
		x, _ := c.place(b.Value, 1)
		y := float64(topMargin + 14 + 22*i)
		fmt.Fprintf(c, `<path class="mark" d="M%.1f %gV%d"/>`, x, y+5, figureHeight-bottomMargin)
		c.text(min(max(x, leftMargin+labelRoom), figureWidth-labelRoom), y, "middle", BreakEven(b))
	}
	return c.svg("Runtime against size", "")
}

// labelRoom is half the width of a break-even label.
const labelRoom = 105
