// Package report writes results for people and for other programs: tables,
// patches, pages, and the formats of review bots.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/predict"
)

// JSON writes one indented document.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Plain makes a user's text safe for one line of a terminal or log, by spelling out what would not show as itself.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Round writes two or three significant digits.
func Round(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e6 || size < 1e-3:
		return strconv.FormatFloat(x, 'g', 2, 64)
	case size >= 9.95:
		unit := math.Pow(10, max(math.Floor(math.Log10(size))-2, 0))
		return strconv.FormatFloat(math.Round(x/unit)*unit, 'f', 0, 64)
	case size >= 0.995:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'g', 2, 64)
}

// scaled writes a quantity with the largest prefix, from first on, that leaves it at 1 or more.
func scaled(x, first float64, units ...string) string {
	x /= first
	for len(units) > 1 && x >= 999.5 {
		x, units = x/1000, units[1:]
	}
	return Round(x) + " " + units[0]
}

// Seconds writes a time.
func Seconds(x float64) string { return scaled(x, 1e-9, "ns", "µs", "ms", "s") }

func joules(x float64) string    { return scaled(x, 1e-6, "µJ", "mJ", "J", "kJ", "MJ") }
func byteCount(x float64) string { return scaled(x, 1, "B", "kB", "MB", "GB", "TB") }

// Factor writes a speed-up.
func Factor(x float64) string { return Round(x) + "×" }

// Range writes a prediction's 90% range.
func Range(p predict.Prediction) string {
	low, high := Seconds(p.Low), Seconds(p.High)
	if number, unit, _ := strings.Cut(low, " "); strings.HasSuffix(high, " "+unit) {
		low = number
	}
	return low + " – " + high
}

// Count writes a number of iterations in full, with its thousands marked.
func Count(x float64) string {
	if x >= 1e15 || x != math.Floor(x) && x < 1000 {
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	digits := strconv.FormatFloat(x, 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// BreakEven words the size from which a change pays.
func BreakEven(b predict.BreakEven) string {
	return fmt.Sprintf("%s pays from %s ≈ %s", b.Change, b.Size, Count(b.Value))
}

// Directives lists the pragmas that an option adds, without the tests that guard them.
func Directives(o predict.Option) (lines []string) {
	// fallback is the indentation of the else whose original code is being passed over, or -1.
	fallback := -1
	for _, e := range o.Edits {
		for line := range strings.FieldsFuncSeq(e.Text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			if fallback >= 0 && indent > fallback {
				continue
			}
			if fallback = -1; strings.Contains(line, "else { // loopcast: ignore") {
				fallback = indent
			}
			line = strings.TrimSpace(line)
			if head, _, continues := strings.Cut(line, " if("); continues && strings.HasSuffix(line, `\`) {
				line = head + " if(...)"
			}
			if strings.HasPrefix(line, "#pragma") {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Change says in words what a variant does.
func Change(o predict.Option) string {
	r, err := schedule.ParseRecipe(o.Variant)
	if o.Variant == predict.DataVariant {
		return "keeping the data on " + o.Device
	}
	if err != nil {
		return "porting the loop to " + o.Device
	}
	var steps []string
	if r.Fuse {
		steps = append(steps, "fusing the loops")
	} else if r.Distribute {
		steps = append(steps, "splitting the loop")
	} else if r.Hoist {
		steps = append(steps, "hoisting invariant calls")
	} else if r.Block.Jam {
		steps = append(steps, "unrolling and jamming the loops")
	} else if r.Block.Inner > 0 {
		steps = append(steps, "tiling the loops")
	} else if r.Interchange {
		steps = append(steps, "swapping the loops")
	}
	switch {
	case o.Mend != "":
		steps = append(steps, o.Mend)
	case r.Base == schedule.Serial:
		steps = append(steps, "removing the directives")
	case r.Base == schedule.CPU:
		steps = append(steps, "threading on "+o.Device)
	case r.Base == schedule.GPU:
		steps = append(steps, "offloading to "+o.Device)
	}
	if r.Simd {
		steps = append(steps, "vectorising")
	}
	if len(steps) == 0 {
		return "running on " + o.Device
	}
	return strings.Join(steps, " and ")
}

// Action says which loops an option puts where.
func Action(o predict.Option) string {
	r, err := schedule.ParseRecipe(o.Variant)
	if err != nil || r == (schedule.Recipe{}) {
		return ""
	}
	var lines, steps []string
	for _, line := range o.Loops {
		lines = append(lines, strconv.Itoa(line))
	}
	loops := "line " + strings.Join(lines, ", ")
	add := func(wanted bool, step string) {
		if wanted {
			steps = append(steps, step)
		}
	}
	add(r.Base == schedule.Serial, "directives removed")
	add(r.Unlock, "locks removed")
	add(r.Team, "one team")
	add(r.Interchange, "loops swapped")
	add(r.Fuse, "loops fused")
	add(r.Distribute, "loop split")
	add(r.Hoist, "invariant calls hoisted")
	add(r.Block.Inner > 0 && !r.Block.Jam, "in tiles")
	add(r.Block.Jam, "in blocks of registers")
	add(r.Block.Pack, "packed")
	add(r.Sink, "declarations moved inwards")
	add(r.Base == schedule.CPU && len(lines) > 0, loops+" on threads")
	add(r.Base == schedule.GPU && len(lines) > 0, loops+" on the GPU")
	add(r.Collapse, "with the loops inside")
	add(r.Simd, "vectorised")
	add(r.Schedule != "", r.Schedule+" shares")
	add(r.Mapped, "data copied")
	return strings.Join(steps, ", ")
}

// againstCPU words a port's gain over the best option on the CPU.
func againstCPU(gain float64) string {
	if gain < 1 {
		return "slower than the best on the CPU"
	}
	return Factor(gain) + " faster than the best on the CPU"
}
