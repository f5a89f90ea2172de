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
	ID    string `json:"id"`
	Stage Stage  `json:"stage"`
	// Certain is false when the cycle rests on an unread module, or strikes on some runs only.
	Certain bool   `json:"certain"`
	Status  Status `json:"status,omitempty"`
	// ClosedBy is the line, changed since the base commit, that brought a new cycle about. It may be nil.
	ClosedBy *Range `json:"closed_by,omitempty"`
	Sharing
	Members []Member `json:"members"`
	// Knot is the loop that tells the cycle best.
	Knot
	// MoreLoops are the knots that remain once the first is cut. There may be more than are listed.
	MoreLoops []Knot `json:"more_loops"`
	// Cut is the fewest references whose removal frees every member, the first loop's first.
	Cut []*Range `json:"cut"`
	// CutExact is false when the cycle was too tangled to prove that no smaller cut exists.
	CutExact bool `json:"cut_exact"`
	// Fixes come best first.
	Fixes []Fix `json:"fixes"`

	// Set is the cycle in the root's graph.
	Set *graph.Cycle `json:"-"`
	// Twins are the cycles that the same lines make in other calls of a module. Each has this one as its TwinOf.
	Twins  []*Cycle `json:"-"`
	TwinOf *Cycle   `json:"-"`
}

// Repeats reports whether telling a cycle's first twin has told it too.
func (r *Root) Repeats(c *Cycle) bool {
	return c.TwinOf != nil && c.TwinOf.Status == c.Status && slices.Contains(r.Cycles, c.TwinOf)
}

// Sharing marks a cycle or finding in code that several roots use.
type Sharing struct {
	// AlsoIn lists the other roots that have it.
	AlsoIn []string `json:"also_in,omitempty"`
	// ToldIn is empty on the copy that reports tell in full, and on the others is that copy's root.
	ToldIn string `json:"-"`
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

// Others returns how many members are not on the first loop.
func (c *Cycle) Others() int { return max(len(c.Members)-len(c.Loop), 0) }

// Member is one node of a cycle.
type Member struct {
	Address string         `json:"address"`
	Kind    graph.NodeKind `json:"kind"`
	Source  string         `json:"source,omitempty"`
	Range   *Range         `json:"range"`
}

// Knot is one loop and why it is there.
type Knot struct {
	// Loop has every step. Each To is the next From, and the last closes on the first.
	Loop        []Step `json:"loop"`
	Pattern     string `json:"pattern"`
	Title       Prose  `json:"title"`
	Explanation Prose  `json:"explanation"`
}

// Step is one edge in words.
type Step struct {
	From string         `json:"from"`
	To   string         `json:"to"`
	Kind graph.EdgeKind `json:"kind"`
	// Reason is a whole sentence. Subject and Phrase are its two halves, for a drawing that shows the name on a line of its own.
	Reason  Prose  `json:"reason"`
	Subject string `json:"-"`
	Phrase  Prose  `json:"-"`
	Range   *Range `json:"range"`

	// Guilty marks the step that closes the loop, which is the line to look at. In a loop it is the first, unless none is to blame.
	Guilty bool `json:"-"`
	// Relay marks a variable or output that only passes a value on.
	Relay bool        `json:"-"`
	Edge  *graph.Edge `json:"-"`
}

// Fix is an edit, or without a Diff advice.
type Fix struct {
	Title  Prose `json:"title"`
	Detail Prose `json:"detail"`
	// Sketch is code or commands that go with advice, with secrets masked. It may be empty.
	Sketch string `json:"sketch"`
	// Effects says what it does to ordering, and to infrastructure that already exists.
	Effects Prose `json:"effects"`
	// Diff is exact, so it can hold secrets. Only the JSON report and the fix command may print it.
	Diff *string `json:"diff"`
	// Checked is true when the graph was built again with the fix: this cycle is gone and none is new.
	Checked bool `json:"checked"`
	// Safe is true when the verifier proved that the edit does no harm.
	Safe bool `json:"safe"`

	// Flags are those that the fix command needs besides the root's, to make this very edit.
	Flags []string `json:"-"`
	// Shown is Diff with secrets masked and control characters replaced, for display.
	Shown string `json:"-"`
	// Changes applies the edit, and its Reverse undoes it.
	Changes workspace.Changes `json:"-"`
}

// Run is one row of a folded loop: a single step, or one together with the relays that follow it.
type Run struct {
	// Step is the step itself, or a summary that goes from the first to the last.
	Step
	// Folded holds the steps behind a summary, and is otherwise nil.
	Folded []Step
}

// Fold shortens a loop or chain by joining each run of relays to the step that leads into it.
// A short one is clearer line by line, and stays as it is.
func Fold(steps []Step) []Run {
	const short = 4
	var runs []Run
	for i := 0; i < len(steps); {
		end := i + 1
		// A step that may not hold stands alone, so that no summary claims it.
		for len(steps) > short && end < len(steps) && steps[end].Relay && !steps[end].Guilty && steps[i].Kind != graph.Unread && steps[end].Kind != graph.Unread {
			end++
		}
		runs, i = append(runs, summarise(steps[i:end])), end
	}
	return runs
}

func summarise(steps []Step) Run {
	run := Run{Step: steps[0]}
	if len(steps) == 1 {
		return run
	}
	if !run.Kind.Written() {
		run.Kind, run.Range = steps[1].Kind, steps[1].Range // a line that someone wrote says more
	}
	run.Folded, run.To = steps, steps[len(steps)-1].To
	run.Phrase = Say("%s, which comes from `%s`", run.Phrase, run.To)
	run.Reason = Say("`%s` %s.", run.Subject, run.Phrase)
	return run
}

// Told returns what is said of a fix, in the order to read it: where an edit needs care, the reason comes first.
func (f Fix) Told() []Prose {
	if f.Diff != nil && !f.Safe {
		return []Prose{f.Effects, f.Detail}
	}
	return []Prose{f.Detail, f.Effects}
}
