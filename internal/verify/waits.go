package verify

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/trace"
)

// waits answers what waits for what once the edit is made.
type waits struct {
	*judge
	graph     *graph.Graph
	reached   map[string]map[*graph.Node]bool
	needed    map[string][]string
	instanced map[*graph.Node]bool
}

// reaches reports whether one node waits for another after the edit.
func (w *waits) reaches(from, to string) bool {
	return w.isReached(from, to) || w.reachesSettled(w.reached[from], to)
}

// isReached is reaches, as far as the graph was linked.
func (w *waits) isReached(from, to string) bool {
	if n := w.graph.Lookup(from); w.reached[from] == nil && n != nil && w.settled(from) == nil {
		walk := knot.Upstream(nil)
		walk.Passes = func(n *graph.Node) bool { return w.settled(n.Address) == nil }
		w.reached[from] = walk.Reach(n)
	}
	return w.reached[from][w.graph.Lookup(to)]
}

// reachesSettled goes on in the root's graph, from the nodes at which linking stopped.
func (w *waits) reachesSettled(reached map[*graph.Node]bool, to string) bool {
	target := w.settled(to)
	if target == nil {
		return false
	}
	walk := knot.Downstream(func(e *graph.Edge) bool { return w.settled(e.Dependent.Address) != nil })
	for n := range walk.Beyond(target) {
		if reached[w.graph.Lookup(n.Address)] {
			return true
		}
	}
	return false
}

// cannotPrecede reports whether one object truly needs another: it needs a value of it that no rewriting of the
// configuration can get in another way. A wait of the other for it is then impossible.
func (w *waits) cannotPrecede(late, early string) bool {
	cycle, walk := w.root.cycleOf[early], knot.Along(w.needs)
	walk.Passes = func(address string) bool { return w.root.cycleOf[address] == cycle }
	return cycle != nil && walk.Path(late, early) != nil
}

// needs returns the objects and providers that a block cannot do without.
func (w *waits) needs(address string) []string {
	if needed, known := w.needed[address]; known {
		return needed
	}
	var needed []string
	d := w.Tree.Decl(w.root.Graph.Lookup(address))
	if d.Block == nil {
		return nil
	}
	var add func(m trace.Mention, depth int)
	add = func(m trace.Mention, depth int) {
		const deepest = 8
		source, known := trace.SourceOf(m.Value)
		if !known || source.Drifts || m.Use(d) == catalog.Need || depth > deepest {
			needed = append(needed, m.Read.Object.Name)
			return
		}
		for _, inner := range trace.Mentions(source.Value) {
			inner.Path, inner.Whole = m.Path, m.Whole && inner.Whole
			add(inner, depth+1)
		}
	}
	for _, c := range w.after.Cases(d) {
		for _, m := range trace.Mentions(c.Settings()) {
			if d.Kind != graph.Resource || !slices.ContainsFunc(catalog.FormsOf(d.Type), func(f *catalog.Form) bool { return f.Setting() == m.Path[0] }) {
				add(m, 0)
			}
		}
	}
	if binding, found := d.Scope.Provider(d.Provider); d.UsesProvider() && found {
		needed = append(needed, binding.Address())
	}
	w.needed[address] = needed
	return needed
}

// hop says how a block came to wait for an object, with nothing but joints and data sources between.
type hop struct {
	// asked is the first edge on the way that a depends_on makes, or nil.
	asked *graph.Edge
	// meant is true when that has a comment, is on an output, or is a module's own affair.
	meant bool
}

// hops returns the objects that a node of the root's graph waits for directly.
func (w *waits) hops(from *graph.Node) map[*graph.Node]hop {
	type visit struct {
		*graph.Node
		hop
	}
	call := func(start *graph.Node) string { return w.root.Tree.Decl(start).Address() + "." }
	walk := knot.Along(func(at visit) []visit {
		isOwnCall := at.Kind == graph.ModuleStart && strings.HasPrefix(from.Address, call(at.Node))
		next := make([]visit, len(at.Out()))
		for i, edge := range at.Out() {
			next[i] = visit{edge.Dependency, at.hop}
			if at.Node == from || at.Kind == graph.Output || isOwnCall {
				next[i].hop = w.asks(edge, at.hop)
			}
		}
		return next
	})
	walk.Passes = func(at visit) bool {
		return isJoint(at.Node) || (at.Kind == graph.Data && w.settled(at.Address) == nil)
	}
	found := map[*graph.Node]hop{}
	for at := range walk.Beyond(visit{Node: from}) {
		known := found[at.Node]
		saysMore := known.asked == nil || (at.meant && !known.meant)
		if at.Kind == graph.Resource && at.Node != from && saysMore {
			found[at.Node] = at.hop
		}
	}
	return found
}

// isCaughtByCaller reports whether a node in a module is in a cycle that runs outside it. The module's own order is then not the mistake.
func (w *waits) isCaughtByCaller(n *graph.Node) bool {
	cycle := w.root.cycleOf[n.Address]
	return n.Module != "" && cycle != nil && slices.ContainsFunc(cycle.Members, func(other *graph.Node) bool { return !strings.HasPrefix(other.Address, n.Module+".") })
}

// asks adds what the depends_on behind an edge says, if there is one.
func (w *waits) asks(edge *graph.Edge, h hop) hop {
	if h.asked != nil {
		return h
	}
	d := w.root.Tree.Decl(edge.Dependent)
	for _, why := range edge.Evidence {
		if arg := d.Arg("depends_on"); why.Kind == graph.DependsOn && arg != nil {
			above, after := edit.Comments(d.File, arg.SrcRange)
			aboveEntry, afterEntry := edit.Comments(d.File, config.Span(*why.Range))
			h.asked, h.meant = edge, h.meant || d.Kind == graph.Output || w.isCaughtByCaller(edge.Dependent) || above+after+aboveEntry+afterEntry != ""
		}
	}
	return h
}
