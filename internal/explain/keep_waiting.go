package explain

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// keepWaiting makes the resources that read the dependent of step 0 also wait for the new resources that were split off it,
// wherever that closes no loop. It returns those resources.
func (l loop) keepWaiting(e *editor, made []standalone) (waiting []string) {
	parent := l.link(0).Dependent
	needs := make([]map[string]bool, len(made))
	named := map[string]bool{}
	for i, s := range made {
		var starts []*graph.Node
		needs[i] = map[string]bool{}
		for _, ref := range s.refs {
			if n := dependency(parent, ref); n != nil && n != parent {
				starts, needs[i][n.Address], named[n.Address] = append(starts, n), true, true
			}
		}
		for n := range knot.Reach(starts, func(e *graph.Edge) bool { return e.Dependent != parent }) {
			needs[i][n.Address] = true
		}
	}
	for _, r := range readers(l.link(0).from) {
		if r.Kind != graph.Resource || r.Address() == parent.Address || named[r.Address()] || r.File.JSON || r.Overridden || slices.Contains(waiting, r.Address()) {
			continue
		}
		// Those that were not on the loop are the ones that the reader had in place before.
		var early, late []string
		for i, s := range made {
			if !needs[i][parent.Address] {
				early = append(early, s.address)
			} else if !needs[i][r.Address()] {
				late = append(late, s.address)
			}
		}
		if len(early) == 0 {
			early = late
		}
		if len(early) > 0 {
			e.addDependsOn(r.Decl, early)
			waiting = append(waiting, r.Address())
		}
	}
	return waiting
}
