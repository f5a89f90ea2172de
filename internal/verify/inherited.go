package verify

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// creatingFirst returns the resources that set create_before_destroy.
func (r *Root) creatingFirst() []*graph.Node {
	return slices.DeleteFunc(slices.Clone(r.Graph.All()), func(n *graph.Node) bool {
		return n.Kind != graph.Resource || !createsFirst(r.Tree.Decl(n))
	})
}

// checkCreateBeforeDestroy proves that the same resources inherit the setting, as all do that one with it waits for.
func (o *order) checkCreateBeforeDestroy() {
	had := o.root.flagged()
	have := slices.DeleteFunc(slices.Clone(had), func(n *graph.Node) bool { return !o.now.has(n) || !createsFirst(o.Tree.Decl(n)) })
	for _, d := range o.edited {
		if n := o.now.node(d.Address()); n != nil && d.Kind == graph.Resource && createsFirst(d) {
			have = append(have, n)
		}
	}
	if len(had)+len(have) == 0 {
		return
	}
	before, after := knot.Reach(had, nil), o.now.reach(true, have...)
	var lost, gained []string
	for _, n := range o.root.Graph.All() {
		if n.Kind != graph.Resource || before[n] == after[n] || !o.now.has(n) || !o.exists(n) ||
			createsFirst(o.root.Tree.Decl(n)) || createsFirst(o.Tree.Decl(n)) {
			continue
		}
		if before[n] {
			lost = append(lost, n.Address)
		} else {
			gained = append(gained, n.Address)
		}
	}
	if len(lost) > 0 {
		o.add(Unproved, say("`create_before_destroy` no longer passes on to %s, so a replacement there destroys the old object first.",
			result.Names(lost, 2)))
	}
	if len(gained) > 0 {
		o.add(Unproved, say("`create_before_destroy` now passes on to %s, which fails if old and new need the same name.",
			result.Names(gained, 2)))
	}
}
