package trace

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/eval"
)

// choose is a conditional.
func choose(condition, yes, no *Value) *Value {
	switch holds, known := truthOf(condition); {
	case known && holds:
		return yes
	case known:
		return no
	case condition.Term().Op == Convert && condition.Term().Type == cty.Bool:
		return choose(condition.Term().Args[0], yes, no)
	case condition.Term().isCall("!"):
		return choose(condition.Term().Args[0], no, yes)
	default:
		return conditional(condition, yes, no)
	}
}

func conditional(condition, yes, no *Value) *Value {
	t := Term{Op: Cond, Args: []*Value{condition, yes, no}, spread: 1}
	for _, branch := range t.Args[1:] {
		if branch.Term().Op == Cond {
			t.spread += branch.Term().spread
		}
	}
	if t.spread >= maxBranches {
		return apply(Call, "?:", t.Args...)
	}
	return of(t)
}

func truthOf(v *Value) (holds, known bool) {
	if t := v.Term(); t.Op == Const {
		return eval.Bool(t.Literal)
	}
	return false, false
}

// distribute applies something to each branch of a conditional.
func distribute(t *Term, change func(branch *Value) *Value) *Value {
	branch := func(i int) *Value { return lazy(func() *Value { return change(t.Args[i]) }) }
	return conditional(t.Args[0], branch(1), branch(2))
}

// unified is one branch of a conditional, which is converted to a type that the other branch has too.
func unified(branch, other *Value, depth int) *Value {
	return lazy(func() *Value {
		t, o := branch.Term(), other.Term()
		if (t.Op != Tuple && t.Op != Object) || o.isPlainNull() || o.Op == Fail {
			if (o.Op == Tuple || o.Op == Object) && t.Op != Fail && !t.isNull() {
				return unifiedWhole(branch, other, depth)
			}
			return among(branch, []*Value{other})
		}
		converted, peers := Term{Op: t.Op, Name: collectionName[t.Op], Keys: t.Keys}, slices.Concat(t.Args, []*Value{apply(Call, "element", other)})
		if o.Op == t.Op {
			peers = slices.Concat(t.Args, o.Args)
		}
		for i, arg := range t.Args {
			if t.head() == o.head() && t.Name == "" && depth < maxNesting {
				converted.Name, converted.Args = "", append(converted.Args, unified(arg, o.Args[i], depth+1))
			} else {
				converted.Args = append(converted.Args, among(arg, peers))
			}
		}
		return of(converted)
	})
}

// unifiedWhole is unified for a collection that is not written out, beside one that is.
func unifiedWhole(branch, other *Value, depth int) *Value {
	kind := TypeOf(branch)
	fits := func(v *Value) bool { return !kind.HasDynamicTypes() && TypeOf(v).Equals(kind.ElementType()) }
	switch t := branch.Term(); {
	case kind.IsCollectionType() && all(other.Term().Args, fits):
		return branch
	case t.Op == Cond:
		return distribute(t, func(inner *Value) *Value { return unified(inner, other, depth) })
	default:
		return apply(Call, "unify", branch, other)
	}
}

// join is a template.
func join(parts []*Value) *Value {
	var flat []*Value
	for _, part := range parts {
		if t := part.Term(); t.Op == Convert && t.Type == cty.String {
			part = t.Args[0]
		}
		text, isText := part.Term().Text()
		switch {
		case part.Term().Op == Fail:
			return part
		case !isText || text != "":
			flat = append(flat, part)
		}
	}
	t := Term{Op: Template, Args: flat}
	for _, part := range flat {
		t.spread += 1 + piecesIn(part)
	}
	switch {
	case len(flat) == 0:
		return Text("")
	case len(flat) == 1:
		return convert(flat[0], cty.String, nil)
	case t.spread > maxParts:
		return apply(Call, "format", flat...)
	default:
		return of(t)
	}
}

func piecesIn(v *Value) int {
	if t := v.Term(); t.Op == Convert {
		return piecesIn(t.Args[0])
	}
	return v.Term().spread
}

func operate(op *hclsyntax.Operation, args []*Value) *Value {
	name := operators[op]
	for i, arg := range args {
		other := args[len(args)-1-i]
		if holds, known := truthOf(arg); known && (name == "&&" || name == "||") {
			if holds == (name == "||") {
				return marked(constant(cty.BoolVal(holds)), OuterMarks(other))
			}
			return As(other, cty.Bool)
		}
		if t := arg.Term(); t.Op == Cond && other.Term().Op == Const && t.Args[1].Term().Op == Const && t.Args[2].Term().Op == Const {
			return asCondition(distribute(t, func(branch *Value) *Value { return operate(op, slices.Replace(slices.Clone(args), i, i+1, branch)) }))
		}
	}
	if (name == "==" || name == "!=") && all(args, holdsEmptyCollection) {
		return apply(Call, name, args...) // it depends on the types of their elements, which a term does not keep
	}
	return fold(name, args, func(exprs []hclsyntax.Expression) hclsyntax.Expression {
		if len(exprs) == 1 {
			return &hclsyntax.UnaryOpExpr{Op: op, Val: exprs[0]}
		}
		return &hclsyntax.BinaryOpExpr{Op: op, LHS: exprs[0], RHS: exprs[1]}
	})
}

func holdsEmptyCollection(v *Value) bool {
	_, known := concrete(v)
	return known && holds(v, func(part *Value) bool {
		t := part.Term()
		return (t.Op == Tuple || t.Op == Object) && t.Name != "" && len(t.Args) == 0
	})
}

// asCondition turns c ? true : false into c.
func asCondition(v *Value) *Value {
	if v.Term().Op != Cond {
		return v
	}
	args := v.Term().Args
	yes, knownYes := truthOf(args[1])
	no, knownNo := truthOf(args[2])
	switch {
	case !knownYes || !knownNo:
		return v
	case yes == no:
		return args[1]
	case yes:
		return As(args[0], cty.Bool)
	default:
		return apply(Call, "!", args[0])
	}
}

// fold works out a function whose arguments are all known.
func fold(name string, args []*Value, build func([]hclsyntax.Expression) hclsyntax.Expression) *Value {
	exprs := make([]hclsyntax.Expression, len(args))
	for i, arg := range args {
		known, ok := concrete(arg)
		if !ok {
			return apply(Call, name, args...)
		}
		exprs[i] = &hclsyntax.LiteralValueExpr{Val: known}
	}
	if v := eval.Constant(build(exprs)); v.IsWhollyKnown() && !v.ContainsMarked() {
		return literal(v)
	}
	return apply(Call, name, args...)
}

var conversions = map[string]cty.Type{
	"tostring": cty.String, "tonumber": cty.Number, "tobool": cty.Bool,
	"tolist": cty.List(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType),
}

// pickers are the functions that take a value from a list, or put lists together.
var pickers = []string{"one", "length", "element", "concat", "join", "coalescelist"}

func call(name string, args ...*Value) *Value {
	isConditional := func(v *Value) bool { return v.Term().Op == Cond }
	switch wanted, converts := conversions[name]; {
	case len(args) == 0:
		return apply(Call, name)
	case converts:
		return convert(args[0], wanted, nil)
	case name == "try":
		return try(args)
	case name == "merge":
		return merge(args)
	case name == "lookup" && len(args) > 1 && args[1].Term().Op == Const:
		return lookup(args)
	case name == "coalesce" && len(args) == 2 && isFlag(args[0]) && isComparison(args[1]):
		if args[0].Term().isNull() {
			return args[1]
		}
		return marked(args[0], MarksOf(args[1]))
	case name == "sensitive":
		return marked(args[0], Sensitive)
	case isEncoding(name) || name == "nonsensitive" || name == "can":
		return apply(Call, name, args...) // the keys inside stay in sight
	case !slices.Contains(pickers, name):
	case slices.ContainsFunc(args, isConditional):
		if i := slices.IndexFunc(args, isConditional); !slices.ContainsFunc(args[i+1:], isConditional) {
			return distribute(args[i].Term(), func(branch *Value) *Value { return call(name, slices.Replace(slices.Clone(args), i, i+1, branch)...) })
		}
	default:
		if picked := pick(name, args); picked != nil {
			return picked
		}
	}
	return fold(name, args, func(exprs []hclsyntax.Expression) hclsyntax.Expression {
		return &hclsyntax.FunctionCallExpr{Name: name, Args: exprs}
	})
}

func isFlag(v *Value) bool { return v.Term().Op == Const && TypeOf(v) == cty.Bool }

// isComparison reports whether a value is true or false, and never null or an error.
func isComparison(v *Value) bool {
	t := v.Term()
	return (isFlag(v) && !t.isNull()) || ((t.isCall("==") || t.isCall("!=")) && !mayFail(v))
}

// lookup works out that function for a constant key.
func lookup(args []*Value) *Value {
	in := func(collection *Value) *Value { return lookup(append([]*Value{collection}, args[1:]...)) }
	key, _ := args[1].Term().Text()
	switch t := args[0].Term(); {
	case t.Op == Fail || t.isNull():
		return failure()
	case t.isMarker():
		return marked(in(t.Args[0]), markers[t.Name])
	case slices.ContainsFunc(args[2:], mayFail): // the default is worked out even where the key is there
	case t.Op == Cond:
		return distribute(t, in)
	case t.Op != Object:
	case t.Field(key) != nil || len(args) == 2:
		return Get(args[0], args[1])
	case t.Name == "" || args[2].Term().isNull() || (len(t.Args) > 0 && sameType(args[2], t.Args[0], 0)):
		return args[2] // that of a map would be converted to the type of its elements
	}
	return apply(Call, "lookup", args...)
}

func isEncoding(function string) bool { return function == "jsonencode" || function == "yamlencode" }

// pick works out one of the pickers on lists whose lengths are known, or returns nil.
func pick(name string, args []*Value) *Value {
	first, last := args[0].Term(), args[len(args)-1].Term()
	switch {
	case name == "length" && (first.Op == Tuple || first.Op == Object):
		return number(len(first.Args))
	case name == "join" && len(args) == 2 && last.Op == Tuple && len(last.Args) <= 1:
		return join(last.Args)
	case first.Op != Tuple:
	case name == "one" && len(first.Args) == 0:
		return constant(cty.NullVal(cty.DynamicPseudoType))
	case name == "one" && len(first.Args) == 1:
		return first.Args[0]
	case name == "element" && len(first.Args) > 0:
		text, _ := last.Text()
		if i, err := strconv.Atoi(text); err == nil && i >= 0 {
			return first.Args[i%len(first.Args)]
		}
	case name == "coalescelist" && len(first.Args) > 0:
		return args[0]
	case name == "coalescelist" && len(args) > 1:
		return call(name, args[1:]...)
	case name == "concat":
		var all []*Value
		for _, arg := range args {
			if all = append(all, arg.Term().Args...); arg.Term().Op != Tuple || (arg.Term().Name != "" && len(args) > 1) || len(all) > maxParts {
				return nil
			}
		}
		return apply(Tuple, first.Name, all...)
	}
	return nil
}

func try(args []*Value) *Value {
	switch t := args[0].Term(); {
	case len(args) == 1:
		return args[0]
	case t.Op == Fail:
		return try(args[1:])
	case t.Op == Cond:
		return distribute(t, func(branch *Value) *Value { return try(append([]*Value{branch}, args[1:]...)) })
	case Total(args[0]):
		return args[0]
	default:
		return apply(Call, "try", args...)
	}
}
