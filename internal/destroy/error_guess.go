package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/internal/engineio"
)

// maxGuesses bounds how often the graph is rebuilt to tell replacements from removals.
const maxGuesses = 48

// bestGuess settles what the names leave open by trying each reading, and keeping the
// one whose cycles come closest to the engine's. It starts from the one that assumes least.
func (s *Scenario) bestGuess(failures []engineio.Cycle, members []engineio.Node) *Scenario {
	best, misses := s, s.misses(failures)
	try := func(other *Scenario) {
		if n := other.misses(failures); n < misses {
			best, misses = other, n
		}
	}
	guesses := []func(*Change) bool{func(*Change) bool { return true }}
	var perInstance []func(*Change) bool
	for i, c := range s.Changes {
		if !c.Unsure {
			continue
		}
		if i == 0 || s.Changes[i-1].Block != c.Block || !s.Changes[i-1].Unsure {
			guesses = append(guesses, func(other *Change) bool { return other.Block == c.Block })
		}
		perInstance = append(perInstance, func(other *Change) bool { return other.Address == c.Address })
	}
	guesses = append(guesses, perInstance...)
	for _, picks := range guesses[:min(len(guesses), maxGuesses)] {
		if misses == 0 || len(perInstance) == 0 {
			break
		}
		try(best.altered(func(c *Change) bool {
			if c.Unsure && picks(c) {
				if c.refreshed = !c.refreshed; c.refreshed {
					c.Op = engineio.DeleteThenCreate
				} else {
					c.Op = engineio.Delete
				}
			}
			return true
		}))
	}
	if !slices.ContainsFunc(members, func(n engineio.Node) bool { return !n.NeedsState() }) && !slices.ContainsFunc(s.Changes, isDeposing) {
		best.MayDestroyAll = slices.ContainsFunc(best.Changes, (*Change).Writes)
		flagged := slices.ContainsFunc(best.Changes, func(c *Change) bool { return c.Writes() && s.replacement(c.Block) != c.Op })
		if flagged {
			misses++
		}
		if misses > 0 {
			try(s.destroyingAll())
		}
	}
	return best
}

// fitsDestroyingAll reports whether a full destroy would end in these errors. With no state, the names alone decide.
func (s *Scenario) fitsDestroyingAll(failures []engineio.Cycle, members []engineio.Node) bool {
	return !slices.ContainsFunc(members, func(n engineio.Node) bool { return n.Phase != engineio.Destroy || n.Deposed != "" }) &&
		(!s.HasState || s.destroyingAll().misses(failures) == 0)
}

func isDeposing(c *Change) bool { return c.Op == engineio.CreateThenDelete }

func (s *Scenario) destroyingAll() *Scenario {
	all := s.altered(func(c *Change) bool {
		c.Op, c.Unsure = engineio.Delete, false
		c.refreshed = s.Node(c.Block) != nil
		return true
	})
	all.DestroyAll, all.MayDestroyAll = true, true
	return all
}

// misses counts the members by which the scenario's cycles differ from the engine's.
func (s *Scenario) misses(failures []engineio.Cycle) int {
	b, total := s.build(), 0
	for _, failure := range failures {
		if !failure.Self {
			named, _ := b.resolve(failure)
			_, distance := closest(b.orders(), named)
			total += distance
		}
	}
	return total
}

// closest returns the cycle of any run that differs least from a set of members, and by how many.
func closest(runs [][]*Cycle, named map[*Member]bool) (best *Cycle, distance int) {
	distance = 2 * len(named) // no cycle at all is worse than one with a few members more
	for _, cycle := range slices.Concat(runs...) {
		shared := 0
		for _, m := range cycle.Members {
			if named[m] {
				shared++
			}
		}
		if d := 2*(len(named)-shared) + min(len(cycle.Members)-shared, 1); d < distance {
			best, distance = cycle, d
		}
	}
	return best, distance
}
