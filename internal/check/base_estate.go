package check

import (
	"slices"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// earlierEstate returns the graph between the same selection of roots at the base commit.
func (s *snapshot) earlierEstate(now *estate) *estate {
	opts := s.options(now.opts)
	found, err := now.found.find(opts)
	if err != nil {
		found = &selected{Selection: now.found.Selection} // all that is selected is new
	}
	return found.estate(opts, nil, everyCycle)
}

// reviewEstate marks the cycles between roots against the base commit's.
func (s *snapshot) reviewEstate(e *estate) {
	earlier := s.earlierEstate(e)
	e.markFindings(earlier)
	now, before := e.result, earlier.result
	isSelected := func(m result.Member) bool { return e.found.holds(e.opts.reader().Locate(m.Address)) }
	before.Cycles = slices.DeleteFunc(before.Cycles, func(old *result.Cycle) bool {
		return !slices.ContainsFunc(old.Members, isSelected)
	})
	s.mark(&now.Common, &before.Common, nil, behindUnmatchedReads(now, before)...)
	now.OldGaps = hidesNothingNew(now, before)
	for _, stack := range e.found.stacks {
		if i := slices.IndexFunc(earlier.found.stacks, func(old *result.Root) bool { return old.Path == stack.Path }); i >= 0 {
			s.markDiagnostics(&stack.Common, &earlier.found.stacks[i].Common)
		}
	}
}

// behindUnmatchedReads returns the IDs of the base's cycles through a root that now has more reads which match no root.
func behindUnmatchedReads(now, before *result.Estate) (ids []string) {
	more := map[string]int{}
	for _, read := range now.Unmatched {
		more[read.From]++
	}
	for _, read := range before.Unmatched {
		more[read.From]--
	}
	for _, old := range before.Cycles {
		if slices.ContainsFunc(old.Members, func(m result.Member) bool { return more[m.Address] > 0 }) {
			ids = append(ids, old.ID)
		}
	}
	return ids
}

// hidesNothingNew reports whether a change cannot have put a cycle into the gaps between roots. It must bring no gap,
// touch no root whose dependencies are not known, and add no edge that one of those could close a loop with.
func hidesNothingNew(now, before *result.Estate) bool {
	untouched, had := map[string]bool{}, map[link]bool{}
	for _, unit := range now.Units {
		untouched[unit.Dir] = unit.Root != nil && unit.Root.Untouched
	}
	for _, edge := range before.Edges {
		had[link{edge.From, edge.To}] = true
	}
	return len(newGaps(&now.Common, &before.Common)) == 0 &&
		!slices.ContainsFunc(now.Unread, func(dir string) bool { return !untouched[dir] }) &&
		!slices.ContainsFunc(now.Unmatched, func(read result.Unmatched) bool { return !untouched[read.From] }) &&
		!slices.ContainsFunc(now.Edges, func(edge result.Edge) bool { return !had[link{edge.From, edge.To}] })
}

// holds reports whether the root at an absolute path would be selected, if it were there.
func (found *selected) holds(path string) bool {
	return slices.ContainsFunc(found.searched, func(top string) bool { return workspace.Within(top, path) }) ||
		slices.ContainsFunc(found.members, func(m units.Member) bool { return m.Dir == path })
}
