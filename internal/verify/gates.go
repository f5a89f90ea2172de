package verify

import (
	"slices"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// checkGate proves that what uses a parent still waits for a setting that has left it.
func (o *order) checkGate(p *part) {
	for _, n := range dependents(o.root.nodes(p.parent)) {
		d := o.root.Tree.Decl(n)
		if !n.Kind.IsObject() || d == p.parent || catalog.IsPolicyDocument(d.Type) || !o.now.has(n) || !o.exists(n) {
			continue
		}
		for _, made := range p.made {
			switch {
			case o.now.reaches(n, o.now.node(made.Address())):
			case slices.ContainsFunc(p.made, func(entry config.Decl) bool { return o.now.reaches(o.now.node(entry.Address()), n) }):
				o.add(Step, say("`%s` is created before the `%s` of `%s` is in place. If it needs that, an apply from scratch can fail.", n.Address, p.Inline, p.parent.Address()))
			case len(p.made) == 1 || !o.wasOnCycle(made, p.parent):
				o.add(LostOrder, say("`%s` does not wait for `%s`, and may need it to exist first.", n.Address, made.Address()))
			}
		}
	}
}

// wasOnCycle reports whether an entry of a parent names something else on the cycle, so that nothing can have had it in place.
func (o *order) wasOnCycle(entry, parent config.Decl) bool {
	return slices.ContainsFunc(o.after.Cases(entry), func(c trace.Case) bool {
		return slices.ContainsFunc(trace.Mentions(c.Settings()), func(m trace.Mention) bool {
			return m.Read.Object.Name != parent.Address() && o.root.cycleOf[m.Read.Object.Name] != nil
		})
	})
}
