package syntax

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// RefsIn returns the references of b that stand within a range.
func RefsIn(b *config.Block, r hcl.Range) []*config.Ref {
	return slices.DeleteFunc(slices.Clone(b.Refs), func(ref *config.Ref) bool { return !Holds(r, ref) })
}

// Holds reports whether a reference stands within a range.
func Holds(r hcl.Range, ref *config.Ref) bool {
	return r.Filename == ref.Range.File && r.ContainsOffset(ref.Range.Byte)
}

// Traversals returns the traversals below a node that start with one of some names, such as self or each.
func Traversals(node hclsyntax.Node, roots ...string) []*hclsyntax.ScopeTraversalExpr {
	return slices.DeleteFunc(Nodes[*hclsyntax.ScopeTraversalExpr](node), func(expr *hclsyntax.ScopeTraversalExpr) bool {
		return !slices.Contains(roots, expr.Traversal.RootName())
	})
}

// PerInstance reports whether an expression means something only inside its own block.
func PerInstance(expr hclsyntax.Expression) bool {
	return len(Traversals(expr, "each", "count", "self")) > 0
}

// KeyOf returns the name or literal string by which one step of a traversal picks a key.
func KeyOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		return eval.String(step.Key)
	default:
		return "", false
	}
}

// ItemKey returns the key of an object's item, if it is constant.
func ItemKey(item hclsyntax.ObjectConsItem) (string, bool) {
	return eval.String(eval.Constant(item.KeyExpr))
}

// Item returns the value of a key in an object, either of which may be nil.
func Item(object *hclsyntax.ObjectConsExpr, key string) hclsyntax.Expression {
	for i := 0; object != nil && i < len(object.Items); i++ {
		if own, _ := ItemKey(object.Items[i]); own == key {
			return object.Items[i].ValueExpr
		}
	}
	return nil
}

// ItemRange covers an item from its key to its value.
func ItemRange(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}

// UpTo returns the range of a reference from its start to the end of one of its steps.
func UpTo(ref *config.Ref, step hcl.Traverser) hcl.Range {
	r := config.Span(ref.Range)
	r.End = step.SourceRange().End
	return r
}

// TargetRange returns the range of a reference's target, without the rest.
func TargetRange(ref *config.Ref) hcl.Range {
	r := config.Span(ref.Range)
	if len(ref.Rest) > 0 {
		r.End = ref.Rest[0].SourceRange().Start
	}
	return r
}

// Operand returns the source of an expression so that it can stand inside another.
func Operand(expr hclsyntax.Expression, source string) string {
	switch expr.(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr, *hclsyntax.SplatExpr:
		return "(" + source + ")"
	default:
		return source
	}
}

// Interpolation returns the range of the ${...} that holds a range and nothing else, and reports whether there is one.
func Interpolation(f *config.File, r hcl.Range) (hcl.Range, bool) {
	found := bytes.HasSuffix(f.Text[:r.Start.Byte], []byte("${")) && bytes.HasPrefix(f.Text[r.End.Byte:], []byte("}"))
	r.Start.Byte, r.End.Byte = r.Start.Byte-len("${"), r.End.Byte+len("}")
	return r, found
}

// ArgSource returns the source of an argument's value.
func ArgSource(d config.Decl, arg *hclsyntax.Attribute) string {
	return d.Scope.Module.Text(arg.Expr.Range())
}

// LastName returns what follows the last dot of an address.
func LastName(address string) string { return address[strings.LastIndex(address, ".")+1:] }

// InnerBlock returns the resource, data source or local of a module whose address a path starts with, and how long that address is.
func InnerBlock(m *config.Module, path []Attribute) (*config.Block, int) {
	var names []string
	for _, attr := range path[:min(len(path), 3)] {
		names = append(names, attr.Name)
		if m == nil {
			break
		}
		if b := m.Block(strings.Join(names, ".")); b != nil && (b.UsesProvider() || b.Kind == graph.Local) {
			return b, len(names)
		}
	}
	return nil, 0
}
