package check

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/moved"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// addMoveCycles adds the cycles among moved blocks: all, or those that an error names.
func (r *root) addMoveCycles() {
	root, order, narrate := r.result, moved.OrderOf(r.tree), r.narrate
	sets := order.Cycles()
	if r.opts.Log != nil {
		sets = r.namedMoveCycles(order, sets)
	}
	r.narrate = func(e *graph.Edge) result.Step {
		if e.Dependent.Kind == graph.Moved {
			return order.Step(e, root.Sources)
		}
		return narrate(e)
	}
	var twins []*result.Cycle
	for _, group := range byLines(sets) {
		var first *result.Cycle
		for _, set := range group {
			told := order.Tell(set, root.Sources)
			cycle := newCycle(root.Sources, set, result.Config, []result.Knot{told.Knot}, told.Cut)
			r.remedies[cycle] = func(context.Context) []proposal.Fix { return told.Advice }
			if first == nil {
				first, root.Cycles = cycle, append(root.Cycles, cycle)
			} else {
				cycle.TwinOf, first.Twins, twins = first, append(first.Twins, cycle), append(twins, cycle)
			}
		}
	}
	root.Cycles = append(root.Cycles, twins...)
}

// namedMoveCycles keeps the cycles that the log names, and says what does not match.
func (r *root) namedMoveCycles(order *moved.Order, sets []*graph.Cycle) []*graph.Cycle {
	root, failures := r.result, r.opts.Log.Moves
	named := slices.DeleteFunc(slices.Clone(sets), func(set *graph.Cycle) bool {
		return !slices.ContainsFunc(failures, func(failure engineio.MoveCycle) bool { return order.Names(failure, set) })
	})
	if others := len(sets) - len(named); others > 0 {
		root.Notes = append(root.Notes, result.Say("The `moved` blocks hold %s that the error does not mention; see `tfknot check`.", result.Plural(others, "cycle", "cycles")))
	}
	stranger := slices.IndexFunc(failures, func(failure engineio.MoveCycle) bool {
		return !slices.ContainsFunc(named, func(set *graph.Cycle) bool { return order.Names(failure, set) })
	})
	if stranger >= 0 {
		mismatch := result.Diagnostic{
			Severity: result.Warning, Summary: "The error does not match this folder",
			Detail: "The moved blocks in this folder do not form that cycle. They may have changed since, or be in another root or an unread module.",
		}
		if len(named)+len(root.Cycles) == 0 {
			mismatch.Severity = result.Error
		}
		root.Diagnostics = append(root.Diagnostics, mismatch, moved.FromError(failures[stranger]))
	}
	return named
}
