package verify

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file looks at the waits that an edit ends, and that nobody asked for or that cannot hold.

// checkIdle proves that the waits which nobody asked for were of no use.
func (w *waits) checkIdle(losses []loss) {
	const most = 5000
	for i, l := range losses {
		waiter, object := l.waiter.Address(), l.object.Address()
		switch {
		case w.Weight() >= LostOrder:
			return
		case i > most:
			w.add(Unproved, say("The edit ends more waits than tfknot compares."))
			return
		case l.asked != nil && w.losesMore(l):
		case l.asked != nil:
			w.free(say("`%s` no longer waits for `%s`, which the references put after it.", waiter, object))
		case w.names(l):
			w.add(LostOrder, say("`%s` no longer waits for `%s`, and has the same name in its settings. A first apply fails if `%s` has to exist first.", waiter, object, object))
		case (catalog.IsGate(l.object.Type) || runsCommands(l.object) || isBlind(l.waiter)) && !w.reaches(object, waiter):
			w.add(LostOrder, say("`%s` no longer waits for `%s`, and may need it in place.", waiter, object))
		}
	}
}

// runsCommands reports whether a block has a provisioner, of which nobody can tell what it needs or leaves behind.
func runsCommands(d config.Decl) bool { return len(config.Nested(d.Body, "provisioner")) > 0 }

// isBlind reports whether a block may need what it does not name: it runs commands, or looks something up.
func isBlind(d config.Decl) bool {
	return runsCommands(d) || (d.Kind == graph.Data && !catalog.IsPolicyDocument(d.Type) && !isAmbient(d.Type))
}

func isAmbient(dataType string) bool {
	return slices.ContainsFunc(catalog.Ambients, func(a catalog.Ambient) bool { return a.Data == dataType })
}

// losesMore adds a concern if a depends_on that cannot hold also made something wait for more, which it may need.
func (w *waits) losesMore(l loss) bool {
	waiter, needy := w.root.Graph.Lookup(l.waiter.Address()), ""
	for n := range knot.Downstream(nil).From(waiter) {
		d := w.root.Tree.Decl(n)
		if n.Kind.IsObject() && d != l.object && d.Block != nil && isBlind(d) && w.exists(n) {
			needy = n.Address
			break
		}
	}
	behind := knot.Reach([]*graph.Node{w.root.Graph.Lookup(l.object.Address())}, func(edge *graph.Edge) bool {
		return edge.Dependency != waiter && !w.isReached(waiter.Address, edge.Dependency.Address)
	})
	for _, n := range slices.SortedFunc(maps.Keys(behind), byID) {
		d := w.root.Tree.Decl(n)
		if n.Kind == graph.Resource && d.Block != nil && w.root.cycleOf[n.Address] != w.root.cycleOf[waiter.Address] &&
			(needy != "" || catalog.IsGate(d.Type) || runsCommands(d)) && !w.reaches(waiter.Address, n.Address) {
			w.add(LostOrder, say("`%s` waited for `%s` by way of `%s`, and no longer does. A first apply fails if it needs that.", cmp.Or(needy, waiter.Address), n.Address, l.object.Address()))
			return true
		}
	}
	return false
}

// names reports whether the waiter holds the object's name somewhere that is more than text.
func (w *waits) names(l loss) bool {
	names := map[trace.ID]bool{}
	for _, c := range w.before.Cases(l.object) {
		for _, argument := range catalog.NameArguments(l.object.Type) {
			if v := field(c.Settings(), argument); v != nil && trace.NotNull(v) {
				names[v.ID()] = true
			}
		}
	}
	echoed := func(m trace.Mention) bool {
		return slices.ContainsFunc(w.echoes[l.waiter.Address()], func(e trace.Echo) bool { return slices.Equal(e.Path, m.Path) })
	}
	return len(names) > 0 && slices.ContainsFunc(w.before.Cases(l.waiter), func(c trace.Case) bool {
		return slices.ContainsFunc(trace.Find(c.Settings(), func(v *trace.Value) bool { return names[v.ID()] }), func(m trace.Mention) bool {
			m.Read = trace.Read{Object: &trace.Term{Decl: l.object}}
			return !echoed(m) && !w.hasMoved(l.waiter, m.Path[0]) && m.Use(l.waiter) != catalog.Text
		})
	})
}

func (j *judge) hasMoved(d config.Decl, setting string) bool {
	return slices.ContainsFunc(j.parts, func(p *part) bool { return p.left && p.parent == d && p.Setting() == setting })
}
