package loop

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// This file looks at what a step reads from a resource, and where in another it stands.

// Detachable returns the setting with a standalone form in which a link's reference stands, or nil.
func (l Link) Detachable() *catalog.Form {
	if l.Dependent.Kind != graph.Resource || l.Kind != graph.Reference || l.Ref == nil {
		return nil
	}
	for _, form := range catalog.FormsOf(l.From.Type) {
		if Within(form, l.Ref) {
			return inStyle(form, l.From)
		}
	}
	return nil
}

// inStyle returns the newer form where a resource's module uses that, unless the resource has entries in the older one.
func inStyle(form *catalog.Form, parent config.Decl) *catalog.Form {
	if form.Newer == nil {
		return form
	}
	newer := form.Newer.Together()
	usesNewer := slices.ContainsFunc(parent.Scope.Module.OfKind(graph.Resource), func(b *config.Block) bool {
		return slices.ContainsFunc(newer, func(f *catalog.Form) bool { return f.Standalone == b.Type })
	})
	if !usesNewer || slices.ContainsFunc(syntax.Readers(parent), func(r syntax.Reader) bool {
		return r.Type == form.Standalone && r.Ref.Arg.Name == form.Link[0].Name
	}) {
		return form
	}
	return form.Newer
}

// Within reports whether a reference stands in the inline setting of a form.
func Within(form *catalog.Form, ref *config.Ref) bool {
	outer, inner, nested := strings.Cut(form.Inline, ".")
	return ref.Setting() == outer && (!nested || (len(ref.Within) == 1 && ref.Arg.Name == inner))
}

// Source returns what the configuration says of the attribute that a link reads from an object, in any one instance.
func (l Link) Source(tracer *trace.Tracer) (trace.Source, bool) {
	if !l.Dependency.Kind.IsObject() || l.Ref == nil || l.Kind == graph.DependsOn || l.Kind == graph.ReplaceTriggeredBy || l.To.Block == nil {
		return trace.Source{}, false
	}
	cases := tracer.Cases(l.To)
	if len(cases) == 0 {
		return trace.Source{}, false
	}
	return trace.SourceOf(trace.Follow(cases[0].Object(), syntax.AfterKey(l.Ref)))
}

// IsLate reports whether a value needs an object that is in the loop's cycle.
func (l Loop) IsLate(v *trace.Value) bool {
	return slices.ContainsFunc(trace.Mentions(v), func(m trace.Mention) bool { return l.Holds(m.Read.Object.Name) })
}

// Holds reports whether the node with an address is in the loop's cycle.
func (l Loop) Holds(address string) bool {
	_, found := slices.BinarySearchFunc(l.Cycle.Members, address, func(n *graph.Node, address string) int { return strings.Compare(n.Address, address) })
	return found
}

// IsParentLink reports whether a link is a required argument that names what its resource belongs to.
func (l Link) IsParentLink() bool {
	return l.Ref != nil && l.Kind == graph.Reference && l.Dependent.Kind == graph.Resource && len(l.Ref.Within) == 0 && syntax.IsWhole(l.Ref) &&
		catalog.Mention{Type: l.From.Type, Path: []string{l.Ref.Arg.Name}, Whole: true}.Use() == catalog.Need
}
