package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// attribute is one name in a traversal. Its range includes the dot.
type attribute = hcl.TraverseAttr

// useOf looks at what surrounds a reference in its argument.
func useOf(ref *config.Ref) use {
	nodes := enclosing(ref.Arg.Expr, config.Span(ref.Range))
	u := use{path: attributes(ref.Rest, ref.Keyed())}
	if len(nodes) == 0 {
		return u
	}
	u.expr, _ = nodes[len(nodes)-1].(hclsyntax.Expression)
	u.parents = nodes[:len(nodes)-1]
	if len(ref.Rest) > 0 {
		return u
	}
	switch parent := u.parent().(type) {
	case *hclsyntax.SplatExpr:
		if parent.Source == u.expr {
			u.splat = true
			u.widen()
			if each, ok := parent.Each.(*hclsyntax.RelativeTraversalExpr); ok {
				u.path = attributes(each.Traversal, false)
			}
		}
	case *hclsyntax.IndexExpr:
		if parent.Collection == u.expr {
			u.key = parent.Key
			u.widen()
			if rest, ok := u.parent().(*hclsyntax.RelativeTraversalExpr); ok {
				u.path = attributes(rest.Traversal, false)
				u.widen()
			}
		}
	}
	return u
}

func (u *use) parent() hclsyntax.Node {
	if len(u.parents) == 0 {
		return nil
	}
	return u.parents[len(u.parents)-1]
}

func (u *use) widen() {
	u.expr, _ = u.parent().(hclsyntax.Expression)
	u.parents = u.parents[:len(u.parents)-1]
}

// first returns the first name in the use's path, or nothing.
func (u *use) first() string {
	if len(u.path) == 0 {
		return ""
	}
	return u.path[0].Name
}

// attributes returns the names at the start of a traversal, after its first step if that is to be skipped.
func attributes(traversal hcl.Traversal, skipFirst bool) []attribute {
	if skipFirst {
		traversal = traversal[1:]
	}
	var path []attribute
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
