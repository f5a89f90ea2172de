package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// reader is a reference together with the block that holds it.
type reader struct {
	config.Decl
	ref *config.Ref
}

// readers returns every reference in a module to one of its declarations.
func readers(d config.Decl) []reader {
	var found []reader
	for _, b := range d.Scope.Module.Blocks {
		refs := b.Refs
		for _, trigger := range b.Triggers {
			refs = slices.Concat(refs, trigger.Condition)
		}
		for _, ref := range refs {
			if ref.Target == d.Name {
				found = append(found, reader{config.Decl{Scope: d.Scope, Block: b}, ref})
			}
		}
	}
	return found
}

// callers returns every place in the tree where a scope's folder is used, that one included.
func callers(s *config.Scope) []*config.Scope {
	return slices.DeleteFunc(slices.Clone(s.Tree.Scopes), func(other *config.Scope) bool { return other.Module != s.Module })
}

// outputs returns the outputs that a reference to a module call comes to read, also through a for expression
// or a local that stands for the call. It is nil where that cannot be told.
func (r reader) outputs() []string {
	use, repeated := useOf(r.ref), r.Scope.Module.Block(r.ref.Target).Repeat() != nil
	if output := use.first(); output != "" {
		return []string{output}
	}
	var uses []hcl.Traversal // each starts with the key that it picks, if it picks one
	if loop, ok := use.parent().(*hclsyntax.ForExpr); ok && loop.CollExpr == use.expr && repeated && use.key == nil && !r.ref.Keyed() {
		for _, expr := range traversals(loop, loop.ValVar) {
			uses = append(uses, expr.Traversal[1:])
		}
	} else if r.Kind == graph.Local && isWhole(r.ref) && (!repeated || r.ref.Keyed()) {
		for _, next := range readers(r.Decl) {
			uses = append(uses, next.ref.Rest)
		}
	}
	var outputs []string
	for _, steps := range uses {
		if len(steps) == 0 {
			return nil
		}
		key, _ := keyOf(steps[0])
		outputs = append(outputs, key)
	}
	slices.Sort(outputs)
	return slices.Compact(outputs)
}
