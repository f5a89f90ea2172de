package view

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// mostUntangled is the most units in a loop for which the best order is looked for. That takes quadratic time.
const mostUntangled = 64

// A sorter puts groups of boxes in an order in which they can be built. It works on edges and folded values, since
// arrows can be quadratically many.
type sorter struct {
	view     *View
	vertexOf []int32 // by node ID, counted from 1
	// The first vertices are the units, and the rest folded values.
	units int
	// loops has the waits of each vertex.
	loops knot.Components[wait]
}

// A wait is an edge between two vertices.
type wait struct {
	to int32
	// weight is how much it is minded above the diagonal. That of a suggested cut is 0.
	weight int32
}

// sort returns the indices of units, each after those that it waits for. The units of a loop stay together.
func (s *sorter) sort(units [][]*Box) []int {
	members, edges, byNode := make([][]*graph.Node, len(units)), 0, s.view.atlas.waits()
	for i, boxes := range units {
		members[i] = slices.Clip(boxes[0].Nodes)
		for _, b := range boxes[1:] {
			members[i] = append(members[i], b.Nodes...)
		}
		for _, n := range members[i] {
			s.vertexOf[n.ID()], edges = int32(i+1), edges+len(byNode[n.ID()])
		}
	}
	s.units, s.loops = len(units), knot.Components[wait]{Out: make([][]wait, 0, len(units))}
	waits := make([]wait, 0, edges)
	for i := 0; i < len(members); i++ {
		first := len(waits)
		for _, n := range members[i] {
			for _, w := range byNode[n.ID()] {
				if s.vertexOf[w.to] == 0 && s.view.through[w.to] {
					members = append(members, s.view.atlas.Graph.All()[w.to:w.to+1])
					s.vertexOf[w.to] = int32(len(members))
				}
				if to := s.vertexOf[w.to] - 1; to >= 0 && int(to) != i {
					waits = append(waits, wait{to, w.weight})
				}
			}
		}
		s.loops.Out = append(s.loops.Out, waits[first:])
	}
	all := make([]int, len(members))
	for i, nodes := range members {
		all[i] = i
		for _, n := range nodes {
			s.vertexOf[n.ID()] = 0
		}
	}
	return s.order(nil, all, false)
}

// weighAll returns each node's edges as waits for node IDs. They lie side by side, which is much quicker to walk than the graph.
func (at *Atlas) weighAll() [][]wait {
	nodes, edges := at.Graph.All(), 0
	for _, n := range nodes {
		edges += len(n.Out())
	}
	byNode, all := make([][]wait, len(nodes)), make([]wait, 0, edges)
	for id, n := range nodes {
		for _, e := range n.Out() {
			all = append(all, wait{int32(e.Dependency.ID()), at.weigh(e)})
		}
		byNode[id] = all[len(all)-len(n.Out()):]
	}
	return byNode
}

func (at *Atlas) weigh(e *graph.Edge) int32 {
	switch {
	case at.CycleOf(e.Dependent) == 0 || at.CycleOf(e.Dependent) != at.CycleOf(e.Dependency):
		return 1
	case at.IsCut(e):
		return 0
	}
	return 1000
}

// order appends the units among some vertices. A loop is first opened at its cuts. What is left of it then is an
// effect of folding, and is opened where that is least minded.
func (s *sorter) order(sorted, vertices []int, cut bool) []int {
	s.loops.Far = func(w wait) int {
		if cut && w.weight == 0 {
			return -1
		}
		return int(w.to)
	}
	for _, loop := range s.loops.Among(vertices) {
		units := loop
		if len(loop) > 1 || loop[0] >= s.units {
			units = slices.DeleteFunc(slices.Clone(loop), func(v int) bool { return v >= s.units })
		}
		switch {
		case len(units) < 2 || (cut && len(units) > mostUntangled):
			sorted = append(sorted, units...)
		case !cut:
			slices.Sort(loop)
			sorted = s.order(sorted, loop, true)
		default:
			slices.Sort(loop)
			first := s.readiest(loop)
			sorted = s.order(append(sorted, first), slices.DeleteFunc(loop, func(v int) bool { return v == first }), true)
		}
	}
	return sorted
}

// readiest returns the unit of a sorted loop that waits least for the rest.
func (s *sorter) readiest(loop []int) int {
	best, least := -1, 0
	for _, v := range loop {
		total := 0
		for _, w := range s.loops.Out[v] {
			if _, inside := slices.BinarySearch(loop, int(w.to)); inside {
				total += int(w.weight)
			}
		}
		if v < s.units && (best < 0 || total < least) {
			best, least = v, total
		}
	}
	return best
}
