package check

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// possibleCycleRule is the name by which a comment silences a possible cycle.
const possibleCycleRule = "possible-cycle"

// findCycles adds the cycles of the configuration graph, each explained and with its fixes.
func (r *run) findCycles(ctx context.Context) {
	r.progress("Finding cycles")
	sets := r.graph.Cycles()
	r.baseline = newBaseline(r.graph, sets, r.dangling)
	sets = slices.DeleteFunc(sets, r.ignored)
	if len(sets) > 0 {
		r.progress("Explaining cycles and checking fixes")
	}
	r.root.Cycles = make([]*result.Cycle, len(sets))
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i, set := range sets {
		work.Go(func() error {
			r.root.Cycles[i] = r.explain(ctx, set)
			return nil
		})
	}
	_ = work.Wait() // no goroutine returns an error
}

func (r *run) explain(ctx context.Context, set *graph.Cycle) *result.Cycle {
	account := r.Cycle(set)
	cycle := r.newCycle(set, result.Config, account.Knots, account.Cut)
	if r.opts.SkipFixes {
		return cycle
	}
	if !set.Certain && len(set.Members) > 1 {
		cycle.Fixes = append(cycle.Fixes, result.Fix{
			Title: result.Say("run `%s get`, and check again", r.Tree.Engine),
			Detail: result.Say("With the modules installed, tfknot can tell whether the loop is real. If you know that it is not, write "+
				"`# tfknot:ignore %s` and your reason above one of the module blocks.", possibleCycleRule),
		})
		return cycle
	}
	f := fixer{run: r, ctx: ctx, cycle: set, start: &trial{tree: r.Tree, left: []*graph.Cycle{set}}}
	for _, o := range f.offers(set, account) {
		cycle.Fixes = append(cycle.Fixes, o.Fix)
	}
	return cycle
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
