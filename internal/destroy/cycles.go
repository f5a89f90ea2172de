package destroy

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
)

// loopStarts is how many destroys are tried as the start of a cycle's shortest loop.
const loopStarts = 24

// Cycle is a set of members that all wait for each other.
type Cycle struct {
	// Members are in order of address.
	Members []*Member
	// Steps are the edges between members that are known to exist.
	Steps []*Step
	// Loop is a shortest closed path. If Steps close none, as can happen with no state, it has graph.Unproven steps.
	Loop []Step
	// Sometimes is true if the cycle depends on the order that the engine happens to work in.
	Sometimes bool
}

// runs yields the cycles of each order that the engine may take. Those of the configuration alone are left out.
func (s *Scenario) runs(yield func([]*Cycle) bool) {
	if slices.ContainsFunc(s.Changes, func(c *Change) bool { return c.Destroys() || c.Forgets() }) || len(s.invocations) > 0 {
		s.build().runs(yield)
	}
}

// Cycles returns the cycles that the run ends in, or may end in.
func (s *Scenario) Cycles() []*Cycle {
	runs := slices.Collect(s.runs)

	// Runs differ in what they catch. Each knot is reported as most runs find it.
	type tally struct {
		cycle *Cycle
		runs  int
	}
	var tallies []*tally
	for _, run := range runs {
		for _, cycle := range run {
			i := slices.IndexFunc(tallies, func(t *tally) bool { return slices.Equal(t.cycle.Members, cycle.Members) })
			if i < 0 {
				i, tallies = len(tallies), append(tallies, &tally{cycle: cycle})
			}
			tallies[i].runs++
		}
	}
	slices.SortStableFunc(tallies, func(a, b *tally) int { return cmp.Compare(b.runs, a.runs) })
	var cycles []*Cycle
	for _, t := range tallies {
		if !slices.ContainsFunc(cycles, t.cycle.Overlaps) {
			t.cycle.Sometimes, t.cycle.Loop = spares(runs, t.cycle), shortestLoop(t.cycle.Steps)
			cycles = append(cycles, t.cycle)
		}
	}
	slices.SortFunc(cycles, func(a, b *Cycle) int { return byAddress(a.Members[0], b.Members[0]) })
	return cycles
}

// ID is the one that package graph gives a cycle of these members.
func (c *Cycle) ID() string {
	var ring graph.Graph
	for i, m := range c.Members {
		ring.Connect(ring.Add(m.Node), ring.Add(c.Members[(i+1)%len(c.Members)].Node), graph.Evidence{})
	}
	return ring.Cycles()[0].ID
}

// Proven reports whether every step of the loop is known to exist.
func (c *Cycle) Proven() bool {
	return len(c.Loop) > 0 && !slices.ContainsFunc(c.Loop, func(s Step) bool { return s.Rule == graph.Unproven })
}

// spares reports whether some run has no cycle in the place of c.
func spares(runs [][]*Cycle, c *Cycle) bool {
	return slices.ContainsFunc(runs, func(run []*Cycle) bool { return !slices.ContainsFunc(run, c.Overlaps) })
}

// Overlaps reports whether two cycles share a member, even if they are of different scenarios.
func (c *Cycle) Overlaps(other *Cycle) bool {
	return slices.ContainsFunc(c.Members, func(m *Member) bool {
		_, found := slices.BinarySearchFunc(other.Members, m, byAddress)
		return found
	})
}

// ofChanges drops the cycles that the configuration has with no change at all.
func ofChanges(cycles []*Cycle) []*Cycle {
	return slices.DeleteFunc(cycles, func(c *Cycle) bool {
		return !slices.ContainsFunc(c.Steps, func(s *Step) bool { return s.From.Leaves() || s.Rule == graph.BeforeAction })
	})
}

// shortestLoop returns a shortest loop through a destroy, starting there. It uses a doubtful
// edge, or one from a member to itself, only where no loop does without.
func shortestLoop(steps []*Step) []Step {
	for _, unwanted := range []func(*Step) bool{
		func(s *Step) bool { return s.doubtful || s.From == s.To },
		func(s *Step) bool { return s.From == s.To },
		func(*Step) bool { return false },
	} {
		var best []Step
		for _, cycle := range cyclesOf(slices.DeleteFunc(slices.Clone(steps), unwanted)) {
			if loop := loopIn(cycle); loop != nil && (best == nil || len(loop) < len(best)) {
				best = loop
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

func loopIn(c *Cycle) []Step {
	w := weave(c.Steps)
	var best []Step
	tried := 0
	for _, m := range c.Members {
		// A sibling has no steps of its own.
		if tried == loopStarts || int(m.id) >= len(w) ||
			!slices.ContainsFunc(w[m.id], func(s *Step) bool { return m.Leaves() || s.Rule == graph.BeforeAction }) {
			continue
		}
		tried++
		if loop := w.loopThrough(m); best == nil || len(loop) < len(best) {
			best = loop
		}
	}
	return best
}
