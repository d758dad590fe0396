package report

import (
	"fmt"
	"maps"
	"slices"
)

const scatterStyle = `<style>text{font:12px sans-serif;fill:#222}.grid{stroke:#ddd}polyline{fill:none}.guide{stroke:#444}.wide{stroke:#888;stroke-dasharray:4 4}` +
	`.s0{color:#0072b2}.s1{color:#d55e00}.s2{color:#009e73}.s3{color:#cc79a7}.s4{color:#e69f00}.s5{color:#56b4e9}circle{fill:currentColor}` +
	`.dots{stroke:currentColor;stroke-width:3;stroke-linecap:round;opacity:.45}</style><rect width="100%" height="100%" fill="#fff"/>`

// Scatter draws predicted against measured time, as SVG.
func Scatter(e *Evaluation) []byte {
	var values []float64
	byDevice := map[string][]Point{}
	for _, p := range e.Points {
		values, byDevice[p.Device] = append(values, p.Measured, p.Predicted), append(byDevice[p.Device], p)
	}
	x := spanning("measured (dashed: twice and half)", tick(Seconds), values)
	y := x
	y.title = "predicted by " + e.Predictor
	c := newChart(560, 520, x, y)
	for _, device := range slices.Sorted(maps.Keys(byDevice)) {
		class := c.series(fmt.Sprintf("%s: error factor %.2f", device, e.Figures["error_factor:"+device]))
		fmt.Fprintf(c, `<path class="dots %s" d="`, class)
		// Rows that fall on one pixel are drawn once, which bounds the file's size.
		drawn := map[string]bool{}
		for _, p := range byDevice[device] {
			px, py := c.place(p.Measured, p.Predicted)
			if mark := fmt.Sprintf("M%.0f %.0fh0", px, py); !drawn[mark] {
				drawn[mark] = true
				c.WriteString(mark)
			}
		}
		c.WriteString(`"/>`)
	}
	low, high := x.ends()
	c.curve("guide", []float64{low, high}, []float64{low, high})
	c.curve("wide", []float64{low, high / 2}, []float64{2 * low, high})
	c.curve("wide", []float64{2 * low, high}, []float64{low, high / 2})
	return []byte(c.svg("Predicted against measured time", scatterStyle) + "\n")
}
