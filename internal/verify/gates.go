package verify

import (
	"slices"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// checkGate proves that what uses a parent still waits for a setting that has left it.
func (w *waits) checkGate(p *part) {
	for _, n := range dependents(w.root.nodes(p.parent)) {
		d := w.root.Tree.Decl(n)
		if !n.Kind.IsObject() || d == p.parent || catalog.IsPolicyDocument(d.Type) || w.graph.Lookup(n.Address) == nil || !w.exists(n) {
			continue
		}
		for _, made := range p.made {
			switch {
			case w.reaches(n.Address, made.Address()):
			case slices.ContainsFunc(p.made, func(entry config.Decl) bool { return w.reaches(entry.Address(), n.Address) }):
				w.add(Step, say("`%s` is created before the `%s` of `%s` is in place. A first apply fails if it needs that.", n.Address, p.Inline, p.parent.Address()))
			case len(p.made) == 1 || !w.wasOnCycle(made, p.parent):
				w.add(LostOrder, say("`%s` does not wait for `%s`, and may need it in place.", n.Address, made.Address()))
			}
		}
	}
}

// wasOnCycle reports whether an entry of a parent names something else on the cycle, so that nothing can have had it in place.
func (w *waits) wasOnCycle(entry, parent config.Decl) bool {
	return slices.ContainsFunc(w.after.Cases(entry), func(c trace.Case) bool {
		return slices.ContainsFunc(trace.Mentions(c.Settings()), func(m trace.Mention) bool {
			return m.Read.Object.Name != parent.Address() && w.root.cycleOf[m.Read.Object.Name] != nil
		})
	})
}
