package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/knot"
)

// SwitchedOff reports whether the block's own count, for_each or enabled is known to leave it no instance.
func (d Decl) SwitchedOff() bool {
	if enabled := d.Lifecycle("enabled"); enabled != nil {
		on, known := eval.Bool(d.Scope.Value(enabled.Expr))
		return known && !on
	}
	instances, known := d.Scope.Instances(d.Block)
	return known && len(instances) == 0
}

// MayExist reports false for a block that is switched off, or lies in a call that is.
func (d Decl) MayExist() bool {
	return !d.SwitchedOff() && (d.Scope.Parent == nil || d.Scope.CallDecl().MayExist())
}

// MustExist reports whether a block, and each call around it, is known to have an instance.
func (d Decl) MustExist() bool {
	if instances, _ := d.Scope.Instances(d.Block); (d.Repeat() != nil && len(instances) == 0) || d.Lifecycle("enabled") != nil {
		return false
	}
	return d.Scope.Parent == nil || d.Scope.CallDecl().MustExist()
}

// RefAt returns the block's reference that a piece of the graph's evidence points at, or nil.
// The place is compared by identity, since one stretch of JSON can hold several references.
func (b *Block) RefAt(place *graph.Range) *Ref {
	refs := b.Refs
	for _, trigger := range b.Triggers {
		refs = slices.Concat(refs, trigger.Actions, trigger.Condition)
	}
	if i := slices.IndexFunc(refs, func(ref *Ref) bool { return &ref.Range == place }); i >= 0 {
		return refs[i]
	}
	return nil
}

// LocalExpr returns the expression of a local.
func (b *Block) LocalExpr() hclsyntax.Expression { return b.Arg(b.Label).Expr }

// LocalNamed returns the local that an expression names as a whole, with nothing picked from it, or nil.
func (m *Module) LocalNamed(expr hclsyntax.Expression) *Block {
	if name, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok {
		if b, rest := m.Target(name.Traversal); b != nil && b.Kind == graph.Local && len(rest) == 0 {
			return b
		}
	}
	return nil
}

// Lister lists the references of an expression that matter to some question. Expression.Variables lists them all.
type Lister func(hclsyntax.Expression) []hcl.Traversal

// ThroughLocals returns the references that an expression comes down to, once each local gives way to what it reads.
func (m *Module) ThroughLocals(expr hclsyntax.Expression, list Lister) (references []hcl.Traversal) {
	knot.Along(func(expr hclsyntax.Expression) (locals []hclsyntax.Expression) {
		for _, reference := range list(expr) {
			if b, _ := m.Target(reference); b != nil && b.Kind == graph.Local {
				locals = append(locals, b.LocalExpr())
			} else {
				references = append(references, reference)
			}
		}
		return locals
	}).Reach(expr)
	return references
}
