package layout

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tfknot/tfknot/internal/knot"
)

// A piece is one connected part of a graph.
type piece struct {
	// boxes and arrows are indices in the input, which sizes and all hold.
	boxes, arrows []int
	sizes         []Size
	all           []Arrow
	// id gives each box of the input its index in its piece.
	id []int
	// interest is 2 if it has grouped arrows, 1 if it has others, and 0 for a lone box.
	interest int
}

// split returns the connected parts of a graph, those of most interest first.
func split(boxes []Size, arrows []Arrow) []*piece {
	near := make([][]int, len(boxes))
	for _, a := range arrows {
		near[a.From] = append(near[a.From], a.To)
		near[a.To] = append(near[a.To], a.From)
	}
	owner, id := make([]*piece, len(boxes)), make([]int, len(boxes))
	walk := knot.Along(func(i int) []int { return near[i] })
	var pieces []*piece
	for i := range boxes {
		if owner[i] == nil {
			pieces = append(pieces, &piece{sizes: boxes, all: arrows, id: id})
			for j := range walk.From(i) {
				owner[j] = pieces[len(pieces)-1]
			}
		}
		id[i], owner[i].boxes = len(owner[i].boxes), append(owner[i].boxes, i)
	}
	for i, a := range arrows {
		if p := owner[a.From]; a.From != a.To {
			p.arrows, p.interest = append(p.arrows, i), max(p.interest, 1+min(a.Group, 1))
		}
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(b.interest, a.interest) })
	return pieces
}

// A recipe holds the choices for which no rule is best on every graph.
type recipe struct {
	// first is the box from which loops are broken.
	first int
	// few is for narrow, and hub for thread.
	few, hub int
	// shuffle, if it is not nil, changes the order in which boxes and arrows are taken.
	shuffle *rand.Rand
}

// search lays a piece out by one recipe after another, until the effort is spent, and returns the layout that reads best.
// The first recipe keeps the boxes in the order given, and loses only to one that is clearly better.
func (c *piece) search(opts Options, effort int) *part {
	best := c.lay(opts, recipe{few: len(c.boxes), hub: 2})
	looped := slices.ContainsFunc(best.edges, func(e *edge) bool { return e.class.turned })
	least, random := best.cost(opts)*9/10, rand.New(rand.NewPCG(1, 1))
	for try, spent := 1, 2*best.links; spent <= effort && try <= 2*len(c.arrows) && len(c.arrows) > 1; try++ {
		r := recipe{few: 2 + random.IntN(len(c.boxes)), hub: []int{0, 2, math.MaxInt16}[try%3], shuffle: random}
		if looped && try%2 == 0 {
			r.first = try / 2 % len(c.boxes)
		}
		p := c.lay(opts, r)
		if spent += p.links; p.cost(opts) < least {
			best, least = p, p.cost(opts)
		}
	}
	return best
}

// These say how much a reader minds things, in columns of line to follow.
const (
	bend      = 6
	crossing  = 30
	row       = 10
	stretch   = 4
	rowOut    = 40
	columnOut = 200
)

func (p *part) clutter() int { return p.ink + crossing*p.crossed + stretch*p.links }

func (p *part) cost(opts Options) int {
	cost := p.clutter() + row*p.size.Y + columnOut*max(p.size.X-opts.Width, 0)
	if opts.Height > 0 && p.size.Y > opts.Height {
		cost += rowOut * (p.size.Y - opts.Height + 5)
	}
	return cost
}

func (c *piece) lay(opts Options, r recipe) *part {
	p := &part{across: opts.Across}
	for id, box := range c.boxes {
		s := c.sizes[box]
		if p.across {
			s.W, s.H = s.H, s.W
		}
		n := &node{box: box, id: id, w: max(s.W, 3), h: max(s.H, 3)}
		if p.nodes = append(p.nodes, n); s.H == 1 && !p.across {
			n.h = 1
		}
	}
	for _, i := range c.arrows {
		a := c.all[i]
		p.edges = append(p.edges, &edge{arrow: i, upper: p.nodes[c.id[a.From]], lower: p.nodes[c.id[a.To]], class: class{group: a.Group}})
	}
	first, room := p.nodes[r.first], 0
	if r.shuffle != nil {
		r.shuffle.Shuffle(len(p.nodes), func(i, j int) { p.nodes[i], p.nodes[j] = p.nodes[j], p.nodes[i] })
		r.shuffle.Shuffle(len(p.edges), func(i, j int) { p.edges[i], p.edges[j] = p.edges[j], p.edges[i] })
	}
	if opts.Ring {
		p.ring(first)
	}
	if p.rank(first); opts.Narrow && !opts.Across {
		room = opts.Width
		p.narrow(room, r.few)
	}
	p.thread(r.hub)
	p.order()
	p.bundle()
	p.position(room)
	p.size = p.route()
	return p
}
