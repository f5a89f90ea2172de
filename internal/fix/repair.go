package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Choice says which edits to put together.
type Choice struct {
	// Cycle is the ID of the one cycle to fix, or the start of it. If it is empty, all are.
	Cycle string
	// Finding is the ID of a provider finding to fix in place of any cycle, or the start of it.
	Finding string
	// Option is a fix's number in the report, from 1. If it is 0, the best edit is taken.
	Option int
	// OnlySafe leaves out an edit that is not safe, unless it was chosen.
	OnlySafe bool
}

// explicit reports whether the user has picked one problem or one fix.
func (c Choice) explicit() bool { return c.Cycle != "" || c.Finding != "" || c.Option != 0 }

// Selects reports whether the choice is about a cycle. A possible one has to be named.
func (c Choice) Selects(cycle *result.Cycle) bool {
	return strings.HasPrefix(cycle.ID, c.Cycle) && (cycle.Certain || c.Cycle != "")
}

// Draft is a root or an estate, with the edits that have been chosen so far.
type Draft interface {
	// has reports whether some of a cycle of the files is left.
	has(cycle *result.Cycle) bool
	// fixes returns those for what is left of a cycle, best first.
	fixes(ctx context.Context, cycle *result.Cycle) []result.Fix
	then(changes workspace.Changes) Draft
}

// Problems is what a repair can be made of.
type Problems struct {
	Part  result.Part
	Draft Draft
	// Remedies and Edits give the fixes of a cycle on destroy and of a finding, which are made only when chosen.
	Remedies func(context.Context, *result.Cycle) []result.Fix
	Edits    func(context.Context, *result.Finding) []result.Fix
}

// repairing is a repair in the making.
type repairing struct {
	Problems
	choice Choice
	repair *result.Repair
}

// Repair puts the chosen edits together. Each is found and checked on top of those before it, so they hold as one.
// An error is a choice that does not fit.
func Repair(ctx context.Context, problems Problems, choice Choice) (*result.Repair, error) {
	r := &repairing{Problems: problems, choice: choice, repair: &result.Repair{Part: problems.Part}}
	mend := r.mendCycles
	if choice.Finding != "" {
		mend = r.mendFinding
	}
	if err := mend(ctx); err != nil {
		return nil, err
	}
	r.countLeft()
	r.repair.Diff = edit.Diff(r.repair.Changes, r.Part.Shared().BasePath)
	return r.repair, ctx.Err()
}

func (r *repairing) countLeft() {
	for _, cycle := range r.Part.Shared().Cycles {
		if cycle.Certain && r.remains(cycle) {
			r.repair.Left++
		}
	}
}

func (r *repairing) remains(cycle *result.Cycle) bool {
	if cycle.Stage == result.Config && !cycle.OfMoves() {
		return r.Draft.has(cycle)
	}
	return !slices.ContainsFunc(r.repair.Steps, func(step result.RepairStep) bool {
		return step.Cycle == cycle && step.Outcome == result.Edited
	})
}

func (r *repairing) mendFinding(ctx context.Context) error {
	named := slices.DeleteFunc(slices.Clone(r.Part.Shared().Findings), func(f *result.Finding) bool {
		return !strings.HasPrefix(f.ID, r.choice.Finding)
	})
	if len(named) != 1 {
		problem := fmt.Sprintf("--finding %s does not name one finding", r.choice.Finding)
		return listing(problem, r.Part.Shared().Findings, func(f *result.Finding) string { return f.ID + "  " + f.Title.Plain() })
	}
	fixes := r.Edits(ctx, named[0])
	if len(fixes) == 0 {
		return fmt.Errorf("finding %s has no edit. %s", named[0].ID, named[0].Advice.Plain())
	}
	_, err := r.take(result.RepairStep{Part: r.Part, Finding: named[0]}, "finding "+named[0].ID, fixes)
	return err
}

func (r *repairing) mendCycles(ctx context.Context) error {
	chosen, err := r.chosen()
	if err != nil {
		return err
	}
	if !r.choice.explicit() {
		chosen = r.mendInBatches(ctx, chosen)
	}
	for _, cycle := range chosen {
		switch {
		case r.choice.Cycle != "":
			err = r.mendFamily(ctx, []*result.Cycle{cycle})
		case cycle.TwinOf == nil: // a twin goes with its first
			err = r.mendFamily(ctx, append([]*result.Cycle{cycle}, cycle.Twins...))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// chosen returns the cycles that the choice is about.
func (r *repairing) chosen() ([]*result.Cycle, error) {
	c := r.choice
	if c.Cycle == "" && c.Option > 0 && len(r.Part.Shared().Cycles) == 1 && r.Part.Shared().Cycles[0].Stage == result.Apply {
		return r.Part.Shared().Cycles, nil // also one that strikes on some runs only
	}
	if err := c.fits(r.Problems); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(r.Part.Shared().Cycles), func(cycle *result.Cycle) bool { return !c.Selects(cycle) }), nil
}

// listing returns an error that lists what can be chosen.
func listing[T any](problem string, choices []T, line func(T) string) error {
	const listed = 20
	for _, choice := range choices[:min(len(choices), listed)] {
		problem += "\n  " + line(choice)
	}
	return errors.New(problem)
}

// mendFamily adds the step for a cycle, and one for each of its twins that the edits before have not ended.
func (r *repairing) mendFamily(ctx context.Context, family []*result.Cycle) error {
	for i, cycle := range family {
		step := result.RepairStep{Part: r.Part, Cycle: cycle}
		var fixes []result.Fix
		switch {
		case cycle.OfMoves(), cycle.Stage == result.Apply && r.choice.explicit():
			fixes = r.Remedies(ctx, cycle)
		case cycle.Stage == result.Apply:
		case r.Draft.has(cycle):
			fixes = r.Draft.fixes(ctx, cycle)
		default:
			if step.Outcome = result.AlreadyEnded; i == 0 {
				r.repair.Steps = append(r.repair.Steps, step)
			}
			continue
		}
		if edited, err := r.take(step, "cycle "+cycle.ID, fixes); !edited {
			return err // its twins would fare no better
		}
	}
	return nil
}

// take adds a step with the chosen one of a problem's fixes, and makes its edit if that is to be made.
func (r *repairing) take(step result.RepairStep, problem string, fixes []result.Fix) (edited bool, err error) {
	if r.choice.Option > len(fixes) {
		return false, fmt.Errorf("there is no option %d: %s has %s",
			r.choice.Option, problem, result.Plural(len(fixes), "fix", "fixes"))
	}
	if len(fixes) > 0 {
		step.Fix = fixes[max(r.choice.Option-1, 0)]
	}
	step.Outcome = r.outcome(step.Fix)
	r.repair.Steps = append(r.repair.Steps, step)
	if step.Outcome == result.Edited {
		r.apply(step.Fix.Patch.Changes())
	}
	return step.Outcome == result.Edited, nil
}

func (r *repairing) apply(changes workspace.Changes) {
	r.Draft, r.repair.Changes = r.Draft.then(changes), r.repair.Changes.Then(changes)
}

// outcome says what becomes of a problem's chosen fix.
func (r *repairing) outcome(f result.Fix) result.Outcome {
	switch {
	case f.Patch == nil:
		return result.NoEdit
	case !f.Safe && r.choice.OnlySafe && !r.choice.explicit():
		return result.HeldBack
	default:
		return result.Edited
	}
}
