package eval

import (
	"regexp"

	"github.com/zclconf/go-cty/cty"
)

// What values may cost. Regions, module sources and instance keys are far below.
const (
	// maxWeight bounds a value's elements plus a sixteenth of its text.
	maxWeight = 20_000
	// maxExponent bounds a number's binary exponent: writing out 1e10000000 takes minutes.
	maxExponent = 1024
	// maxWork bounds the steps of one expression plus the weights of all their operands,
	// and maxTotalWork those of an Evaluator. A million take about a fifth of a second.
	maxWork      = 500_000
	maxTotalWork = 5_000_000
)

// hugeNumeral is a string that arithmetic would turn into a number far past maxExponent.
var hugeNumeral = regexp.MustCompile(`^[+-]?[\d.]+[eEpP][+-]?\d{4,}$`)

// weigh measures a value, and stops soon after maxWeight.
func weigh(value cty.Value) int { return addWeight(0, value) }

func addWeight(total int, value cty.Value) int {
	total++
	value, _ = value.Unmark()
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		if total += len(value.AsString()) / 16; total <= maxWeight && hugeNumeral.MatchString(value.AsString()) {
			total += maxWeight
		}
	case value.Type() == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
			total += maxWeight
		}
	case value.CanIterateElements():
		if value.Type().IsSetType() {
			const sorting = 8 // cty sorts a set, slowly, each time that it is read
			total += sorting * value.LengthInt()
		}
		if total+value.LengthInt() > maxWeight {
			return total + value.LengthInt()
		}
		for elements := value.ElementIterator(); total <= maxWeight && elements.Next(); {
			_, element := elements.Element()
			total = addWeight(total, element)
		}
	}
	return total
}

// bounded turns a value that is too large to compute with into an unknown one.
func bounded(value cty.Value) cty.Value {
	if weigh(value) > maxWeight {
		return cty.DynamicVal
	}
	return value
}

var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)

// costly reports whether a call could take far longer, or give far more, than the weight of its arguments suggests.
func costly(name string, args []cty.Value) bool {
	switch name {
	case "format", "formatlist":
		spec, _ := args[0].Unmark()
		if text, _ := String(spec); wideVerb.MatchString(text) {
			return true
		}
		return weigh(spec)*weigh(cty.TupleVal(args[1:])) > maxWeight
	case "distinct":
		return weigh(args[0])*weigh(args[0]) > maxWork
	case "toset":
		return weigh(args[0]) > maxWeight/4
	case "setproduct", "replace", "join", "regex", "regexall":
		product := 1
		for _, arg := range args {
			if product *= weigh(arg); product > maxWeight {
				return true
			}
		}
	case "split", "jsondecode", "csvdecode":
		return weigh(cty.TupleVal(args))*16 > maxWeight // each byte can become an element
	}
	return false
}
