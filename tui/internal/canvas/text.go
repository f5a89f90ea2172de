package canvas

import (
	"slices"
	"strings"
)

// Span is a piece of text in one style.
type Span struct {
	Text  string
	Style Style
}

// Text is one line of styled text.
type Text []Span

// Text returns s in this style.
func (st Style) Text(s string) Text { return Text{{s, st}} }

// Add returns t with s appended. It leaves t as it is.
func (t Text) Add(style Style, s string) Text { return append(slices.Clip(t), Span{s, style}) }

// Join returns t followed by more. It leaves t as it is.
func (t Text) Join(more Text) Text { return append(slices.Clip(t), more...) }

// String returns the text without its styles.
func (t Text) String() string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Width is the number of cells that t takes.
func (t Text) Width() int {
	total := 0
	for _, span := range t {
		total += Width(span.Text)
	}
	return total
}

// Width is the number of cells that s takes.
func Width(s string) int {
	total := 0
	for s != "" {
		_, width, size := next(s)
		total, s = total+width, s[size:]
	}
	return total
}

// Slice returns the graphemes that start in the columns from up to, but not including, to.
func (t Text) Slice(from, to int) Text {
	var out Text
	x := 0
	for _, span := range t {
		start, end := 0, 0
		for end < len(span.Text) && x < to {
			_, width, size := next(span.Text[end:])
			if end += size; x < from {
				start = end
			}
			x += width
		}
		if start < end {
			out = append(out, Span{span.Text[start:end], span.Style})
		}
	}
	return out
}

// Fit cuts off the end of a text that is wider than width, and marks the place with ellipsis.
func (t Text) Fit(width int, ellipsis string) Text {
	if t.Width() <= width {
		return t
	}
	room := width - Width(ellipsis)
	head := t.Slice(0, room)
	if head.Width() > room {
		head = t.Slice(0, room-1)
	}
	if len(head) == 0 {
		return t.Slice(0, width)
	}
	return head.Add(head[len(head)-1].Style, ellipsis)
}

// Shorten is Fit for names and paths, whose end tells most: it cuts out the middle.
func (t Text) Shorten(width int, ellipsis string) Text {
	full, room := t.Width(), width-Width(ellipsis)
	if full <= width || room < 4 {
		return t.Fit(width, ellipsis)
	}
	head := t.Slice(0, room/3)
	return head.Add(head[len(head)-1].Style, ellipsis).Join(t.Slice(full-(room-head.Width()), full))
}

// Wrap breaks t into lines of at most width cells: at a space, or else after a dot or slash, or else anywhere.
func (t Text) Wrap(width int) []Text {
	width = max(width, 2)
	var lines []Text
	start, space, dot, x := 0, 0, 0, 0
	for _, span := range t {
		for rest := span.Text; rest != ""; {
			glyph, w, size := next(rest)
			if rest[0] == ' ' && x > start {
				space = x
			}
			for x+w-start > width {
				end, skip := x, 0
				if space > start {
					end, skip = space, 1
				} else if dot > start {
					end = dot
				}
				lines, start = append(lines, t.Slice(start, end)), end+skip
			}
			if x, rest = x+w, rest[size:]; glyph == "." || glyph == "/" {
				dot = x
			}
		}
	}
	if start < x || len(lines) == 0 {
		lines = append(lines, t.Slice(start, x))
	}
	return lines
}
