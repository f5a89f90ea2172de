package knot

import (
	"iter"
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// Walk goes breadth first through a graph with nodes N and edges E, and takes edges in the order that they are listed.
type Walk[N comparable, E any] struct {
	// Edges lists the edges that leave a node, and Far gives the node that one leads to.
	Edges func(N) []E
	Far   func(E) N
	// Follows reports whether an edge may be taken, and Passes whether the walk goes on from a node that it has reached.
	// Nil allows all. A start is always passed.
	Follows func(E) bool
	Passes  func(N) bool
}

// Upstream is the walk to what a node waits for, along the edges that follows accepts; nil accepts all.
func Upstream(follows func(*graph.Edge) bool) Walk[*graph.Node, *graph.Edge] {
	far := func(e *graph.Edge) *graph.Node { return e.Dependency }
	return Walk[*graph.Node, *graph.Edge]{Edges: (*graph.Node).Out, Far: far, Follows: follows}
}

// Downstream is Upstream turned round: the walk to what waits for a node.
func Downstream(follows func(*graph.Edge) bool) Walk[*graph.Node, *graph.Edge] {
	far := func(e *graph.Edge) *graph.Node { return e.Dependent }
	return Walk[*graph.Node, *graph.Edge]{Edges: (*graph.Node).In, Far: far, Follows: follows}
}

// Along is the walk through a graph that has no edges of its own: next lists the neighbours of a node.
func Along[N comparable](next func(N) []N) Walk[N, N] {
	return Walk[N, N]{Edges: next, Far: func(n N) N { return n }}
}

// Reach returns all that the starts lead to, at any distance. A start is in it only if an edge leads back.
func (w Walk[N, E]) Reach(starts ...N) map[N]bool {
	reached := map[N]bool{}
	w.search(starts, reached, func(N) bool { return true })
	return reached
}

// Beyond yields what Reach returns, the nearest first.
func (w Walk[N, E]) Beyond(starts ...N) iter.Seq[N] {
	return func(yield func(N) bool) { w.search(starts, map[N]bool{}, yield) }
}

// From yields the starts, and then all else that they lead to, the nearest first.
func (w Walk[N, E]) From(starts ...N) iter.Seq[N] {
	return func(yield func(N) bool) {
		reached := map[N]bool{}
		for _, start := range starts {
			if !reached[start] && !yield(start) {
				return
			}
			reached[start] = true
		}
		w.search(starts, reached, yield)
	}
}

// Path returns a shortest chain of edges between two nodes, or nil. From a node to itself, that is a shortest loop.
func (w Walk[N, E]) Path(from, to N) (path []E) {
	trail := w.search([]N{from}, map[N]bool{}, func(n N) bool { return n != to })
	if last := len(trail) - 1; trail[last].node == to {
		for i := last; i > 0; i = trail[i].previous {
			path = append(path, trail[i].edge)
		}
	}
	slices.Reverse(path)
	return path
}

// arrival says how a search came to a node: by which edge, and from which earlier arrival.
type arrival[N, E any] struct {
	node     N
	edge     E
	previous int
}

// search adds nodes to reached and visits each, until visit returns false. It returns the starts and then the arrivals.
func (w Walk[N, E]) search(starts []N, reached map[N]bool, visit func(N) bool) []arrival[N, E] {
	trail := make([]arrival[N, E], len(starts))
	for i, start := range starts {
		trail[i].node = start
	}
	for i := 0; i < len(trail); i++ {
		if i >= len(starts) && w.Passes != nil && !w.Passes(trail[i].node) {
			continue
		}
		for _, edge := range w.Edges(trail[i].node) {
			next := w.Far(edge)
			if reached[next] || (w.Follows != nil && !w.Follows(edge)) {
				continue
			}
			reached[next] = true
			trail = append(trail, arrival[N, E]{next, edge, i})
			if !visit(next) {
				return trail
			}
		}
	}
	return trail
}

// Path is the Path of the walk upstream.
func Path(from, to *graph.Node, follows func(*graph.Edge) bool) []*graph.Edge {
	return Upstream(follows).Path(from, to)
}

// Reach is the Reach of the walk upstream.
func Reach(starts []*graph.Node, follows func(*graph.Edge) bool) map[*graph.Node]bool {
	return Upstream(follows).Reach(starts...)
}
