// Package knot works out how a cycle holds together: its shortest loops, the fewest source references
// that cut it, and what is left without some of them.
package knot

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// Path returns a shortest chain of edges by which from waits for to, or nil if it does not.
// With from equal to to, it returns a shortest loop. Only edges that usable accepts are followed; nil accepts all.
func Path(from, to *graph.Node, usable func(*graph.Edge) bool) []*graph.Edge {
	reachedBy := map[*graph.Node]*graph.Edge{}
	for queue := []*graph.Node{from}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range queue[0].Out() {
			if reachedBy[edge.Dependency] != nil || (usable != nil && !usable(edge)) {
				continue
			}
			reachedBy[edge.Dependency] = edge
			if edge.Dependency != to {
				queue = append(queue, edge.Dependency)
				continue
			}
			path := []*graph.Edge{edge}
			for edge.Dependent != from {
				edge = reachedBy[edge.Dependent]
				path = append(path, edge)
			}
			slices.Reverse(path)
			return path
		}
	}
	return nil
}

// Reach returns all that the given nodes wait for, at any distance. A start is in it only if a loop leads back.
// Only edges that usable accepts are followed; nil accepts all.
func Reach(starts []*graph.Node, usable func(*graph.Edge) bool) map[*graph.Node]bool {
	reached := map[*graph.Node]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		for _, edge := range queue[0].Out() {
			if !reached[edge.Dependency] && (usable == nil || usable(edge)) {
				reached[edge.Dependency] = true
				queue = append(queue, edge.Dependency)
			}
		}
	}
	return reached
}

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
