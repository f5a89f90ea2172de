package result

import "github.com/tfknot/tfknot/internal/workspace"

// Repair is the edits of several cycles, checked together.
type Repair struct {
	Part Part
	// Inside are the roots of an estate that were looked into.
	Inside []*Root
	// Steps has one entry for each cycle that was to be fixed, but for twins that fare as their first does.
	Steps []RepairStep
	// Changes are those of the Edited steps. Diff shows them exactly, secrets included.
	Changes workspace.Changes
	Diff    string
	// Left counts the certain cycles that remain once Changes are written.
	Left int
}

// Parts returns all that was looked at.
func (r *Repair) Parts() (parts []Part) {
	for _, root := range r.Inside {
		parts = append(parts, root)
	}
	return append(parts, r.Part)
}

// RepairStep is what became of one cycle, or else of one finding.
type RepairStep struct {
	Part    Part
	Cycle   *Cycle
	Finding *Finding
	Outcome Outcome
	// Fix is the edit, or with NoEdit any advice.
	Fix Fix
}

// Outcome says whether a cycle's edit is part of a repair.
type Outcome int

// The outcomes.
const (
	Edited Outcome = iota
	// AlreadyEnded: the edit for an earlier cycle ends this one too.
	AlreadyEnded
	// HeldBack: the best edit is not safe, and was not chosen.
	HeldBack
	NoEdit
)
