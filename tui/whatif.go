package tui

import (
	"errors"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// cutActions cut the step that consists of some edges, and put back what was cut.
func cutActions(d *desk, step []*graph.Edge, toggle func() (query.WhatIf, error)) []action {
	hint := "cut"
	if slices.ContainsFunc(step, d.cuts.Has) {
		hint = "uncut"
	}
	suppose := func() {
		cuts, err := toggle()
		if errors.Is(err, query.ErrNotWritten) {
			d.say(caution, "This dependency is implicit, so there is no reference to remove. Try another.")
		} else if d.cuts = cuts; cuts.Cycle != nil {
			d.notice = d.theme.outcome(cuts).Add(faint, " No file has changed.")
		}
	}
	return slices.Concat(
		when(len(step) > 0, bind("x", hint, "see what is left without this step; no file changes", do(suppose))),
		when(d.cuts.Cycle != nil, bind("esc", "", "put back every step that was cut", do(func() { d.cuts = query.WhatIf{} }))))
}

func (t *theme) outcome(w query.WhatIf) canvas.Text {
	if len(w.Caught) == 0 {
		return good.Text(t.tick + " " + w.Summary())
	}
	return caution.Text(w.Summary())
}

// outcome lists what was cut, so that each can be put back, and shows a loop that would remain.
func (s *sheet) outcome(c *result.Cycle, style canvas.Style) {
	cuts := s.cuts
	s.heading(bold.Text("What if: ").Join(s.theme.outcome(cuts)))
	for _, edges := range cuts.Steps {
		if edge := edges[0]; !slices.ContainsFunc(c.Loop, func(step result.Step) bool { return step.Edge == edge }) {
			text := caution.Text("  "+s.theme.cut+" ").Add(plain, edge.Dependent.Address)
			s.link("uncut "+edge.Dependent.Address+" "+edge.Dependency.Address, text, edge.Dependent, knot.References(edge)[0]).edges = []*graph.Edge{edge}
		}
	}
	s.steps("left", cuts.Loop, style)
}
