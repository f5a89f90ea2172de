// Package query answers questions about a checked root: why one thing waits for another, what something reaches,
// what a change touched, and what would be left of a cycle without some of its steps.
//
// For the roots that a change must plan, values are followed by key through locals, variables and modules, and between roots by
// the output's name. Any attribute of a changed resource may change. Where the files do not tell, a difference is assumed to
// touch:
//   - for a variable file that only a command line names, each root that declares a changed variable. If the file is named after
//     one root, others must declare as many of its variables. In a root's folder it is that root's alone, unless it has a name
//     such as common.tfvars;
//   - for another file in a root's or module's folder, except documents and hidden files, the roots with that code;
//   - for a file that fits a name which is computed or rests on a default, the roots that read that name;
//   - for code, also the roots with an unknown module source, or that use a name which only that code declares;
//   - for configuration outside the selected roots, also the roots that read a state which no selected root keeps;
//   - for an output, also the roots with an unknown dependency, or that read that name from a state which matches no root.
package query

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// Subject is a checked root or estate that can be asked about.
type Subject struct {
	*result.Common
	// Part is the result that Common belongs to.
	Part result.Part
	// Links are the lines by which one root waits for another. Within a root there are none.
	Links []result.Edge
	// Tree is the configuration behind the graph. It is nil where there is none, as between roots.
	Tree *config.Tree
	// Step puts one of the graph's edges into words.
	Step func(*graph.Edge) result.Step
	// Solved returns a copy of one of the cycles with its fixes, told from the step that the first of them changes.
	// If the context ends early, some fixes are missing.
	Solved func(context.Context, *result.Cycle) *result.Cycle
	// Wiring says which provider configuration each resource gets.
	Wiring func() *result.Wiring
	// Edits works out the fixes of one of the findings. It is nil between roots.
	Edits func(context.Context, *result.Finding) []result.Fix
	// Members are the roots of an estate that were checked, and Rollout puts them in order. A root has neither.
	Members []*Subject
	Rollout func() *result.Rollout
}

// Request asks for the subject in a folder.
type Request struct {
	Dir string
	// Entered is true for a root that the user has gone into from the graph between roots.
	Entered bool
	// Fetch asks for the modules that are not read to be fetched.
	Fetch bool
	// Mended has the IDs of the findings whose edits the user has applied.
	Mended []string
	// Progress is told what is being done.
	Progress func(stage string)
}

// Narrate puts a chain of the graph's edges into words.
func (s Subject) Narrate(path []*graph.Edge) []result.Step {
	steps := make([]result.Step, len(path))
	for i, edge := range path {
		steps[i] = s.Step(edge)
	}
	return steps
}

// Setting returns the name of the argument or nested block in which n has a reference, or "".
func (s Subject) Setting(n *graph.Node, reference *graph.Range) string {
	if s.Tree == nil {
		return ""
	}
	if d := s.Tree.Decl(n); d.Block != nil {
		if ref := d.RefAt(reference); ref != nil {
			return ref.Setting()
		}
	}
	return ""
}

// IsEstate reports whether the graph's nodes are roots.
func (s Subject) IsEstate() bool {
	_, is := s.Part.(*result.Estate)
	return is
}

// MayLackEdges reports whether an edge could hide in what was not read, here or in one of an estate's roots.
func (s Subject) MayLackEdges() bool {
	return s.Verdict == result.Failed || s.HasGaps() || slices.ContainsFunc(s.Members, (*Subject).MayLackEdges)
}

// noun is what the graph is counted in.
func (s Subject) noun() string { return pick(s.IsEstate(), "root", "resource") }
