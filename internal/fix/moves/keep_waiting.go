package moves

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// keepWaiting makes the resources that read the dependent of step 0 also wait for the new resources that were split
// off it, wherever that closes no loop. It says which.
func (l site) keepWaiting(e *edit.Editor, made []standalone) result.Prose {
	var waiting []string
	parent := l.At(0).Dependent
	needs := make([]map[string]bool, len(made))
	named := map[string]bool{}
	for i, s := range made {
		var starts []*graph.Node
		needs[i] = map[string]bool{}
		for _, ref := range s.refs {
			if n := loop.Dependency(parent, ref); n != nil && n != parent {
				starts, needs[i][n.Address], named[n.Address] = append(starts, n), true, true
			}
		}
		for n := range knot.Reach(starts, func(e *graph.Edge) bool { return e.Dependent != parent }) {
			needs[i][n.Address] = true
			for s := l.Tree.Decl(n).Scope; s != nil && s.Parent != nil; s = s.Parent {
				needs[i][s.Path] = true // a depends_on of the call would hold this back
			}
		}
	}
	for _, r := range syntax.Readers(l.At(0).From) {
		canWait := (r.Kind == graph.Resource || r.Kind == config.Call) && !r.File.JSON && !r.Overridden
		wouldLoop := r.Address() == parent.Address || named[r.Address()] || l.Holds(r.Address()+config.EndSuffix)
		if !canWait || wouldLoop || slices.Contains(waiting, r.Address()) {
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
			e.AddDependsOn(r.Decl, early)
			waiting = append(waiting, r.Address())
		}
	}
	if len(waiting) == 0 {
		return ""
	}
	return say("%s %s a `depends_on`, to keep waiting for it.", result.Names(waiting, 3), loop.Verb(len(waiting), "gets", "get"))
}
