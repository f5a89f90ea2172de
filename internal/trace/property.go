package trace

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/syntax"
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

// NotNull reports whether a value is set. A root variable counts as set unless a file shows that it may be empty.
func NotNull(v *Value) bool {
	switch t := v.Term(); t.Op {
	case Const:
		return !t.Literal.IsNull()
	case Input:
		return !slices.ContainsFunc(samplesOf(v), isUnset)
	case Opaque:
		return !t.isUndeclared()
	case Cond:
		return NotNull(t.Args[1]) && NotNull(t.Args[2])
	case Convert:
		return NotNull(t.Args[0])
	case Index:
		if read, ok := ReadOf(v); ok {
			if source, found := SourceOf(v); found && source.Doubt == "" && isEcho(read) {
				return NotNull(source.Value)
			}
			attribute, known := read.attribute()
			return read.Object.Decl.Kind == graph.Data || (known && (attribute.Required || !attribute.Optional || read.Path[0] == "id"))
		}
		key, _ := t.Args[1].Term().Text()
		of := TypeOf(t.Args[0])
		isRequired := of.IsObjectType() && of.HasAttribute(key) && !of.AttributeOptional(key)
		return isRequired && NotNull(t.Args[0]) && !slices.ContainsFunc(samplesOf(v), isUnset)
	case Call:
		if Bare(v) != v || t.Name == "default" {
			return NotNull(t.Args[len(t.Args)-1])
		}
		if t.Name == "try" {
			return all(t.Args, NotNull)
		}
		return slices.Contains(textFunctions, t.Name) || slices.Contains(neverNull, t.Name)
	default:
		return true
	}
}

var neverNull = []string{"merge", "concat", "coalesce", "length", "==", "!="}

// isEcho reports whether a read is null if its argument is, since no schema says otherwise.
func isEcho(read Read) bool {
	attribute, known := read.attribute()
	return !known || attribute.Type == cty.DynamicPseudoType || (attribute.Optional && read.Path[0] != "id")
}

// samplesOf returns the values that a root variable, or an attribute of one, is seen to have: in this run, as its
// default, and in the variable files and tests beside the root.
func samplesOf(v *Value) (samples []cty.Value) {
	switch t := Bare(v).Term(); t.Op {
	case Input:
		if arg := t.Decl.Arg("default"); arg != nil {
			samples = append(samples, eval.Constant(arg.Expr))
		}
		for _, sample := range t.Decl.Scope.Tree.Samples(t.Decl.Label) {
			if !sample.IsNull() || !syntax.RefusesNull(t.Decl.Block) {
				samples = append(samples, sample)
			}
		}
		samples = append(samples, present(t.Decl))
	case Index:
		key, _ := t.Args[1].Term().Text()
		for _, sample := range samplesOf(t.Args[0]) {
			sample, _ = sample.Unmark()
			if !sample.IsNull() && sample.Type().IsObjectType() && sample.Type().HasAttribute(key) {
				samples = append(samples, sample.GetAttr(key))
			}
		}
	}
	return samples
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
	case t.isCall("try"):
		return all(t.Args, IsSet)
	default:
		return NotNull(v) && !t.isCall("join")
	}
}

// isUnset reports whether a provider takes a value for no value at all.
func isUnset(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsKnown() && (v.IsNull() || v.RawEquals(cty.StringVal("")))
}

// isImpure reports whether a term differs from one run to the next, and so must not be copied.
func isImpure(v *Value) bool { return v.Term().Op == Call && slices.Contains(impure, v.Term().Name) }

// present returns the value that a root variable has in this run.
func present(variable config.Decl) cty.Value {
	return variable.Scope.Value(syntax.Variable(variable.Label))
}
