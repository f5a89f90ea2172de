package verify

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file has the facts that account for reading some keys of an object apart from the rest.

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
