package query

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// RootsImpact tells a rollout of a change as an impact on the graph between roots.
func RootsImpact(now Subject, rollout *result.Rollout, upstream bool) *Impact {
	changes, reached := []Change{}, []*Affected{}
	for _, stage := range rollout.Roots {
		switch {
		case stage.Why == result.Reached:
			reached = append(reached, affectedRoot(now, stage))
		case stage.New:
			changes = append(changes, Change{stage.Dir, Added, result.PlaceOf(stage.Range)})
		default:
			changes = append(changes, Change{stage.Dir, Edited, result.PlaceOf(stage.Range)})
		}
	}
	for _, dir := range rollout.Deleted {
		changes = append(changes, Change{dir, Removed, nil})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Address, b.Address) })
	origins := make([]origin, len(changes))
	for i, c := range changes {
		if origins[i].name = c.Address; now.Graph.Lookup(c.Address) != nil {
			origins[i].nodes = []*graph.Node{now.Graph.Lookup(c.Address)}
		}
	}
	impact := reach(now, origins, upstream)
	if !upstream {
		impact.Affected = reached
	}
	impact.Difference = &Difference{Changes: changes, Gaps: rollout.Gaps}
	return impact
}

// FolderImpact tells the rollout of a module's folder as an impact on the graph between roots.
func FolderImpact(now Subject, folder string, rollout *result.Rollout) *Impact {
	impact := &Impact{From: []string{folder}, subject: now}
	for _, stage := range rollout.Roots {
		stage.From = cmp.Or(stage.From, folder)
		impact.Affected = append(impact.Affected, affectedRoot(now, stage))
	}
	return impact
}

func affectedRoot(now Subject, stage result.Planned) *Affected {
	return &Affected{Node: now.Graph.Lookup(stage.Dir), How: Value, Via: stage.From, Reference: graph.Evidence{Kind: graph.Reference, Range: result.PlaceOf(stage.Range)}}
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
