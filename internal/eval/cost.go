package eval

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// What a value may cost. Regions, module sources and instance keys are far smaller.
const (
	// maxWeight bounds a value's elements plus a sixteenth of its text.
	maxWeight = 20_000
	// maxExponent bounds a number's binary exponent: writing out 1e10000000 takes minutes.
	maxExponent = 1024
	// maxRounds bounds how often the innermost of nested for expressions may run.
	maxRounds = 250_000
	// madeWidth is the length assumed for a collection that a function makes out of little.
	madeWidth = 400
)

type weight struct {
	total  int
	widest int // the length of the longest collection in it
}

// weigh measures a value, and stops soon after maxWeight.
func weigh(value cty.Value) weight {
	var w weight
	w.add(value)
	return w
}

func (w *weight) add(value cty.Value) {
	w.total++
	value, _ = value.Unmark()
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		w.total += len(value.AsString()) / 16
	case value.Type() == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
			w.total += maxWeight
		}
	case value.CanIterateElements():
		w.widest = max(w.widest, value.LengthInt())
		for elements := value.ElementIterator(); w.total <= maxWeight && elements.Next(); {
			_, element := elements.Element()
			w.add(element)
		}
	}
}

// bounded turns a value that is too large to compute with into an unknown one.
func bounded(value cty.Value) cty.Value {
	if weigh(value).total > maxWeight {
		return cty.DynamicVal
	}
	return value
}

// survey returns the functions in an expression that are not pure, and whether it is cheap enough to evaluate
// when the longest collection that it reads has the given length.
func survey(expr hclsyntax.Expression, widest int) (impure []string, affordable bool) {
	s := surveyor{widest: widest}
	_ = hclsyntax.Walk(expr, &s) // a surveyor reports no diagnostics
	return s.impure, !s.huge && math.Pow(float64(s.widest), float64(s.deepest)) <= maxRounds
}

type surveyor struct {
	impure         []string
	huge           bool
	widest         int
	depth, deepest int // of for expressions within the bodies of others
}

func (s *surveyor) Enter(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case hclsyntax.ChildScope:
		s.depth++
		s.deepest = max(s.deepest, s.depth)
	case *hclsyntax.TupleConsExpr:
		s.widest = max(s.widest, len(node.Exprs))
	case *hclsyntax.ObjectConsExpr:
		s.widest = max(s.widest, len(node.Items))
	case *hclsyntax.LiteralValueExpr:
		s.huge = s.huge || weigh(node.Val).total > maxWeight || hugeAsNumber(node.Val)
	case *hclsyntax.FunctionCallExpr:
		switch node.Name {
		case "range", "setproduct", "split", "regexall", "jsondecode", "csvdecode":
			s.widest = max(s.widest, madeWidth)
		}
		if _, pure := functions()[node.Name]; !pure {
			s.impure = append(s.impure, node.Name)
		}
	}
	return nil
}

func (s *surveyor) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, ok := node.(hclsyntax.ChildScope); ok {
		s.depth--
	}
	return nil
}

// hugeAsNumber reports whether arithmetic would turn a string into a number that is too large.
func hugeAsNumber(value cty.Value) bool {
	text, ok := String(value)
	if !ok {
		return false
	}
	number, err := cty.ParseNumberVal(text)
	return err == nil && weigh(number).total > maxWeight
}
