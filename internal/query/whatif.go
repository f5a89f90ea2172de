package query

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// ErrNotWritten says that a step has no reference that could be removed.
var ErrNotWritten = errors.New("this dependency is implicit")

// WhatIf is the steps of one cycle that are supposed cut, and what that would leave. The zero value has no cuts.
type WhatIf struct {
	Cycle *result.Cycle
	// Steps holds the edges of each cut, in the order made.
	Steps [][]*graph.Edge
	// Caught holds the members that would still be in a cycle, by address, and Loop is one loop among them.
	Caught map[string]bool
	Loop   []result.Step
}

// IsOf reports whether the cuts are in c, however that is told.
func (w WhatIf) IsOf(c *result.Cycle) bool { return w.Cycle != nil && w.Cycle.ID == c.ID }

// Has reports whether an edge is cut.
func (w WhatIf) Has(e *graph.Edge) bool {
	return slices.ContainsFunc(w.Steps, func(step []*graph.Edge) bool { return slices.Contains(step, e) })
}

// Toggle cuts a step of c that consists of some edges side by side, or puts it back if one of them is cut.
// Cuts in another cycle are forgotten.
func (w WhatIf) Toggle(root Subject, c *result.Cycle, step []*graph.Edge) (WhatIf, error) {
	step = slices.DeleteFunc(slices.Clone(step), func(e *graph.Edge) bool { return knot.References(e) == nil })
	if len(step) == 0 {
		return w, ErrNotWritten
	}
	if !w.IsOf(c) {
		w = WhatIf{}
	}
	steps := slices.DeleteFunc(slices.Clone(w.Steps), func(cut []*graph.Edge) bool {
		return slices.ContainsFunc(cut, func(e *graph.Edge) bool { return slices.Contains(step, e) })
	})
	if len(steps) == len(w.Steps) {
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return WhatIf{}, nil
	}
	return without(root, c, steps), nil
}

// ToggleFirst is Toggle for edges that follow one another, of which it takes the first that somebody wrote.
func (w WhatIf) ToggleFirst(root Subject, c *result.Cycle, run []*graph.Edge) (WhatIf, error) {
	at := max(slices.IndexFunc(run, func(e *graph.Edge) bool { return knot.References(e) != nil }), 0)
	return w.Toggle(root, c, run[at:at+1])
}

// Summary is the outcome in a sentence.
func (w WhatIf) Summary() string {
	without := "Without that step"
	if len(w.Steps) > 1 {
		without = fmt.Sprintf("Without %d steps", len(w.Steps))
	}
	if len(w.Caught) == 0 {
		return without + ", the cycle is gone."
	}
	return fmt.Sprintf("%s, %d of %d members are still in a cycle.", without, len(w.Caught), len(w.Cycle.Members))
}

func without(root Subject, c *result.Cycle, steps [][]*graph.Edge) WhatIf {
	var removed []*graph.Range
	for _, edge := range slices.Concat(steps...) {
		removed = append(removed, knot.References(edge)...)
	}
	w, left := WhatIf{Cycle: c, Steps: steps, Caught: map[string]bool{}}, knot.Without(c.Set, removed)
	for _, rest := range left {
		for _, member := range rest.Members {
			w.Caught[member.Address] = true
		}
	}
	if len(left) == 0 {
		return w
	}
	// Start where the suggested cut still applies, since that is the line to look at next.
	first := left[0].Edges[max(slices.IndexFunc(left[0].Edges, func(e *graph.Edge) bool {
		return slices.ContainsFunc(knot.References(e), func(r *graph.Range) bool {
			return slices.ContainsFunc(c.Cut, func(cut *result.Range) bool { return *cut.Place == *r })
		})
	}), 0)]
	loop := []*graph.Edge{first}
	if first.Dependency != first.Dependent {
		loop = append(loop, knot.Path(first.Dependency, first.Dependent, nil)...)
	}
	// What is left is a graph of its own, and only the root's edges can be put into words.
	for i, edge := range loop {
		loop[i] = c.Set.Edges[slices.IndexFunc(c.Set.Edges, func(e *graph.Edge) bool {
			return e.Dependent.Address == edge.Dependent.Address && e.Dependency.Address == edge.Dependency.Address
		})]
	}
	w.Loop = root.Narrate(loop)
	return w
}
