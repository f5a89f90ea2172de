// Package knot holds the walks over a graph: reach in either direction, paths and components. It also works out how a
// cycle holds together: its shortest loops, the fewest source references that cut it, and what is left without them.
package knot

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// Without returns the cycles that would be left of c if some source references were removed.
// They are cycles of a new graph, whose nodes have the same addresses.
func Without(c *graph.Cycle, removed []*graph.Range) []*graph.Cycle {
	gone := make(map[graph.Range]bool, len(removed))
	for _, reference := range removed {
		gone[*reference] = true
	}
	var rest graph.Graph
	for _, edge := range c.Edges {
		for _, evidence := range edge.Evidence {
			if !written(evidence) || !gone[*evidence.Range] {
				rest.Connect(rest.Add(*edge.Dependent), rest.Add(*edge.Dependency), evidence)
			}
		}
	}
	return slices.DeleteFunc(rest.Cycles(), func(left *graph.Cycle) bool { return c.Certain && !left.Certain })
}

// References returns the source references that make an edge, or nil if removing them all would not end it.
func References(edge *graph.Edge) []*graph.Range {
	var references []*graph.Range
	for _, evidence := range edge.Evidence {
		switch {
		case written(evidence):
			references = append(references, evidence.Range)
		case !evidence.Possible:
			return nil
		}
	}
	return references
}

func written(evidence graph.Evidence) bool { return evidence.Kind.Written() && evidence.Range != nil }
