package fix

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Estate finds the fixes of the cycles between roots. It is a Draft, and is safe for concurrent use.
type Estate struct {
	roots *units.Estate
	judge *Judge
	// cycleOf gives each member's cycle, by folder.
	cycleOf map[string]*graph.Cycle
}

// NewEstate takes the graph between some roots, and its cycles.
func NewEstate(roots *units.Estate, cycles []*graph.Cycle, judge *Judge) *Estate {
	e := &Estate{roots: roots, judge: judge, cycleOf: map[string]*graph.Cycle{}}
	for _, cycle := range cycles {
		for _, n := range cycle.Members {
			e.cycleOf[n.Address] = cycle
		}
	}
	return e
}

// Fixes returns the ways out of one of the estate's cycles, best first.
func (e *Estate) Fixes(ctx context.Context, account *units.Account) []result.Fix {
	compare := func(p proposal.Fix) *verify.Verdict { return verify.Units(account, p.Changes) }
	return e.judge.each(account.Proposals(ctx), compare, units.MostFixes)
}

func (e *Estate) left(cycle *result.Cycle) *graph.Cycle {
	i := slices.IndexFunc(cycle.Members, func(m result.Member) bool {
		return e.cycleOf[m.Address] != nil && e.cycleOf[m.Address].Certain == cycle.Certain
	})
	if i < 0 {
		return nil
	}
	return e.cycleOf[cycle.Members[i].Address]
}

func (e *Estate) has(cycle *result.Cycle) bool { return e.left(cycle) != nil }

func (e *Estate) fixes(ctx context.Context, cycle *result.Cycle) []result.Fix {
	return e.Fixes(ctx, e.roots.Explain(e.left(cycle)))
}

func (e *Estate) then(changes workspace.Changes) Draft {
	edited := e.roots.Edited(changes)
	return NewEstate(edited, edited.Cycles(), e.judge)
}
