package view

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// Picture is the part of a view that is drawn.
type Picture struct {
	Boxes  []*Box
	Arrows []*Arrow
	// Thinned counts the written arrows that Thin left out.
	Thinned int
	// Hidden counts the boxes that belong here and were left out, and Folded the modules and files that were
	// folded to make room.
	Hidden, Folded int
}

// Picture returns some boxes, with the arrows between them that wanted accepts; nil accepts all.
// An arrow that nobody wrote is left out where a longer way leads to the same box, so that providers and calls
// do not swamp the rest.
func (v *View) Picture(boxes []*Box, wanted func(*Arrow) bool) Picture {
	drawn := make(map[*Box]bool, len(boxes))
	for _, b := range boxes {
		drawn[b] = true
	}
	p := Picture{Boxes: boxes}
	for _, b := range boxes {
		for _, a := range v.Arrows(b, Upstream) {
			if drawn[a.To] && (wanted == nil || wanted(a)) {
				p.Arrows = append(p.Arrows, a)
			}
		}
	}
	p.reduce(func(a *Arrow) bool { return a.Implied })
	return p
}

// Thin leaves out every arrow for which a longer way leads to the same box, except for the steps of loops.
func (p *Picture) Thin() {
	before := len(p.Arrows)
	p.reduce(func(*Arrow) bool { return true })
	p.Thinned += before - len(p.Arrows)
}

// reduce drops the arrows that spare accepts, if their ends stay joined. A cycle's arrows stay joined by its own.
func (p *Picture) reduce(spare func(*Arrow) bool) {
	sides := [2]map[*Box][]*Arrow{{}, {}}
	for _, a := range p.Arrows {
		sides[Upstream][a.From] = append(sides[Upstream][a.From], a)
		sides[Downstream][a.To] = append(sides[Downstream][a.To], a)
	}
	dropped := map[*Arrow]bool{}
	for _, a := range slices.Backward(p.Arrows) {
		if a.Loop || a.Cut || !spare(a) {
			continue
		}
		// Searching from the quieter end keeps the cost down when the other is a hub.
		d, start := Upstream, a.From
		if len(sides[Downstream][a.To]) < len(sides[Upstream][a.From]) {
			d, start = Downstream, a.To
		}
		dropped[a] = leads(sides[d], d, start, d.Far(a), func(by *Arrow) bool {
			return by != a && !dropped[by] && (a.Cycle == 0 || by.Cycle == a.Cycle)
		})
	}
	p.Arrows = slices.DeleteFunc(p.Arrows, func(a *Arrow) bool { return dropped[a] })
}

// leads searches for a way between two boxes. It gives up on a long one, which no reader would follow either.
func leads(arrows map[*Box][]*Arrow, d Direction, from, to *Box, usable func(*Arrow) bool) bool {
	budget := 400
	walk := knot.Walk[*Box, *Arrow]{Far: d.Far, Follows: usable}
	walk.Edges = func(b *Box) []*Arrow {
		affordable := arrows[b][:min(len(arrows[b]), budget)]
		budget -= len(affordable)
		return affordable
	}
	walk.Passes = func(b *Box) bool { return b != from }
	return from != to && walk.Path(from, to) != nil
}

// Reach bounds a neighbourhood.
type Reach struct {
	Directions []Direction
	// Depth is the most arrows between a box and the centre, and Limit the most boxes; 0 is no limit.
	Depth, Limit int
	// Within, if set, is the module outside which a box is reached but not passed.
	Within *Module
}

// Around returns the centre's boxes and those near them, the nearest first. It never turns round on the way:
// what else waits for something upstream is not a neighbour.
func (v *View) Around(centre []*Box, reach Reach) []*Box {
	boxes := slices.Clone(centre)
	taken := map[*Box]bool{}
	for _, b := range centre {
		taken[b] = true
	}
	edge, seen := [2][]*Box{centre, centre}, [2]map[*Box]bool{{}, {}}
	passed := [2][]bool{make([]bool, len(v.boxOf)), make([]bool, len(v.boxOf))}
	for depth := range reach.Depth {
		var found [2][]*Box
		for _, d := range reach.Directions {
			for _, b := range edge[d] {
				if reach.Within != nil && !reach.Within.Holds(b.Home) {
					continue
				}
				for _, next := range v.next(b, d, depth == 0, passed[d]) {
					if !seen[d][next] {
						seen[d][next], found[d] = true, append(found[d], next)
					}
				}
			}
		}
		if edge = found; len(found[Upstream])+len(found[Downstream]) == 0 {
			break
		}
		// The two directions take turns, so that neither uses up the limit.
		for i := range max(len(found[Upstream]), len(found[Downstream])) {
			for _, side := range found {
				if i < len(side) && !taken[side[i]] {
					if reach.Limit > 0 && len(boxes) >= reach.Limit {
						return boxes
					}
					taken[side[i]], boxes = true, append(boxes, side[i])
				}
			}
		}
	}
	return boxes
}

// next returns the boxes one arrow away from b: the most telling first, or else only those beyond values that
// have not been passed yet. Many boxes share their values, and to trace each one's arrows would take quadratic time.
func (v *View) next(b *Box, d Direction, telling bool, passed []bool) (boxes []*Box) {
	if telling {
		for _, a := range v.Arrows(b, d) {
			boxes = append(boxes, d.Far(a))
		}
		return boxes
	}
	walk := d.walk()
	walk.Passes = func(n *graph.Node) bool {
		fresh := v.BoxOf(n) == nil && v.through[n.ID()] && !passed[n.ID()]
		passed[n.ID()] = true
		return fresh
	}
	for n := range walk.Beyond(b.Nodes...) {
		if box := v.BoxOf(n); box != nil {
			boxes = append(boxes, box)
		}
	}
	return boxes
}
