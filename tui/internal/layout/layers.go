package layout

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/internal/knot"
)

// rank turns the edges that close a loop, and gives each box a layer below all that point at it.
func (p *part) rank(first *node) {
	p.sorted = p.breakLoops(first)
	for _, e := range p.edges {
		e.upper.below, e.lower.above = append(e.upper.below, e.lower), append(e.lower.above, e.upper)
	}
	depth := 0
	for _, n := range p.sorted {
		for _, above := range n.above {
			n.layer = max(n.layer, above.layer+1)
		}
		depth = max(depth, n.layer)
	}
	p.layers = make([][]*node, depth+1)
	p.sink(0)
}

// sink shortens the arrows of each box that has more of them below it than above, by moving it down as far as it can go.
// With a width above 0, it goes only to a layer that has room.
func (p *part) sink(width int) {
	used := p.widths()
	for _, n := range slices.Backward(p.sorted) {
		if len(n.below) <= len(n.above) {
			continue
		}
		to := slices.MinFunc(n.below, byLayer).layer - 1
		for width > 0 && to > n.layer && used[to]+n.w > width {
			to--
		}
		used[n.layer] -= n.w + p.gap()
		n.layer = to
		used[to] += n.w + p.gap()
	}
}

func byLayer(a, b *node) int { return a.layer - b.layer }

// widths returns about how many columns each layer takes, with the lines that pass through it.
func (p *part) widths() []int {
	used := make([]int, len(p.layers))
	for _, n := range p.nodes {
		used[n.layer] += n.w + p.gap()
		if len(n.below) > 0 {
			for layer := slices.MaxFunc(n.below, byLayer).layer - 1; layer > n.layer; layer-- {
				used[layer] += p.pitch()
			}
		}
	}
	return used
}

// narrow fills the layers anew, and starts the next one when width is used up. Boxes take their turn branch by branch,
// so that those that are joined stay near each other. Only the next few in turn are considered for a layer.
func (p *part) narrow(width, few int) {
	if slices.Max(p.widths()) <= width+p.gap() {
		return
	}
	waiting := p.branches()
	left := make([]int, len(p.nodes)) // by box, its arrows that have not arrived yet
	for _, n := range p.nodes {
		n.layer, left[n.id] = -1, len(n.below)
	}
	passing := 0
	for p.layers = nil; len(waiting) > 0; p.layers = append(p.layers, nil) {
		layer, used, asked := len(p.layers), passing*p.pitch(), 0
		var filled []*node
		waiting = slices.DeleteFunc(waiting, func(n *node) bool {
			if asked++; asked > few+len(filled) || (filled != nil && used+n.w > width) ||
				slices.ContainsFunc(n.above, func(above *node) bool { return above.layer < 0 || above.layer == layer }) {
				return false
			}
			n.layer, filled, used = layer, append(filled, n), used+n.w+p.gap()
			for _, above := range n.above {
				if left[above.id]--; left[above.id] == 0 {
					passing, used = passing-1, used-p.pitch()
				}
			}
			return true
		})
		for _, n := range filled {
			passing += min(left[n.id], 1)
		}
	}
	p.sink(width)
	// Sinking can leave a layer without a box.
	var kept []int
	for _, n := range p.nodes {
		kept = append(kept, n.layer)
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	for _, n := range p.nodes {
		n.layer, _ = slices.BinarySearch(kept, n.layer)
	}
	p.layers = p.layers[:len(kept)]
}

// branches returns the boxes, each right after those that point at it. The boxes of grouped arrows come as early as they can.
func (p *part) branches() []*node {
	sorted, seen := make([]*node, 0, len(p.nodes)), make([]bool, len(p.nodes))
	var visit func(*node)
	visit = func(n *node) {
		if !seen[n.id] {
			seen[n.id] = true
			// The longest branch goes first, as the boxes of a shorter one can stand beside it.
			slices.SortStableFunc(n.above, func(a, b *node) int { return cmp.Compare(len(b.above), len(a.above)) })
			for _, above := range n.above {
				visit(above)
			}
			sorted = append(sorted, n)
		}
	}
	for _, e := range p.edges {
		if e.class.group > 0 {
			visit(e.lower)
		}
	}
	for _, n := range p.nodes {
		if len(n.below) == 0 {
			visit(n)
		}
	}
	return sorted
}

func (e *edge) turn() { e.upper, e.lower, e.class.turned = e.lower, e.upper, !e.class.turned }

// ring turns grouped edges to lead away from the box first, whichever way round their loop is the shorter.
func (p *part) ring(first *node) {
	near := make([][]*node, len(p.nodes))
	for _, e := range p.edges {
		if e.class.group > 0 {
			near[e.upper.id], near[e.lower.id] = append(near[e.upper.id], e.lower), append(near[e.lower.id], e.upper)
		}
	}
	reached, count := make([]int, len(p.nodes)), 0
	walk := knot.Along(func(n *node) []*node { return near[n.id] })
	for _, start := range append([]*node{first}, p.nodes...) {
		if reached[start.id] == 0 {
			for n := range walk.From(start) {
				count++
				reached[n.id] = count
			}
		}
	}
	for _, e := range p.edges {
		if e.class.group > 0 && reached[e.upper.id] > reached[e.lower.id] {
			e.turn()
		}
	}
}

// breakLoops turns each edge that a depth-first walk finds pointing back, and returns the boxes so that every
// edge runs from an earlier to a later one.
func (p *part) breakLoops(first *node) []*node {
	out := make([][]*edge, len(p.nodes))
	for _, e := range p.edges {
		out[e.upper.id] = append(out[e.upper.id], e)
	}
	seen, open := make([]bool, len(p.nodes)), make([]bool, len(p.nodes))
	var sorted []*node
	var walk func(*node)
	walk = func(n *node) {
		if seen[n.id] {
			return
		}
		seen[n.id], open[n.id] = true, true
		for _, e := range out[n.id] {
			if open[e.lower.id] {
				e.turn()
			} else {
				walk(e.lower)
			}
		}
		open[n.id] = false
		sorted = append(sorted, n)
	}
	walk(first)
	for _, n := range p.nodes {
		walk(n)
	}
	slices.Reverse(sorted)
	return sorted
}

// thread cuts each edge into links between neighbouring layers. Edges travel as one line with the others from their
// upper box, or with the others into their lower one: if they are their source's only ones, or that box has at least
// hub more arrows.
func (p *part) thread(hub int) {
	type lane struct {
		owner    *node
		class    class
		gathered bool
		layer    int
	}
	passes := map[lane]*node{}
	for _, e := range p.edges {
		way := lane{owner: e.upper, class: e.class}
		if len(e.upper.below) == 1 || len(e.lower.above) >= len(e.upper.below)+hub {
			way.owner, way.gathered = e.lower, true
		}
		for at := e.upper; at != e.lower; {
			next := e.lower
			if way.layer = at.layer + 1; way.layer < next.layer {
				if next = passes[way]; next == nil {
					next = &node{box: -1, w: 1, layer: way.layer}
					passes[way] = next
				}
			}
			known := slices.IndexFunc(at.down, func(l *link) bool { return l.lower == next && l.class == e.class })
			if known < 0 {
				l := &link{upper: at, lower: next, class: e.class, alone: way.gathered}
				known, at.down, next.up = len(at.down), append(at.down, l), append(next.up, l)
				p.links++
			}
			e.links, at = append(e.links, at.down[known]), next
		}
	}
}
