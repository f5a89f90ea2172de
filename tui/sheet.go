package tui

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// longestLine bounds prose in a wide window, where longer lines are hard to read.
const longestLine = 100

// A sheet collects the rows of a text, wrapped to a width.
type sheet struct {
	*desk
	width int
	rows  []row
	// copying is set when the rows are for the clipboard, and not for a pane.
	copying bool
	// within is the module whose path the steps that are being added leave out, or "".
	within string
}

func (d *desk) sheet(width int) *sheet { return &sheet{desk: d, width: width} }

// add returns the row as it is on the sheet, which may be changed until the next is added.
func (s *sheet) add(r row) *row {
	s.rows = append(s.rows, r)
	return &s.rows[len(s.rows)-1]
}

// gap adds a blank line, unless nothing has come yet.
func (s *sheet) gap() {
	if len(s.rows) > 0 {
		s.add(row{})
	}
}

func (s *sheet) heading(text canvas.Text) {
	s.gap()
	s.text(0, text)
}

func (s *sheet) text(indent int, text canvas.Text) {
	s.add(row{lines: s.hang(plain.Text(spaces(indent)), text)})
}

// hang wraps a text to the right of a lead, which only the first line has.
func (s *sheet) hang(lead, text canvas.Text) []canvas.Text {
	lines := text.Wrap(min(s.width, longestLine) - lead.Width())
	for i := range lines {
		lines[i], lead = lead.Join(lines[i]), plain.Text(spaces(lead.Width()))
	}
	return lines
}

// prose adds text that may have several lines. An indented one is a command, and keeps its indent when wrapped.
func (s *sheet) prose(indent int, p result.Prose) {
	for line := range strings.SplitSeq(string(p), "\n") {
		if text := strings.TrimLeft(line, " "); p != "" {
			s.text(indent+len(line)-len(text), styled(result.Prose(text), plain))
		}
	}
}

// styled sets off the names in a sentence.
func styled(p result.Prose, base canvas.Style) canvas.Text {
	var text canvas.Text
	for _, span := range p.Spans() {
		style := base
		if span.Code && base.Fg == 0 {
			style.Fg = teal
		}
		text = append(text, canvas.Span{Text: span.Text, Style: style})
	}
	return text
}

// code adds a sketch of configuration or commands.
func (s *sheet) code(indent int, text string) {
	if text == "" {
		return
	}
	s.gap()
	for _, line := range highlight(strings.Split(strings.TrimRight(result.CleanLines(text), "\n"), "\n")) {
		s.verbatim(indent, line)
	}
}

// verbatim adds a line of code. It is broken only to fit a pane, so that a copied command still runs.
func (s *sheet) verbatim(indent int, line canvas.Text) {
	lines := []canvas.Text{line}
	if !s.copying && line.Width() > s.width-indent {
		lines = line.Wrap(s.width - indent - 4)
	}
	for i := range lines {
		lines[i] = plain.Text(spaces(indent + 4*min(i, 1))).Join(lines[i])
	}
	s.add(row{lines: lines})
}

// link adds a row of one line that stands for a node.
func (s *sheet) link(key string, text canvas.Text, n *graph.Node, place *graph.Range) *row {
	return s.add(row{key: key, node: n, place: place, lazy: func() canvas.Text { return s.placed(text, place) }})
}

// reference adds a row with a place and its line of source.
func (s *sheet) reference(key string, place *graph.Range) *row {
	return s.add(row{key: key, place: place, lazy: func() canvas.Text {
		text := plain.Text("  ").Join(s.whereIn(place, s.width/2)).Add(plain, "  ")
		e, _ := s.doc.Sources.Excerpt(s.doc.Sources.Locate(place))
		e = e.Trim(s.width - text.Width())
		return text.Add(plain, e.Before).Add(bad, e.Marked).Add(plain, e.After)
	}})
}

// placed fits a text on one line, with its place at the end if there is room.
func (s *sheet) placed(text canvas.Text, place *graph.Range) canvas.Text {
	return s.theme.spread(text, s.whereFitting(place, s.width-text.Width()-2), s.width)
}

// declaredAt returns the place of a node that may be nil.
func declaredAt(n *graph.Node) *graph.Range {
	if n == nil {
		return nil
	}
	return n.Range
}
