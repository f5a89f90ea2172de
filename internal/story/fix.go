package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// FixLabel says in a word or three what kind of fix this is.
func FixLabel(fix result.Fix) string {
	switch {
	case !fix.Checked:
		return "advice"
	case fix.Safe:
		return "checked"
	}
	return "checked, needs care"
}

// NeedsCare reports whether a fix is an edit that is not proved to be safe. Its Effects give the reason.
func NeedsCare(fix result.Fix) bool { return fix.Diff != nil && !fix.Safe }

// FixParagraphs returns what is said of a fix, in the order to read it: a reason for care comes first.
func FixParagraphs(fix result.Fix) []result.Prose {
	if NeedsCare(fix) {
		return []result.Prose{fix.Effects, fix.Detail}
	}
	return []result.Prose{fix.Detail, fix.Effects}
}

// InFull returns a fix as it is told to someone who asked to see it, with all its effects.
func InFull(fix result.Fix) result.Fix {
	fix.Effects = cmp.Or(fix.AllEffects, fix.Effects)
	return fix
}

// WithKey returns a fix whose effects name the key that shows the rest of them, in place of the command.
func WithKey(fix result.Fix, key string) result.Fix {
	if told, cut := strings.CutSuffix(string(fix.Effects), string(result.MoreRisks)); cut {
		fix.Effects = result.Prose(told) + result.Say("Press %s to see more risks.", key)
	}
	return fix
}

// RepairNotes is what is said beside the diff of a repair.
type RepairNotes struct {
	Steps []RepairStep
	// Gaps say what was not read.
	Gaps []result.Prose
	// Ending says what was written and what is left.
	Ending result.Prose
}

// RepairStep is what is said of one cycle or finding.
type RepairStep struct {
	result.RepairStep
	Label string
	Title result.Prose
	// Instead stands in place of the fix, where there is none to tell. Choice says how to get one that needs care.
	Instead, Choice result.Prose
	// Show is the command that prints an edit which needs care.
	Show string
}

// Asked is what a fix command was told to do.
type Asked struct {
	// Write is true with --write, and Chosen when a flag picks one problem or one fix.
	Write, Chosen bool
	// Refusal is why the diff could not be written, where that was not tried. It may be nil.
	Refusal error
}

// leavesOut reports whether the same command leaves a step's edit out when it writes.
func (a Asked) leavesOut(step result.RepairStep) bool { return !a.Chosen && NeedsCare(step.Fix) }

// OfRepair says what each edit of a repair does, and what is left.
func OfRepair(repair *result.Repair, asked Asked) (notes RepairNotes) {
	taken, leftOut := 0, 0
	told := map[result.Part]*Part{}
	for _, part := range repair.Parts() {
		told[part] = PartOf(part)
	}
	for _, step := range repair.Steps {
		notes.Steps = append(notes.Steps, told[step.Part].repairStep(step, asked, len(repair.Inside) > 0))
		if asked.leavesOut(step) {
			leftOut++
		} else if step.Outcome == result.Edited {
			taken++
		}
	}
	files, left := result.Count(len(repair.Changes), "file"), "No cycle is left."
	if repair.Left > 0 {
		left = result.Plural(repair.Left, "cycle is", "cycles are") + " left."
	} else if slices.ContainsFunc(repair.Parts(), mayHide) {
		left = "No confirmed cycle is left in what could be read."
	}
	if len(repair.Steps) == 1 && repair.Steps[0].Finding != nil && repair.Steps[0].Finding.Topic == result.OfPlans && repair.Left == 0 {
		left = "Run a plan to see what it changes."
	}
	verdict := told[repair.Part].Summary
	if estate, isEstate := repair.Part.(*result.Estate); isEstate && len(repair.Inside) > 0 {
		whole := Of(&result.Report{Roots: repair.Inside, Estate: estate})
		verdict, notes.Gaps = result.Say("%s", whole.Total()), whole.Gaps(func(part *Part) bool { return part.Clean })
		notes.Gaps = append(notes.Gaps, unchecked(repair.Inside)...)
	} else {
		notes.Gaps = Gaps(repair.Part)
	}
	switch {
	case len(repair.Steps) == 0 && slices.ContainsFunc(repair.Parts(), mayHide):
		notes.Ending = result.Say("Found nothing to fix. %s", verdict)
	case len(repair.Steps) == 0:
		notes.Ending = result.Say("Nothing to fix. %s", verdict)
	case len(repair.Changes) == 0:
		notes.Ending = result.Say("Nothing was changed. %s", left)
	case asked.Write:
		notes.Ending = result.Say("Wrote %s. %s", files, left)
	case asked.Refusal != nil:
		notes.Ending = result.Say("Nothing was written, and tfknot cannot write this diff: %s.", asked.Refusal)
	case leftOut == 0:
		notes.Ending = result.Say("Nothing was written: add `--write` to change %s. Once it is applied, %s", files, strings.ToLower(left))
	case taken == 0:
		notes.Ending = result.Say("Nothing was written. Once the diff is applied, %s", strings.ToLower(left))
	default:
		notes.Ending = result.Say("Nothing was written. `--write` alone applies %s, and leaves out %s care. Once the whole diff is applied, %s",
			result.Count(taken, "safe edit"), result.Plural(leftOut, "that needs", "that need"), strings.ToLower(left))
	}
	return notes
}

// mayHide reports whether a part may have a cycle that was not found.
func mayHide(part result.Part) bool {
	return part.Shared().HasGaps() || part.Shared().Verdict == result.Failed
}

// unchecked names the roots that have errors, if there are any.
func unchecked(roots []*result.Root) []result.Prose {
	var dirs []string
	for _, root := range roots {
		if root.Verdict == result.Failed {
			dirs = append(dirs, root.Dir)
		}
	}
	if len(dirs) == 0 {
		return nil
	}
	return []result.Prose{result.Say("Left alone because of errors: %s. `%s` shows them.", result.Names(dirs, few), CommandIn(dirs[:1], "check"))}
}

// repairStep tells a step. With among, it says which root that is in.
func (p *Part) repairStep(step result.RepairStep, asked Asked, among bool) RepairStep {
	told := RepairStep{RepairStep: step}
	if step.Finding != nil {
		told.Label, told.Title = "Finding "+step.Finding.ID, step.Finding.Title
	} else {
		told.Label, told.Title = "Cycle "+step.Cycle.ID, step.Cycle.Title
	}
	if among && len(p.dirs) > 0 {
		told.Label += " in " + result.Clean(p.Dir)
	}
	switch {
	case step.Outcome == result.AlreadyEnded:
		told.Instead = "An edit above ends this one too."
	case step.Fix.Title == "":
		told.Instead = result.Say("No edit was made for it. " +
			"For the steps to take by hand, run the same command with `check` or `explain` in place of `fix`.")
	case asked.leavesOut(step) && asked.Refusal == nil:
		problem := Problem{Part: p, Cycle: step.Cycle, Fixes: []result.Fix{step.Fix}}
		told.Show = problem.FixCommand(0)
		told.Choice = result.Say("This edit needs care, so it is written only when you choose it: `%s`", problem.FixCommand(0, Write))
	}
	return told
}
