package check

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/query"
)

// estateImpact works out which roots have changed since the base commit, and what waits for them.
func (s *snapshot) estateImpact(now *estate, upstream bool) *query.Impact {
	before := s.earlierEstate(now)
	return query.ChangedRoots(*now.subject(), *before.subject(), upstream, func(n *graph.Node) bool {
		return !s.untouched(now.roots.Made(n), before.roots.Made(n))
	})
}
