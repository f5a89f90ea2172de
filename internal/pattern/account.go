// Package pattern names the kind of a loop, says why it is there, and gives advice where no edit is right.
// Each pattern has a file of its own. Package fix makes the edits.
//
// A pattern is one pattern value in a file of its own, such as depends_on.go, listed in patterns in pattern.go. It has an id, the
// moves that end it, advise for steps by hand, and one of the ranks in pattern.go. Of the patterns on one loop, the one that fits
// the first fix is told, and else the lowest rank. Its match is asked about each written step, which it sees as l.At(0), and
// returns a title and an explanation, or nil. That step is a loop.Link: Ref is the reference, In the block that holds it, and
// From and To its ends.
//
// A new pattern needs a section in docs/patterns.md, whose example a test runs, and folders in testdata/variants: plain, on
// another cloud, across modules, and a near miss.
package pattern

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// maxKnots is the most loops that are told for one cycle.
const maxKnots = 10

// Account is the story of one cycle.
type Account struct {
	// Knots is never empty, and has a loop in Loops for each.
	Knots []result.Knot
	Loops []loop.Loop
	Cut   knot.Cut

	// matches holds, for each knot, the patterns that fit it, the leading one first.
	matches [][]match
}

// Explain tells a cycle of the configuration graph.
func Explain(c loop.Config, cycle *graph.Cycle) Account {
	account := Account{Cut: knot.Find(cycle, func(edge *graph.Edge) int { return blame(c, edge) }, maxKnots)}
	account.Loops = c.Loops(cycle, account.Cut.Loops)
	tracer := trace.New(c.Tree)
	for _, each := range account.Loops {
		l := view{each, tracer}
		matches := l.recognise()
		lead := append(l.untying(matches, account.Cut), other(l))[0]
		account.Cut = l.cutAt(lead.at, account.Cut)
		account.Knots = append(account.Knots, l.tell(lead, lead.at))
		account.matches = append(account.matches, slices.Concat([]match{lead}, matches))
	}
	return account
}

// Retell tells the first knot from the step that a fix changes, by the pattern that its move belongs to.
func (a Account) Retell(step int, by proposal.Move) (result.Knot, knot.Cut) {
	l, lead, best := view{Loop: a.Loops[0]}, a.matches[0][0], 0
	for _, m := range a.matches[0] {
		fit := 0
		if !m.noMoves && slices.Contains(m.pattern.moves, by) {
			fit += 2
		}
		if (m.at == step && by != proposal.TakeBack) || (fit > 0 && m.pattern.spans) {
			fit++
		}
		if fit > best && lead.rank != isMistake {
			lead, best = m, fit
		}
	}
	return l.tell(lead, step), l.cutAt(step, a.Cut)
}

// blame rates how likely an edge is to be the mistake. The line that closes a loop is usually one
// that the user does not know to be a dependency, or one that waits for far more than it seems to.
func blame(c loop.Config, edge *graph.Edge) int {
	rating := 0
	switch edge.Evidence[0].Kind {
	case graph.DependsOn:
		rating = 6
	case graph.Validation, graph.Provisioner, graph.Condition, graph.ReplaceTriggeredBy, graph.Import:
		rating = 5
	case graph.Count, graph.ForEach, graph.Enabled, graph.ProviderKey:
		rating = 2
	}
	if edge.Dependency.Kind == graph.ModuleEnd {
		rating += 4
	}
	written := c.Tree.Scope(edge.Dependent.Module)
	switch edge.Dependent.Kind {
	case graph.ModuleStart, graph.Provider:
		rating += 3
	case graph.Output:
		rating-- // other callers may need it
	case graph.Variable:
		if written.Parent != nil && edge.Evidence[0].Kind != graph.Validation {
			written = written.Parent
		}
	}
	if edge.Dependent.Kind == graph.Resource && edge.Evidence[0].Kind == graph.Reference {
		switch k := c.Link(edge); {
		case k.IsParentLink():
			rating -= 8 // nothing can do without it
		case k.Ref != nil && slices.Contains(catalog.NameArguments(k.From.Type), k.Ref.Setting()):
			rating -= 2 // another name replaces the object
		}
	}
	if written.Installed {
		rating -= 20 // the user cannot change it
	}
	return rating
}
