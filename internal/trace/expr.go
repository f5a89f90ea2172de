package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Value returns the value of an expression in e.
func (e *Env) Value(expr hclsyntax.Expression) *Value {
	return &Value{Site: &Site{expr, e}, compute: func() *Value {
		if e.frame.tracer.expressions++; e.frame.tracer.expressions > maxExpressions {
			return unknowable()
		}
		return e.compute(expr)
	}}
}

func (e *Env) values(exprs ...hclsyntax.Expression) []*Value {
	values := make([]*Value, len(exprs))
	for i, expr := range exprs {
		values[i] = e.Value(expr)
	}
	return values
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!", hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%", hclsyntax.OpNegate: "negate",
}

// splatItem is the name that stands for the element of a splat.
const splatItem = "*"

func (e *Env) compute(expr hclsyntax.Expression) *Value {
	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if !x.Val.IsWhollyKnown() {
			return unknowable()
		}
		return literal(x.Val)
	case *hclsyntax.ScopeTraversalExpr:
		return e.Reference(x.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return Follow(e.Value(x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		return Get(e.Value(x.Collection), e.Value(x.Key))
	case *hclsyntax.ParenthesesExpr:
		return e.Value(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.Value(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return join(e.values(x.Parts...))
	case *hclsyntax.TemplateJoinExpr:
		return call("join", Text(""), e.Value(x.Tuple))
	case *hclsyntax.TupleConsExpr:
		return apply(Tuple, "", e.values(x.Exprs...)...)
	case *hclsyntax.ObjectConsExpr:
		return e.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return Text(name)
		}
		if _, isName := x.Wrapped.(*hclsyntax.ScopeTraversalExpr); isName && !x.ForceNonLiteral {
			return failure() // the engines refuse it as ambiguous
		}
		return e.Value(x.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(x)
	case *hclsyntax.BinaryOpExpr:
		return operate(x.Op, e.values(x.LHS, x.RHS))
	case *hclsyntax.UnaryOpExpr:
		return operate(x.Op, e.values(x.Val))
	case *hclsyntax.FunctionCallExpr:
		return e.function(x)
	case *hclsyntax.SplatExpr:
		return splat(e.Value(x.Source), e.level, func(_, item *Value) *Value { return e.with(map[string]*Value{splatItem: item}).Value(x.Each) })
	case *hclsyntax.AnonSymbolExpr:
		return cmp.Or(e.names[splatItem], unknowable())
	case *hclsyntax.ForExpr:
		return e.comprehension(x)
	default:
		return unknowable()
	}
}

func (e *Env) conditional(x *hclsyntax.ConditionalExpr) *Value {
	condition, yes, no := e.Value(x.Condition), e.Value(x.TrueResult), e.Value(x.FalseResult)
	// A branch that is an error wherever it is not taken gives the other no type.
	beside := func(other *Value, holds bool) *Value {
		return lazy(func() *Value {
			if FailsByCondition(other) && (Facts{}).And(condition, holds).Settle(other).Term().Op == Fail {
				return failure()
			}
			return other
		})
	}
	chosen := choose(condition, unified(yes, beside(no, true), 0), unified(no, beside(yes, false), 0))
	if _, known := truthOf(condition); known {
		return marked(chosen, OuterMarks(yes)|OuterMarks(no)) // the branch that is not taken still gives its marks
	}
	return chosen
}

func (e *Env) object(x *hclsyntax.ObjectConsExpr) *Value {
	var parts []*Value
	fields := map[string]*Value{}
	for _, item := range x.Items {
		key, value := e.Value(item.KeyExpr), e.Value(item.ValueExpr)
		if text, known := key.Term().Text(); known {
			fields[text] = value
		} else {
			parts, fields = append(parts, object("", fields), apply(Call, "pair", key, value)), map[string]*Value{}
		}
	}
	return merge(append(parts, object("", fields)))
}

// impure are the functions that give another value at each place or time.
var impure = []string{"timestamp", "uuid", "bcrypt", "plantimestamp"}

func (e *Env) function(x *hclsyntax.FunctionCallExpr) *Value {
	name, args := strings.TrimPrefix(x.Name, "core::"), e.values(x.Args...)
	if !isFunction(name) {
		return apply(Opaque, unknownFunction+name, args...)
	}
	if slices.Contains(impure, name) {
		return apply(Call, name, append(args, apply(Opaque, e.Decl.Address(), e.keys...))...)
	}
	for i, arg := range x.Args {
		if name == "can" || (name == "try" && i < len(args)-1) {
			args[i] = e.attempt(arg)
		}
	}
	if last := len(args) - 1; x.ExpandFinal {
		if args[last].Term().Op != Tuple {
			return apply(Call, name+"...", args...)
		}
		args = append(args[:last], args[last].Term().Args...)
	}
	return call(name, args...)
}

func (e *Env) comprehension(x *hclsyntax.ForExpr) *Value {
	collection := e.Value(x.CollExpr)
	inner := func(key, value *Value) *Env { return e.with(map[string]*Value{x.KeyVar: key, x.ValVar: value}) }
	if listed := unroll(x, collection, inner); listed != nil {
		return listed
	}
	key := anyKey(collection, e.level)
	each := inner(key, element(collection, key))
	if x.CondExpr == nil && !x.Group && x.KeyExpr != nil && each.Value(x.KeyExpr).ID() == key.ID() {
		return mapped(Object, collection, e.level, func(key, value *Value) *Value { return inner(key, value).Value(x.ValExpr) })
	}
	part := func(expr hclsyntax.Expression) *Value {
		if expr == nil {
			return Text("")
		}
		return each.Value(expr)
	}
	return apply(Each, fmt.Sprint("for ", x.KeyExpr != nil, x.Group), collection, part(x.KeyExpr), part(x.ValExpr), part(x.CondExpr))
}

// unroll returns the result of a for expression whose keys are all known, or nil.
func unroll(x *hclsyntax.ForExpr, collection *Value, inner func(key, value *Value) *Env) *Value {
	keys, values, known := entries(collection)
	if !known || x.Group {
		return nil
	}
	var elements []*Value
	fields := map[string]*Value{}
	for i := range keys {
		e := inner(keys[i], values[i])
		if x.CondExpr != nil {
			if kept, known := truthOf(e.Value(x.CondExpr)); !known {
				return nil
			} else if !kept {
				continue
			}
		}
		if elements = append(elements, e.Value(x.ValExpr)); x.KeyExpr != nil {
			key, known := e.Value(x.KeyExpr).Term().Text()
			if !known || fields[key] != nil {
				return nil
			}
			fields[key] = elements[len(elements)-1]
		}
	}
	if x.KeyExpr != nil {
		return object("", fields)
	}
	return apply(Tuple, "", elements...)
}
