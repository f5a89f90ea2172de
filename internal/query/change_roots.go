package query

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// ChangedRoots is Changed for the graph between roots. differs reports whether a root that both sides have has changed.
func ChangedRoots(now, before Subject, upstream bool, differs func(*graph.Node) bool) *Impact {
	changes := []Change{}
	for _, n := range now.Graph.All() {
		if before.Graph.Lookup(n.Address) == nil {
			changes = append(changes, Change{n.Address, Added, n.Range})
		} else if differs(n) {
			changes = append(changes, Change{n.Address, Edited, n.Range})
		}
	}
	for _, old := range before.Graph.All() {
		if now.Graph.Lookup(old.Address) == nil {
			changes = append(changes, Change{old.Address, Removed, nil})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Address, b.Address) })
	origins := make([]origin, len(changes))
	for i, c := range changes {
		if origins[i].name = c.Address; c.Status != Removed {
			origins[i].nodes = []*graph.Node{now.Graph.Lookup(c.Address)}
		}
	}
	impact := reach(now, origins, upstream)
	impact.Difference = &Difference{Changes: changes}
	return impact
}

// ordering returns the lines by which one root waits for another and no root reads anything.
func (s Subject) ordering() map[*graph.Range]bool {
	lines := map[*graph.Range]bool{}
	for _, edge := range s.Links {
		only, seen := lines[edge.Range.Place]
		lines[edge.Range.Place] = edge.Ordering && (only || !seen)
	}
	return lines
}

// readsState reports whether an edge between roots is a read of remote state that surely names its root.
// Such an edge makes no certain cycle, but the wait is real.
func (s Subject) readsState(e *graph.Edge) bool {
	return slices.ContainsFunc(s.Links, func(edge result.Edge) bool {
		return edge.From == e.Dependent.Address && edge.To == e.Dependency.Address && edge.Kind == graph.RemoteState && !edge.Assumed
	})
}
