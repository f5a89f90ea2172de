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

// Estate finds the fixes of the cycles between roots. It is safe for concurrent use.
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

// Draft returns the estate with no edit made yet.
func (e *Estate) Draft() Draft { return &estateDraft{read: e, touched: map[string]bool{}} }

// estateDraft is an estate with some edits. Reading thousands of units again after each edit would be quadratic,
// so that waits until a question is about a root that an edit has touched.
type estateDraft struct {
	read *Estate
	// unread are the edits made since, and touched the roots that are made from their files.
	unread  workspace.Changes
	touched map[string]bool
	// account is that of the cycle whose fixes were given last.
	account *units.Account
}

// catchUp reads the edits if they bear on any of some roots, and reports whether it did.
func (d *estateDraft) catchUp(roots []string) bool {
	if !slices.ContainsFunc(roots, func(name string) bool { return d.touched[name] }) {
		return false
	}
	edited := d.read.roots.Edited(d.unread)
	d.read, d.unread = NewEstate(edited, edited.Cycles(), d.read.judge), nil
	clear(d.touched)
	return true
}

func (d *estateDraft) has(cycle *result.Cycle) bool {
	var members []string
	for _, m := range cycle.Members {
		members = append(members, m.Address)
	}
	d.catchUp(members)
	return d.read.left(cycle) != nil
}

func (d *estateDraft) fixes(ctx context.Context, cycle *result.Cycle) []result.Fix {
	d.account = d.read.roots.Explain(d.read.left(cycle))
	fixes := d.read.Fixes(ctx, d.account)
	for _, fix := range fixes {
		if d.catchUp(d.account.Touched(fix.Patch.Changes())) {
			return d.fixes(ctx, cycle)
		}
	}
	return fixes
}

// then takes one of the fixes that were given last.
func (d *estateDraft) then(changes workspace.Changes) Draft {
	for _, name := range d.account.Touched(changes) {
		d.touched[name] = true
	}
	d.unread = d.unread.Then(changes)
	return d
}
