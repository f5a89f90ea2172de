package knot

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// tangle is a cycle laid out for searching: members, edges and source references are numbered,
// and references can be removed and put back. The numbering follows addresses, so results do not depend
// on the order of blocks or files.
type tangle struct {
	edges   []link
	out, in [][]int // edge numbers, by member
	refs    []reference
	// work counts the edges visited. Searches stop at a budget of it, never at a time, to stay deterministic.
	work int
}

type link struct {
	edge     *graph.Edge
	from, to int
	refs     []int // empty when nobody wrote the edge
	holding  int   // how many of refs are in place
	blame    int
}

type reference struct {
	place   *graph.Range
	edges   []int // a module that is called twice gives one reference an edge in each call
	removed bool
}

func newTangle(c *graph.Cycle, blame Blame) *tangle {
	t := &tangle{edges: make([]link, len(c.Edges)), out: make([][]int, len(c.Members)), in: make([][]int, len(c.Members))}
	member := make(map[*graph.Node]int, len(c.Members))
	for i, n := range c.Members {
		member[n] = i
	}
	numbered := make(map[*graph.Range]int, len(c.Edges))
	for i, edge := range c.Edges {
		l := link{edge: edge, from: member[edge.Dependent], to: member[edge.Dependency], blame: blame(edge)}
		for _, place := range References(edge) {
			r, known := numbered[place]
			if !known {
				r, numbered[place] = len(t.refs), len(t.refs)
				t.refs = append(t.refs, reference{place: place})
			}
			if made := t.refs[r].edges; len(made) == 0 || made[len(made)-1] != i { // a reference may be given twice
				l.refs, t.refs[r].edges = append(l.refs, r), append(made, i)
			}
		}
		l.holding = max(len(l.refs), 1)
		t.edges[i] = l
		t.out[l.from] = append(t.out[l.from], i)
		t.in[l.to] = append(t.in[l.to], i)
	}
	return t
}

// sever removes the references of an edge, and returns those that were still in place.
func (t *tangle) sever(e int) []int {
	var taken []int
	for _, r := range t.edges[e].refs {
		if !t.refs[r].removed {
			t.set(r, true)
			taken = append(taken, r)
		}
	}
	return taken
}

func (t *tangle) restore(refs []int) {
	for _, r := range refs {
		t.set(r, false)
	}
}

func (t *tangle) set(r int, removed bool) {
	if t.refs[r].removed == removed {
		return
	}
	t.refs[r].removed = removed
	change := 1
	if removed {
		change = -1
	}
	for _, e := range t.refs[r].edges {
		t.edges[e].holding += change
	}
}

func (t *tangle) holds(e int) bool { return t.edges[e].holding > 0 }

// stuck counts, for each member, the edges on which it would wait forever. All are zero once the cycle is cut.
func (t *tangle) stuck() []int {
	t.work += len(t.edges)
	waits := make([]int, len(t.out))
	for e := range t.edges {
		if t.holds(e) {
			waits[t.edges[e].from]++
		}
	}
	ready := make([]int, 0, len(waits))
	for n, count := range waits {
		if count == 0 {
			ready = append(ready, n)
		}
	}
	for i := 0; i < len(ready); i++ {
		for _, e := range t.in[ready[i]] {
			if from := t.edges[e].from; t.holds(e) {
				if waits[from]--; waits[from] == 0 {
					ready = append(ready, from)
				}
			}
		}
	}
	return waits
}

// anyLoop returns a short loop, or nil when none is left.
func (t *tangle) anyLoop() []int {
	waits := t.stuck()
	n := slices.IndexFunc(waits, func(count int) bool { return count > 0 })
	if n < 0 {
		return nil
	}
	// A stuck member always waits for another, so following them must come round.
	for seen := make([]bool, len(waits)); !seen[n]; {
		seen[n] = true
		next := slices.IndexFunc(t.out[n], func(e int) bool { return t.holds(e) && waits[t.edges[e].to] > 0 })
		n = t.edges[t.out[n][next]].to
	}
	return t.path(n, n)
}

// loopThrough returns a shortest loop that starts with an edge, or nil.
func (t *tangle) loopThrough(e int) []int {
	l := t.edges[e]
	if l.from == l.to {
		return []int{e}
	}
	if back := t.path(l.to, l.from); back != nil {
		return append([]int{e}, back...)
	}
	return nil
}

// path returns a shortest chain of at least one edge between two members, or nil.
func (t *tangle) path(from, to int) []int {
	reachedBy := make([]int, len(t.out)) // edge number + 1
	t.work += len(t.out) / 8
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		t.work += len(t.out[queue[0]])
		for _, e := range t.out[queue[0]] {
			next := t.edges[e].to
			if reachedBy[next] != 0 || !t.holds(e) {
				continue
			}
			reachedBy[next] = e + 1
			if next != to {
				queue = append(queue, next)
				continue
			}
			path := []int{e}
			for t.edges[e].from != from {
				e = reachedBy[t.edges[e].from] - 1
				path = append(path, e)
			}
			slices.Reverse(path)
			return path
		}
	}
	return nil
}

// suspects returns the edges of a loop that can be cut, the most blamed first.
func (t *tangle) suspects(loop []int) []int {
	suspects := slices.DeleteFunc(slices.Clone(loop), func(e int) bool { return len(t.edges[e].refs) == 0 })
	slices.SortFunc(suspects, t.byBlame)
	return suspects
}

func (t *tangle) byBlame(a, b int) int { return cmp.Or(t.edges[b].blame-t.edges[a].blame, a-b) }
