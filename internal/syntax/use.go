// Package syntax answers questions about how a configuration is written: what surrounds a reference, which blocks a tree
// holds, and who reads them.
package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// Attribute is one name in a traversal. Its range includes the dot.
type Attribute = hcl.TraverseAttr

// Use is a reference together with the computed key or splat that follows it, and the attributes after that.
type Use struct {
	// Expr is all of it: module.m[each.key].id. Parents are the expressions around that, innermost last.
	Expr    hclsyntax.Expression
	Parents []hclsyntax.Node
	Key     hclsyntax.Expression
	Splat   bool
	// Path holds the names that follow the target and any key: id.
	Path []Attribute
}

// UseOf looks at what surrounds a reference in its argument.
func UseOf(ref *config.Ref) Use {
	nodes := enclosing(ref.Arg.Expr, config.Span(ref.Range))
	u := Use{Path: attributes(ref.Rest, ref.Keyed())}
	if len(nodes) == 0 {
		return u
	}
	u.Expr, _ = nodes[len(nodes)-1].(hclsyntax.Expression)
	u.Parents = nodes[:len(nodes)-1]
	if len(ref.Rest) > 0 {
		return u
	}
	switch parent := u.Parent().(type) {
	case *hclsyntax.SplatExpr:
		if parent.Source == u.Expr {
			u.Splat = true
			u.widen()
			if each, ok := parent.Each.(*hclsyntax.RelativeTraversalExpr); ok {
				u.Path = attributes(each.Traversal, false)
			}
		}
	case *hclsyntax.IndexExpr:
		if parent.Collection == u.Expr {
			u.Key = parent.Key
			u.widen()
			if rest, ok := u.Parent().(*hclsyntax.RelativeTraversalExpr); ok {
				u.Path = attributes(rest.Traversal, false)
				u.widen()
			}
		}
	}
	return u
}

// Parent returns the expression just around the use, or nil.
func (u Use) Parent() hclsyntax.Node {
	if len(u.Parents) == 0 {
		return nil
	}
	return u.Parents[len(u.Parents)-1]
}

func (u *Use) widen() {
	u.Expr, _ = u.Parent().(hclsyntax.Expression)
	u.Parents = u.Parents[:len(u.Parents)-1]
}

// Shadows reports whether a for expression around the use binds a name that an expression reads.
func (u Use) Shadows(expr hclsyntax.Expression) bool {
	for _, node := range u.Parents {
		scope, _ := node.(hclsyntax.ChildScope)
		for _, steps := range expr.Variables() {
			if _, bound := scope.LocalNames[steps.RootName()]; bound {
				return true
			}
		}
	}
	return false
}

// First returns the first name in the use's path, or nothing.
func (u Use) First() string {
	if len(u.Path) == 0 {
		return ""
	}
	return u.Path[0].Name
}

// attributes returns the names at the start of a traversal, after its first step if that is to be skipped.
func attributes(traversal hcl.Traversal, skipFirst bool) []Attribute {
	if skipFirst {
		traversal = traversal[1:]
	}
	var path []Attribute
	for _, step := range traversal {
		attr, ok := step.(hcl.TraverseAttr)
		if !ok {
			break
		}
		path = append(path, attr)
	}
	return path
}

// enclosing returns the nodes from expr down to the traversal with a range, or nil if there is none.
func enclosing(expr hclsyntax.Expression, target hcl.Range) []hclsyntax.Node {
	finder := &finder{target: target}
	_ = hclsyntax.Walk(expr, finder) // a finder reports no diagnostics
	return finder.found
}

type finder struct {
	target       hcl.Range
	stack, found []hclsyntax.Node
}

func (f *finder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	f.stack = append(f.stack, node)
	if traversal, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && traversal.SrcRange == f.target {
		f.found = slices.Clone(f.stack)
	}
	return nil
}

func (f *finder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.stack = f.stack[:len(f.stack)-1]
	return nil
}

// IsWhole reports whether a reference, with what follows it, is all of its argument.
func IsWhole(ref *config.Ref) bool {
	return !slices.ContainsFunc(UseOf(ref).Parents, func(n hclsyntax.Node) bool {
		switch n.(type) {
		case *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr:
			return false
		default:
			return true
		}
	})
}

// AfterKey returns the steps of a reference after its target and any instance key.
func AfterKey(ref *config.Ref) hcl.Traversal {
	if ref.Keyed() {
		return ref.Rest[1:]
	}
	if len(ref.Rest) > 0 {
		return ref.Rest
	}
	var steps hcl.Traversal
	for _, attr := range UseOf(ref).Path {
		steps = append(steps, attr)
	}
	return steps
}

// PickedKey returns the step by which a reference picks a key of a local, variable or output, or nil.
func PickedKey(ref *config.Ref) hcl.Traverser {
	steps := ref.Rest
	if _, isCall := ref.Call(); isCall {
		if steps = AfterKey(ref); len(steps) > 0 {
			steps = steps[1:]
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return steps[0]
}
