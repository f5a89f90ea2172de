// Package canvas is a grid of styled terminal cells. Whatever is drawn on it is clipped to its area and
// stripped of control characters, so no pane can spoil the screen, whatever its size or its text.
package canvas

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Color is an index in the terminal's 256 colours. The zero value is the terminal's own colour.
type Color uint8

// Style is how a cell looks.
type Style struct {
	Fg, Bg                   Color
	Bold, Underline, Reverse bool
}

// A cell holds one grapheme. The zero value is blank.
type cell struct {
	text  string
	style Style
}

// covered is the text of the cell to the right of a wide grapheme.
const covered = "\x00"

// Area is a rectangle of a screen. Its methods count from its own top left corner.
type Area struct {
	X, Y, W, H int
	cells      []cell
	stride     int
}

// New returns a blank screen.
func New(w, h int) Area {
	w, h = max(w, 0), max(h, 0)
	return Area{W: w, H: h, cells: make([]cell, w*h), stride: w}
}

// Reset returns a blank screen in place of a, whose memory it takes over if the size is the same.
func (a Area) Reset(w, h int) Area {
	if w != a.W || h != a.H {
		return New(w, h)
	}
	clear(a.cells)
	return a
}

// Sub returns the part of a that a rectangle covers.
func (a Area) Sub(x, y, w, h int) Area {
	left, top := min(max(x, 0), a.W), min(max(y, 0), a.H)
	a.W, a.H = max(min(x+w, a.W)-left, 0), max(min(y+h, a.H)-top, 0)
	a.X, a.Y = a.X+left, a.Y+top
	return a
}

// Row returns one row of a.
func (a Area) Row(y int) Area { return a.Sub(0, y, a.W, 1) }

// Contains reports whether a cell, counted from the screen's corner, lies in a.
func (a Area) Contains(x, y int) bool { return x >= a.X && x < a.X+a.W && y >= a.Y && y < a.Y+a.H }

// Clear blanks the area.
func (a Area) Clear() {
	for y := range a.H {
		for x := range a.W {
			a.Set(x, y, " ", Style{})
		}
	}
}

// Set draws a glyph that is one cell wide.
func (a Area) Set(x, y int, glyph string, style Style) {
	if x < 0 || x >= a.W || y < 0 || y >= a.H {
		return
	}
	row, x := a.cells[(a.Y+y)*a.stride:][:a.stride], a.X+x
	// Half of a wide character cannot be shown.
	if row[x].text == covered && x > 0 {
		row[x-1].text = " "
	}
	if x+1 < len(row) && row[x+1].text == covered {
		row[x+1].text = " "
	}
	row[x] = cell{glyph, style}
}

// Print draws text from x on, and returns the column after it.
func (a Area) Print(x, y int, text Text) int {
	for _, span := range text {
		for rest := span.Text; rest != "" && x < a.W; {
			glyph, width, size := next(rest)
			rest = rest[size:]
			if width == 2 && (x < 0 || x+1 >= a.W) {
				a.Set(x, y, " ", span.Style)
				a.Set(x+1, y, " ", span.Style)
			} else if width > 0 {
				if width == 2 {
					a.Set(x+1, y, " ", span.Style)
				}
				a.Set(x, y, glyph, span.Style)
				if width == 2 {
					a.Set(x+1, y, covered, span.Style)
				}
			}
			x += width
		}
	}
	return x
}

// noBreakSpace is drawn as a plain space, but Wrap does not break there.
const noBreakSpace = '\u00a0'

// next returns how to draw the first grapheme of s, its width in cells, and its size in s.
func next(s string) (glyph string, width, size int) {
	if s[0] >= ' ' && s[0] < 0x7f && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return s[:1], 1, 1
	}
	switch r, size := utf8.DecodeRuneInString(s); {
	case r == '\t' || r == '\n' || r == noBreakSpace:
		return " ", 1, size
	case r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
		return "?", 1, size
	}
	glyph, width = ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return strings.ToValidUTF8(glyph, ""), min(width, 2), len(glyph)
}

// Restyle changes the style of every cell in the area.
func (a Area) Restyle(change func(Style) Style) {
	for y := range a.H {
		row := a.cells[(a.Y+y)*a.stride+a.X:][:a.W]
		for x := range row {
			row[x].style = change(row[x].style)
		}
	}
}
