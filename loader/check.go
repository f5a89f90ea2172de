package loader

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
)

// On apply, a check's data source waits for every resource that changes. Nothing can name such a data source, but the
// end of its module's call waits for it. So a resource that waits for that call passes validate, and fails each plan
// that creates or changes it (check-in-awaited-module).

// checkData returns the data sources of checks that the end of a call waits for.
func (l *linker) checkData() (sources []config.Decl) {
	for _, s := range l.tree.Scopes[1:] {
		if s.Module == nil || l.dialect.EndSkipsChecks || l.tree.TooLarge {
			continue
		}
		for _, b := range s.Module.CheckData {
			if d := (config.Decl{Scope: s, Block: b}); d.MayExist() {
				sources = append(sources, d)
			}
		}
	}
	return sources
}

// linkCheckData needs the whole graph. It adds only the edges that close a cycle, since the others would tie
// each check to every resource in every picture.
func (l *linker) linkCheckData(sources []config.Decl) {
	var awaited, waiting []*graph.Node
	for _, d := range sources {
		if resources := l.resourcesAwaiting(l.node(d)); len(resources) > 0 {
			awaited, waiting = append(awaited, l.node(d)), append(waiting, resources...)
		}
	}
	slices.SortFunc(waiting, func(a, b *graph.Node) int { return int(a.ID() - b.ID()) })
	waiting = slices.Compact(waiting)
	for _, data := range awaited {
		for _, resource := range waiting {
			l.onApply = append(l.onApply, applyEdge{data, resource, graph.Evidence{Kind: graph.CheckedLast, Range: data.Range}})
		}
	}
}

// resourcesAwaiting returns the resources that a first apply would create only after a node, in no order.
func (l *linker) resourcesAwaiting(n *graph.Node) (resources []*graph.Node) {
	onApply := func(why graph.Evidence) bool { return !why.Possible && why.Kind != graph.Import }
	walk := knot.Downstream(func(e *graph.Edge) bool { return slices.ContainsFunc(e.Evidence, onApply) })
	for next := range walk.From(n) {
		if next.Kind == graph.Resource && l.tree.Decl(next).MayExist() {
			resources = append(resources, next)
		}
	}
	return resources
}
