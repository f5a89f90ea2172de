package trace

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Total reports whether a value is worked out without an error, whatever the variables are.
func Total(v *Value) bool {
	total := true
	Walk(v, func(part *Value) bool {
		switch t := part.Term(); t.Op {
		case Const, Input, Instance, Key, Ambient:
			return false
		case Opaque:
			total = total && NotUnderstood(part) == ""
			return false
		case Index:
			total = total && isPresent(part)
			return false
		default:
			if t.isCall("try") && len(t.Args) > 0 {
				total = total && Total(t.Args[len(t.Args)-1])
				return false
			}
			total = total && takesArguments(part)
		}
		return total
	})
	return total
}

// isPresent reports whether an Index is an attribute of an object, or a key that the object's own argument has.
func isPresent(v *Value) bool {
	read, isRead := ReadOf(v)
	if !isRead {
		return false
	}
	if _, known := read.attribute(); len(read.Path) == 1 {
		return known
	}
	parent := v.Term().Args[0]
	source, found := SourceOf(parent)
	if !found || source.Doubt != "" || !isPresent(parent) {
		return false
	}
	// Some providers drop a key whose value is null.
	field := Bare(source.Value).Term().Field(read.Path[len(read.Path)-1])
	return field != nil && (NotNull(field) || TypeOf(parent) == cty.DynamicPseudoType)
}

// onAnyText are the functions that take any strings.
var onAnyText = strings.Fields(`base64encode basename endswith length lower md5 sha1 sha256 startswith strcontains
	title trim trimprefix trimspace trimsuffix upper`)

// takesArguments reports whether the outermost step of a value is no error, once its arguments are none.
func takesArguments(v *Value) bool {
	switch t := v.Term(); {
	case t.Op == Object || t.Op == Tuple || t.Op == Cond || Bare(v) != v:
		return true
	case t.Op == Template:
		return all(t.Args, NotNull)
	case t.Op == Convert && t.Type == cty.String:
		return TypeOf(t.Args[0]).IsPrimitiveType()
	case t.Op == Convert:
		return t.Type.IsSetType() && isTexts(v)
	case t.Op != Call || len(t.Args) == 0:
		return false
	case isEncoding(t.Name) || t.Name == "==" || t.Name == "!=" || t.Name == "default":
		return true
	case t.Name == "coalesce":
		last := t.Args[len(t.Args)-1]
		return last.Term().Op == Const && IsSet(last) && all(t.Args, isString)
	case t.Name == "join":
		return len(t.Args) == 2 && isText(t.Args[0]) && isTexts(t.Args[1])
	case t.Name == "format":
		text, known := t.Args[0].Term().Text()
		verbs := len(t.Args) - 1
		return known && strings.Count(text, "%") == verbs && strings.Count(text, "%s") == verbs && all(t.Args, isText)
	default:
		return slices.Contains(onAnyText, t.Name) && all(t.Args, isText)
	}
}

func isString(v *Value) bool { return TypeOf(v) == cty.String }

func isText(v *Value) bool { return isString(v) && NotNull(v) }

// isTexts reports whether a value is a list or set of strings that is spelled out.
func isTexts(v *Value) bool {
	t := Bare(v).Term()
	if t.Op == Convert && t.Type.IsSetType() && slices.Contains(textElements, t.Type.ElementType()) {
		t = t.Args[0].Term()
	}
	return t.Op == Tuple && all(t.Args, isText)
}

var textElements = []cty.Type{cty.String, cty.DynamicPseudoType}

func all(values []*Value, test func(*Value) bool) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return !test(v) })
}
