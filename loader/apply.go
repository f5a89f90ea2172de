package loader

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// applyEdge is an edge that the graph of an apply has, and that of the plan before it lacks.
// A cycle that needs one passes validate, and fails at the end of a plan.
type applyEdge struct {
	from, to *graph.Node
	why      graph.Evidence
}

// linkApplyEdges comes last. An engine stops at a cycle in the plan's graph and prints just that,
// so an edge that would add members to one is left out until it is fixed (action-in-module-cycle).
func (l *linker) linkApplyEdges() {
	if len(l.onApply) == 0 {
		return
	}
	var caught []*graph.Node
	for _, cycle := range l.graph.Cycles() {
		if cycle.Certain && len(cycle.Members) > 1 {
			caught = append(caught, cycle.Members...)
		}
	}
	awaited, waiting := knot.Upstream(nil).Reach(caught...), knot.Downstream(nil).Reach(caught...)
	for _, e := range l.onApply {
		if !awaited[e.from] || !waiting[e.to] {
			l.graph.Connect(e.from, e.to, e.why)
		}
	}
}
