package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// IsReserved reports whether the engines refuse a name for a variable, as one of a module block's own.
func IsReserved(name string) bool {
	return config.IsCallSetting(name) || slices.Contains([]string{"lifecycle", "locals", "provider", "_"}, name)
}

// BoundBy returns the traversals in a for expression that start with one of its own variables.
func BoundBy(loop *hclsyntax.ForExpr) (bound []hcl.Traversal) {
	for _, part := range []hclsyntax.Expression{loop.KeyExpr, loop.ValExpr, loop.CondExpr} {
		if part == nil {
			continue
		}
		for _, steps := range part.Variables() {
			if root := steps.RootName(); root == loop.KeyVar || root == loop.ValVar {
				bound = append(bound, steps)
			}
		}
	}
	return bound
}

// Nodes returns the nodes of one type at or below a node, in source order.
func Nodes[N hclsyntax.Node](node hclsyntax.Node) (found []N) {
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		if wanted, ok := n.(N); ok {
			found = append(found, wanted)
		}
		return nil
	})
	slices.SortStableFunc(found, func(a, b N) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	return found
}

// StandsAlone reports whether the source of an expression means the same elsewhere. That of a template's directive,
// or of the text between directives, does not.
func StandsAlone(expr hclsyntax.Expression, source string) bool {
	if source == "" {
		return false
	}
	switch expr.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		return source[0] == '"' || source[0] == '<'
	default:
		return source[0] != '%'
	}
}

// Variable returns the expression that reads a variable, for evaluating it.
func Variable(label string) hclsyntax.Expression {
	return &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: label}}}
}

// RefusesNull reports whether a variable takes its default in place of a null.
func RefusesNull(variable *config.Block) bool {
	return variable.Arg("nullable") != nil && !variable.Flag("nullable")
}

// LoopsAround returns the for expressions in a body that bind names for one of its expressions, the outermost first.
func LoopsAround(body *hclsyntax.Body, expr hclsyntax.Expression) []*hclsyntax.ForExpr {
	start := expr.Range().Start.Byte
	return slices.DeleteFunc(Nodes[*hclsyntax.ForExpr](body), func(loop *hclsyntax.ForExpr) bool {
		return !loop.SrcRange.ContainsOffset(start) || start < loop.CollExpr.Range().End.Byte
	})
}

// InLifecycle returns the blocks of some types in a block's lifecycle.
func InLifecycle(b *config.Block, types ...string) (found []*hclsyntax.Block) {
	for _, lifecycle := range config.Nested(b.Body, "lifecycle") {
		for _, blockType := range types {
			found = append(found, config.Nested(lifecycle.Body, blockType)...)
		}
	}
	return found
}
