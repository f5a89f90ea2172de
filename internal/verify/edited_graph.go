package verify

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
)

// editedGraph is the graph after an edit: the part that the trial has linked, laid over the root's.
// A node that both have is the root's, so that one pointer stands for it before and after.
type editedGraph struct {
	trial *Trial
	// changed are the nodes of the root's graph that have lost an edge.
	changed []*graph.Node
	// added has the new nodes of each module, by its path.
	added   map[string][]*graph.Node
	reached map[search]map[*graph.Node]bool
}

// search is all that a node waits for. Unless it is deep, it stops at the nodes below any change.
type search struct {
	from *graph.Node
	deep bool
}

func (t *Trial) editedGraph() *editedGraph {
	g := &editedGraph{trial: t, added: map[string][]*graph.Node{}, reached: map[search]map[*graph.Node]bool{}}
	for _, linked := range t.linked.All() {
		n := t.root.Graph.Lookup(linked.Address)
		if n == nil {
			g.added[linked.Module] = append(g.added[linked.Module], linked)
			continue
		}
		if t.settled(n.Address) != nil {
			continue
		}
		kept := map[string]bool{}
		for _, on := range slices.Concat(dependencies(linked.Out()), g.unreadOutputs(n)) {
			kept[on.Address] = true
		}
		if slices.ContainsFunc(n.Out(), func(edge *graph.Edge) bool { return !kept[edge.Dependency.Address] }) {
			g.changed = append(g.changed, n)
		}
	}
	return g
}

// node returns the node with an address, or nil.
func (g *editedGraph) node(address string) *graph.Node {
	return cmp.Or(g.trial.root.Graph.Lookup(address), g.trial.linked.Lookup(address))
}

// has reports whether a node of the root's graph is still there.
func (g *editedGraph) has(n *graph.Node) bool {
	return g.trial.Tree.Decl(n).Block != nil || g.trial.root.Tree.Decl(n).Block == nil
}

// dependencies returns what a node waits for directly.
func (g *editedGraph) dependencies(n *graph.Node) []*graph.Node {
	if linked := g.trial.linked.Lookup(n.Address); linked != nil && g.trial.settled(n.Address) == nil {
		nodes := dependencies(linked.Out())
		for i, other := range nodes {
			nodes[i] = g.node(other.Address)
		}
		return append(nodes, g.unreadOutputs(n)...)
	}
	nodes := dependencies(n.Out())
	if n.Kind == graph.ModuleEnd {
		nodes = append(slices.DeleteFunc(nodes, func(inside *graph.Node) bool { return !g.has(inside) }),
			g.added[config.WithoutSuffix(n.Address)]...)
	}
	return nodes
}

// unreadOutputs returns the outputs that the end of an unread module waits for. Only references show that they exist,
// so the part that a trial links may lack some.
func (g *editedGraph) unreadOutputs(end *graph.Node) []*graph.Node {
	if end.Kind != graph.ModuleEnd {
		return nil
	}
	path := config.WithoutSuffix(end.Address)
	if s := g.trial.root.Tree.Scope(path); s == nil || s.Module != nil {
		return nil
	}
	return slices.DeleteFunc(dependencies(end.Out()), func(n *graph.Node) bool { return n.Kind != graph.Output || n.Module != path })
}

// reaches reports whether one node waits for another, however indirectly.
func (g *editedGraph) reaches(from, to *graph.Node) bool {
	if g.found(search{from: from})[to] {
		return true
	}
	return g.trial.settled(to.Address) != nil && g.found(search{from: from, deep: true})[to]
}

// found returns the outcome of a search, which runs once.
func (g *editedGraph) found(s search) map[*graph.Node]bool {
	if g.reached[s] == nil {
		g.reached[s] = g.reach(s.deep, s.from)
	}
	return g.reached[s]
}

// reach returns all that some nodes wait for.
func (g *editedGraph) reach(deep bool, starts ...*graph.Node) map[*graph.Node]bool {
	walk := knot.Along(g.dependencies)
	walk.Passes = func(n *graph.Node) bool { return deep || g.trial.settled(n.Address) == nil }
	return walk.Reach(starts...)
}
