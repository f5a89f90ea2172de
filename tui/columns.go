package tui

import (
	"slices"

	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A column is one of a table's.
type column struct {
	title string
	width int
	// numeric keeps its cells to the right.
	numeric bool
}

// columns lay out a table. One with no width is left out.
type columns []column

// widen makes room for a row's cells.
func (cs columns) widen(cells ...string) {
	for i, cell := range cells {
		cs[i].width = max(cs[i].width, len(cs[i].title), canvas.Width(cell))
	}
}

func (cs columns) width() (total int) {
	for _, c := range cs {
		if c.width > 0 {
			total += c.width + 2
		}
	}
	return total - 2
}

// narrow takes from one column, down to a least width, what the table has more than some room.
func (cs columns) narrow(i, least, room int) {
	if over := cs.width() - room; over > 0 {
		cs[i].width = min(cs[i].width, max(cs[i].width-over, least))
	}
}

// drop leaves a column out if the table is wider than some room.
func (cs columns) drop(i, room int) {
	if cs.width() > room {
		cs[i].width = 0
	}
}

func (cs columns) head(t *theme) canvas.Text {
	cells := make([]canvas.Text, len(cs))
	for i, c := range cs {
		cells[i] = faint.Text(c.title)
	}
	return cs.line(t, cells...)
}

func (cs columns) line(t *theme, cells ...canvas.Text) (text canvas.Text) {
	for i, c := range cs {
		if c.width == 0 {
			continue
		}
		cell := cells[i].Shorten(c.width, t.ellipsis)
		if pad := plain.Text(spaces(c.width - cell.Width())); c.numeric {
			text = slices.Concat(text, pad, cell, plain.Text("  "))
		} else {
			text = slices.Concat(text, cell, pad, plain.Text("  "))
		}
	}
	return text
}

// splitTable parts an area into a table of some rows, and below it room to tell of one. In a low window that has none.
func (d *desk) splitTable(a canvas.Area, rows int) (table, below canvas.Area) {
	const frameAndHead, leastBelow, low = 3, 6, 16
	if d.zoomed || a.H < low {
		return a, canvas.Area{}
	}
	h := min(rows+frameAndHead, a.H-max(leastBelow, a.H/5))
	return a.Sub(0, 0, a.W, h), a.Sub(0, h, a.W, a.H-h)
}
