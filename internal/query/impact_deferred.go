package query

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/trace"
)

// valuesAndDeferrals is values, where a data source that a depends_on puts off counts as a use of what it waits for, since its
// result is then unknown. It also returns that depends_on for each node which is reached by such a wait.
func (w walk) valuesAndDeferrals(root Subject, starts []*graph.Node) ([]*graph.Edge, map[*graph.Node]*graph.Evidence) {
	deferred := map[*graph.Node]*graph.Evidence{}
	for starts = slices.Clip(starts); ; {
		values, before := w.values(starts), len(starts)
		if root.Tree == nil {
			return values, nil
		}
		valued := map[*graph.Node]bool{}
		for _, n := range root.Graph.All() {
			valued[n] = values[n.ID()] != nil && w.passesValue(values[n.ID()])
		}
		for _, n := range starts {
			valued[n] = true
		}
		add := func(n *graph.Node, wait trace.Deferral) {
			if !valued[n] {
				valued[n], deferred[n], starts = true, &graph.Evidence{Kind: graph.DependsOn, Range: &wait.Ref.Range}, append(starts, n)
			}
		}
		if w.upstream {
			addAwaited(root, valued, add)
		} else {
			addDeferred(root, valued, add)
		}
		if len(starts) == before {
			return values, deferred
		}
	}
}

// addDeferred adds the data sources that wait for a resource which may change.
func addDeferred(root Subject, valued map[*graph.Node]bool, add func(*graph.Node, trace.Deferral)) {
	pending := slices.DeleteFunc(slices.Clone(root.Graph.All()), func(n *graph.Node) bool { return n.Kind != graph.Resource || !valued[n] })
	behind := knot.Downstream(nil).Reach(pending...)
	for _, n := range root.Graph.All() {
		if behind[n] && !valued[n] {
			eachWait(root, n, func(wait trace.Deferral, target *graph.Node) {
				if (target.Kind == graph.Resource && valued[target]) || (wait.IsDeep() && behind[target]) {
					add(n, wait)
				}
			})
		}
	}
}

// addAwaited adds the resources that a data source which is used waits for.
func addAwaited(root Subject, valued map[*graph.Node]bool, add func(*graph.Node, trace.Deferral)) {
	done := map[trace.Deferral]bool{}
	for _, n := range root.Graph.All() {
		if !valued[n] {
			continue
		}
		eachWait(root, n, func(wait trace.Deferral, target *graph.Node) {
			if !done[wait] {
				done[wait] = true
				for awaited := range knot.Upstream(func(*graph.Edge) bool { return wait.IsDeep() }).From(target) {
					if awaited.Kind == graph.Resource {
						add(awaited, wait)
					}
				}
			}
		})
	}
}

// eachWait visits the entries of a depends_on that can put off the read of a node, if that is a data source.
func eachWait(root Subject, n *graph.Node, visit func(wait trace.Deferral, target *graph.Node)) {
	if n.Kind != graph.Data || root.Tree.Decl(n).Block == nil {
		return
	}
	for _, wait := range trace.Deferrals(root.Tree.Decl(n)) {
		if target := root.Graph.Lookup(wait.Node()); target != nil && wait.Ref.Kind == graph.DependsOn {
			visit(wait, target)
		}
	}
}
