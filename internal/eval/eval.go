// Package eval works out what an expression is worth before anything is planned.
// It reads no files and no environment. What it cannot know, or could know only at great cost, is unknown.
package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Names gives the value of root.name, such as var.region or each.key, or cty.DynamicVal.
type Names func(root, name string) cty.Value

type mark string

// Sensitive marks a value that must never be shown. Whatever is computed from it carries the mark too.
const Sensitive mark = "sensitive"

// Value returns the value of an expression. It is unknown, wholly or in parts, where names gives unknown values,
// where a function is not pure, and where the engine would report an error.
func Value(expr hclsyntax.Expression, names Names) (value cty.Value) {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok {
		return bounded(literal.Val)
	}
	members := map[string]map[string]cty.Value{}
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions()}
	largest := 0
	for _, traversal := range hclsyntax.Variables(expr) {
		root := traversal.RootName()
		ctx.Variables[root] = cty.DynamicVal
		if len(traversal) < 2 {
			continue
		}
		if attr, ok := traversal[1].(hcl.TraverseAttr); ok {
			if members[root] == nil {
				members[root] = map[string]cty.Value{}
			}
			members[root][attr.Name] = names(root, attr.Name)
			largest = max(largest, weigh(members[root][attr.Name]).widest)
		}
	}
	for root, values := range members {
		ctx.Variables[root] = cty.ObjectVal(values)
	}
	calls, affordable := survey(expr, largest)
	if !affordable {
		return cty.DynamicVal
	}
	if len(calls) > 0 {
		ctx = ctx.NewChild()
		ctx.Functions = unknowable(calls)
	}
	// cty panics on some odd mixtures of marks, nulls and unknowns. Such a value is simply not known.
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal
		}
	}()
	value, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return bounded(value)
}

// Constant returns the value of an expression that names nothing.
func Constant(expr hclsyntax.Expression) cty.Value {
	return Value(expr, func(string, string) cty.Value { return cty.DynamicVal })
}

// String returns the text of a value that is a known string, and is neither null nor sensitive.
func String(value cty.Value) (string, bool) {
	if value.IsMarked() || !value.IsKnown() || value.IsNull() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}

// IsTrue reports whether a value is known to be true, as a bool or as the string that JSON and old syntax use.
func IsTrue(value cty.Value) bool {
	return value.RawEquals(cty.True) || value.RawEquals(cty.StringVal("true"))
}
