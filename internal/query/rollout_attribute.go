package query

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/trace"
)

// byAttribute narrows the nodes that a change reaches from block to block. It drops each resource, provider and root output
// of which trace proves that it is made as before, and only from what does not differ. The starts stay.
func (t *touch) byAttribute(reached []*graph.Node) []*graph.Node {
	if t.unseen || !slices.ContainsFunc(reached, t.picksPart) {
		return reached
	}
	before := t.before
	if before == nil {
		before = t.Tree
	}
	p := proof{touch: t, now: trace.New(t.Tree), then: trace.New(before), earlier: before, reached: map[string]bool{}}
	for _, n := range reached {
		p.reached[n.Address] = true
	}
	differing, users := slices.Clone(t.starts), map[*graph.Node][]*graph.Node{}
	for _, n := range reached {
		switch {
		case n.Kind == graph.Resource || n.Kind == graph.Provider || LeavesRoot(n):
			sources, same := p.sources(n)
			if !same {
				differing = append(differing, n)
			}
			for _, source := range sources {
				users[source] = append(users[source], n)
			}
		case n.Kind == graph.Data || n.Kind == graph.Ephemeral:
			differing = append(differing, n)
		}
	}
	return slices.Collect(knot.Along(func(n *graph.Node) []*graph.Node { return users[n] }).From(differing...))
}

// picksPart reports whether a node reads only a part of a local, a variable or a module's output.
func (t *touch) picksPart(n *graph.Node) bool {
	d := t.Tree.Decl(n)
	return d.Block != nil && slices.ContainsFunc(d.Refs, func(ref *config.Ref) bool {
		kind, _, _ := strings.Cut(ref.Target, ".")
		return (len(ref.Rest) > 0 && (kind == "local" || kind == "var")) || (len(ref.Rest) > 1 && kind == "module")
	})
}

// A proof compares the values of one root before and after a change.
type proof struct {
	*touch
	now, then *trace.Tracer
	earlier   *config.Tree
	reached   map[string]bool
}

// sources returns the root variables, objects and providers that a node is made from, and whether it is made from them as it was.
func (p proof) sources(n *graph.Node) (sources []*graph.Node, same bool) {
	d, scope := p.Tree.Decl(n), p.earlier.Scope(n.Module)
	if d.Block == nil || d.Kind != n.Kind || scope == nil || scope.Module == nil || scope.Module.Block(d.Name) == nil || d.Lifecycle("replace_triggered_by") != nil {
		return nil, false
	}
	for s := d.Scope; s.Parent != nil; s = s.Parent {
		if p.reached[s.Path+config.StartSuffix] {
			return nil, false
		}
	}
	is, was := madeOf(p.now, d), madeOf(p.then, config.Decl{Scope: scope, Block: scope.Module.Block(d.Name)})
	same = slices.EqualFunc(is, was, func(a, b *trace.Value) bool { return a.ID() == b.ID() && len(trace.CompareMarks(b, a)) == 0 })
	for _, value := range is {
		trace.Walk(value, func(part *trace.Value) bool {
			switch term := part.Term(); term.Op {
			case trace.Input, trace.Instance:
				source := p.Code().Lookup(term.Decl.Address())
				sources = append(sources, source)
				same = same && source != nil
			case trace.Opaque, trace.Ambient, trace.Fail:
				same = false
			case trace.Call:
				same = same && !strings.Contains(term.Name, "file")
			}
			return same
		})
	}
	for _, edge := range n.Out() {
		if edge.Dependency.Kind == graph.Provider {
			sources = append(sources, edge.Dependency)
		}
	}
	return sources, same
}

// madeOf returns the settings of each instance of a block, and what decides which instances there are.
func madeOf(tracer *trace.Tracer, d config.Decl) (values []*trace.Value) {
	for _, place := range tracer.Places(d) {
		if repeat := place.Repeat(); repeat != nil {
			values = append(values, repeat)
		}
	}
	for _, instance := range tracer.Cases(d) {
		values = append(values, instance.Settings())
	}
	return values
}
