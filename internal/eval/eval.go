// Package eval works out what an expression is worth before anything is planned.
// It reads no files and no environment. What it cannot know, or could know only at great cost, is unknown.
package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Names gives the value of what a reference starts with, such as var.region or each.key, and the steps that remain.
// For what it does not know, it gives cty.DynamicVal.
type Names func(reference hcl.Traversal) (value cty.Value, rest hcl.Traversal)

// Calls gives the result of a function that is not pure, such as one that reads a file. The arguments are known and
// have no marks. For a function that it does not know, it gives cty.DynamicVal.
type Calls func(name string, args []cty.Value) (cty.Value, error)

type mark string

// Sensitive marks a value that must never be shown. Whatever is computed from it carries the mark too.
const Sensitive mark = "sensitive"

// Evaluator bounds the work of many evaluations together. Once that is spent, only cheap expressions are still known.
// The zero value is ready for use, by one goroutine at a time.
type Evaluator struct{ spent int }

// Value returns the value of an expression. It is unknown, wholly or in parts, where names gives unknown values,
// where a function is not pure, and where the engine would report an error.
func (e *Evaluator) Value(expr hclsyntax.Expression, names Names) cty.Value {
	value, _ := e.ValueWith(expr, names, nil)
	return value
}

// ValueWith is Value with further functions. It also returns the engine's error, if that is why the value is unknown.
// The error's detail can quote a value. If one of calls failed, its Extra is what that returned.
func (e *Evaluator) ValueWith(expr hclsyntax.Expression, names Names, calls Calls) (value cty.Value, fault *hcl.Diagnostic) {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok && !key.ForceNonLiteral {
		if name := hcl.ExprAsKeyword(key); name != "" {
			return cty.StringVal(name), nil
		}
		expr = key.Wrapped
	}
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		expr = template.Parts[0]
	}
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok {
		return bounded(literal.Val), nil
	}
	// cty panics on some odd mixtures of marks, nulls and unknowns. Such a value is simply not known.
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal
		}
	}()
	m := &meter{Evaluator: e, names: names, calls: calls}
	_, named := expr.(*hclsyntax.ScopeTraversalExpr) // what has a name has been weighed already
	value, diags := m.wrap(expr, !named).Value(&hcl.EvalContext{Functions: functions()})
	switch {
	case m.exhausted():
		return cty.DynamicVal, nil
	case diags.HasErrors():
		return cty.DynamicVal, diags[0]
	}
	return value, nil
}

// Constant returns the value of an expression that names nothing.
func Constant(expr hclsyntax.Expression) cty.Value {
	return new(Evaluator).Value(expr, func(hcl.Traversal) (cty.Value, hcl.Traversal) { return cty.DynamicVal, nil })
}

// String returns the text of a value that is a known string, and is neither null nor sensitive.
func String(value cty.Value) (string, bool) {
	if value.IsMarked() || !value.IsKnown() || value.IsNull() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}

// Text is String, and also takes a number or a bool, as a key does.
func Text(value cty.Value) (string, bool) {
	text, err := convert.Convert(bounded(value), cty.String)
	if err != nil {
		return "", false
	}
	return String(text)
}

// Bool returns the truth of a value that is a known bool, or the string that JSON and old syntax use for one.
func Bool(value cty.Value) (truth, known bool) {
	value, _ = value.Unmark()
	value, err := convert.Convert(value, cty.Bool)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return false, false
	}
	return value.True(), true
}

// IsTrue reports whether a value is known to be true.
func IsTrue(value cty.Value) bool {
	truth, _ := Bool(value)
	return truth
}
