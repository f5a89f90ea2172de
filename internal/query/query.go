// Package query answers questions about a checked root: why one thing waits for another, what something reaches,
// what a change touched, and what would be left of a cycle without some of its steps.
package query

import (
	"context"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// Subject is a checked root that can be asked about.
type Subject struct {
	*result.Root
	// Tree is the configuration behind the graph. It is nil where there is none, as between roots.
	Tree *config.Tree
	// Step puts one of the graph's edges into words.
	Step func(*graph.Edge) result.Step
	// Solved returns a copy of one of the cycles with its fixes, told from the step that the first of them changes.
	// If the context ends early, some fixes are missing.
	Solved func(context.Context, *result.Cycle) *result.Cycle
	// Wiring says which provider configuration each resource gets.
	Wiring func() *result.Wiring
}

// Narrate puts a chain of the graph's edges into words.
func (s Subject) Narrate(path []*graph.Edge) []result.Step {
	steps := make([]result.Step, len(path))
	for i, edge := range path {
		steps[i] = s.Step(edge)
	}
	return steps
}

// Setting returns the name of the argument or nested block in which n has a reference, or "".
func (s Subject) Setting(n *graph.Node, reference *graph.Range) string {
	if s.Tree == nil {
		return ""
	}
	if d := s.Tree.Decl(n); d.Block != nil {
		if ref := d.RefAt(reference); ref != nil {
			return ref.Setting()
		}
	}
	return ""
}

// noun is what the graph is counted in.
func (s Subject) noun() string { return pick(s.Between != nil, "root", "resource") }
