package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// attempt returns the value of an expression whose errors try or can catch. The engine works out all of an object to
// pick one key, while a term keeps only that key. So any part that may fail and is not in the term is put beside it.
func (e *Env) attempt(expr hclsyntax.Expression) *Value {
	v := guardsFirst(e.Value(expr), 0)
	risks := slices.DeleteFunc(e.values(eagerParts(expr)...), func(part *Value) bool {
		return !mayFail(part) || v.Term().Op == Fail || (v.Term().Op != Cond && surelyWorksOut(v, part))
	})
	if len(risks) == 0 {
		return v
	}
	return apply(Call, "attempt", append([]*Value{v}, risks...)...)
}

// FailsByCondition reports whether a value is an error in one branch, as a read of an instance that may be missing is.
func FailsByCondition(v *Value) bool {
	t := v.Term()
	return t.Op == Cond && (t.Args[1].Term().Op == Fail || t.Args[2].Term().Op == Fail)
}

// guardsFirst turns f(c ? x : error) into c ? f(x) : error, so that a try around it comes apart too.
func guardsFirst(v *Value, depth int) *Value {
	t := v.Term()
	isStrict := t.Op == Template || (t.Op == Call && isFunction(t.Name) && t.Name != "try" && t.Name != "can")
	for i := 0; isStrict && depth < maxNesting && i < min(len(t.Args), maxNesting); i++ {
		if arg := guardsFirst(t.Args[i], depth+1); FailsByCondition(arg) {
			return distribute(arg.Term(), func(branch *Value) *Value {
				args := slices.Replace(slices.Clone(t.Args), i, i+1, branch)
				switch {
				case branch.Term().Op == Fail:
					return branch
				case t.Op == Template:
					return join(args)
				default:
					return call(t.Name, args...)
				}
			})
		}
	}
	return v
}

// eagerParts returns the elements, conditions and defaults in an expression, but for those in a for expression.
func eagerParts(expr hclsyntax.Expression) (parts []hclsyntax.Expression) {
	var loops []hcl.Range
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // the visitor has no diagnostics
		switch x := node.(type) {
		case *hclsyntax.ForExpr:
			loops = append(loops, x.Range())
		case *hclsyntax.TupleConsExpr:
			parts = append(parts, x.Exprs...)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range x.Items {
				parts = append(parts, item.ValueExpr)
			}
		case *hclsyntax.ConditionalExpr:
			parts = append(parts, x.Condition)
		case *hclsyntax.FunctionCallExpr:
			if x.Name == "lookup" && len(x.Args) > 2 {
				parts = append(parts, x.Args[2])
			}
		}
		return nil
	})
	return slices.DeleteFunc(parts, func(part hclsyntax.Expression) bool {
		start := part.Range().Start.Byte
		return slices.ContainsFunc(loops, func(loop hcl.Range) bool {
			return loop.Start.Byte < start && start < loop.End.Byte
		})
	})
}

// mayFail reports whether a value holds an error, or picks an element that may not be there.
func mayFail(v *Value) bool { return holds(v, isRisk) }

func isRisk(v *Value) bool {
	t := v.Term()
	if t.Op != Index {
		return t.Op == Fail || t.isCall("element") || t.isCall("one")
	}
	read, isRead := ReadOf(v)
	return !TypeOf(t.Args[0]).IsObjectType() && (!isRead || len(read.Path) > 1)
}

// surelyWorksOut reports whether a value has a part that is outside any branch or fallback, so that its error counts.
func surelyWorksOut(v, part *Value) (found bool) {
	Walk(v, func(inner *Value) bool {
		t := inner.Term()
		found = found || inner.ID() == part.ID()
		return !found && t.Op != Cond && t.Op != Each && !t.isCall("try") && !t.isCall("can")
	})
	return found
}

// addsRisk reports whether a condition may fail in a way that an earlier value, which did not need it, could not.
func addsRisk(before, condition *Value) bool {
	return holds(condition, func(part *Value) bool { return isRisk(part) && !surelyWorksOut(before, part) })
}
