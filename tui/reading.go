package tui

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
)

// askReading asks what n is to read. What would make a cycle is offered first.
func askReading(d *desk, n *graph.Node) {
	reader := nameOf(n)
	ask(d, &picker{
		title: "Would it make a cycle if " + reader + " read" + d.theme.ellipsis,
		choices: func(doc *document) []entry {
			entries := likelyFirst(doc.index(), reader, knot.Downstream(nil).Reach(address.Find(doc.Graph, reader)...))
			return slices.DeleteFunc(entries, func(e entry) bool { return !query.CanBeRead(e.node) })
		},
		chosen: func(target string) { d.openPage(readingPage(reader, target)) },
	})
}

func readingPage(reader, target string) *page {
	answer := perLoad(func(doc *document) *query.Reading {
		answer, _ := query.WouldRead(*doc.Subject, reader, target)
		return answer
	})
	return &page{title: "Would it make a cycle?", sourced: true, tell: func(s *sheet) {
		r := answer(s.doc)
		if r == nil {
			s.prose(0, result.Say("`%s` or `%s` is no longer in the configuration.", reader, target))
			return
		}
		s.text(0, styled(r.Summary(), bold))
		for _, note := range r.Notes() {
			s.prose(0, note)
		}
		s.gap()
		s.steps("back", r.Back.Chain, bad)
	}}
}
