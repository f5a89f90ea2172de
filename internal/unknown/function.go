package unknown

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfknot/tfknot/internal/eval"
)

var (
	// movers only move elements about, so they need the shapes of their arguments and no more.
	movers = strings.Fields("chunklist coalescelist concat element flatten formatlist keys merge reverse setproduct slice sort values zipmap")
	// choosers may have their result from one argument or element, whatever the others are.
	choosers = strings.Fields("coalescelist contains setproduct")
	// unevaluated need all of their arguments, and eval lacks them.
	unevaluated = strings.Fields("base64gzip base64sha256 base64sha512 file filebase64 fileexists fileset matchkeys sum transpose uuidv5")

	conversions = map[string]cty.Type{
		"tostring": cty.String, "tonumber": cty.Number, "tobool": cty.Bool,
		"tolist": cty.List(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType),
	}
)

func (e *place) function(x *hclsyntax.FunctionCallExpr) cty.Value {
	name := strings.TrimPrefix(x.Name, "core::")
	switch name {
	case "try", "can":
		return e.attempt(x, name)
	case "timestamp", "uuid", "bcrypt":
		return e.origin(cty.String, Cause{Attribute: name}).RefineNotNull()
	}
	args, ok := e.operands(x.Args...)
	if !ok {
		return cty.NilVal
	}
	if last := len(args) - 1; x.ExpandFinal && last >= 0 {
		_, elements, known := e.entries(args[last])
		if reasons := lacking(args[last]); !known || (!args[last].IsKnown() && reasons != nil) {
			return because(cty.DynamicVal, e.opaque(reasons))
		}
		args = append(args[:last], elements...)
	}
	if len(args) == 0 {
		return e.library(x, name, args)
	}
	switch wanted, converts := conversions[name]; {
	case name == "lookup" && len(args) > 1:
		return e.lookup(args)
	case slices.ContainsFunc(args, func(arg cty.Value) bool { return e.objectOf(arg) != nil }) && name != "coalesce":
		return cty.DynamicVal
	case converts && !args[0].IsKnown(): // whether what was known of it survives differs between releases
		return because(cty.UnknownVal(wanted), e.derived(lacking(args[0]), func(r *reason) { r.blurred = r.blurred || isRefined(args[0]) }))
	case converts:
		return e.converted(args[0], wanted, x)
	case name == "sensitive" || name == "nonsensitive":
		return args[0]
	case gaps(args...) == nil:
	case name == "length":
		return e.length(args[0])
	case name == "coalesce":
		return e.coalesce(args)
	case name == "alltrue" || name == "anytrue":
		return e.decided(args[0], name == "anytrue")
	case name == "one" && args[0].IsKnown() && !args[0].IsMarked() && args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0]
	case name == "one" && args[0].IsKnown():
		return cty.DynamicVal
	case name == "startswith" && (isRefined(args[0]) || slices.ContainsFunc(lacking(args[0]), isBlurred) || holdsVague(args...)):
		return cty.UnknownVal(cty.Bool)
	}
	return e.library(x, name, args)
}

// isRefined reports whether something is known of an unknown value besides its type.
func isRefined(v cty.Value) bool { return !bare(v).RawEquals(cty.UnknownVal(v.Type())) }

// library calls one of eval's functions.
func (e *place) library(x *hclsyntax.FunctionCallExpr, name string, args []cty.Value) cty.Value {
	moves := slices.Contains(movers, name)
	if e.gloomy && (name == "concat" || name == "merge" || name == "flatten") {
		args = withoutVague(args, name == "flatten")
	}
	v, ok, err := eval.Call(name, bare(cty.TupleVal(args)).AsValueSlice())
	if moves && err == nil && v.IsKnown() && !v.IsWhollyKnown() { // again, to see where the marks go
		v, ok, err = eval.Call(name, args)
	}
	switch {
	case err != nil && holdsVague(args...):
		return cty.DynamicVal
	case err != nil:
		return cty.NilVal
	case !ok && !slices.Contains(unevaluated, name) && !e.gloomy:
		return cty.DynamicVal
	}
	vague, reasons := holdsVague(args...), lacking(gaps(args...)...)
	if v.IsKnown() {
		return remarked(v, func(own []*reason) []*reason {
			if own == nil && !vague {
				return reasons
			}
			return own
		})
	}
	if moves {
		reasons = hiding(name, args, reasons, vague)
	}
	if vague && !e.gloomy && slices.Contains(choosers, name) {
		reasons = nil
	}
	if v.Type() != cty.DynamicPseudoType { // the engines' own functions say so, where eval's stand-ins may not
		v = v.RefineNotNull()
	}
	if vague || !ok || name == "index" {
		reasons = e.derived(reasons, func(r *reason) { r.blurred, r.untyped = true, r.untyped || v.Type() == cty.DynamicPseudoType })
	}
	hadShape := slices.ContainsFunc(args, func(arg cty.Value) bool {
		return lacking(gaps(arg)...) != nil && (arg.IsKnown() || arg.Type() == cty.String)
	})
	if hadShape && v.Type() != cty.String && (!moves || name == "flatten" || name == "zipmap") {
		kind := ByFunction
		if v.Type() == cty.Bool {
			kind = ByTest
		}
		reasons = e.lost(reasons, Loss{e.decl(), x, kind})
	}
	return because(v, reasons)
}

// withoutVague takes the vague ones among some collections to be empty, unless all are. deep also looks into lists.
func withoutVague(collections []cty.Value, deep bool) []cty.Value {
	var kept []cty.Value
	for _, v := range collections {
		if kind := v.Type(); deep && v.IsKnown() && !v.IsMarked() && !v.IsNull() && (kind.IsTupleType() || kind.IsListType()) {
			v = cty.TupleVal(withoutVague(v.AsValueSlice(), deep))
		}
		if !isVague(v) {
			kept = append(kept, v)
		}
	}
	if !slices.ContainsFunc(kept, cty.Value.ContainsMarked) {
		return collections
	}
	return kept
}

// hiding returns those of the reasons in a mover's arguments that hide the shape of its result.
func hiding(name string, args []cty.Value, all []*reason, vague bool) []*reason {
	hidden := args
	switch name {
	case "flatten":
		hidden = openLists(args[0])
	case "zipmap":
		hidden = append(gaps(args[0]), args[1:]...)
	case "formatlist":
		hidden = slices.DeleteFunc(slices.Clone(args), func(arg cty.Value) bool { return arg.Type().IsPrimitiveType() })
	}
	reasons := lacking(hidden...)
	if reasons == nil && !vague && name != "flatten" && !slices.ContainsFunc(all, func(r *reason) bool { return r.untyped }) {
		return all
	}
	if name == "formatlist" {
		return slices.DeleteFunc(reasons, func(r *reason) bool { return r.untyped })
	}
	return reasons
}

// openLists returns the parts of a list for which flatten cannot say how many elements they give.
func openLists(list cty.Value) (open []cty.Value) {
	if !list.IsKnown() || list.IsMarked() {
		return []cty.Value{list}
	}
	for _, element := range list.AsValueSlice() {
		switch kind := element.Type(); {
		case element.IsNull():
		case kind.IsListType() || kind.IsSetType() || kind.IsTupleType():
			open = append(open, openLists(element)...)
		case kind == cty.DynamicPseudoType && !slices.ContainsFunc(lacking(element), func(r *reason) bool { return r.untyped }):
			open = append(open, element)
		}
	}
	return open
}

// attempt is try or can, which give up on an argument of which any part is unknown.
func (e *place) attempt(x *hclsyntax.FunctionCallExpr, name string) cty.Value {
	for i, arg := range x.Args {
		v := e.value(arg)
		switch {
		case failed(v) && name == "can":
			return cty.False
		case failed(v):
			continue
		case gaps(v) == nil && name == "can":
			return cty.True
		case gaps(v) == nil:
			return v
		}
		reasons := e.opaque(lacking(gaps(v)...))
		if v.IsKnown() && name == "try" {
			reasons = e.lost(reasons, Loss{e.decl(), x, ByFunction})
		}
		switch {
		case name == "can":
			return because(cty.UnknownVal(cty.Bool), e.lost(reasons, Loss{e.decl(), x, ByTest}))
		case reasons != nil:
			return because(cty.DynamicVal, reasons)
		case e.gloomy && !v.IsKnown() && i+1 < len(x.Args):
			return gloomiest(e.attempt(&hclsyntax.FunctionCallExpr{Args: x.Args[i+1:], NameRange: x.NameRange, Name: x.Name, CloseParenRange: x.CloseParenRange}, name))
		case e.gloomy:
			return v
		}
		return cty.DynamicVal
	}
	return cty.NilVal
}

func (e *place) length(v cty.Value) cty.Value {
	inner, kind, reasons := bare(v), v.Type(), lacking(v)
	switch {
	case kind.IsObjectType():
		return cty.NumberIntVal(int64(len(kind.AttributeTypes())))
	case kind.IsTupleType() || kind.IsCollectionType():
		return because(inner.Length(), reasons)
	case kind == cty.String:
		length, _ := stdlib.Strlen(inner) // it takes any string
		return because(length, reasons)
	default:
		return because(cty.UnknownVal(cty.Number).RefineNotNull(), reasons)
	}
}

func (e *place) lookup(args []cty.Value) cty.Value {
	if !args[0].IsKnown() || !args[1].IsKnown() {
		if e.gloomy && lacking(args[:2]...) == nil {
			return gloomiest(append([]cty.Value{e.index(args[0], args[1])}, args[2:]...)...)
		}
		return because(cty.DynamicVal, e.derived(lacking(args[:2]...), func(r *reason) { r.untyped = true }))
	}
	v := e.index(args[0], args[1])
	if failed(v) && len(args) > 2 && !args[0].IsNull() {
		return args[2]
	}
	return v
}

func (e *place) coalesce(args []cty.Value) cty.Value {
	for i, arg := range args {
		switch {
		case isVague(arg) && e.gloomy:
			return gloomiest(args[i:]...)
		case isVague(arg):
			return cty.DynamicVal
		case !arg.IsKnown() && arg.Type() == cty.DynamicPseudoType:
			return because(arg, e.derived(lacking(arg), func(r *reason) { r.blurred, r.untyped = true, true }))
		case !arg.IsKnown():
			return because(cty.UnknownVal(arg.Type()).RefineNotNull(), lacking(arg))
		case !arg.IsNull() && !arg.RawEquals(cty.StringVal("")):
			return arg
		}
	}
	return cty.NilVal
}

// decided is alltrue or anytrue. The first stops at an unknown element, and the second looks on for one that is true.
func (e *place) decided(list cty.Value, deciding bool) cty.Value {
	_, elements, known := e.entries(list)
	open := []cty.Value{list}
	if known && list.IsKnown() {
		open = nil
		for _, element := range elements {
			if holds, known := truthOf(element); !known {
				open = append(open, element)
			} else if holds == deciding && (deciding || open == nil) {
				return cty.BoolVal(deciding)
			}
		}
	}
	if holdsVague(open...) && !e.gloomy {
		open = nil
	}
	return because(cty.UnknownVal(cty.Bool).RefineNotNull(), lacking(open...))
}
