package verify

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file has the facts that account for reading some keys of an object apart from the rest.

// isExcerpt reports whether a new value is one that was on a cycle beside it, less some keys. It then fails only where
// that one does.
func (j *judge) isExcerpt(place trace.Case) bool {
	d, calls := place.Decl, syntax.Callers(place.Decl.Scope)
	return slices.ContainsFunc(d.Scope.Module.OfKind(d.Kind), func(b *config.Block) bool {
		isCaught := func(s *config.Scope) bool { return j.root.cycleOf[s.Address(b.Name)] != nil }
		return slices.ContainsFunc(calls, isCaught) && j.isUnchanged(config.Decl{Scope: d.Scope, Block: b}) &&
			isPartOf(place.Declared(), place.Sibling(b).Declared())
	})
}

// isUnchanged reports whether a block of the edited tree, and what its call gives it, are written as they were.
func (j *judge) isUnchanged(d config.Decl) bool {
	if slices.Contains(j.edited, d) {
		return false
	}
	return d.Kind != graph.Variable || d.Scope.Parent == nil ||
		written(d.Scope.CallDecl(), d.Label) == written(counterpart(j.root.Tree, d).Scope.CallDecl(), d.Label)
}

func isPartOf(part, whole *trace.Value) bool {
	p, w := trace.Bare(part).Term(), trace.Bare(whole).Term()
	switch {
	case part.ID() == whole.ID():
		return true
	case p.Op == trace.Call && p.Name == "try":
		return trace.Total(p.Args[len(p.Args)-1])
	case p.Op == trace.Cond && w.Op == trace.Cond:
		return p.Args[0].ID() == w.Args[0].ID() && isPartOf(p.Args[1], w.Args[1]) && isPartOf(p.Args[2], w.Args[2])
	case p.Op == trace.Object && w.Op == trace.Object:
		return !slices.ContainsFunc(p.Keys, func(key string) bool {
			return w.Field(key) == nil || w.Field(key).ID() != p.Field(key).ID()
		})
	default:
		return trace.Total(part)
	}
}

// doesWithout reports whether no condition of an output or variable held anything back for a waiter that it no longer
// does. Each is settled by the plan, is repeated where the waiter now reads, or checks only what the waiter leads to.
func (o *order) doesWithout(waiter, gate *graph.Node) bool {
	for _, c := range o.before.Cases(o.root.Tree.Decl(gate)) {
		for _, condition := range conditionsOf(c) {
			checksLateInput := gate.Kind == graph.Variable && o.followsFrom(waiter, condition)
			if !checksLateInput && !isSettledByPlan(condition) && !o.isRepeated(waiter, condition) {
				return false
			}
		}
	}
	return true
}

// isSettledByPlan reports whether a condition names no object, or only asks whether a written-out object is null.
func isSettledByPlan(condition *trace.Value) bool {
	t := trace.Bare(condition).Term()
	if t.Op == trace.Call && t.Name == "!=" && t.Args[1].Term().Op == trace.Const && !trace.NotNull(t.Args[1]) {
		return hasPlannedShape(t.Args[0])
	}
	return len(trace.Mentions(condition)) == 0
}

func hasPlannedShape(v *trace.Value) bool {
	t := trace.Bare(v).Term()
	if t.Op == trace.Cond {
		return len(trace.Mentions(t.Args[0])) == 0 && hasPlannedShape(t.Args[1]) && hasPlannedShape(t.Args[2])
	}
	return t.Op == trace.Object || len(trace.Mentions(v)) == 0
}

// isRepeated reports whether a waiter now comes after a new output or variable with the same condition.
func (o *order) isRepeated(waiter *graph.Node, condition *trace.Value) bool {
	isSame := func(other *trace.Value) bool { return other.ID() == condition.ID() }
	hasSame := func(c trace.Case) bool { return slices.ContainsFunc(conditionsOf(c), isSame) }
	return slices.ContainsFunc(o.Added(), func(d config.Decl) bool {
		return (d.Kind == graph.Output || d.Kind == graph.Variable) && o.now.reaches(waiter, o.now.node(d.Address())) &&
			slices.ContainsFunc(o.after.Cases(d), hasSame)
	})
}

// followsFrom reports whether all that a condition looks at is the waiter, or comes after it.
func (o *order) followsFrom(waiter *graph.Node, condition *trace.Value) bool {
	parts := trace.Find(condition, func(part *trace.Value) bool {
		return part.Term().Op == trace.Instance || part.Term().Op == trace.Input
	})
	return !slices.ContainsFunc(parts, func(m trace.Mention) bool {
		n := o.root.Graph.Lookup(m.Term().Name)
		return m.Term().Op == trace.Input || n == nil || (n != waiter && !o.now.reaches(n, waiter))
	})
}
