package tui

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
)

// perLoad returns a function that works a value out once for each load of the files.
func perLoad[T any](work func(*document) T) func(*document) T {
	var last *document
	var value T
	return func(doc *document) T {
		if doc != last {
			last, value = doc, work(doc)
		}
		return value
	}
}

// askWhy asks what else the question is about. What n does wait for is offered first.
func askWhy(d *desk, n *graph.Node) {
	from := nameOf(n)
	ask(d, &picker{
		title: "Why does " + from + " wait for" + d.theme.ellipsis,
		choices: func(doc *document) []entry {
			return likelyFirst(doc.index(), from, knot.Reach(address.Find(doc.Graph, from), nil))
		},
		chosen: func(to string) { d.openPage(whyPage(from, to)) },
	})
}

// likelyFirst offers the entries of some nodes before the others, which it dims. It leaves out the one that asks.
func likelyFirst(entries []entry, asking string, likely map[*graph.Node]bool) []entry {
	var first, rest []entry
	for _, e := range entries {
		switch e.dim = !likely[e.node]; {
		case e.address == asking:
		case e.dim:
			rest = append(rest, e)
		default:
			first = append(first, e)
		}
	}
	return append(first, rest...)
}

func whyPage(from, to string) *page {
	answer := perLoad(func(doc *document) *query.Answer {
		answer, _ := query.Waits(*doc.Subject, from, to)
		return answer
	})
	return &page{title: "Why", sourced: true, tell: func(s *sheet) {
		if answer(s.doc) == nil {
			s.prose(0, result.Say("`%s` or `%s` is no longer in the configuration.", from, to))
			return
		}
		s.prose(0, answer(s.doc).Summary())
		s.gap()
		s.steps("why", answer(s.doc).Shown(), accent)
	}}
}

func askMember(d *desk, c *result.Cycle) {
	ask(d, &picker{
		title: "Why is this in the cycle?",
		choices: func(doc *document) []entry {
			var members []entry
			for _, member := range c.Members {
				if n := doc.Graph.Lookup(member.Address); n != nil {
					members = append(members, newEntry(doc.atlas, n.Address, n))
				}
			}
			return members
		},
		chosen: func(member string) { d.openPage(caughtPage(member)) },
	})
}

func caughtPage(member string) *page {
	loop := perLoad(func(doc *document) []result.Step {
		n := doc.Graph.Lookup(member)
		if n == nil || doc.atlas.CycleOf(n) == 0 {
			return nil
		}
		steps := query.Caught(*doc.Subject, n)
		for i := range steps {
			steps[i].Guilty = doc.atlas.IsCut(steps[i].Edge)
		}
		return steps
	})
	return &page{title: "Why it is in the cycle", sourced: true, tell: func(s *sheet) {
		if len(loop(s.doc)) == 0 {
			s.prose(0, result.Say("No loop leads back to `%s` in the files as they are now.", member))
			return
		}
		s.prose(0, result.Say("`%s` ends up waiting for itself. This is the shortest way round:", member))
		s.gap()
		s.steps("caught", loop(s.doc), cycleStyle(s.doc.cyclesAt(member)[0]))
	}}
}
