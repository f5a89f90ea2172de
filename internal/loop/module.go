package loop

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// This file looks at a step that waits for a whole module.

// HeldUp says which part of the module at the end of step 0 leads back to the start of the loop.
func (l Loop) HeldUp() result.Prose {
	first, i := l.At(0), 1
	for i < len(l.Links)-1 && l.At(i).Dependency.Kind == graph.ModuleEnd {
		i++
	}
	part := l.At(i).Dependency
	what := say("`%s`", Name(part))
	switch {
	case part == first.Dependent && part.Kind == graph.ModuleStart:
		return say("that includes `%s` itself", first.FromName())
	case part.Kind == graph.ModuleStart:
		what = say("the start of `%s`", Name(part))
	case part.Kind == graph.Variable && part.Module == first.ToName():
		what = say("its input `%s`", syntax.LastName(part.Address))
	}
	var via []string
	for i++; i < len(l.Links)-1; i++ {
		if n := l.At(i).Dependency; n.Kind == graph.ModuleEnd && Name(n) == first.Dependent.Module {
			return say("%s waits for all of `%s` in turn", what, Name(n))
		} else if !n.Kind.IsValue() && Name(n) != first.FromName() && !strings.HasPrefix(n.Address, first.FromName()+".") {
			via = append(via, Name(n))
		}
	}
	if via = slices.Compact(via); len(via) == 0 {
		return say("%s needs %s", what, first.Subject())
	}
	return say("%s needs %s, by way of %s", what, first.Subject(), result.Names(via, 2))
}

// NeedsItsOutputs reports whether the very outputs that step 0 reads lead back to it, so that narrowing cannot help.
func (l Loop) NeedsItsOutputs() bool {
	k := l.At(0)
	return slices.ContainsFunc(k.OutputsRead(), func(output *graph.Node) bool {
		return l.Leads(output, k.Dependent, func(e *graph.Edge) bool {
			return e.Dependency.Kind != graph.ModuleEnd || e.Evidence[0].Kind == graph.DependsOn || e.Dependent.Kind == graph.ModuleEnd
		})
	})
}

// OutputsRead returns the nodes of the outputs, or of the resources mistaken for outputs, that a link to a module's end spells out.
func (l Link) OutputsRead() []*graph.Node {
	var nodes []*graph.Node
	for _, edge := range l.Dependency.Out() {
		if slices.ContainsFunc(l.Refs, func(ref *config.Ref) bool {
			inner, _ := syntax.InnerBlock(l.Called().Module, syntax.UseOf(ref).Path)
			output, isOutput := strings.CutPrefix(edge.Dependency.Address, l.ToName()+".output.")
			return (isOutput && slices.Contains(syntax.Reader{Decl: l.In, Ref: ref}.Outputs(), output)) || (inner != nil && edge.Dependency.Address == l.Called().Address(inner.Name))
		}) {
			nodes = append(nodes, edge.Dependency)
		}
	}
	return nodes
}

// ProviderSides returns the provider that step 0 configures, if the module at its end both feeds and uses that,
// with the module's objects that do each.
func (l Loop) ProviderSides() (provider *graph.Node, feeding, using []string) {
	k := l.At(0)
	provider = l.At(l.BackOver(func(n *graph.Node) bool { return n.Kind == graph.Local })).Dependent
	for _, edge := range provider.In() {
		if edge.Evidence[0].Kind == graph.UsesProvider && k.Holds(edge.Dependent) {
			using = append(using, k.Inner(edge.Dependent))
		}
	}
	inside := knot.Upstream(func(e *graph.Edge) bool { return k.Holds(e.Dependency) })
	for n := range inside.From(k.OutputsRead()...) {
		if n.Kind.IsObject() {
			feeding = append(feeding, k.Inner(n))
		}
	}
	if len(feeding) == 0 || len(using) == 0 {
		return nil, nil, nil
	}
	slices.Sort(feeding)
	slices.Sort(using)
	return provider, feeding, using
}

// Holds reports whether a node lies inside the call that the link points at.
func (l Link) Holds(n *graph.Node) bool {
	return strings.HasPrefix(n.Module+".", l.ToName()+".")
}

// Inner returns the name that such a node has there.
func (l Link) Inner(n *graph.Node) string { return Name(n)[len(l.ToName())+1:] }

// UndeclaredName returns the name that step 0 reads from a module as if it were an output, or nothing.
func (l Loop) UndeclaredName() string {
	k := l.At(0)
	if k.Form() == NotWhole || k.Called().Module == nil {
		return ""
	}
	if output := syntax.UseOf(k.Ref).First(); k.Called().Module.Block("output."+output) == nil {
		return output
	}
	return ""
}

// NamesInstance reports whether a reference is written module.m.KEY.out.
func (l Link) NamesInstance(ref *config.Ref) bool {
	path := syntax.UseOf(ref).Path
	return l.To.Arg("for_each") != nil && len(ref.Rest) > 1 && !ref.Keyed() && len(path) > 1 && l.Called().Module.Block("output."+path[1].Name) != nil
}
