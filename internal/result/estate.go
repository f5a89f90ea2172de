package result

import (
	"github.com/tfknot/tfknot/graph"
)

// Estate is the result for the graph that roots form. Its Dir is the folder that the user named, and its Path,
// where ranges start, the working folder. Unread lists the roots of which not every dependency is known.
type Estate struct {
	Common
	// Units are in the order of the graph's nodes.
	Units []Unit
	Edges []Edge
	// Unmatched are the reads of remote state that make no edge.
	Unmatched []Unmatched
	// OldGaps is true when its gaps hide nothing that they did not hide at the base commit.
	OldGaps bool
}

// Unit is a Terragrunt unit or another root.
type Unit struct {
	Dir  string
	Kind graph.NodeKind
	// Root is its own result. It is nil for a unit that was not checked: a template, or one that only a dependency led to.
	Root *Root
}

// Unmatched is a data source that reads a state which no single root is known to keep.
type Unmatched struct {
	From  string
	Range *Range
}

// Edge is one line by which a root waits for another. To may be a path that is no unit.
type Edge struct {
	From string
	To   string
	Kind graph.EdgeKind
	// Outputs are those that From names, in order. It may also take them all at once.
	Outputs []string
	// Assumed is true when the edge rests on a default, on a value that is not known, or on a partial match of a backend.
	Assumed bool
	Range   *Range
	// Include is the block that brought the line into the unit. It is nil for the unit's own line.
	Include *Range
	// Ordering is true when From reads nothing of To.
	Ordering bool
}

// Parts returns the roots, followed by the estate if that has something to tell.
func (r *Report) Parts() (parts []Part) {
	for _, root := range r.Roots {
		parts = append(parts, root)
	}
	if e := r.Estate; e != nil && len(e.Cycles)+len(e.Fixed)+len(e.Gaps)+len(e.Notes)+len(e.Diagnostics) > 0 {
		parts = append(parts, e)
	}
	return parts
}
