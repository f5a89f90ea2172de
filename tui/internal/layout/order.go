package layout

import (
	"cmp"
	"slices"
)

// order arranges each layer to avoid crossings: it sorts by where a node's neighbours are, down and up in
// turn, swaps pairs where that helps, and keeps the best arrangement that it saw.
func (p *part) order() {
	var add func(*node)
	add = func(n *node) {
		if !n.listed {
			n.listed, p.layers[n.layer] = true, append(p.layers[n.layer], n)
			for _, l := range n.down {
				add(l.lower)
			}
		}
	}
	for _, n := range p.nodes {
		add(n)
	}
	for _, layer := range p.layers {
		renumber(layer)
	}
	best, fewest := cloneLayers(p.layers), p.crossings()
	for round, stale := 0, 0; round < 8 && stale < 2 && fewest > 0; round, stale = round+1, stale+1 {
		for i := range p.layers {
			if round%2 == 1 {
				i = len(p.layers) - 1 - i
			}
			sortByNeighbours(p.layers[i], round%2 == 1)
		}
		for _, layer := range p.layers {
			swapPairs(layer)
		}
		if c := p.crossings(); c < fewest {
			best, fewest, stale = cloneLayers(p.layers), c, -1
		}
	}
	p.layers = best
	for _, layer := range p.layers {
		renumber(layer)
	}
}

func cloneLayers(layers [][]*node) [][]*node {
	clone := slices.Clone(layers)
	for i := range clone {
		clone[i] = slices.Clone(clone[i])
	}
	return clone
}

func renumber(layer []*node) {
	for i, n := range layer {
		n.index = i
	}
}

// sortByNeighbours sorts a layer by the mean place of each node's neighbours on one side. A node with none
// there keeps its place.
func sortByNeighbours(layer []*node, below bool) {
	type keyed struct {
		node *node
		mean float64
	}
	var movable []keyed
	var slots []int
	for i, n := range layer {
		links := n.up
		if below {
			links = n.down
		}
		if len(links) > 0 {
			movable, slots = append(movable, keyed{n, n.meanIndex(links)}), append(slots, i)
		}
	}
	slices.SortStableFunc(movable, func(a, b keyed) int { return cmp.Compare(a.mean, b.mean) })
	for i, slot := range slots {
		layer[slot] = movable[i].node
	}
	renumber(layer)
}

// meanIndex is the mean place, in their layer, of the nodes that some of n's links lead to.
func (n *node) meanIndex(links []*link) float64 {
	sum := 0
	for _, l := range links {
		sum += l.other(n).index
	}
	return float64(sum) / float64(len(links))
}

func (l *link) other(n *node) *node {
	if l.upper == n {
		return l.lower
	}
	return l.upper
}

func swapPairs(layer []*node) {
	cost := func(a, b *node) int { return crossed(a, b, a.up, b.up) + crossed(a, b, a.down, b.down) }
	for improved := true; improved; {
		improved = false
		for i := 1; i < len(layer); i++ {
			if a, b := layer[i-1], layer[i]; cost(b, a) < cost(a, b) {
				layer[i-1], layer[i], a.index, b.index, improved = b, a, i, i-1, true
			}
		}
	}
}

// crossed counts the crossings between two nodes' links on one side, were left placed before right.
func crossed(left, right *node, ofLeft, ofRight []*link) int {
	count := 0
	for _, a := range ofLeft {
		for _, b := range ofRight {
			if a.other(left).index > b.other(right).index {
				count++
			}
		}
	}
	return count
}

func (p *part) crossings() int {
	count := 0
	for _, layer := range p.layers {
		for i, a := range layer {
			for _, b := range layer[i+1:] {
				count += crossed(a, b, a.down, b.down)
			}
		}
	}
	return count
}
