package knot

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// Blame rates how likely an edge is to be the mistake. Among cuts of one size, the more blamed wins.
type Blame func(*graph.Edge) int

// Cut is a way to free every member of a cycle.
type Cut struct {
	// References are the places to change, those of the first loop first.
	References []*graph.Range
	// Exact is true when no fewer references would do.
	Exact bool
	// Loops has, for each knot, the shortest loop that only its own references close. Each starts with the edge to cut.
	// The first is never a block's reference to itself, unless that is the whole cycle.
	Loops [][]*graph.Edge
}

// Budgets, in edges visited. Each comes to some tens of milliseconds.
const (
	greedyBudget = 4_000_000
	pruneBudget  = 4_000_000
	exactBudget  = 6_000_000
	// exactLimit is the largest cut that is worth trying to prove smallest.
	exactLimit = 40
)

// Find returns the fewest source references whose removal frees every member of c, with up to maxLoops loops.
// It is exact for small cycles, and for large ones with a small cut. If a loop holds no reference at all,
// as between destroys, the cut is empty and that loop is the only one.
func Find(c *graph.Cycle, blame Blame, maxLoops int) Cut {
	t := newTangle(c, blame)
	if loop := t.unwrittenLoop(); loop != nil {
		return Cut{Loops: [][]*graph.Edge{t.resolve(loop)}}
	}
	t.greedy()
	t.prune()
	var cut Cut
	if found := t.removed(); len(found) <= exactLimit {
		t.restore(found)
		var best []int
		if best, cut.Exact = t.smallest(len(found)); best == nil {
			best = found
		}
		for _, r := range best {
			t.set(r, true)
		}
	}
	t.describe(&cut, maxLoops)
	return cut
}

// unwrittenLoop returns a loop that is left when every reference is removed, or nil.
func (t *tangle) unwrittenLoop() []int {
	for r := range t.refs {
		t.set(r, true)
	}
	defer t.restore(t.removed())
	return t.anyLoop()
}

func (t *tangle) removed() []int {
	var refs []int
	for r, ref := range t.refs {
		if ref.removed {
			refs = append(refs, r)
		}
	}
	return refs
}

// smallest searches for a cut of at most limit references, trying each size in turn. It leaves none removed.
// When the budget runs out it returns nil and false.
func (t *tangle) smallest(limit int) (refs []int, exact bool) {
	t.work = 0
	for size := 1; size <= limit && t.work < exactBudget; size++ {
		if refs, found := t.within(size, make([]bool, len(t.edges))); found {
			return refs, true
		}
	}
	return nil, false
}

// within searches for a cut of at most size more references that leaves the kept edges alone.
// Every cut must sever some edge of any loop, so it tries each.
func (t *tangle) within(size int, kept []bool) (refs []int, found bool) {
	loop := t.anyLoop()
	if loop == nil {
		return nil, true
	}
	var tried []int
	defer func() {
		for _, e := range tried {
			kept[e] = false
		}
	}()
	for _, e := range t.suspects(loop) {
		if kept[e] || t.edges[e].holding > size || t.work >= exactBudget {
			continue
		}
		taken := t.sever(e)
		rest, found := t.within(size-len(taken), kept)
		t.restore(taken)
		if found {
			return append(taken, rest...), true
		}
		// All cuts that sever e have now been tried.
		kept[e] = true
		tried = append(tried, e)
	}
	return nil, false
}

// describe lists the removed references, and the loop that each knot's references would close again.
func (t *tangle) describe(cut *Cut, maxLoops int) {
	var severed, toItself []int
	for e, l := range t.edges {
		if !t.holds(e) && l.from == l.to {
			toItself = append(toItself, e)
		} else if !t.holds(e) {
			severed = append(severed, e)
		}
	}
	slices.SortFunc(severed, t.byBlame)
	slices.SortFunc(toItself, t.byBlame)
	listed := make([]bool, len(t.refs))
	t.work = 0
	for _, e := range slices.Concat(severed, toItself) {
		refs := t.edges[e].refs
		if len(cut.Loops) < maxLoops && (len(cut.Loops) == 0 || t.work < pruneBudget) && !listed[refs[0]] {
			if loop := t.reopened(e); loop != nil {
				cut.Loops = append(cut.Loops, t.resolve(loop))
			} else {
				continue // the reference matters through its edge in another call, or not at all
			}
		}
		for _, r := range refs {
			if !listed[r] {
				listed[r] = true
				cut.References = append(cut.References, t.refs[r].place)
			}
		}
	}
	for _, r := range t.removed() {
		if !listed[r] && !cut.Exact {
			cut.References = append(cut.References, t.refs[r].place)
		}
	}
}

// reopened returns the shortest loop that a severed edge closes when its references alone are put back.
func (t *tangle) reopened(e int) []int {
	t.restore(t.edges[e].refs)
	defer t.sever(e)
	return t.loopThrough(e)
}

func (t *tangle) resolve(loop []int) []*graph.Edge {
	edges := make([]*graph.Edge, len(loop))
	for i, e := range loop {
		edges[i] = t.edges[e].edge
	}
	return edges
}
