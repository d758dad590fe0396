package report

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// axis is logarithmic.
type axis struct {
	title     string
	low, high float64
	label     func(float64) string
}

// spanning makes an axis that holds some values, between powers of ten.
func spanning(title string, label func(float64) string, values []float64) axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if x > 0 && !math.IsInf(x, 0) {
			low, high = min(low, math.Log10(x)), max(high, math.Log10(x))
		}
	}
	if low > high {
		low, high = 0, 1
	}
	return axis{title, math.Floor(low), max(math.Ceil(high), math.Floor(low)+1), label}
}

func (a axis) fraction(x float64) float64 {
	return min(max((math.Log10(x)-a.low)/(a.high-a.low), 0), 1)
}

// chart draws an SVG with two logarithmic axes. Its marks take their colours from the classes s0, s1 and so on.
type chart struct {
	x, y          axis
	width, height float64
	strings.Builder
	legend []legendEntry
}

type legendEntry struct{ class, name string }

const (
	leftMargin, rightMargin = 68, 22
	topMargin, bottomMargin = 10, 42
	legendLine              = 16
	seriesColours           = 6
)

func newChart(width, height float64, x, y axis) *chart {
	c := &chart{x: x, y: y, width: width, height: height}
	for power := x.low; power <= x.high; power += math.Ceil((x.high - x.low) / 6) {
		at, _ := c.place(math.Pow(10, power), 1)
		fmt.Fprintf(c, `<path class="grid" d="M%.1f %dV%g"/>`, at, topMargin, height-bottomMargin)
		c.text(at, height-bottomMargin+15, "middle", x.label(math.Pow(10, power)))
	}
	for power := y.low; power <= y.high; power += math.Ceil((y.high - y.low) / 7) {
		_, at := c.place(1, math.Pow(10, power))
		fmt.Fprintf(c, `<path class="grid" d="M%d %.1fH%g"/>`, leftMargin, at, width-rightMargin)
		c.text(leftMargin-6, at+4, "end", y.label(math.Pow(10, power)))
	}
	c.text((leftMargin+width-rightMargin)/2, height-9, "middle", x.title)
	fmt.Fprintf(c, `<text transform="translate(12 %g) rotate(-90)" text-anchor="middle">%s</text>`, (topMargin+height-bottomMargin)/2, escape(y.title))
	return c
}

func escape(text string) string { return html.EscapeString(Plain(text)) }

func (c *chart) place(x, y float64) (float64, float64) {
	return leftMargin + c.x.fraction(x)*(c.width-leftMargin-rightMargin), c.height - bottomMargin - c.y.fraction(y)*(c.height-topMargin-bottomMargin)
}

func (c *chart) text(x, y float64, anchor, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, escape(text))
}

// series names a new series in the legend, and returns its class.
func (c *chart) series(name string) string { return c.entry(seriesClass(len(c.legend)), name) }

func seriesClass(i int) string { return fmt.Sprintf("s%d", i%seriesColours) }

func (c *chart) entry(class, name string) string {
	c.legend = append(c.legend, legendEntry{class, name})
	return class
}

func (c *chart) curve(class string, xs, ys []float64) {
	fmt.Fprintf(c, `<polyline class="%s" points="`, class)
	for i := range xs {
		x, y := c.place(xs[i], ys[i])
		fmt.Fprintf(c, "%.1f,%.1f ", x, y)
	}
	c.WriteString(`"/>`)
}

func (c *chart) dot(class string, x, y float64, tip string) {
	x, y = c.place(x, y)
	fmt.Fprintf(c, `<circle class="%s" cx="%.1f" cy="%.1f" r="4.5"><title>%s</title></circle>`, class, x, y, escape(tip))
}

// svg finishes the chart. inner goes first in it.
func (c *chart) svg(description, inner string) string {
	for i, entry := range c.legend {
		y := c.height + float64(i*legendLine)
		fmt.Fprintf(c, `<circle class="%s" cx="%d" cy="%g" r="4"/>`, entry.class, leftMargin+4, y+6)
		c.text(leftMargin+14, y+10, "start", entry.name)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="%s" viewBox="0 0 %g %g">%s%s</svg>`,
		escape(description), c.width, c.height+float64(len(c.legend)*legendLine)+2, inner, c.String())
}

// tick writes a power of ten without a needless decimal.
func tick(write func(float64) string) func(float64) string {
	return func(x float64) string { return strings.Replace(write(x), "1.0", "1", 1) }
}

func magnitude(x float64) string {
	if x < 1 {
		return Round(x)
	}
	return strings.ReplaceAll(scaled(x, 1, "", "k", "M", "G", "T", "P"), " ", "")
}
