package trace

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/catalog"
)

// This file has what the engines know of a value that is unknown: that it is not null, how it starts, how long it is.

// isSettled reports whether a plan knows the outcome of a test, however little it knows of the operands.
func isSettled(t *Term) bool {
	if t.Op == Cond { // as in the length of two equally long branches
		return t.Args[1].Term().Op == Const && TypeOf(t.Args[1]) == cty.Number && t.Args[1].ID() == t.Args[2].ID()
	}
	if t.Op != Call || len(t.Args) != 2 {
		return false
	}
	a, b := Bare(t.Args[0]), Bare(t.Args[1])
	switch t.Name {
	case "==", "!=":
		return surelyDiffers(a, b) || surelyDiffers(b, a)
	case ">":
		bound, _ := b.Term().Text()
		return bound == "0" && a.Term().isCall("length") && len(a.Term().Args) == 1 &&
			len(members(a.Term().Args[0])) > 0
	}
	return false
}

func surelyDiffers(v, other *Value) bool {
	if other.Term().isNull() {
		return isRefinedNotNull(v)
	}
	text, isText := other.Term().Text()
	return isText && !strings.HasPrefix(text, knownPrefix(v))
}

func isRefinedNotNull(v *Value) bool {
	if read, ok := ReadOf(v); ok {
		return read.Name() == "id" && catalog.IsBuiltIn(read.Object.Decl.Type)
	}
	t := v.Term()
	return t.Op == Template || t.isCall("coalesce") || (t.Op == Call && slices.Contains(refinedFunctions, t.Name))
}

var refinedFunctions = []string{"format", "join", "jsonencode", "lower", "upper"}

// knownPrefix returns the text that a value is known to start with.
func knownPrefix(v *Value) string {
	switch t := v.Term(); {
	case t.Op == Template:
		text, _ := t.Args[0].Term().Text()
		return text
	case t.isCall("format") && len(t.Args) > 0:
		text, _ := t.Args[0].Term().Text()
		prefix, _, _ := strings.Cut(text, "%")
		return prefix
	case t.isCall("jsonencode") && len(t.Args) == 1:
		if t.Args[0].Term().Op == Template {
			return `"`
		}
		return map[Op]string{Object: "{", Tuple: "["}[t.Args[0].Term().Op]
	}
	return ""
}

// members returns the elements that a set is made from, if they are spelled out.
func members(v *Value) []*Value {
	if t := v.Term(); t.Op == Convert && t.Type.IsSetType() && t.Args[0].Term().Op == Tuple {
		return t.Args[0].Term().Args
	}
	return nil
}

// lengthNeeds is Needs for the length of a collection, which a plan knows more often than its keys.
func lengthNeeds(collection *Value) []*Value {
	if len(members(collection)) == 1 {
		return nil
	}
	return keyNeeds(collection)
}

// flatNeeds is keyNeeds for the result of flatten, which has to know of each element whether it is a list.
func flatNeeds(v *Value, depth int) (needs []*Value) {
	switch t := v.Term(); {
	case t.Op == Object || TypeOf(v).IsPrimitiveType():
	case t.Op == Tuple && depth < maxNesting:
		for _, element := range t.Args {
			needs = append(needs, flatNeeds(element, depth+1)...)
		}
	case t.Op == Each && depth < maxNesting:
		element := t.Args[min(2, len(t.Args)-1)]
		needs = append(keyNeeds(v), flatNeeds(element, depth+1)...)
	case TypeOf(v).Equals(cty.List(cty.String)):
		needs = keyNeeds(v)
	default:
		needs = append(needs, v)
	}
	return needs
}
