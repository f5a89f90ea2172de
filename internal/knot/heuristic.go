package knot

import (
	"cmp"
	"container/heap"
	"slices"
)

// greedyLimit is the most edges that are chosen one at a time. A cycle that needs more is a thicket, not a few mistakes.
const greedyLimit = 64

// greedy removes references until no loop is left. From one loop at a time it severs the edge that frees
// the most for each reference. Where that does not finish soon, it starts over with byOrder.
func (t *tangle) greedy() {
	t.work = 0
	for range greedyLimit {
		loop := t.anyLoop()
		if loop == nil {
			return
		}
		best, bestGain, before := -1, -1.0, t.entangled()
		for _, e := range t.suspects(loop) {
			taken := t.sever(e)
			after := t.entangled()
			t.restore(taken)
			if gain := float64(before-after) / float64(len(taken)); gain > bestGain {
				best, bestGain = e, gain
			}
			if after == 0 || t.work >= greedyBudget {
				break
			}
		}
		t.sever(best)
		if t.work >= greedyBudget {
			break
		}
	}
	if t.anyLoop() != nil {
		t.restore(t.removed())
		t.byOrder()
	}
}

// entangled counts the edges that lie on a loop or between two.
func (t *tangle) entangled() int {
	waits := t.stuck()
	t.work += len(t.edges)
	needed := make([]int, len(waits))
	count := 0
	for e, l := range t.edges {
		if t.holds(e) && waits[l.to] > 0 {
			needed[l.to]++
			count++
		}
	}
	var free []int
	for n := range waits {
		if waits[n] > 0 && needed[n] == 0 {
			free = append(free, n)
		}
	}
	for i := 0; i < len(free); i++ {
		for _, e := range t.out[free[i]] {
			if to := t.edges[e].to; t.holds(e) && waits[to] > 0 {
				count--
				if needed[to]--; needed[to] == 0 {
					free = append(free, to)
				}
			}
		}
	}
	return count
}

// byOrder schedules the members one by one, and severs what each still waits for when its turn comes.
// It takes first whoever waits for nothing, and otherwise whoever holds up the most for the fewest references.
func (t *tangle) byOrder() {
	members := make([]pending, len(t.out))
	for _, l := range t.edges {
		members[l.from].add(l, 1)
		members[l.to].holdsUp += l.holding
	}
	queue := make(turns, 0, len(members))
	offer := func(n int) {
		if m := members[n]; !m.done && m.unwritten == 0 {
			heap.Push(&queue, turn{n, m.urgency()})
		}
	}
	for n := range members {
		offer(n)
	}
	weight := slices.Clone(t.edges) // the edges as they were, since severing changes holding
	for len(queue) > 0 {
		next := queue[0]
		heap.Pop(&queue)
		if m := &members[next.member]; m.done || m.urgency() != next.urgency {
			continue // offered again since
		}
		for _, e := range t.out[next.member] {
			if to := t.edges[e].to; !members[to].done {
				t.sever(e)
				members[to].holdsUp -= weight[e].holding
				offer(to)
			}
		}
		members[next.member].done = true
		for _, e := range t.in[next.member] {
			members[t.edges[e].from].add(weight[e], -1)
			offer(t.edges[e].from)
		}
	}
}

// pending is what stands between a member and its turn.
type pending struct {
	written, unwritten int // the references, and the edges that nobody wrote, that it still waits on
	holdsUp            int
	done               bool
}

func (p *pending) add(l link, sign int) {
	if len(l.refs) == 0 {
		p.unwritten += sign
	} else {
		p.written += sign * l.holding
	}
}

func (p *pending) urgency() int {
	const first = 1 << 30
	switch {
	case p.written == 0:
		return first
	case p.holdsUp == 0:
		return -first
	default:
		return p.holdsUp - p.written
	}
}

type turn struct{ member, urgency int }

// turns is a heap with the most urgent on top.
type turns []turn

func (h turns) Len() int      { return len(h) }
func (h turns) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h turns) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[j].urgency, h[i].urgency), h[i].member-h[j].member) < 0
}

func (h *turns) Push(x any) {
	if next, ok := x.(turn); ok {
		*h = append(*h, next)
	}
}

func (h *turns) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// prune puts back the references that turn out not to be needed.
func (t *tangle) prune() {
	t.work = 0
	for _, r := range t.removed() {
		if t.work >= pruneBudget {
			return
		}
		t.set(r, false)
		if slices.ContainsFunc(t.refs[r].edges, func(e int) bool { return t.loopThrough(e) != nil }) {
			t.set(r, true)
		}
	}
}
