package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// attribute is one name in a traversal. Its range includes the dot.
type attribute = hcl.TraverseAttr

// use is a reference together with the computed key or splat that follows it, and the attributes after that.
type use struct {
	// expr is all of it: module.m[each.key].id. parents are the expressions around that, innermost last.
	expr    hclsyntax.Expression
	parents []hclsyntax.Node
	key     hclsyntax.Expression
	splat   bool
	// path holds the names that follow the target and any key: id.
	path []attribute
}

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

func (u use) parent() hclsyntax.Node {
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
func (u use) first() string {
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

// isWhole reports whether a reference, with what follows it, is all of its argument.
func isWhole(ref *config.Ref) bool {
	return !slices.ContainsFunc(useOf(ref).parents, func(n hclsyntax.Node) bool {
		switch n.(type) {
		case *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr:
			return false
		default:
			return true
		}
	})
}

// soleRef returns the reference that is all of an argument of b, or nil.
func soleRef(b *config.Block, arg *hclsyntax.Attribute) *config.Ref {
	if i := slices.IndexFunc(b.Refs, func(ref *config.Ref) bool { return ref.Arg == arg && isWhole(ref) }); i >= 0 {
		return b.Refs[i]
	}
	return nil
}

// refsIn returns the references of b that stand within a range.
func refsIn(b *config.Block, r hcl.Range) []*config.Ref {
	return slices.DeleteFunc(slices.Clone(b.Refs), func(ref *config.Ref) bool { return !holds(r, ref) })
}

func holds(r hcl.Range, ref *config.Ref) bool {
	return r.Filename == ref.Range.File && r.ContainsOffset(ref.Range.Byte)
}

// traversals returns the traversals below a node that start with one of some names, such as self or each.
func traversals(node hclsyntax.Node, roots ...string) []*hclsyntax.ScopeTraversalExpr {
	var found []*hclsyntax.ScopeTraversalExpr
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics { // it reports no diagnostics
		if expr, ok := n.(*hclsyntax.ScopeTraversalExpr); ok && slices.Contains(roots, expr.Traversal.RootName()) {
			found = append(found, expr)
		}
		return nil
	})
	return found
}

// perInstance reports whether an expression means something only inside its own block.
func perInstance(expr hclsyntax.Expression) bool {
	return len(traversals(expr, "each", "count", "self")) > 0
}

// keyOf returns the name or literal string by which one step of a traversal picks a key.
func keyOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		return eval.String(step.Key)
	default:
		return "", false
	}
}

// itemKey returns the key of an object's item, if it is constant.
func itemKey(item hclsyntax.ObjectConsItem) (string, bool) {
	return eval.String(eval.Constant(item.KeyExpr))
}

func itemRange(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}

// upTo returns the range of a reference from its start to the end of one of its steps.
func upTo(ref *config.Ref, step hcl.Traverser) hcl.Range {
	r := config.Span(ref.Range)
	r.End = step.SourceRange().End
	return r
}

// targetRange returns the range of a reference's target, without the rest.
func targetRange(ref *config.Ref) hcl.Range {
	r := config.Span(ref.Range)
	if len(ref.Rest) > 0 {
		r.End = ref.Rest[0].SourceRange().Start
	}
	return r
}
