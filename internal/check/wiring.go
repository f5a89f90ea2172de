package check

import (
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/applygraph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/wiring"
)

// addWiring adds the provider findings. The bindings are worked out only if they are asked for.
func (r *run) addWiring() {
	tree, sources := r.Tree, r.Sources
	r.root.Wiring = sync.OnceValue(func() *result.Wiring { return wiring.Bindings(tree, sources) })
	r.progress("Checking providers")
	root := wiring.Root{Tree: tree, Sources: sources, Graph: r.graph, Narrate: r.Step, InCycle: map[string]bool{}, State: r.state()}
	for _, cycle := range r.root.Cycles {
		for _, member := range cycle.Members {
			if member.Kind == graph.Provider {
				root.InCycle[member.Address] = true
			}
		}
	}
	if root.State != nil {
		root.Moves = applygraph.MovesOf(tree)
	}
	r.root.Findings = wiring.Findings(root)
	r.diagnose(wiring.Overruled(tree))
}
