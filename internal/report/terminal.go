package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

// Terminal gathers text for people to read.
type Terminal struct {
	// Width is that of the window; 0 if lines may be of any length.
	Width  int
	Colour bool
	strings.Builder
}

type style string

const (
	normal style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
)

func (t *Terminal) styled(s style, line string) {
	if t.Colour && s != normal {
		line = "\x1b[" + string(s) + "m" + line + "\x1b[0m"
	}
	t.WriteString(line + "\n")
}

// line writes a sentence at an indent, wrapped to the window.
func (t *Terminal) line(s style, indent int, format string, args ...any) {
	sentence, margin := Plain(fmt.Sprintf(format, args...)), strings.Repeat(" ", indent)
	if t.Width > 0 && indent+text.StringWidth(sentence) > t.Width {
		sentence = text.WrapSoft(sentence, max(t.Width-indent-2, 8))
	}
	for i, part := range strings.Split(sentence, "\n") {
		t.styled(s, margin+strings.Repeat(" ", 2*min(i, 1))+strings.TrimRight(part, " "))
	}
}

// Note writes a remark that stands apart from the results.
func (t *Terminal) Note(format string, args ...any) { t.line(faint, 0, format, args...) }

// column is one column of a table. In a narrow window, those with the highest spare go first.
type column struct {
	title string
	right bool
	spare int
}

type row struct {
	style style
	cells []string
}

const gap = "  "

func (t *Terminal) table(indent int, columns []column, rows []row) {
	header := row{style: faint}
	for _, c := range columns {
		header.cells = append(header.cells, c.title)
	}
	rows = append([]row{header}, rows...)
	widths := make([]int, len(columns))
	for _, r := range rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], text.StringWidth(Plain(cell)))
		}
	}
	t.fit(indent, columns, widths)
	for _, r := range rows {
		var cells []string
		for i, cell := range r.cells {
			cell = Plain(cell)
			if text.StringWidth(cell) > widths[i] {
				cell = text.Snip(cell, widths[i], "…")
			}
			padding := strings.Repeat(" ", max(widths[i]-text.StringWidth(cell), 0))
			if widths[i] > 0 && columns[i].right {
				cells = append(cells, padding+cell)
			} else if widths[i] > 0 {
				cells = append(cells, cell+padding)
			}
		}
		t.styled(r.style, strings.Repeat(" ", indent)+strings.TrimRight(strings.Join(cells, gap), " "))
	}
}

// fit narrows a table to the window: it drops spare columns, then shortens the widest.
func (t *Terminal) fit(indent int, columns []column, widths []int) {
	for t.Width > 0 {
		total, sparest := indent-len(gap), 0
		for i, width := range widths {
			total += width + len(gap)*min(width, 1)
			if width > 0 && columns[i].spare > columns[sparest].spare {
				sparest = i
			}
		}
		switch widest := slices.Index(widths, slices.Max(widths)); {
		case total <= t.Width || widths[widest] <= 2:
			return
		case columns[sparest].spare > 0:
			widths[sparest] = 0
		default:
			widths[widest]--
		}
	}
}
