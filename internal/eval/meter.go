package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// meter counts the work of one evaluation. hcl has no hook for that, so each node is
// evaluated as a copy whose children report to the meter. The parsed tree is never changed.
type meter struct {
	*Evaluator
	names Names
	calls Calls
	work  int
}

func (m *meter) charge(work int) {
	m.work += work
	m.spent += min(work, max(m.work-freeWork, 0))
}

func (m *meter) exhausted() bool {
	return m.work > maxWork || (m.work > freeWork && m.spent > maxTotalWork)
}

// metered is an expression that reports to a meter.
type metered struct {
	hclsyntax.Expression
	meter *meter
	// whole is true where all of the value is worked on, and false where it is only handed on or picked from.
	whole bool
}

func (m *meter) operand(expr hclsyntax.Expression) hclsyntax.Expression { return m.wrap(expr, true) }
func (m *meter) carried(expr hclsyntax.Expression) hclsyntax.Expression { return m.wrap(expr, false) }

func (m *meter) wrap(expr hclsyntax.Expression, whole bool) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	return &metered{expr, m, whole}
}

func (m *meter) wrapAll(exprs []hclsyntax.Expression, whole bool) []hclsyntax.Expression {
	wrapped := make([]hclsyntax.Expression, len(exprs))
	for i, expr := range exprs {
		wrapped[i] = m.wrap(expr, whole)
	}
	return wrapped
}

// Value is called by hcl.
func (e *metered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if e.meter.charge(1); e.meter.exhausted() {
		return cty.DynamicVal, nil
	}
	value, diags := e.meter.evaluate(e.Expression, ctx)
	if _, made := e.Expression.(*hclsyntax.FunctionCallExpr); !e.whole && !made {
		return value, diags
	}
	weight := weigh(value)
	if e.meter.charge(min(weight, maxWeight)); weight > maxWeight {
		return cty.DynamicVal, diags
	}
	return value, diags
}

func (m *meter) evaluate(expr hclsyntax.Expression, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return m.reference(e.Traversal, ctx)
	case *hclsyntax.RelativeTraversalExpr:
		source, diags := m.carried(e.Source).Value(ctx)
		if diags.HasErrors() {
			return source, diags
		}
		return traverse(source, e.Traversal)
	case *hclsyntax.IndexExpr:
		collection, diags := m.carried(e.Collection).Value(ctx)
		key, keyDiags := m.operand(e.Key).Value(ctx)
		element, indexDiags := hcl.Index(collection, key, nil)
		return element.WithSameMarks(key), slices.Concat(diags, keyDiags, indexDiags) // hcl drops the mark of an object's key
	case *hclsyntax.FunctionCallExpr:
		if _, pure := functions()[e.Name]; !pure {
			return m.call(e, ctx)
		}
	}
	return m.rebuilt(expr).Value(ctx)
}

// call evaluates a function that is not pure. What cannot be known is no error, since try would then take its fallback.
func (m *meter) call(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if m.calls == nil || call.ExpandFinal {
		return cty.DynamicVal, nil
	}
	args := make([]cty.Value, len(call.Args))
	var marks []cty.ValueMarks
	for i, arg := range call.Args {
		value, diags := m.operand(arg).Value(ctx)
		// An object with unknown parts is still of use, as the variables of a template are.
		if diags.HasErrors() || !value.IsKnown() {
			return cty.DynamicVal, diags
		}
		value, own := value.UnmarkDeep()
		args[i], marks = value, append(marks, own)
	}
	value, err := m.calls(call.Name, args)
	if err != nil {
		return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: call.Name + " fails", Detail: err.Error(), Extra: err}}
	}
	return value.WithMarks(marks...), nil
}

func (m *meter) reference(traversal hcl.Traversal, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	for loop := ctx; loop != nil; loop = loop.Parent() {
		if value, bound := loop.Variables[traversal.RootName()]; bound {
			return traverse(value, traversal[1:])
		}
	}
	return traverse(m.names(traversal))
}

func traverse(value cty.Value, steps hcl.Traversal) (cty.Value, hcl.Diagnostics) {
	if slices.ContainsFunc(steps, func(step hcl.Traverser) bool {
		index, ok := step.(hcl.TraverseIndex)
		return ok && weigh(index.Key) > maxWeight
	}) {
		return cty.DynamicVal, nil
	}
	return steps.TraverseRel(value)
}

// rebuilt returns a copy of a node with metered children.
func (m *meter) rebuilt(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return m.carried(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return m.carried(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return &hclsyntax.TemplateExpr{Parts: m.wrapAll(e.Parts, true)}
	case *hclsyntax.TemplateJoinExpr:
		return &hclsyntax.TemplateJoinExpr{Tuple: m.operand(e.Tuple)}
	case *hclsyntax.FunctionCallExpr:
		return &hclsyntax.FunctionCallExpr{Name: e.Name, Args: m.wrapAll(e.Args, true), ExpandFinal: e.ExpandFinal}
	case *hclsyntax.UnaryOpExpr:
		return &hclsyntax.UnaryOpExpr{Op: e.Op, Val: m.operand(e.Val)}
	case *hclsyntax.BinaryOpExpr:
		return &hclsyntax.BinaryOpExpr{LHS: m.operand(e.LHS), Op: e.Op, RHS: m.operand(e.RHS)}
	case *hclsyntax.ConditionalExpr:
		return &hclsyntax.ConditionalExpr{Condition: m.operand(e.Condition), TrueResult: m.operand(e.TrueResult), FalseResult: m.operand(e.FalseResult)}
	case *hclsyntax.SplatExpr:
		return &hclsyntax.SplatExpr{Source: m.operand(e.Source), Each: m.carried(e.Each), Item: e.Item}
	case *hclsyntax.TupleConsExpr:
		return &hclsyntax.TupleConsExpr{Exprs: m.wrapAll(e.Exprs, false)}
	case *hclsyntax.ObjectConsExpr:
		items := make([]hclsyntax.ObjectConsItem, len(e.Items))
		for i, item := range e.Items {
			items[i] = hclsyntax.ObjectConsItem{KeyExpr: m.operand(item.KeyExpr), ValueExpr: m.carried(item.ValueExpr)}
		}
		return &hclsyntax.ObjectConsExpr{Items: items}
	case *hclsyntax.ObjectConsKeyExpr:
		if e.ForceNonLiteral || hcl.ExprAsKeyword(e.Wrapped) == "" {
			return m.carried(e.Wrapped)
		}
	case *hclsyntax.ForExpr:
		return &hclsyntax.ForExpr{
			KeyVar: e.KeyVar, ValVar: e.ValVar, Group: e.Group, CollExpr: m.operand(e.CollExpr),
			KeyExpr: m.operand(e.KeyExpr), ValExpr: m.carried(e.ValExpr), CondExpr: m.operand(e.CondExpr),
		}
	}
	return expr
}
