package unknown

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// failed reports whether a value stands for an error, which try would catch.
func failed(v cty.Value) bool { return v.Type() == cty.NilType }

func orVague(v cty.Value) cty.Value {
	if failed(v) {
		return cty.DynamicVal
	}
	return v
}

// vagueOnPanic is deferred around calls of cty, which panics on some odd mixtures of marks, nulls and unknowns.
func vagueOnPanic(v *cty.Value) {
	if recover() != nil {
		*v = cty.DynamicVal
	}
}

func truthOf(v cty.Value) (holds, known bool) { return eval.Bool(orVague(v)) }

// value works out an expression.
func (e *place) value(expr hclsyntax.Expression) (v cty.Value) {
	if expr == nil {
		return cty.DynamicVal
	}
	if e.work += stepWork; e.work > maxWork || e.depth > maxDepth {
		return e.tooCostly()
	}
	e.depth++
	defer func() { e.depth-- }()
	defer vagueOnPanic(&v)
	if v = e.compute(expr); failed(v) {
		return v
	}
	weight, affordable := eval.Weight(v)
	if e.work += weight; !affordable {
		return e.tooCostly()
	}
	return v
}

// operands works out several expressions, and reports whether none is an error.
func (e *place) operands(exprs ...hclsyntax.Expression) ([]cty.Value, bool) {
	values := make([]cty.Value, len(exprs))
	for i, expr := range exprs {
		if values[i] = e.value(expr); failed(values[i]) {
			return nil, false
		}
	}
	return values, true
}

// splatItem is the name that stands for the element of a splat.
const splatItem = "*"

func (e *place) compute(expr hclsyntax.Expression) cty.Value {
	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return x.Val
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(x)
	case *hclsyntax.RelativeTraversalExpr:
		return e.follow(e.value(x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		return e.index(e.value(x.Collection), e.value(x.Key))
	case *hclsyntax.ParenthesesExpr:
		return e.value(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.value(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.template(x)
	case *hclsyntax.TupleConsExpr:
		if elements, ok := e.operands(x.Exprs...); ok {
			return cty.TupleVal(elements)
		}
		return cty.NilVal
	case *hclsyntax.ObjectConsExpr:
		return e.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return cty.StringVal(name)
		}
		return e.value(x.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(x)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(x)
	case *hclsyntax.UnaryOpExpr:
		if v := e.value(x.Val); !failed(v) {
			return applied(&hclsyntax.UnaryOpExpr{Op: x.Op, Val: literal(v)}, lacking(v))
		}
		return cty.NilVal
	case *hclsyntax.FunctionCallExpr:
		return e.function(x)
	case *hclsyntax.SplatExpr:
		return e.splat(x)
	case *hclsyntax.AnonSymbolExpr:
		item, _ := e.bound(splatItem)
		return orVague(item)
	case *hclsyntax.ForExpr:
		return e.comprehension(x)
	default:
		return cty.DynamicVal
	}
}

func literal(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: bare(v)} }

// applied has hcl work out an expression of literals. What is unknown of the result is so for the given reasons.
func applied(expr hclsyntax.Expression, reasons []*reason) cty.Value {
	v, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.NilVal
	}
	return because(v, reasons)
}

func (e *place) index(collection, key cty.Value) cty.Value {
	if failed(collection) || failed(key) {
		return cty.NilVal
	}
	if o := e.objectOf(collection); o != nil {
		if name, known := eval.Text(key); known {
			return o.read(collection, name)
		}
		return cty.DynamicVal
	}
	inner, _ := collection.Unmark()
	if e.gloomy && inner.IsKnown() && (isVague(key) || (inner.Type().IsObjectType() && inner.Type().HasAttribute(anyKey+"0"))) {
		if _, elements, _ := e.entries(collection); len(elements) > 0 {
			return gloomiest(elements...)
		}
	}
	element, diags := hcl.Index(inner, bare(key), nil)
	switch {
	case diags.HasErrors():
		return cty.NilVal
	case !collection.IsKnown():
		return because(element, e.derived(lacking(collection), func(r *reason) { r.untyped = r.untyped || r.blurred }))
	case !key.IsKnown():
		return because(element, lacking(key))
	}
	return element
}

// gloomiest returns the one of some values of which a plan knows least.
func gloomiest(values ...cty.Value) cty.Value {
	values = slices.DeleteFunc(slices.Clone(values), failed)
	for _, test := range []func(cty.Value) bool{
		func(v cty.Value) bool { return lacking(v) != nil },
		func(v cty.Value) bool { return lacking(gaps(v)...) != nil },
		cty.Value.ContainsMarked,
	} {
		if i := slices.IndexFunc(values, test); i >= 0 {
			return values[i]
		}
	}
	return cty.DynamicVal
}

func (e *place) template(x *hclsyntax.TemplateExpr) cty.Value {
	parts, ok := e.operands(x.Parts...)
	if !ok {
		return cty.NilVal
	}
	literals := make([]hclsyntax.Expression, len(parts))
	for i, part := range parts {
		literals[i] = literal(part)
	}
	reasons := lacking(parts...)
	if holdsVague(parts...) {
		reasons = e.blurred(reasons)
	}
	return applied(&hclsyntax.TemplateExpr{Parts: literals}, reasons)
}

func (e *place) object(x *hclsyntax.ObjectConsExpr) cty.Value {
	fields := map[string]cty.Value{}
	var open []cty.Value
	for _, item := range x.Items {
		pair, ok := e.operands(item.KeyExpr, item.ValueExpr)
		if !ok {
			return cty.NilVal
		}
		if name, known := eval.Text(pair[0]); known {
			fields[name] = pair[1]
		} else {
			open = append(open, pair[0])
		}
	}
	if open != nil {
		return because(cty.DynamicVal, e.lost(e.opaque(lacking(open...)), Loss{e.decl(), x, ByKey}))
	}
	return cty.ObjectVal(fields)
}

// opaque returns reasons for a value of which the engine knows nothing, not even its type.
func (p *rehearsal) opaque(reasons []*reason) []*reason {
	return p.derived(reasons, func(r *reason) { r.blurred, r.untyped = false, false })
}

func (e *place) conditional(x *hclsyntax.ConditionalExpr) cty.Value {
	condition := e.value(x.Condition)
	if failed(condition) {
		return condition
	}
	yes, no := e.value(x.TrueResult), e.value(x.FalseResult)
	if holds, known := truthOf(condition); known {
		if !holds {
			yes, no = no, yes
		}
		return e.unified(yes, orVague(no))
	}
	reasons := lacking(condition)
	switch yes, no = orVague(yes), orVague(no); {
	case reasons == nil && e.gloomy:
		return gloomiest(yes, no)
	case reasons == nil && !yes.IsKnown() && !no.IsKnown() && lacking(yes) != nil && lacking(no) != nil:
		return because(cty.DynamicVal, e.derived(lacking(yes, no), func(r *reason) { r.blurred, r.untyped = true, true }))
	case (isVague(yes) || isVague(no)) && !e.gloomy: // two equal numbers, or two lists of one length, settle it
		reasons = nil
	}
	chosen := &hclsyntax.ConditionalExpr{Condition: literal(condition), TrueResult: literal(yes), FalseResult: literal(no)}
	return orVague(applied(chosen, e.lost(reasons, Loss{e.decl(), x, ByTest})))
}

// unified returns the branch that is taken, in a type that the other has too.
func (e *place) unified(taken, other cty.Value) cty.Value {
	if failed(taken) {
		return taken
	}
	both := &hclsyntax.ConditionalExpr{Condition: literal(cty.True), TrueResult: &hclsyntax.LiteralValueExpr{Val: taken}, FalseResult: literal(other)}
	v, diags := both.Value(nil)
	switch {
	case diags.HasErrors(): // stand-ins are not of the types that they stand for
		return taken
	case !v.IsKnown() && taken.IsKnown() && !taken.IsMarked():
		return bare(v)
	}
	return remarked(v, func(own []*reason) []*reason { return own })
}

func (e *place) binary(x *hclsyntax.BinaryOpExpr) cty.Value {
	sides, ok := e.operands(x.LHS, x.RHS)
	isLogic := x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr
	switch {
	case !ok && isLogic: // newer engines skip the error if the other side decides
		return cty.DynamicVal
	case !ok:
		return cty.NilVal
	}
	reasons := lacking(gaps(sides...)...)
	isTest := x.Op.Type == cty.Bool && !isLogic
	if !e.gloomy && mayBeSettled(x.Op, sides, reasons) {
		reasons = nil
	}
	if isTest {
		reasons = e.lost(e.opaque(reasons), Loss{e.decl(), x, ByTest})
	}
	if e.dated && lacking(sides...) != nil {
		return because(cty.UnknownVal(x.Op.Type), reasons)
	}
	return applied(&hclsyntax.BinaryOpExpr{Op: x.Op, LHS: literal(sides[0]), RHS: literal(sides[1])}, reasons)
}

// mayBeSettled reports whether the engine, which knows more than tfknot of the sides of an operator, may have its outcome.
func mayBeSettled(op *hclsyntax.Operation, sides []cty.Value, reasons []*reason) bool {
	switch {
	case slices.ContainsFunc(reasons, isBlurred):
		return (op != hclsyntax.OpLogicalAnd && op != hclsyntax.OpLogicalOr) || holdsVague(sides...)
	case !holdsVague(sides...):
		return false
	case op != hclsyntax.OpEqual && op != hclsyntax.OpNotEqual:
		return true
	}
	// Only a string of which nothing is known could be equal to any other.
	return !slices.ContainsFunc(sides, func(v cty.Value) bool { return lacking(v) != nil && bare(v).RawEquals(cty.UnknownVal(cty.String)) })
}

// entries lists a collection. One that is vague has, for a gloomy rehearsal, a single vague entry.
func (e *place) entries(collection cty.Value) (keys, values []cty.Value, known bool) {
	inner, _ := collection.Unmark()
	switch {
	case e.gloomy && !inner.IsKnown():
		return []cty.Value{cty.UnknownVal(cty.String)}, []cty.Value{cty.DynamicVal}, true
	case !inner.IsKnown() || inner.IsNull() || !inner.CanIterateElements() || e.objectOf(inner) != nil:
		return nil, nil, false
	}
	for key, value := range inner.Elements() {
		if inner.Type().IsSetType() {
			value = because(value, marksOf(collection))
			key = value
		}
		keys, values = append(keys, key), append(values, value)
	}
	return keys, values, true
}

func (e *place) splat(x *hclsyntax.SplatExpr) cty.Value {
	source := e.value(x.Source)
	if failed(source) {
		return source
	}
	kind, items := source.Type(), []cty.Value{source}
	switch isList := kind.IsListType() || kind.IsSetType() || kind.IsTupleType(); {
	case !source.IsKnown():
		if !isList && (slices.ContainsFunc(lacking(source), isBlurred) || isRefined(source)) {
			return cty.DynamicVal
		}
		return because(cty.DynamicVal, e.derived(lacking(source), func(r *reason) { r.untyped = true }))
	case source.IsNull() && isList:
		return cty.NilVal
	case source.IsNull():
		return cty.EmptyTupleVal
	case isList:
		_, items, _ = e.entries(source)
	}
	for i, item := range items {
		if items[i] = e.with(map[string]cty.Value{splatItem: item}).value(x.Each); failed(items[i]) {
			return cty.NilVal
		}
	}
	if (kind.IsListType() || kind.IsSetType()) && len(items) > 0 && cty.CanListVal(items) {
		return cty.ListVal(items)
	}
	return cty.TupleVal(items)
}

func (e *place) comprehension(x *hclsyntax.ForExpr) cty.Value {
	collection := e.value(x.CollExpr)
	if failed(collection) || collection.IsNull() {
		return cty.NilVal
	}
	keys, values, known := e.entries(collection)
	if reasons := lacking(collection); !known || (!collection.IsKnown() && reasons != nil) {
		return because(cty.DynamicVal, e.opaque(reasons))
	}
	var elements, filters, names []cty.Value
	groups := map[string][]cty.Value{}
	for i := range keys {
		inner := e.with(map[string]cty.Value{x.KeyVar: keys[i], x.ValVar: values[i]})
		if x.CondExpr != nil {
			filter := inner.value(x.CondExpr)
			switch kept, known := truthOf(filter); {
			case failed(filter):
				return filter
			case !known && (!e.gloomy || !isVague(filter)):
				filters = append(filters, filter)
				continue
			case known && !kept:
				continue
			}
		}
		pair, ok := inner.operands(x.KeyExpr, x.ValExpr)
		if !ok {
			return cty.NilVal
		}
		switch name, known := eval.Text(pair[0]); {
		case x.KeyExpr == nil:
			elements = append(elements, pair[1])
		case known:
			groups[name] = append(groups[name], pair[1])
		case e.gloomy && isVague(pair[0]):
			groups[anyKey+strconv.Itoa(i)] = pair[1:]
		default:
			names = append(names, pair[0])
		}
	}
	if filters != nil || names != nil {
		reasons := append(e.lost(lacking(names...), Loss{e.decl(), x, ByKey}), e.lost(lacking(filters...), Loss{e.decl(), x, ByFilter})...)
		return because(cty.DynamicVal, e.opaque(reasons))
	}
	if x.KeyExpr == nil {
		return cty.TupleVal(elements)
	}
	fields := map[string]cty.Value{}
	for name, group := range groups {
		if fields[name] = group[0]; x.Group {
			fields[name] = cty.TupleVal(group)
		}
	}
	return cty.ObjectVal(fields)
}
