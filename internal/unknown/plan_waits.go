package unknown

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// readCauses returns why a data source is read only during the apply.
func (p *Plan) readCauses(e *event) (causes []cause) {
	if e.Reason != "read_because_dependency_pending" {
		for _, part := range p.setAmong(e, e.Unknown) {
			causes = append(causes, p.partCauses(e, VerbOf(e.Op), part, true)...)
		}
		if causes != nil || e.Reason != "" { // old plans give no reason
			return causes
		}
	}
	for _, wait := range p.waitsOf(e) {
		pending := func(n *graph.Node) bool { return p.pendingAt(n, e.Address) != nil }
		if path, end := p.awaited(wait, pending); end != nil {
			by := p.pendingAt(end, e.Address)
			causes = append(causes, cause{steps: p.tellWait(e.Address.String(), wait, path, by.Address.String()), by: p.whole(by), wait: &wait})
		}
	}
	return causes
}

// waitsOf returns what may put a read off. In a module that was not read, that is the depends_on of the calls around it.
func (p *Plan) waitsOf(e *event) []trace.Deferral {
	if call, _ := address.Scope(p.Tree, e.Address.Module); call.Module == nil {
		return trace.Deferrals(config.Decl{Scope: call, Block: &config.Block{Kind: graph.Data}})
	}
	if e.decl.Block == nil {
		return nil
	}
	waits := trace.Deferrals(e.decl)
	if trace.IsChecked(e.decl) {
		waits = append(waits, trace.Deferral{In: e.decl, Target: e.decl})
	}
	return waits
}

// awaited returns the nearest node that passes a test among those whose changes a wait counts, and the way there from its target.
func (r Root) awaited(wait trace.Deferral, test func(*graph.Node) bool) ([]*graph.Edge, *graph.Node) {
	start := r.Graph.Lookup(wait.Node())
	switch {
	case start == nil:
		return nil, nil
	case test(start):
		return nil, start
	case !wait.IsDeep():
		return nil, nil
	}
	walk := knot.Upstream((*graph.Edge).Certain)
	for n := range walk.Beyond(start) {
		if test(n) {
			return walk.Path(start, n), n
		}
	}
	return nil, nil
}

// pendingAt returns a change of a resource, or of one that a call holds and the graph lacks, for which a read waits.
func (p *Plan) pendingAt(n *graph.Node, reader engineio.Address) *engineio.Change {
	if n.Kind == graph.ModuleEnd {
		return p.pendingIn(config.WithoutSuffix(n.Address))
	}
	for _, c := range p.changes[n.Address] {
		// Another instance of the reader's own module does not count.
		if isPending(c) && (c.Address.Module == reader.Module || c.Address.Module.Unkeyed() != reader.Module.Unkeyed()) {
			return c
		}
	}
	return nil
}

// pendingIn returns a change within a call to an object whose block was removed or not read, or nil.
func (p *Plan) pendingIn(call string) *engineio.Change {
	for _, c := range p.blockless {
		if strings.HasPrefix(string(c.Address.Block()), call+".") {
			return c
		}
	}
	return nil
}

// tellWait tells how a data source comes to wait for an object, by a path from the wait's target.
func (r Root) tellWait(data string, wait trace.Deferral, path []*graph.Edge, object string) []result.Step {
	hops := []Hop{{In: wait.In, Deferral: &wait}}
	for _, edge := range path {
		hops = append(hops, Hop{Edge: edge})
	}
	steps := r.Tell(hops, object)
	steps[0] = r.Step(data, steps[0].Phrase, steps[0].To, steps[0].Range.Place)
	if wait.Ref != nil {
		steps[0].Kind = wait.Ref.Kind
	}
	return steps
}
