package verify

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// depths returns, by ID, the longest chain that each node waits for. The members of a cycle share one.
func depths(g *graph.Graph) []int {
	out, depth := make([][]*graph.Edge, len(g.All())), make([]int, len(g.All()))
	for id, n := range g.All() {
		out[id] = n.Out()
	}
	components := knot.Components[*graph.Edge]{Out: out, Far: func(e *graph.Edge) int { return int(e.Dependency.ID()) }}
	for _, set := range components.All() { // each comes after all that it waits for
		deepest := 0
		for _, id := range set {
			for _, edge := range out[id] {
				deepest = max(deepest, depth[edge.Dependency.ID()])
			}
		}
		for _, id := range set {
			depth[id] = deepest + 1
		}
	}
	return depth
}
