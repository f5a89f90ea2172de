// Package moves proposes edits for the steps of a loop. Each move has a file of its own. None knows a pattern,
// and none decides what is safe.
//
// A move is a func (l site) NAME() []proposal.Fix in a file such as loosen.go, listed in moves with its proposal.Move, which
// orders fixes that are otherwise as good. It is tried on each written step, which it sees as l.At(0). It makes its changes with
// l.editor(), and returns editor.Propose(proposal.Fix{Title: …, Detail: …}). The search drops an edit that does not help or does
// harm. Set Risk for a reason to take care that no comparison can show. internal/check/testdata/told has the fixes of the field
// cases and variants.
//
// The moves that guess at intent are bounded:
//   - A reference is corrected to the block, output or value of the kind that the argument asks for, and nearest in name. Where
//     two fit, both are named and nothing is edited. An import that loops over its target gets the target's for_each.
//   - A setting is deleted only where nothing can receive it: an attribute that the provider computes, a key that the variable's
//     type lacks, or the second end of a link that only one side asks for.
//   - Text is reworded or dropped only where the value cannot be forwarded or built, and no depends_on is on the loop.
//   - A detached security group rule takes the form that the module uses already, and goes beside the call if the group is in a
//     module.
package moves

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// Facts is what moves know besides the loop.
type Facts struct {
	// State is what is deployed. It may be nil.
	State *engineio.State
	// Taken holds the names that other edits are about to declare, each after its folder and a slash.
	Taken map[string]bool
	// Roots returns the roots of the repository that read a file. It may be nil.
	Roots func(path string) []*config.Tree
}

// site is a loop, seen from the step that a move is tried on.
type site struct {
	loop.Loop
	Facts
	// tracer is a general one.
	tracer *trace.Tracer
}

// moves are tried on every step that somebody wrote.
var moves = []struct {
	kind    proposal.Move
	propose func(site) []proposal.Fix
}{
	{proposal.Correct, site.correctOutputs},
	{proposal.Correct, site.meantVariable},
	{proposal.Correct, site.meantBlock},
	{proposal.Correct, site.meantValue},
	{proposal.Correct, site.selfRule},
	{proposal.Correct, site.dropUseless},
	{proposal.Correct, site.dropSecondEnd},
	{proposal.Correct, site.meantKeys},
	{proposal.Recheck, site.useSelf},
	{proposal.Reword, site.wildcard},
	{proposal.Reword, site.usePlaceholder},
	{proposal.Split, site.splitLate},
	{proposal.Split, site.splitColumn},
	{proposal.Recheck, site.inlineLocals},
	{proposal.Forward, site.siblingOutput},
	{proposal.Forward, site.forward},
	{proposal.Split, site.splitShared},
	{proposal.Split, site.copyEarly},
	{proposal.Reword, site.trustAccount},
	{proposal.Narrow, site.narrowReference},
	{proposal.Detach, site.detach},
	{proposal.Detach, site.detachInCaller},
	{proposal.Reword, site.widen},
	{proposal.Reword, site.rewordDescription},
	{proposal.Reword, site.dropKeeper},
	{proposal.Recheck, site.moveRule},
	{proposal.Recheck, site.moveHook},
	{proposal.Bootstrap, site.bootstrap},
	{proposal.Relocate, site.lift},
	{proposal.Relocate, site.extractModule},
	{proposal.Relocate, site.partition},
	{proposal.Loosen, site.loosen},
}

// maxSteps bounds the steps of one loop that moves are tried on.
const maxSteps = 64

// Propose returns the edits that the moves make of a loop, in the order of the moves.
func Propose(l loop.Loop, facts Facts) iter.Seq[proposal.Fix] {
	tracer := trace.NewGeneral(l.Tree)
	// Where a depends_on closes the loop, nobody would give resources new addresses in order to keep it.
	isAsked := l.RestsOn(graph.DependsOn)
	return func(yield func(proposal.Fix) bool) {
		for _, move := range moves {
			for step := range min(len(l.Links), maxSteps) {
				if k := l.At(step); k.Ref == nil || k.In.Scope.Installed || (move.kind == proposal.Relocate && isAsked) {
					continue
				}
				for _, p := range move.propose(site{l.From(step), facts, tracer}) {
					if p.Move, p.Step = cmp.Or(p.Move, move.kind), step; !yield(p) {
						return
					}
				}
			}
		}
	}
}

func (l site) editor() *edit.Editor { return edit.New().Avoiding(l.Taken) }

// callers returns every place where the module of a block is used, in this root and in the others.
func (l site) callers(d config.Decl) []*config.Scope {
	scopes := syntax.Callers(d.Scope)
	if l.Roots == nil {
		return scopes
	}
	for _, tree := range l.Roots(d.File.Path) {
		for _, s := range tree.Scopes[1:] {
			// This root's own view of a call has the earlier steps of an edit.
			isListed := func(known *config.Scope) bool {
				return known.Parent != nil && known.Parent.Module.Dir == s.Parent.Module.Dir && known.Call.Name == s.Call.Name
			}
			if s.Module != nil && s.Module.Dir == d.Scope.Module.Dir && !slices.ContainsFunc(scopes, isListed) {
				scopes = append(scopes, s)
			}
		}
	}
	return scopes
}

// dependency returns the address of the node that a reference in a module waits for, or nothing.
func dependency(s *config.Scope, steps hcl.Traversal) string {
	b, rest := s.Module.Target(steps)
	switch {
	case b == nil:
		return ""
	case b.Kind != config.Call:
		return s.Address(b.Name)
	}
	if len(rest) > 0 && b.Repeat() != nil {
		rest = rest[1:]
	}
	if len(rest) > 0 {
		name, _ := syntax.KeyOf(rest[0])
		if called := s.Child(b.Label); called.Module == nil || called.Module.Block("output."+name) != nil {
			return called.Address("output." + name)
		}
	}
	return s.Address(b.Name) + config.EndSuffix
}

// isLate reports whether an expression in a module names something that is in the cycle.
func (l site) isLate(s *config.Scope, expr hclsyntax.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(steps hcl.Traversal) bool { return l.Holds(dependency(s, steps)) })
}

var say = result.Say

// count is 1 for true, and 0 for false.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
