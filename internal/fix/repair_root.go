package fix

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

// This file makes a Root a Draft.

func (r *Root) then(changes workspace.Changes) Draft { return r.with(changes) }
func (r *Root) has(cycle *result.Cycle) bool         { return r.left(cycle) != nil }

// left returns what remains of a cycle, or nil.
func (r *Root) left(cycle *result.Cycle) *graph.Cycle {
	for _, n := range cycle.Set.Members {
		if left := r.Baseline.CycleOf(n.Address); left != nil && left.Certain == cycle.Certain {
			return left
		}
	}
	return nil
}

func (r *Root) fixes(ctx context.Context, cycle *result.Cycle) []result.Fix {
	closedBy := cycle.ClosedBy
	if len(r.made) > 0 {
		closedBy = nil // its line may have moved
	}
	return r.labelled(r.offersFor(ctx, r.left(cycle), closedBy))
}

func (r *Root) offersFor(ctx context.Context, left *graph.Cycle, closedBy *result.Range) []offer {
	return r.offers(ctx, left, pattern.Explain(loop.Config{Tree: r.Baseline.Tree, Sources: r.Sources}, left), closedBy)
}

// BatchSize is how many cycles are repaired at once. For fewer, it costs little to load the root again after each.
const BatchSize = 50

// mendInBatches repairs the first of a root's many cycles, and returns those that are left to be repaired one by one.
func (r *repairing) mendInBatches(ctx context.Context, cycles []*result.Cycle) (rest []*result.Cycle) {
	for batch := range slices.Chunk(cycles, BatchSize) {
		root, isRoot := r.Draft.(*Root)
		if !isRoot || len(batch) < BatchSize || !r.mendTogether(ctx, *root, batch) {
			rest = append(rest, batch...)
		}
	}
	return rest
}

// mendTogether finds each cycle's edit by itself, and makes them all if the verifier lets them pass as one.
func (r *repairing) mendTogether(ctx context.Context, root Root, cycles []*result.Cycle) bool {
	for _, c := range cycles {
		if c.Stage != result.Config || c.TwinOf != nil || len(c.Twins) > 0 || !root.has(c) {
			return false
		}
	}
	root.Facts.Taken = map[string]bool{}
	var steps []result.RepairStep
	var edits []workspace.Changes
	var ended []*graph.Cycle
	allSafe := true
	for _, cycle := range cycles {
		left := root.left(cycle)
		best := root.offersFor(ctx, left, nil)[:1]
		fix := root.labelled(best)[0]
		steps = append(steps, result.RepairStep{Part: r.Part, Cycle: cycle, Fix: fix, Outcome: r.outcome(fix)})
		if r.outcome(fix) == result.Edited {
			edits, ended, allSafe = append(edits, fix.Patch.Changes()), append(ended, left), allSafe && fix.Safe
			for _, name := range best[0].declares {
				root.Facts.Taken[name] = true
			}
		}
	}
	changes, err := edit.Merge(edits)
	if err != nil {
		return false
	}
	trial := root.Baseline.Try(changes, ended...)
	if trial == nil || slices.ContainsFunc(ended, func(c *graph.Cycle) bool { return len(trial.Left(c)) > 0 }) {
		return false
	}
	if weight := root.Repository.Judge(trial).Weight(); weight == verify.Harm || (allSafe && weight != verify.Proved) {
		return false
	}
	r.apply(changes)
	r.repair.Steps = append(r.repair.Steps, steps...)
	return true
}
