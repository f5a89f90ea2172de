package result

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Stage says when a cycle strikes.
type Stage string

// The stages.
const (
	// Config cycles are in the files alone.
	Config Stage = "config"
	// Apply cycles need the state: they appear on replace or destroy.
	Apply Stage = "apply"
)

// Cycle is one set of things that all wait for each other.
type Cycle struct {
	ID    string
	Stage Stage
	// Certain is false when the cycle rests on an unread module, or strikes on some runs only.
	Certain bool
	Status  Status
	// ClosedBy is the line, changed since the base commit, that brought a new cycle about. It may be nil.
	ClosedBy *Range
	Sharing
	Members []Member
	// Knot is the loop that tells the cycle best.
	Knot
	// MoreLoops are the knots that remain once the first is cut. There may be more than are listed.
	MoreLoops []Knot
	// Cut is the fewest references whose removal frees every member, the first loop's first.
	Cut []*Range
	// CutExact is false when the cycle was too tangled to prove that no smaller cut exists.
	CutExact bool
	// Fixes come best first.
	Fixes []Fix

	// Set is the cycle in the root's graph.
	Set *graph.Cycle
	// Twins are the cycles that the same lines make in other calls of a module. Each has this one as its TwinOf.
	Twins  []*Cycle
	TwinOf *Cycle
}

// Sharing marks a cycle or finding in code that several roots use.
type Sharing struct {
	// AlsoIn lists the other roots that have it.
	AlsoIn []string
	// ToldIn is empty on the copy that reports tell in full, and on the others is that copy's root.
	ToldIn string
}

// Severity is Error for a certain cycle and Warning for a possible one.
func (c *Cycle) Severity() Severity {
	if c.Certain {
		return Error
	}
	return Warning
}

// Blamed returns the step of the first loop that every output points at. A possible loop has none.
func (c *Cycle) Blamed() *Step {
	if i := slices.IndexFunc(c.Loop, func(s Step) bool { return s.Guilty }); i >= 0 && (c.Certain || c.Stage == Apply) {
		return &c.Loop[i]
	}
	return nil
}

// OfMoves reports whether the cycle is among moved blocks, and so in a graph of their own.
func (c *Cycle) OfMoves() bool { return len(c.Members) > 0 && c.Members[0].Kind == graph.Moved }

// Others returns how many members are not on the first loop.
func (c *Cycle) Others() int { return max(len(c.Members)-len(c.Loop), 0) }

// Member is one node of a cycle.
type Member struct {
	Address string
	Kind    graph.NodeKind
	Source  string
	Range   *Range
}

// Knot is one loop and why it is there.
type Knot struct {
	// Loop has every step. Each To is the next From, and the last closes on the first.
	Loop        []Step
	Pattern     string
	Title       Prose
	Explanation Prose
}

// Step is one edge in words.
type Step struct {
	From string
	To   string
	Kind graph.EdgeKind
	// Reason is a whole sentence. Subject and Phrase are its two halves, for a drawing that shows the name on a line of its own.
	Reason  Prose
	Subject string
	Phrase  Prose
	Range   *Range

	// Guilty marks the step that closes the loop, which is the line to look at. In a loop it is the first, unless none is to blame.
	Guilty bool
	// Relay marks a variable or output that only passes a value on.
	Relay bool
	Edge  *graph.Edge
}

// Fix is an edit, or without a Diff advice.
type Fix struct {
	Title  Prose
	Detail Prose
	// Sketch is code or commands that go with advice, with secrets masked. It may be empty.
	Sketch string
	// Effects says what it does to ordering, and to infrastructure that already exists.
	// It has the weightiest three sentences of AllEffects.
	Effects, AllEffects Prose
	// Diff is exact, so it can hold secrets. Only the JSON report and the fix command may print it.
	Diff *string
	// Checked is true when the graph was built again with the fix: this cycle is gone and none is new.
	Checked bool
	// Safe is true when the verifier proved that the edit does no harm.
	Safe bool

	// Flags are those that the fix command needs besides the root's, to make this very edit.
	Flags []string
	// Shown is Diff with secrets masked and control characters replaced, for display.
	Shown string
	// Hunks are the changes in Shown.
	Hunks []Hunk
	// Patch is the edit. It is nil for advice.
	Patch workspace.Patch
}

// MoreRisks ends the Effects of a fix when they leave out a reason for care.
var MoreRisks = Say("Run `tfknot fix` to see more risks.")

// Hunk is one changed stretch of a file, fit for display. Each of its Lines starts with +, - or a space.
type Hunk struct {
	// Path is absolute, and Start is the number that the first line had before the edit.
	Path  string
	Start int
	Lines []string
}
