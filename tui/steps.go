package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// Of a very long chain, stepsAtOnce more are shown at each asking, and always the lastSteps.
const (
	stepsAtOnce = 40
	lastSteps   = 5
)

// steps adds a chain, a row for each step. One that ends where it starts is drawn as a loop.
// scope keeps the rows' keys apart from those of other chains on the sheet.
func (s *sheet) steps(scope string, steps []result.Step, style canvas.Style) {
	if len(steps) == 0 {
		return
	}
	t, first := s.theme, len(s.rows)
	runs := story.Fold(steps)
	for i := 0; i < len(runs); i++ {
		run := runs[i]
		key := scope + " " + run.From
		if i == 0 {
			key = scope + " first" // the cursor stays on it when a fix makes the loop start at another step
		}
		switch hidden := len(runs) - lastSteps - i; {
		case s.foldsRest(key, i, hidden, "steps"):
			i += hidden - 1
		case run.Folded == nil:
			s.step(key, run.Step, []result.Step{run.Step})
		case !s.unfolded[key]:
			run.Phrase = result.Say("%s %s", run.Phrase, t.closed)
			r := s.step(key, run.Step, run.Folded)
			r.opens, r.open = "unfold", do(func() { s.unfolded[key] = true })
		default:
			for _, step := range run.Folded {
				r := s.step(scope+" "+step.From, step, []result.Step{step})
				r.opens, r.open = "fold", do(func() { s.unfolded[key], s.at.spots[s.focused()].key = false, key })
			}
		}
	}
	last, pen := steps[len(steps)-1], t.round
	top, side, bottom := pen[canvas.Down|canvas.Right], pen[canvas.Up|canvas.Down]+"   ", pen[canvas.Up|canvas.Right]
	dash := pen[canvas.Left|canvas.Right]
	if last.To == steps[0].From {
		top, bottom = top+dash+t.right+" ", bottom+dash+dash+" "
		s.add(row{lines: []canvas.Text{faint.Text("back to "+address.Within(s.within, steps[0].Subject)).Shorten(s.width-4, t.ellipsis)}})
	} else {
		top, bottom = top+dash+dash+" ", bottom+dash+t.right+" "
		end := s.doc.Graph.Lookup(last.To)
		s.add(row{key: scope + " end", node: end, place: declaredAt(end), lines: bold.Text(last.To).Wrap(s.width - 4)})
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

// foldsRest reports whether a long list stops before the row with a key and an index. If so, it adds a row that unfolds more.
func (s *sheet) foldsRest(key string, index, hidden int, things string) bool {
	if index == 0 || index%stepsAtOnce != 0 || hidden <= lastSteps || s.unfolded["from "+key] {
		return false
	}
	text := faint.Text(fmt.Sprintf("%s %d more %s %s", s.theme.ellipsis, hidden, things, s.theme.closed))
	s.add(row{key: key, lines: []canvas.Text{text}, opens: "unfold", open: do(func() { s.unfolded["from "+key] = true })})
	return true
}

// step adds one row of a chain, without its gutter: who waits and where that is written, and below that why.
func (s *sheet) step(key string, shown result.Step, behind []result.Step) *row {
	width := s.width - 4
	r := row{key: key, node: s.doc.Graph.Lookup(shown.From), place: result.PlaceOf(shown.Range), lines: bold.Text(address.Within(s.within, shown.Subject)).Wrap(width)}
	for _, step := range behind {
		if step.Edge != nil {
			r.edges = append(r.edges, step.Edge)
		}
	}
	for _, line := range s.phrase(shown, &r).Wrap(width - 2) {
		r.lines = append(r.lines, plain.Text("  ").Join(line))
	}
	r.lines = s.locate(r.lines, r.place, width)
	// Where no line causes the step, as when the state does, its block is shown.
	r.place = cmp.Or(r.place, declaredAt(r.node))
	return s.add(r)
}

// locate names a place at the end of the first line that has room for it, or else on a new one.
func (s *sheet) locate(lines []canvas.Text, place *graph.Range, width int) []canvas.Text {
	for i, line := range lines {
		if where := s.whereFitting(place, width-line.Width()-2); where != nil {
			lines[i] = s.theme.spread(line, where, width)
			return lines
		}
	}
	if place != nil {
		lines = append(lines, s.theme.spread(nil, s.whereIn(place, width), width))
	}
	return lines
}

// phrase says why a step's subject waits. Names in the subject's own module are given as they are written there.
func (s *sheet) phrase(step result.Step, r *row) canvas.Text {
	t, phrase := s.theme, styled(step.Phrase, plain)
	for i, span := range phrase {
		if span.Style == plain {
			continue
		}
		if r.node != nil && r.node.Kind != graph.Variable {
			phrase[i].Text = address.Within(r.node.Module, span.Text)
		}
		if phrase[i].Text == span.Text {
			phrase[i].Text = address.Within(s.within, span.Text)
		}
	}
	switch {
	case slices.ContainsFunc(r.edges, s.cuts.Has):
		return faint.Text(phrase.String()).Add(caution, " "+t.cut+"\u00a0cut")
	case step.Kind == graph.Unproven:
		return caution.Text("? ").Join(phrase)
	case step.Guilty:
		return phrase.Add(bad, " "+t.left+"\u00a0closes\u00a0the\u00a0loop")
	}
	return phrase
}
