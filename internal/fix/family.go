package fix

import (
	"context"
	"slices"
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
)

// Family is the cycles that the same lines make in several calls of a module, which are called twins. Most have one
// member. Their fixes are sought for the first alone, and checked for all at once. It is safe for concurrent use.
type Family struct {
	// Accounts goes with Cycles.
	Cycles   []*result.Cycle
	Accounts []pattern.Account

	mu sync.Mutex
	// offers has those of each twin, once a search has run to its end.
	offers [][]offer
}

// Solve returns a copy of one of a family's cycles with its fixes, told from the step that the first of them changes.
// If ctx ends early, some fixes are missing.
func (r *Root) Solve(ctx context.Context, family *Family, cycle *result.Cycle) *result.Cycle {
	at := slices.Index(family.Cycles, cycle)
	offers := r.familyOffers(ctx, family)[at]
	if len(offers) == 0 {
		offers = r.offers(ctx, cycle.Set, family.Accounts[at], cycle.ClosedBy)
	}
	solved := *cycle
	solved.Fixes = r.labelled(offers)
	if cycle.Certain {
		var cut knot.Cut
		solved.Knot, cut = family.Accounts[at].Retell(offers[0].Step, offers[0].Move)
		solved.Cut = r.Sources.LocateAll(cut.References)
		if cycle.ClosedBy == nil {
			history := r.newestOf(family.Accounts[at].Loops[0]).told(offers[0], r.Sources)
			solved.Explanation = result.Sentences(solved.Explanation, history)
		}
	}
	return &solved
}

// familyOffers gives each twin the advice for the first cycle, and those of its edits that end the twin too.
func (r *Root) familyOffers(ctx context.Context, family *Family) [][]offer {
	family.mu.Lock()
	defer family.mu.Unlock()
	if family.offers != nil {
		return family.offers
	}
	first, twins := family.Cycles[0], family.Cycles[1:]
	offers := make([][]offer, len(family.Cycles))
	offers[0] = r.offers(ctx, first.Set, family.Accounts[0], first.ClosedBy)
	for _, o := range offers[0] {
		var trial *verify.Trial
		if o.Changes != nil && len(twins) > 0 {
			trial = r.Baseline.Try(o.Changes, setsOf(family.Cycles)...)
		}
		o.Detail = result.Sentences(say("The same lines also make cycle `%s`, and this fix uses the addresses from that one.", first.ID), o.Detail)
		line := family.Accounts[0].Loops[0].At(o.Step).Range
		for i, twin := range twins {
			if o.Changes == nil || (trial != nil && len(trial.Left(twin.Set)) == 0) {
				links := family.Accounts[i+1].Loops[0].Links
				o.Step = max(0, slices.IndexFunc(links, func(k loop.Link) bool { return k.Range == line }))
				offers[i+1] = append(offers[i+1], o)
			}
		}
	}
	if ctx.Err() == nil && len(twins) > 0 {
		family.offers = offers
	}
	return offers
}

func setsOf(cycles []*result.Cycle) []*graph.Cycle {
	sets := make([]*graph.Cycle, len(cycles))
	for i, cycle := range cycles {
		sets[i] = cycle.Set
	}
	return sets
}
