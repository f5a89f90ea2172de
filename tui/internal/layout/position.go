package layout

import (
	"cmp"
	"math"
	"slices"
)

// A pin is where a line touches a node.
type pin struct {
	node   *node
	offset int // from the node's left edge
	links  []*link
}

func (p *pin) x() int { return p.node.x + p.offset }

// far returns the pin at the other end of one of p's links.
func (p *pin) far(l *link) *pin {
	if l.from == p {
		return l.to
	}
	return l.from
}

// bundle joins links into nets and gives nodes their pins. Links of one class leave a node by one pin, unless they
// go alone, and pins that reach exactly the same nodes share a net. Each net has a pin of its own on each node that it reaches.
func (p *part) bundle() {
	p.nets = make([][]*net, len(p.layers))
	for i, layer := range p.layers {
		for _, n := range layer {
			slices.SortStableFunc(n.down, func(a, b *link) int { return cmp.Compare(a.lower.index, b.lower.index) })
			for _, l := range n.down {
				at := slices.IndexFunc(n.bottom, func(q *pin) bool { return q.links[0].class == l.class && !q.links[0].alone && !l.alone })
				if at < 0 {
					at, n.bottom = len(n.bottom), append(n.bottom, &pin{node: n})
				}
				l.from = n.bottom[at]
				l.from.links = append(l.from.links, l)
			}
			for _, from := range n.bottom {
				p.nets[i] = join(p.nets[i], from)
			}
		}
	}
	for _, n := range p.nodes {
		n.w = max(n.w, (max(len(n.top), len(n.bottom))-1)*p.pitch()+1+2*p.inset())
		p.spread(n, n.top)
		p.spread(n, n.bottom)
	}
}

// join adds a pin to the net that reaches the same nodes, or to a new one.
func join(nets []*net, from *pin) []*net {
	at := slices.IndexFunc(nets, func(t *net) bool {
		return slices.EqualFunc(t.sources[0].links, from.links, func(a, b *link) bool {
			return a.lower == b.lower && a.class == b.class
		})
	})
	if at < 0 {
		t := &net{}
		for _, l := range from.links {
			to := &pin{node: l.lower}
			l.lower.top, t.targets = append(l.lower.top, to), append(t.targets, to)
		}
		at, nets = len(nets), append(nets, t)
	}
	t := nets[at]
	t.sources = append(t.sources, from)
	for i, l := range from.links {
		l.net, l.to = t, t.targets[i]
		l.to.links = append(l.to.links, l)
	}
	return nets
}

// pitch is the least distance between parallel lines, and inset that between a pin and its box's corner.
// A cell is about twice as tall as it is wide.
func (p *part) pitch() int {
	if p.across {
		return 1
	}
	return 2
}

func (p *part) inset() int { return p.pitch() }

// spread puts one side's pins around the middle of their box, in the order of what they lead to.
func (p *part) spread(n *node, pins []*pin) {
	slices.SortStableFunc(pins, func(a, b *pin) int {
		ca, cb := a.links[0].class, b.links[0].class
		byPlace := cmp.Compare(n.meanIndex(a.links), n.meanIndex(b.links))
		return cmp.Or(byPlace, cmp.Compare(ca.group, cb.group), compareBool(ca.turned, cb.turned))
	})
	for i, q := range pins {
		q.offset = (n.w-1-(len(pins)-1)*p.pitch())/2 + i*p.pitch()
	}
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// position gives nodes their x, near what they are joined to, and then slides pins to straighten lines.
// With room above 0 they stay within that many columns, or those of the widest layer.
func (p *part) position(room int) {
	for _, layer := range p.layers {
		used := -p.gap()
		for _, n := range layer {
			used += n.w + p.gap()
		}
		if room > 0 {
			room = max(room, used)
		}
	}
	for _, n := range p.nodes {
		n.x = (room - n.w) / 2
	}
	for round := range 9 {
		for i := range p.layers {
			if round%2 == 1 {
				i = len(p.layers) - 1 - i
			}
			// The early rounds look only where they came from, which carries a shape through all layers.
			p.settle(p.layers[i], round%2 == 0 || round > 3, round%2 == 1 || round > 3)
			if room > 0 {
				p.confine(p.layers[i], room)
			}
		}
	}
	for _, layer := range p.layers {
		for i, n := range layer {
			if n.box < 0 {
				p.straighten(layer, i)
			} else {
				p.slide(n, n.top)
			}
		}
	}
	for _, n := range p.nodes {
		p.slide(n, n.bottom)
	}
	left := math.MaxInt
	for _, layer := range p.layers {
		if len(layer) > 0 {
			left = min(left, layer[0].x)
		}
	}
	for _, layer := range p.layers {
		for _, n := range layer {
			n.x -= left
		}
	}
}

// gap is the room between two neighbours in a layer.
func (p *part) gap() int { return p.pitch() - 1 }

// settle moves a layer's nodes as close as their order allows to where their links would be straight.
func (p *part) settle(layer []*node, above, below bool) {
	wishes, xs := make([]wish, 0, 32), make([]int, 0, 64)
	for i, n := range layer {
		xs = xs[:0]
		pull := func(pins []*pin) {
			for _, q := range pins {
				for _, l := range q.links {
					for range l.weight() {
						xs = append(xs, q.far(l).x()-q.offset)
					}
				}
			}
		}
		if above {
			pull(n.top)
		}
		if below {
			pull(n.bottom)
		}
		wishes = append(wishes, wish{at: n.x, weight: 1, room: n.w + p.gap()})
		if len(xs) > 0 {
			slices.Sort(xs)
			wishes[i].at, wishes[i].weight = (xs[(len(xs)-1)/2]+xs[len(xs)/2])/2, 4*len(xs)
		}
	}
	grant(wishes, layer)
}

// confine pushes a layer's nodes in between column 0 and room.
func (p *part) confine(layer []*node, room int) {
	for _, n := range slices.Backward(layer) {
		n.x = min(n.x, room-n.w)
		room = n.x - p.gap()
	}
	free := 0
	for _, n := range layer {
		n.x = max(n.x, free)
		free = n.x + n.w + p.gap()
	}
}

// weight is how much a bend in this link is minded.
func (l *link) weight() int {
	switch {
	case l.upper.box < 0 && l.lower.box < 0:
		return 4
	case l.class.group > 0 && !l.class.turned:
		return 3
	}
	return 1
}

// straighten puts a passing point right below the line that feeds it, if there is room.
func (p *part) straighten(layer []*node, i int) {
	n := layer[i]
	for _, l := range n.up {
		x := l.from.x()
		if (i == 0 || x >= layer[i-1].x+layer[i-1].w+p.gap()) && (i == len(layer)-1 || x+1+p.gap() <= layer[i+1].x) {
			if n.x = x; l.upper.box < 0 {
				return
			}
		}
	}
}

// slide moves a box's pins along its side, each to face the nearest pin that it leads to, if one is in reach.
func (p *part) slide(n *node, pins []*pin) {
	for i, q := range slices.Backward(pins) {
		p.face(n, pins, i, q)
	}
	for i, q := range pins {
		p.face(n, pins, i, q)
	}
}

func (p *part) face(n *node, pins []*pin, i int, q *pin) {
	low, high := p.inset(), n.w-1-p.inset()
	if i > 0 {
		low = pins[i-1].offset + p.pitch()
	}
	if i < len(pins)-1 {
		high = pins[i+1].offset - p.pitch()
	}
	distance := func(l *link) int { return max(q.far(l).x()-q.x(), q.x()-q.far(l).x()) }
	nearest := slices.MinFunc(q.links, func(a, b *link) int { return cmp.Compare(distance(a), distance(b)) })
	if offset := q.far(nearest).x() - n.x; offset >= low && offset <= high {
		q.offset = offset
	}
}

// A wish is where something in a row wants to start, how much it minds, and the room that it takes.
type wish struct{ at, weight, room int }

// grant gives a layer the places that keep its order and room, and miss the wishes least. Neighbours that
// would collide are pooled, and move as one.
func grant(wishes []wish, layer []*node) {
	type pool struct{ first, sum, weight int }
	mean := func(p pool) float64 { return float64(p.sum) / float64(p.weight) }
	pools := make([]pool, 0, 32)
	used := 0
	for i, w := range wishes {
		layer[i].x = used
		next := pool{i, (w.at - used) * w.weight, w.weight}
		for len(pools) > 0 && mean(pools[len(pools)-1]) > mean(next) {
			last := pools[len(pools)-1]
			pools, next = pools[:len(pools)-1], pool{last.first, last.sum + next.sum, last.weight + next.weight}
		}
		pools, used = append(pools, next), used+w.room
	}
	end := len(wishes)
	for _, p := range slices.Backward(pools) {
		for i := p.first; i < end; i++ {
			layer[i].x += int(math.Round(mean(p)))
		}
		end = p.first
	}
}
