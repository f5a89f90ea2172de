package moved

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// mend is a change to one block, after which the objects still end up where the blocks meant them to.
type mend struct {
	node *graph.Node
	// outer is the move that takes the block's object along. It is nil for a move that a later one has undone.
	outer *move
	// from is the block's new start. It is nil if the block is to go.
	from place
}

// mends returns changes to the user's own blocks that end the whole cycle, or none.
func (t telling) mends() []mend {
	var mends []mend
	if declared := t.declaredStarts(); len(declared) == 1 {
		mends = append(mends, mend{node: declared[0]})
	}
	changed := map[*graph.Node]*mend{}
	for _, e := range t.set.Edges {
		if m := t.afterOuter(e.Dependency, t.move(e.Dependent)); m != nil && changed[m.node] == nil {
			mends, changed[m.node] = append(mends, *m), m
		}
	}
	if len(mends) == 0 || slices.ContainsFunc(mends, func(m mend) bool { return t.move(m.node).Scope.Installed }) || !t.endedBy(mends) {
		return nil
	}
	slices.SortFunc(mends, func(a, b mend) int { return int(a.node.ID() - b.node.ID()) })
	return mends
}

// declaredStarts returns, if the cycle is a plain circle, the blocks that start at an address which the files still have.
func (t telling) declaredStarts() []*graph.Node {
	if slices.ContainsFunc(t.set.Edges, func(e *graph.Edge) bool { return t.waitOf(e) != carriesOn }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.set.Members), func(n *graph.Node) bool {
		return !t.move(n).from.isDeclared(t.move(n).Scope.Tree.Root)
	})
}

// afterOuter mends a block that leads from inside the start of outer to inside its end, by starting it where outer leaves its object.
func (t telling) afterOuter(n *graph.Node, outer *move) *mend {
	inner := t.move(n)
	if inner.depth > outer.depth || !inner.from.within(outer.from) || !inner.to.within(outer.to) {
		return nil
	}
	from := slices.Concat(inner.from[:outer.depth], outer.to[outer.depth:], inner.from[len(outer.from):])
	if outer.to.isWhole() {
		from[len(outer.to)-1].key = inner.from[len(outer.from)-1].key
	}
	switch {
	case slices.Equal(from, inner.to):
		return &mend{node: n, outer: outer}
	case from.isDeclared(inner.Scope.Tree.Root):
		return nil // the engines refuse a move away from that
	}
	return &mend{node: n, outer: outer, from: from}
}

// endedBy reports whether the members have no cycle left after some mends.
func (t telling) endedBy(mends []mend) bool {
	starts := map[*graph.Node]place{}
	for _, m := range mends {
		starts[m.node] = m.from
	}
	var after []*move
	for _, n := range t.set.Members {
		m := *t.move(n)
		if from, mended := starts[n]; mended {
			m.from = from
		}
		if m.from != nil {
			after = append(after, &m)
		}
	}
	return len(order(after).Cycles()) == 0
}
