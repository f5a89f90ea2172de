package graph

import (
	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
)

var _ gonum.Directed = (*Graph)(nil)

// From returns the dependent, for gonum.
func (e *Edge) From() gonum.Node { return e.Dependent }

// To returns the dependency, for gonum.
func (e *Edge) To() gonum.Node { return e.Dependency }

// ReversedEdge returns a copy of e with its ends swapped, for gonum.
func (e *Edge) ReversedEdge() gonum.Edge {
	return &Edge{Dependent: e.Dependency, Dependency: e.Dependent, Evidence: e.Evidence}
}

// Node returns the *Node with an ID, or nil.
func (g *Graph) Node(id int64) gonum.Node {
	if !g.has(id) {
		return nil
	}
	return g.nodes[id]
}

// Nodes returns every node, in the order of All.
func (g *Graph) Nodes() gonum.Nodes {
	return listed(g.nodes, func(n *Node) *Node { return n })
}

// From returns what a node waits for.
func (g *Graph) From(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	return listed(g.nodes[id].out, func(e *Edge) *Node { return e.Dependency })
}

// To returns what waits for a node.
func (g *Graph) To(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	return listed(g.nodes[id].in, func(e *Edge) *Node { return e.Dependent })
}

// Edge returns the *Edge by which one node waits for another, or nil.
func (g *Graph) Edge(dependent, dependency int64) gonum.Edge {
	if g.has(dependent) && g.has(dependency) {
		if edge := between(g.nodes[dependent], g.nodes[dependency]); edge != nil {
			return edge
		}
	}
	return nil
}

// HasEdgeFromTo reports whether one node waits directly for another.
func (g *Graph) HasEdgeFromTo(dependent, dependency int64) bool {
	return g.Edge(dependent, dependency) != nil
}

// HasEdgeBetween reports whether either node waits directly for the other.
func (g *Graph) HasEdgeBetween(x, y int64) bool {
	return g.HasEdgeFromTo(x, y) || g.HasEdgeFromTo(y, x)
}

func (g *Graph) has(id int64) bool { return id >= 0 && id < int64(len(g.nodes)) }

// listed iterates over the nodes that pick gives for items, leaving out nil.
func listed[T any](items []T, pick func(T) *Node) gonum.Nodes {
	nodes := make([]gonum.Node, 0, len(items))
	for _, item := range items {
		if n := pick(item); n != nil {
			nodes = append(nodes, n)
		}
	}
	if len(nodes) == 0 {
		return gonum.Empty
	}
	return iterator.NewOrderedNodes(nodes)
}
