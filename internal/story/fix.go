package story

import (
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

// RepairNotes is what is said beside the diff of a repair.
type RepairNotes struct {
	Steps []RepairStep
	// Ending says what was written and what is left. Footnote may be empty.
	Ending, Footnote result.Prose
}

// RepairStep is what is said of one cycle or finding.
type RepairStep struct {
	result.RepairStep
	Label string
	Title result.Prose
	// Instead stands in place of the fix, where there is none to tell. Choice says how to get one that needs care.
	Instead, Choice result.Prose
}

// OfRepair says what each edit of a repair does, and what is left.
func OfRepair(repair *result.Repair, written bool) (notes RepairNotes) {
	part := PartOf(repair.Part)
	for _, step := range repair.Steps {
		notes.Steps = append(notes.Steps, part.repairStep(step, written))
	}
	files, left := counted(len(repair.Changes), "file"), "No cycle is left."
	if repair.Left > 0 {
		left = result.Plural(repair.Left, "cycle is", "cycles are") + " left."
	} else if len(part.Unread) > 0 {
		left = "No certain cycle is left in what could be read."
	}
	switch {
	case len(repair.Steps) == 0:
		notes.Ending = result.Say("Nothing to fix. %s", part.Summary)
	case len(repair.Changes) == 0:
		notes.Ending = result.Say("Nothing was changed. %s", left)
	case written:
		notes.Ending, notes.Footnote = result.Say("Wrote %s. %s", files, left), checkedNote
	default:
		const unwritten = "Nothing was written: add `--write` to change %s. Once it is applied, %s"
		notes.Ending, notes.Footnote = result.Say(unwritten, files, strings.ToLower(left)), checkedNote
	}
	return notes
}

func (p *Part) repairStep(step result.RepairStep, written bool) RepairStep {
	told := RepairStep{RepairStep: step}
	if step.Finding != nil {
		told.Label, told.Title = "Finding "+step.Finding.ID, step.Finding.Title
	} else {
		told.Label, told.Title = "Cycle "+step.Cycle.ID, step.Cycle.Title
	}
	alreadyChosen := step.Cycle == nil || step.Cycle.Stage == result.Apply
	wouldBeHeldBack := step.Outcome == result.Edited && !step.Fix.Safe && !written
	switch {
	case step.Outcome == result.AlreadyEnded:
		told.Instead = "An edit above ends this one too."
	case step.Fix.Title == "":
		told.Instead = result.Say("No edit was made for it. " +
			"Run this command as `check` or `explain`, in place of `fix`, for the steps to take.")
	case !alreadyChosen && (step.Outcome == result.HeldBack || wouldBeHeldBack):
		command := Problem{Part: p, Cycle: step.Cycle, Fixes: []result.Fix{step.Fix}}.FixCommand(0, Write)
		told.Choice = result.Say("This edit needs care, so it is written only when you choose it: `%s`", command)
	}
	return told
}
