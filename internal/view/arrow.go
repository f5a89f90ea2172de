package view

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// Arrow says that something in one box waits for something in another, directly or through folded values.
type Arrow struct {
	From, To *Box
	// Edge is the most telling edge behind the arrow: one to cut, else one that somebody wrote.
	Edge *graph.Edge
	// Cycle is the number of the cycle that the arrow is part of, or 0. Arrows between folded modules can form
	// a loop without being in one.
	Cycle int
	// Loop marks a step of the loop that a cycle is told by, and Cut one that is suggested for removal.
	Loop, Cut bool
	// Implied marks an arrow that nobody wrote: to a provider, to the start of a call, or from its end.
	Implied bool
	// Unsure marks an arrow that rests on an unread module, or that stands for a gap in a loop.
	Unsure bool
}

// Telling returns the evidence for the arrow's edge that says most: the first that somebody wrote.
func (a *Arrow) Telling() graph.Evidence {
	return a.Edge.Evidence[max(slices.IndexFunc(a.Edge.Evidence, func(why graph.Evidence) bool { return why.Kind.Written() }), 0)]
}

// weight orders arrows by how much they tell.
func (a *Arrow) weight() int {
	weight := 0
	for _, set := range []bool{a.Cut, a.Loop, a.Cycle > 0, !a.Implied} {
		if weight *= 2; set {
			weight++
		}
	}
	return weight
}

// Direction is a way to follow arrows.
type Direction int

// Upstream leads to what a box waits for, and Downstream to what waits for it.
const (
	Upstream Direction = iota
	Downstream
)

// Far returns the end of the arrow that a walk in this direction arrives at.
func (d Direction) Far(a *Arrow) *Box {
	if d == Upstream {
		return a.To
	}
	return a.From
}

func (d Direction) walk() knot.Walk[*graph.Node, *graph.Edge] {
	if d == Upstream {
		return knot.Upstream(nil)
	}
	return knot.Downstream(nil)
}

// Arrows returns a box's arrows in one direction, the most telling first.
func (v *View) Arrows(b *Box, d Direction) []*Arrow {
	if !b.traced[d] {
		b.arrows[d], b.traced[d] = v.trace(b, d), true
	}
	return b.arrows[d]
}

// trace follows a box's edges, through folded values, to the next boxes. A value is passed again only by a more
// telling way, so a loop's step is never hidden behind a plain reference.
func (v *View) trace(b *Box, d Direction) []*Arrow {
	type way struct {
		Arrow
		at *graph.Node
	}
	var arrows []*Arrow
	found, passed := map[*Box]*Arrow{}, map[*graph.Node]int{}
	walk, queue := d.walk(), make([]way, len(b.Nodes))
	for i, n := range b.Nodes {
		queue[i] = way{Arrow{Cycle: v.atlas.CycleOf(n), Loop: v.atlas.OnLoop(n)}, n}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, edge := range walk.Edges(queue[0].at) {
			next := walk.Far(edge)
			box := v.boxOf[next.ID()]
			if box == b || (box == nil && !v.through[next.ID()]) {
				continue
			}
			a := v.extend(queue[0].Arrow, edge, next, d)
			if box == nil {
				if passed[next] <= a.weight() {
					passed[next], queue = a.weight()+1, append(queue, way{a, next})
				}
				continue
			}
			if a.From, a.To = b, box; d == Downstream {
				a.From, a.To = box, b
			}
			if found[box] == nil {
				found[box] = new(a)
				arrows = append(arrows, found[box])
			} else if a.weight() > found[box].weight() {
				*found[box] = a
			}
		}
	}
	slices.SortStableFunc(arrows, func(a, b *Arrow) int { return cmp.Compare(b.weight(), a.weight()) })
	return arrows
}

// extend returns an arrow that is one edge longer.
func (v *View) extend(a Arrow, edge *graph.Edge, next *graph.Node, d Direction) Arrow {
	if v.atlas.CycleOf(next) != a.Cycle {
		a.Cycle = 0
	}
	cut := v.atlas.IsCut(edge)
	if a.Edge == nil || (!a.Cut && (cut || d == Downstream)) {
		a.Edge = edge
	}
	a.Loop = a.Loop && v.atlas.told[edge]
	a.Cut = a.Cycle > 0 && (a.Cut || cut)
	a.Implied = a.Implied || isImplied(edge)
	a.Unsure = a.Unsure || !edge.Certain() || edge.Evidence[0].Kind == graph.Unproven
	return a
}
