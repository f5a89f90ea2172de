package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/internal/knot"
)

// web indexes some steps of one builder, for searching. Stored dependencies are transitive, so a few hundred replacements
// make half a million steps, and each remedy is tried on a new web: a graph.Graph, or gonum's maps, would cost too much.
// It has the steps of each member, by ID.
type web [][]*Step

func weave(steps []*Step) web {
	var counts []int
	for _, step := range steps {
		if missing := int(max(step.From.id, step.To.id)) + 1 - len(counts); missing > 0 {
			counts = append(counts, make([]int, missing)...)
		}
		counts[step.From.id]++
	}
	w, room := make(web, len(counts)), make([]*Step, len(steps))
	for id, count := range counts {
		w[id], room = room[:0:count], room[count:]
	}
	for _, step := range steps {
		w[step.From.id] = append(w[step.From.id], step)
	}
	return w
}

// walk leads from a member to what it waits for.
func (w web) walk() knot.Walk[*Member, *Step] {
	return knot.Walk[*Member, *Step]{
		Edges: func(m *Member) []*Step { return w[m.id] },
		Far:   func(s *Step) *Member { return s.To },
	}
}

// loopThrough returns a shortest loop that starts at a member of a cycle. Where two rules give one edge,
// it takes the first, which is the plainer.
func (w web) loopThrough(start *Member) (loop []Step) {
	for _, step := range w.walk().Path(start, start) {
		loop = append(loop, *step)
	}
	return loop
}

// cyclesOf returns the cycles that steps make, in order of address and with no loop chosen yet.
func cyclesOf(steps []*Step) []*Cycle {
	w := weave(steps)
	var cycles []*Cycle
	within := make([]*Cycle, len(w))
	components := knot.Components[*Step]{Out: w, Far: func(s *Step) int { return int(s.To.id) }}
	for _, set := range components.All() {
		if len(set) == 1 && !slices.ContainsFunc(w[set[0]], func(s *Step) bool { return s.From == s.To }) {
			continue
		}
		cycle, most := &Cycle{}, 0
		for _, id := range set {
			out := w[id]
			m := out[0].From
			within[m.id], cycle.Members, most = cycle, append(append(cycle.Members, m), m.siblings...), most+len(out)
		}
		slices.SortFunc(cycle.Members, byAddress)
		cycle.Steps, cycles = make([]*Step, 0, most), append(cycles, cycle)
	}
	for _, step := range steps {
		if cycle := within[step.From.id]; cycle != nil && cycle == within[step.To.id] {
			cycle.Steps = append(cycle.Steps, step)
		}
	}
	slices.SortFunc(cycles, func(a, b *Cycle) int { return byAddress(a.Members[0], b.Members[0]) })
	return cycles
}
