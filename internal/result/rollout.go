package result

// Rollout is some roots in an order in which they can be applied: all of them, or those that a change must plan.
type Rollout struct {
	// Estate has the sources that the ranges are in.
	Estate *Estate
	// Compared is true if Roots are only those that a change touches. Total counts all that were selected.
	Compared bool
	Total    int
	// Roots are in order of wave, and then of folder.
	Roots []Planned
	// Deleted are the roots that only the base commit has.
	Deleted []string
	// Cycles are the sets of Roots that wait for each other. Each set is in one wave.
	Cycles [][]string
	Gaps   []Gap
}

// Why is the reason for which a root must be planned.
type Why string

// The reasons.
const (
	// Changed is for a root that reads a file which differs.
	Changed Why = "changed"
	// Reached is for a root that reads an output which the change reaches.
	Reached Why = "reached"
)

// Planned is one root of a rollout.
type Planned struct {
	Dir string
	// Wave counts from 1. A root waits only for earlier waves, unless it is in a cycle.
	Wave int
	// Needs are the nearest roots of the rollout that it waits for, and NeededBy those that so wait for it.
	Needs, NeededBy []string

	// Why is empty where nothing was compared. Assumed is true if it rests on a gap or on an unknown edge.
	Why     Why
	Assumed bool
	// Range is the first changed line, or the line that leads to another root. It may be nil.
	Range *Range
	// New is true for a root that the base commit lacks, and Gone if the file of Range has been deleted.
	New, Gone bool
	// From is the root through which it is reached, and Outputs are what it reads there by name.
	From    string
	Outputs []string
	// FromAssumed is true if those outputs are only assumed to differ.
	FromAssumed bool

	// Backend is the kind of place that keeps its state, or empty if that is not known.
	Backend string
	// Root and Wiring are nil where the root was not checked.
	Root   *Root
	Wiring *Wiring
}
