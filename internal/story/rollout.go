package story

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// RootTable is the roots of a repository, a row for each, in an order in which they can be applied.
type RootTable struct {
	// Prefix is the folder that all rows lie in, or empty.
	Prefix string
	Rows   []RootRow
	// Cycles are those inside roots and between them.
	Cycles []*result.Cycle
	// Incomplete and Failed count rows.
	Incomplete, Failed int
}

// RootRow is one root. Its strings are the user's, and must be cleaned for display.
type RootRow struct {
	// Name is Dir without the table's Prefix.
	Dir, Name string
	// Verdict is Cyclic also for a root that is in a certain cycle with others.
	Verdict result.Verdict
	// MayLoop is true for a root that is in a possible cycle with others, and has nothing else wrong.
	MayLoop   bool
	Resources int
	Providers Providers
	// Partial is true if some of the root's own code was not read.
	Partial bool
	// State is the kind of backend, or empty if that is not known.
	State           string
	Needs, NeededBy []string
	Wave            int
}

// ResourceCount does not say 0 of a root that was not read in full.
func (r RootRow) ResourceCount() string {
	if r.Resources == 0 && (r.Verdict == result.Incomplete || r.Verdict == result.Failed) {
		return NotKnown
	}
	return strconv.Itoa(r.Resources)
}

// ProvidersWithin fits the root's providers to a width. It is not empty where some may be in what was not read.
func (r RootRow) ProvidersWithin(width int) string {
	if len(r.Providers) == 0 && r.Partial {
		return NotKnown
	}
	return r.Providers.Within(width)
}

// TableOf returns the table of a rollout whose roots have been checked.
func TableOf(rollout *result.Rollout) RootTable {
	t, looped := RootTable{Cycles: slices.Clone(rollout.Estate.Cycles)}, map[string]bool{}
	for _, cycle := range rollout.Estate.Cycles {
		for _, m := range cycle.Members {
			looped[m.Address] = looped[m.Address] || cycle.Certain
		}
	}
	for i, stage := range rollout.Roots {
		row := RootRow{
			Dir: stage.Dir, Verdict: stage.Root.Verdict, Resources: stage.Root.Resources, Providers: providersOf(stage),
			Partial: stage.Wiring.Partial, State: stage.Backend, Needs: stage.Needs, NeededBy: stage.NeededBy, Wave: stage.Wave,
		}
		switch t.Cycles = append(t.Cycles, stage.Root.Cycles...); {
		case row.Verdict == result.Failed:
			t.Failed++
		case looped[row.Dir]:
			row.Verdict = result.Cyclic
		case row.Verdict == result.Incomplete:
			t.Incomplete++
		case row.Verdict == result.Acyclic:
			_, row.MayLoop = looped[row.Dir]
		}
		if t.Rows = append(t.Rows, row); i == 0 {
			t.Prefix = path.Dir(row.Dir)
		}
		for !strings.HasPrefix(row.Dir, t.Prefix+"/") && t.Prefix != path.Dir(t.Prefix) {
			t.Prefix = path.Dir(t.Prefix)
		}
	}
	if t.Prefix == "." || t.Prefix == "/" {
		t.Prefix = ""
	}
	for i, row := range t.Rows {
		t.Rows[i].Name = t.Name(row.Dir)
	}
	return t
}

// Name returns a root's folder without the table's Prefix.
func (t RootTable) Name(dir string) string {
	if t.Prefix == "" {
		return dir
	}
	return strings.TrimPrefix(dir, t.Prefix+"/")
}

// Headline counts the roots and what is wrong with them.
func (t RootTable) Headline() result.Prose {
	line := result.Say("%s", result.Count(len(t.Rows), "root"))
	if t.Prefix != "" {
		line = result.Say("%s in `%s`", line, t.Prefix)
	}
	if len(t.Cycles) > 0 {
		line = result.Say("%s, %s", line, countCycles(t.Cycles))
	}
	if t.Failed > 0 {
		line = result.Say("%s, %d with errors", line, t.Failed)
	}
	if t.Incomplete > 0 {
		line = result.Say("%s, %d incomplete", line, t.Incomplete)
	}
	return line + "."
}

// PlanHeadline says how many roots a change must plan.
func PlanHeadline(r *result.Rollout) result.Prose {
	all := result.Count(r.Total, "root")
	switch {
	case len(r.Roots) == 0 && len(r.Gaps) > 0:
		return result.Say("Nothing to plan in what was read of %s.", all)
	case len(r.Roots) == 0:
		return result.Say("Nothing to plan in %s.", all)
	case r.Roots[len(r.Roots)-1].Wave == 1:
		return result.Say("Plan %d of %s.", len(r.Roots), all)
	}
	return result.Say("Plan %d of %s, in this order.", len(r.Roots), all)
}

// PlanReason says why a root must be planned. The line, if it is not nil, goes after the words.
func PlanReason(r *result.Rollout, s result.Planned) (result.Prose, *result.Range) {
	what, end := result.Say("outputs"), result.Say("which the change reaches")
	if len(s.Outputs) > 0 {
		what = result.Names(s.Outputs, few)
	}
	if slices.Contains(r.Deleted, s.From) {
		end = "which is deleted"
	}
	switch {
	case s.New:
		return "new", nil
	case s.FromAssumed:
		return result.Say("may be reached through %s of `%s`", what, s.From), nil
	case s.Why == result.Reached && s.Assumed:
		return result.Say("may read %s from `%s`, %s", what, s.From, end), nil
	case s.Why == result.Reached:
		return result.Say("reads %s from `%s`, %s", what, s.From, end), nil
	case s.Range == nil:
		return "may have changed", nil
	case s.Gone && s.Assumed:
		return result.Say("may have read `%s`, which is deleted", s.Range.File), nil
	case s.Gone:
		return result.Say("changed: `%s` is deleted", s.Range.File), nil
	case s.Assumed:
		return "may read: ", s.Range
	}
	return "changed: ", s.Range
}

// RolloutNotes tells what a list of roots does not: those that are deleted, cycles, gaps, and what was assumed.
func RolloutNotes(r *result.Rollout) (notes []result.Prose) {
	if len(r.Deleted) > 0 {
		notes = append(notes, result.Say("No longer a root: %s. No plan will destroy what is in such a state, so destroy or move it from the base commit.",
			result.Names(r.Deleted, len(r.Deleted))))
	}
	for _, cycle := range r.Cycles {
		notes = append(notes, result.Say("%s wait for each other, so they have no order. `%s` shows why.", result.Names(cycle, few), Command("check", "--recursive")))
	}
	for _, gap := range r.Gaps {
		notes = append(notes, tellGap(gap, gapNames(gap.Names, few)))
	}
	return append(notes, r.Estate.Notes...)
}
