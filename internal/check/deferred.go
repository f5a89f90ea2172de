package check

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// Plan returns the plan of one root beside its files, or nil if there is none.
func (a *Analysis) Plan() *unknown.Plan {
	if a.IsEstate() || a.roots[0].plan == nil || a.roots[0].fixer == nil {
		return nil
	}
	r := a.roots[0]
	return unknown.NewPlan(r.planned(r.fixer.Baseline.Graph), r.plan)
}

// addReplacingReads adds the findings of reads that a plan defers and that replace something. g is the graph of the files alone.
func (r *root) addReplacingReads(g *graph.Graph) {
	if r.plan != nil && r.opts.Log == nil && !r.tree.Diagnostics.HasErrors() {
		r.addDeferred(g, unknown.NewPlan(r.planned(g), r.plan).ReplacingReads())
	}
}

// addNewDeferrals warns of each depends_on that a change brings, if it defers a read which a resource uses.
func (r *root) addNewDeferrals(earlier *root) {
	if r.fixer == nil || earlier.fixer == nil || r.result.Verdict == result.Failed || earlier.result.Verdict == result.Failed {
		return
	}
	r.addDeferred(r.fixer.Baseline.Graph, r.planned(r.fixer.Baseline.Graph).DeferredSince(earlier.tree))
}

func (r *root) addDeferred(g *graph.Graph, reads []unknown.DeferredRead) {
	for _, read := range reads {
		told := slices.ContainsFunc(r.deferred, func(other unknown.DeferredRead) bool { return other.Data == read.Data })
		if !told && !read.IsIgnored() {
			r.deferred, r.result.Findings = append(r.deferred, read), append(r.result.Findings, r.planned(g).DeferredFinding(read))
		}
	}
}
