package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
)

// Walk visits a value and its parts, each term once, and goes no deeper where visit returns false.
func Walk(v *Value, visit func(*Value) bool) {
	seen := map[*Term]bool{}
	var walk func(*Value)
	walk = func(v *Value) {
		if t := v.Term(); !seen[t] {
			if seen[t] = true; visit(v) {
				for _, arg := range t.Args {
					walk(arg)
				}
			}
		}
	}
	walk(v)
}

func holds(v *Value, test func(*Value) bool) (found bool) {
	Walk(v, func(part *Value) bool {
		found = found || test(part)
		return !found
	})
	return found
}

// Total reports whether a value is worked out without an error, whatever the variables are.
func Total(v *Value) bool {
	total := true
	Walk(v, func(part *Value) bool {
		switch t := part.Term(); t.Op {
		case Const, Input, Instance, Key, Ambient, Opaque:
			return false
		case Object, Tuple, Cond:
		case Template:
			total = total && !slices.ContainsFunc(t.Args, func(arg *Value) bool { return !NotNull(arg) })
		case Index:
			read, isRead := ReadOf(part)
			_, known := read.attribute()
			total = total && isRead && known && len(read.Path) == 1
			return false
		default:
			total = total && (Bare(part) != part || (t.Op == Call && isEncoding(t.Name)) || (t.Op == Convert && TypeOf(t.Args[0]).IsPrimitiveType() && t.Type == cty.String))
		}
		return total
	})
	return total
}

// NotNull reports whether a value is set. A root variable counts as set unless its default or its present value is empty.
func NotNull(v *Value) bool {
	switch t := v.Term(); t.Op {
	case Const:
		return !t.Literal.IsNull()
	case Input:
		return !isUnset(present(t.Decl)) &&
			(t.Decl.Arg("default") == nil || !isUnset(eval.Constant(t.Decl.Arg("default").Expr)))
	case Cond:
		return NotNull(t.Args[1]) && NotNull(t.Args[2])
	case Convert:
		return NotNull(t.Args[0])
	case Index:
		if read, ok := ReadOf(v); ok {
			attribute, known := read.attribute()
			return read.Object.Decl.Kind == graph.Data || (known && (attribute.Required || !attribute.Optional || read.Path[0] == "id"))
		}
		key, _ := t.Args[1].Term().Text()
		of := TypeOf(t.Args[0])
		return of.IsObjectType() && of.HasAttribute(key) && !of.AttributeOptional(key) && NotNull(t.Args[0])
	case Call:
		if Bare(v) != v || t.Name == "default" {
			return NotNull(t.Args[len(t.Args)-1])
		}
		return slices.Contains(textFunctions, t.Name) || t.Name == "merge" || t.Name == "concat" || t.Name == "coalesce"
	default:
		return true
	}
}

// IsSet is NotNull, and also rules out an empty text, which providers take for no value.
func IsSet(v *Value) bool {
	switch t := v.Term(); {
	case t.Op == Const:
		return !isUnset(t.Literal)
	case t.Op == Cond:
		return IsSet(t.Args[1]) && IsSet(t.Args[2])
	case t.Op == Convert || t.isCall("default") || Bare(v) != v:
		return IsSet(t.Args[0]) || (t.Name == "default" && t.Args[0].Term().Op == Index && IsSet(t.Args[1]))
	default:
		return NotNull(v) && !t.isCall("join")
	}
}

// isUnset reports whether a provider takes a value for no value at all.
func isUnset(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsKnown() && (v.IsNull() || v.RawEquals(cty.StringVal("")))
}

// KeysKnown reports whether the keys of a collection, or a count, are known before anything is applied.
func KeysKnown(v *Value) bool {
	switch t := v.Term(); {
	case t.Op == Object || t.Op == Tuple:
		return true
	case t.Op == Cond:
		return Planned(t.Args[0]) && KeysKnown(t.Args[1]) && KeysKnown(t.Args[2])
	case t.Op == Each && len(t.Args) == 2, t.isCall("length"):
		return KeysKnown(t.Args[0])
	case t.Op == Each:
		return KeysKnown(t.Args[0]) && Planned(t.Args[1]) && Planned(t.Args[3])
	case t.isCall("merge") || t.isCall("concat"):
		return Planned(v) || !slices.ContainsFunc(t.Args, func(arg *Value) bool { return arg.Term().Op == Call || !KeysKnown(arg) })
	default:
		return Planned(v)
	}
}

// Planned reports whether a value is known before anything is applied, and is no secret.
func Planned(v *Value) bool {
	return !holds(v, func(part *Value) bool { return part.Term().Op == Instance || isFleeting(part) })
}

// isFleeting reports whether a term must not be copied: it is secret, or differs from one run to the next.
func isFleeting(v *Value) bool {
	t := v.Term()
	return t.Op == Call && (t.isMarker() || slices.Contains(impure, t.Name))
}

// present returns the value that a root variable has in this run.
func present(variable config.Decl) cty.Value {
	return variable.Scope.Value(&hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: variable.Label}}})
}
