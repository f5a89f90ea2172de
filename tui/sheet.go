package tui

import (
	"path"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// longestLine bounds prose in a wide window, where longer lines are hard to read.
const longestLine = 100

// A sheet collects the rows of a text, wrapped to a width.
type sheet struct {
	m     *model
	width int
	rows  []row
}

func (m *model) sheet(width int) *sheet { return &sheet{m: m, width: width} }

func (s *sheet) add(r row) { s.rows = append(s.rows, r) }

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
	if !s.m.copying && line.Width() > s.width-indent {
		lines = line.Wrap(s.width - indent - 4)
	}
	for i := range lines {
		lines[i] = plain.Text(spaces(indent + 4*min(i, 1))).Join(lines[i])
	}
	s.add(row{lines: lines})
}

// diff adds a unified diff, with each file's name in place of its headers.
func (s *sheet) diff(indent int, diff string) {
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	for i, line := range lines {
		switch {
		case line == "":
		case strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
		case strings.HasPrefix(line, "+++ ") && i > 0 && strings.HasPrefix(lines[i-1], "--- "):
			s.gap()
			s.verbatim(indent, bold.Text(strings.TrimSpace(strings.Replace(line[4:], "b/", "", 1))))
		case line[0] == '+':
			s.verbatim(indent, canvas.Style{Fg: green}.Text(line))
		case line[0] == '-':
			s.verbatim(indent, canvas.Style{Fg: red}.Text(line))
		case line[0] == ' ':
			s.verbatim(indent, plain.Text(line))
		case line[0] == '@':
			s.verbatim(indent, faint.Text(line))
		}
	}
}

// where names a place, in the style of a side note.
func (s *sheet) where(place *graph.Range) canvas.Text {
	if place == nil {
		return nil
	}
	return faint.Text(s.m.doc.Sources.Locate(place).String())
}

// wheres returns the ways to name a place, the fullest first. The source pane has the folder, if that must go.
func (s *sheet) wheres(place *graph.Range) []canvas.Text {
	full := s.where(place)
	if full == nil {
		return nil
	}
	return []canvas.Text{full, faint.Text(s.m.theme.ellipsis + "/" + path.Base(full.String()))}
}

// link adds a row of one line that stands for a node.
func (s *sheet) link(key string, text canvas.Text, n *graph.Node, place *graph.Range) *row {
	s.add(row{key: key, node: n, place: place, lazy: func() canvas.Text {
		for _, where := range s.wheres(place) {
			if text.Width()+where.Width()+2 <= s.width {
				return s.m.theme.spread(text, where, s.width)
			}
		}
		return text.Shorten(s.width, s.m.theme.ellipsis)
	}})
	return &s.rows[len(s.rows)-1]
}

func placeOf(r *result.Range) *graph.Range {
	if r == nil {
		return nil
	}
	return r.Place
}

// steps adds a chain, a row for each step. One that ends where it starts is drawn as a loop.
// scope keeps the rows' keys apart from those of other chains on the sheet.
func (s *sheet) steps(scope string, steps []result.Step, style canvas.Style) {
	if len(steps) == 0 {
		return
	}
	t, first := s.m.theme, len(s.rows)
	for _, run := range result.Fold(steps) {
		key := scope + " " + run.From
		switch {
		case run.Folded == nil:
			s.step(key, run.Step, []result.Step{run.Step})
		case !s.m.unfolded[key]:
			run.Phrase = result.Say("%s %s", run.Phrase, t.closed)
			r := s.step(key, run.Step, run.Folded)
			r.opens, r.open = "unfold", do(func() { s.m.unfolded[key] = true })
		default:
			for _, step := range run.Folded {
				r := s.step(scope+" "+step.From, step, []result.Step{step})
				r.opens, r.open = "fold", do(func() { s.m.unfolded[key], s.m.at.spots[s.m.focused()].key = false, key })
			}
		}
	}
	last, pen := steps[len(steps)-1], t.round
	top, side, bottom := pen[canvas.Down|canvas.Right], pen[canvas.Up|canvas.Down]+"   ", pen[canvas.Up|canvas.Right]
	dash := pen[canvas.Left|canvas.Right]
	if last.To == steps[0].From {
		top, bottom = top+dash+t.right+" ", bottom+dash+dash+dash
	} else {
		top, bottom = top+dash+dash+" ", bottom+dash+t.right+" "
		s.add(row{key: scope + " end", node: s.m.doc.Graph.Lookup(last.To), lines: bold.Text(last.To).Wrap(s.width - 4)})
		if r := &s.rows[len(s.rows)-1]; r.node != nil {
			r.place = r.node.Range
		}
	}
	for i := first; i < len(s.rows); i++ {
		for j, line := range s.rows[i].lines {
			gutter := side
			if i == first && j == 0 {
				gutter = top
			} else if i == len(s.rows)-1 && j == len(s.rows[i].lines)-1 {
				gutter = bottom
			}
			s.rows[i].lines[j] = style.Text(gutter).Join(line)
		}
	}
}

// step adds one row of a chain, without its gutter: who waits and where that is written, and below that why.
func (s *sheet) step(key string, shown result.Step, behind []result.Step) *row {
	width := s.width - 4
	r := row{key: key, node: s.m.doc.Graph.Lookup(shown.From), place: placeOf(shown.Range), lines: bold.Text(shown.Subject).Wrap(width)}
	for _, step := range behind {
		if step.Edge != nil {
			r.edges = append(r.edges, step.Edge)
		}
	}
	for _, line := range s.phrase(shown, &r).Wrap(width - 2) {
		r.lines = append(r.lines, plain.Text("  ").Join(line))
	}
	r.lines = s.locate(r.lines, r.place, width)
	s.add(r)
	return &s.rows[len(s.rows)-1]
}

// locate names a place at the end of the first line that has room for it, or else on a new one.
func (s *sheet) locate(lines []canvas.Text, place *graph.Range, width int) []canvas.Text {
	for i, line := range lines {
		for _, where := range s.wheres(place) {
			if line.Width()+where.Width()+2 <= width {
				lines[i] = s.m.theme.spread(line, where, width)
				return lines
			}
		}
	}
	if place != nil {
		lines = append(lines, s.m.theme.spread(nil, s.where(place), width))
	}
	return lines
}

// phrase says why a step's subject waits. Names in the subject's own module are given as they are written there.
func (s *sheet) phrase(step result.Step, r *row) canvas.Text {
	t, phrase := s.m.theme, styled(step.Phrase, plain)
	for i, span := range phrase {
		if r.node != nil && r.node.Kind != graph.Variable && span.Style != plain {
			phrase[i].Text = address.Within(r.node.Module, span.Text)
		}
	}
	switch {
	case slices.ContainsFunc(r.edges, s.m.cuts.has):
		return faint.Text(phrase.String()).Add(caution, " "+t.cut+"\u00a0cut")
	case step.Kind == graph.Unproven:
		return caution.Text("? ").Join(phrase)
	case step.Guilty:
		return phrase.Add(bad, " "+t.left+"\u00a0closes\u00a0the\u00a0loop")
	}
	return phrase
}
