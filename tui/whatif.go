package tui

import (
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A toggle is WhatIf.Toggle or WhatIf.ToggleFirst.
type toggle func(query.WhatIf, query.Subject, *result.Cycle, []*graph.Edge) (query.WhatIf, error)

// cutActions cut the step of a cycle that consists of some edges, and put back what was cut.
func cutActions(d *desk, c *result.Cycle, step []*graph.Edge, how toggle) []action {
	if d.supposing {
		return []action{bind("x", "", "", do(d.saySupposing), "x", "esc")}
	}
	hint := "cut"
	if slices.ContainsFunc(step, d.cuts.Has) {
		hint = "uncut"
	}
	return slices.Concat(
		when(len(step) > 0, bind("x", hint, "see what is left without this step; no file changes", func() tea.Cmd { return d.suppose(c, step, how) })),
		when(d.cuts.Cycle != nil, bind("esc", "", "put back every step that was cut", do(func() { d.cuts = query.WhatIf{} }))))
}

// suppose works out what a cut leaves. For a cycle with more edges than a frame has time for, it does so in the background.
func (d *desk) suppose(c *result.Cycle, step []*graph.Edge, how toggle) tea.Cmd {
	const mostAtOnce = 4000
	doc, before := d.doc, d.cuts
	work := func() (then func()) {
		cuts, err := how(before, *doc.Subject, c, step)
		return func() {
			if d.supposing = false; d.doc != doc {
				d.say(faint, "The files have changed, so nothing is cut.")
				return
			}
			d.notice = nil
			if errors.Is(err, query.ErrNotWritten) {
				d.say(caution, "This dependency is implicit, so there is no reference to remove. Try another.")
			} else if d.cuts = cuts; cuts.Cycle != nil {
				d.notice = d.theme.outcome(cuts).Add(faint, " No file has changed.")
			}
		}
	}
	if c.Set == nil || len(c.Set.Edges) <= mostAtOnce {
		work()()
		return nil
	}
	d.supposing = true
	d.saySupposing()
	return background(work)
}

func (d *desk) saySupposing() { d.say(faint, "Working out what would be left"+d.theme.ellipsis) }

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
