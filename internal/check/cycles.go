package check

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
)

// possibleCycleRule is the name by which a comment silences a possible cycle.
const possibleCycleRule = "possible-cycle"

// findCycles adds the cycles of the configuration graph, each explained.
func (r *run) findCycles() {
	r.progress("Finding cycles")
	sets := r.graph.Cycles()
	r.baseline = verify.NewRoot(r.Tree, r.graph, sets, r.dangling)
	r.searches = map[*result.Cycle]func(context.Context) (pattern.Account, []fix.Offer){}
	r.isSparse = sync.OnceValue(func() bool {
		return r.Tree.Files().Top(r.root.BasePath) != "" && git.IsSparse(r.root.BasePath)
	})
	r.onDisk = sync.OnceValue(func() *fix.Finder { return r.finder(r.baseline, nil) })
	sets = slices.DeleteFunc(sets, r.ignored)
	if len(sets) > 0 {
		r.progress("Explaining cycles")
	}
	groups := families(sets)
	r.root.Cycles = make([]*result.Cycle, len(groups))
	accounts := make([][]pattern.Account, len(groups))
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i, family := range groups {
		work.Go(func() error {
			r.root.Cycles[i], accounts[i] = r.explain(family)
			return nil
		})
	}
	_ = work.Wait() // no goroutine returns an error
	for i, first := range r.root.Cycles {
		r.deferFixes(first, accounts[i])
		r.root.Cycles = append(r.root.Cycles, first.Twins...)
	}
}

// explain returns the first cycle of a family, with the others as its twins.
func (r *run) explain(family []*graph.Cycle) (*result.Cycle, []pattern.Account) {
	cycles, accounts := make([]*result.Cycle, len(family)), make([]pattern.Account, len(family))
	for i, set := range family {
		accounts[i] = pattern.Explain(r.Config, set)
		if cycles[i] = r.newCycle(set, result.Config, accounts[i].Knots, accounts[i].Cut); i > 0 {
			cycles[i].TwinOf = cycles[0]
		}
	}
	cycles[0].Twins = cycles[1:]
	return cycles[0], accounts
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
		Knot: knots[0], MoreLoops: knots[1:], Cut: r.places(cut.References), CutExact: cut.Exact,
		Fixes: []result.Fix{},
	}
	for i, n := range set.Members {
		cycle.Members[i] = result.Member{Address: n.Address, Kind: n.Kind, Source: n.Source, Range: r.Sources.Locate(n.Range)}
	}
	return cycle
}

func (r *run) places(references []*graph.Range) []*result.Range {
	places := make([]*result.Range, len(references))
	for i, reference := range references {
		places[i] = r.Sources.Locate(reference)
	}
	return places
}
