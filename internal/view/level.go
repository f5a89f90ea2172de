package view

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// fewArrows can be followed however they lie.
const fewArrows = 14

// BothWays leads to what a box waits for, and to what waits for it.
var BothWays = []Direction{Upstream, Downstream}

// Level is the boxes of one module, and one that the reader is at.
type Level struct {
	// Inside starts with the box that has most to show.
	Inside []*Box

	view   *View
	module *Module
	centre []*Box
}

// Level gathers a module's boxes. centre may be nil, or lie outside.
func (v *View) Level(m *Module, centre *Box) Level {
	inside := slices.DeleteFunc(slices.Clone(v.Boxes), func(b *Box) bool { return !m.Holds(b.Home) })
	// A loop's first box leads the view.
	if len(inside) > 0 && len(inside[0].Cycles) == 0 {
		first := slices.Index(inside, slices.MaxFunc(inside, byInterest))
		inside[0], inside[first] = inside[first], inside[0]
	}
	if centre == nil {
		return Level{inside, v, m, inside[:min(len(inside), 1)]}
	}
	return Level{inside, v, m, []*Box{centre}}
}

// byInterest prefers a box in a cycle, and then one that waits for much.
func byInterest(a, b *Box) int {
	return cmp.Or(len(a.Cycles)-len(b.Cycles), waits(a)-waits(b))
}

func waits(b *Box) int {
	if b.Node == nil {
		return len(b.Nodes)
	}
	if b.Node.Kind == graph.ModuleEnd {
		return 0
	}
	return len(b.Node.Out())
}

// boxes returns all of the module, the centre, and up to some more boxes of the loops that pass through it.
func (l Level) boxes(more int) []*Box {
	boxes := l.view.withLoops(l.Inside, len(l.Inside)+more)
	if len(l.centre) > 0 && !slices.Contains(boxes, l.centre[0]) {
		boxes = append(boxes, l.centre[0])
	}
	return boxes
}

// Matrix has a row for all of the module, and for the rest of the loops that pass through it.
func (l Level) Matrix() *Matrix {
	const mostOutside = 100
	boxes := l.boxes(mostOutside)
	// Names decide where the order is free.
	ranks := l.view.atlas.ranks()
	slices.SortFunc(boxes, func(a, b *Box) int { return ranks[a.Nodes[0].ID()] - ranks[b.Nodes[0].ID()] })
	return l.view.Matrix(l.module, boxes)
}

// Whole returns the ways to draw all of the module, with up to so many more boxes: first with its neighbours outside,
// if they are few, and then with only the loops that pass through it.
func (l Level) Whole(room int) (pictures []Picture) {
	boxes := l.boxes(room)
	near := l.view.Around(l.Inside, Reach{Directions: BothWays, Depth: 1})
	near = slices.DeleteFunc(near, func(b *Box) bool { return slices.Contains(boxes, b) })
	if len(near) > 0 && len(near) <= room/2 {
		if p := l.picture(slices.Concat(boxes, near)); len(p.Arrows) <= 2*fewArrows {
			pictures = append(pictures, p)
		}
	}
	p := l.picture(boxes)
	p.Hidden = len(near)
	return append(pictures, p)
}

// Part draws what lies near the centre, of a module that is too large.
func (l Level) Part(room int) Picture {
	centre := l.centre
	if len(centre) > 0 && len(centre[0].Cycles) > 0 {
		centre = withOtherCycles(centre[0], l.Inside, room/3)
	}
	boxes := l.view.Around(l.view.withLoops(centre, room), Reach{Directions: BothWays, Depth: 3, Limit: room, Within: l.module})
	p := l.picture(boxes)
	p.Hidden = len(l.Inside)
	for _, b := range boxes {
		if l.module.Holds(b.Home) {
			p.Hidden--
		}
	}
	return p
}

// withOtherCycles returns a box in a cycle, and one from each further cycle among some boxes, up to a limit.
func withOtherCycles(first *Box, among []*Box, limit int) []*Box {
	boxes := []*Box{first}
	for _, b := range among {
		if len(b.Cycles) > 0 && len(boxes) < limit && !slices.ContainsFunc(boxes, func(other *Box) bool { return other.Cycles[0] == b.Cycles[0] }) {
			boxes = append(boxes, b)
		}
	}
	return boxes
}

// withLoops adds to some boxes the rest of the loops that they are on, up to a limit.
func (v *View) withLoops(boxes []*Box, limit int) []*Box {
	boxes = slices.Clone(boxes)
	taken := make([]bool, len(v.Boxes))
	for _, b := range boxes {
		taken[b.id] = true
	}
	for i := 0; i < len(boxes) && len(boxes) < min(limit, len(v.Boxes)); i++ {
		if len(boxes[i].Cycles) == 0 {
			continue
		}
		for _, a := range v.Arrows(boxes[i], Upstream) {
			if a.Loop && len(boxes) < limit && !taken[a.To.id] {
				taken[a.To.id], boxes = true, append(boxes, a.To)
			}
		}
	}
	return boxes
}

// picture joins boxes by the arrows that concern the module.
func (l Level) picture(boxes []*Box) Picture {
	p := l.view.Picture(boxes, func(a *Arrow) bool { return a.Loop || l.module.Holds(a.From.Home) || l.module.Holds(a.To.Home) })
	p.Tidy()
	return p
}

// Tidy thins the arrows if there are many more of them than boxes.
func (p *Picture) Tidy() {
	if len(p.Arrows) > max(len(p.Boxes)+4, fewArrows) {
		p.Thin()
	}
}
