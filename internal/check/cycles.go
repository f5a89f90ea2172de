package check

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// possibleCycleRule is the name by which a comment silences a possible cycle.
const possibleCycleRule = "possible-cycle"

// findCycles adds the cycles of the configuration graph.
func (r *run) findCycles(_ context.Context) {
	r.progress("Finding cycles")
	for _, set := range slices.DeleteFunc(r.graph.Cycles(), r.ignored) {
		account := r.Cycle(set)
		cycle := r.newCycle(set, result.Config, account.Knots, account.Cut)
		cycle.Fixes = append(cycle.Fixes, result.Fix{
			Title:  result.Say("remove the reference at `%s`", cycle.Loop[0].Range),
			Detail: result.Say("Get that value, or that ordering, in some other way."),
		})
		r.root.Cycles = append(r.root.Cycles, cycle)
	}
}

// ignored reports whether a comment on one of its members silences a cycle. A certain one cannot be silenced.
func (r *run) ignored(set *graph.Cycle) bool {
	return !set.Certain && slices.ContainsFunc(set.Members, func(n *graph.Node) bool {
		d := r.Tree.Decl(n)
		return d.Block != nil && d.Ignores(possibleCycleRule)
	})
}

// newCycle returns a cycle with no fixes yet. knots is not empty.
func (r *run) newCycle(set *graph.Cycle, stage result.Stage, knots []result.Knot, cut knot.Cut) *result.Cycle {
	cycle := &result.Cycle{
		ID: set.ID, Stage: stage, Certain: set.Certain, Set: set, Members: make([]result.Member, len(set.Members)),
		Knot: knots[0], MoreLoops: knots[1:], Cut: make([]*result.Range, len(cut.References)), CutExact: cut.Exact,
		Fixes: []result.Fix{},
	}
	for i, n := range set.Members {
		cycle.Members[i] = result.Member{Address: n.Address, Kind: n.Kind, Source: n.Source, Range: r.Sources.Locate(n.Range)}
	}
	for i, reference := range cut.References {
		cycle.Cut[i] = r.Sources.Locate(reference)
	}
	return cycle
}
