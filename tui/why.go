package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/why"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// perLoad returns a function that works a value out once for each load of the files.
func perLoad[T any](m *model, work func() T) func() T {
	var doc *document
	var value T
	return func() T {
		if doc != m.doc {
			doc, value = m.doc, work()
		}
		return value
	}
}

// askWhy asks what else the question is about. What n does wait for is offered first.
func (m *model) askWhy(n *graph.Node) {
	from := cmp.Or(address.Call(n), n.Address)
	m.ask(&picker{
		title: "Why does " + from + " wait for" + m.theme.ellipsis,
		choices: func(doc *document) []entry {
			awaited := knot.Reach(address.Find(doc.Graph, from), nil)
			var first, rest []entry
			for _, e := range doc.index {
				if e.dim = !awaited[e.node]; e.dim {
					rest = append(rest, e)
				} else if e.address != from {
					first = append(first, e)
				}
			}
			return append(first, rest...)
		},
		chosen: func(to string) { m.showWhy(from, to) },
	})
}

func (m *model) showWhy(from, to string) {
	answer := perLoad(m, func() *why.Answer {
		answer, _ := why.Waits(m.doc.Root, from, to)
		return answer
	})
	m.openPage(&page{title: "Why", sourced: true, rows: func(width int) []row {
		s := m.sheet(width)
		if answer() == nil {
			s.prose(0, result.Say("`%s` or `%s` is no longer in the configuration.", from, to))
			return s.rows
		}
		s.prose(0, answer().Summary())
		s.gap()
		s.steps("why", answer().Shown(), accent)
		return s.rows
	}})
}

func (m *model) askMember(c *result.Cycle) {
	m.ask(&picker{
		title: "Why is this member caught?",
		choices: func(doc *document) []entry {
			var members []entry
			for _, member := range c.Members {
				if n := doc.Graph.Lookup(member.Address); n != nil {
					members = append(members, newEntry(doc.atlas, n.Address, n))
				}
			}
			return members
		},
		chosen: m.showCaught,
	})
}

func (m *model) showCaught(member string) {
	loop := perLoad(m, func() []result.Step {
		n := m.doc.Graph.Lookup(member)
		if n == nil || m.doc.atlas.CycleOf(n) == 0 {
			return nil
		}
		steps := why.Caught(m.doc.Root, n)
		for i := range steps {
			steps[i].Guilty = m.doc.atlas.IsCut(steps[i].Edge)
		}
		return steps
	})
	m.openPage(&page{title: "Why it is caught", sourced: true, rows: func(width int) []row {
		s := m.sheet(width)
		if loop() == nil {
			s.prose(0, result.Say("No loop leads back to `%s` in the files as they are now.", member))
			return s.rows
		}
		s.prose(0, result.Say("`%s` ends up waiting for itself. This is the shortest way round:", member))
		s.gap()
		s.steps("caught", loop(), cycleStyle(m.doc.atlas.CycleOf(m.doc.Graph.Lookup(member))))
		return s.rows
	}})
}

// A whatIf is the steps of one cycle that the user has cut, and what that would leave.
type whatIf struct {
	cycle   *result.Cycle
	edges   []*graph.Edge
	outcome why.Outcome
}

func (w whatIf) has(e *graph.Edge) bool { return slices.Contains(w.edges, e) }

// toggleCut cuts a step, or puts it back. Of a folded step it cuts the first edge that somebody wrote.
func (m *model) toggleCut(c *result.Cycle, step []*graph.Edge) {
	if m.cuts.cycle != c {
		m.cuts = whatIf{}
	}
	at := slices.IndexFunc(step, func(e *graph.Edge) bool { return knot.References(e) != nil })
	if at < 0 {
		m.say(caution, "Nobody wrote this step, so there is no reference to remove. Try another.")
		return
	}
	edges := append(slices.Clip(m.cuts.edges), step[at])
	if m.cuts.has(step[at]) {
		edges = slices.DeleteFunc(edges, func(e *graph.Edge) bool { return e == step[at] })
	}
	if m.cuts = (whatIf{}); len(edges) > 0 {
		m.cuts = whatIf{c, edges, why.Without(m.doc.Root, c, edges)}
		m.notice = m.cuts.verdict(m.theme).Add(faint, " No file has changed.")
	}
}

func (w whatIf) verdict(t *theme) canvas.Text {
	without := "Without " + result.Plural(len(w.edges), "step", "steps")
	if len(w.edges) == 1 {
		without = "Without that step"
	}
	if w.outcome.Caught == 0 {
		return good.Text(t.tick + " " + without + ", the cycle is gone.")
	}
	return caution.Text(fmt.Sprintf("%s, %d of %d members are still caught.", without, w.outcome.Caught, len(w.cycle.Members)))
}

// outcome lists what was cut, so that each can be put back, and shows a loop that would remain.
func (s *sheet) outcome(c *result.Cycle, style canvas.Style) {
	cuts := s.m.cuts
	s.heading(bold.Text("What if: ").Join(cuts.verdict(s.m.theme)))
	for _, edge := range cuts.edges {
		if !slices.ContainsFunc(c.Loop, func(step result.Step) bool { return step.Edge == edge }) {
			text := caution.Text("  "+s.m.theme.cut+" ").Add(plain, edge.Dependent.Address)
			s.link("uncut "+edge.Dependent.Address+" "+edge.Dependency.Address, text, edge.Dependent, knot.References(edge)[0]).edges = []*graph.Edge{edge}
		}
	}
	s.steps("left", cuts.outcome.Loop, style)
}
