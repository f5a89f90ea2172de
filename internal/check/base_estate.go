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
	s.mark(&now.Common, &before.Common, nil)
	if len(now.Unread) > len(before.Unread) {
		now.Fixed = nil // they may only be out of sight
	}
	now.Compared = true
}

// holds reports whether the root at an absolute path would be selected, if it were there.
func (found *selected) holds(path string) bool {
	return slices.ContainsFunc(found.searched, func(top string) bool { return workspace.Within(top, path) }) ||
		slices.ContainsFunc(found.members, func(m units.Member) bool { return m.Dir == path })
}
