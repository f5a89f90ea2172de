package trace

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
)

// textFunctions always give a string.
var textFunctions = []string{
	"base64encode", "base64sha256", "basename", "cidrhost", "cidrsubnet", "file", "format", "join", "jsonencode", "lower", "md5", "replace", "sha1", "sha256",
	"substr", "templatefile", "title", "trim", "trimprefix", "trimspace", "trimsuffix", "upper", "yamlencode",
}

// TypeOf returns the type of a value, which is cty.DynamicPseudoType where that is not known.
func TypeOf(v *Value) cty.Type {
	t := v.Term()
	if t.kind == nil {
		t.kind = new(typeOf(v))
	}
	return *t.kind
}

func typeOf(v *Value) cty.Type {
	switch t := v.Term(); {
	case t.Op == Const:
		return t.Literal.Type()
	case t.Op == Input || t.Op == Convert:
		return t.Type
	case t.Op == Template || t.Op == Ambient || (t.Op == Call && slices.Contains(textFunctions, t.Name)):
		return cty.String
	case Bare(v) != v, t.Op == Cond && TypeOf(t.Args[2]).Equals(TypeOf(t.Args[1])):
		return TypeOf(t.Args[len(t.Args)-1])
	case t.Op == Call && slices.Contains([]string{"length", "+", "-", "*", "/", "%", "max", "min"}, t.Name):
		return cty.Number
	case t.Op == Call && slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "!", "&&", "||", "contains", "can"}, t.Name):
		return cty.Bool
	case t.Op == Key && t.Args[0].Term().isCall("range"):
		return cty.Number
	case t.Op == Key:
		if of := TypeOf(t.Args[0]); of.IsMapType() || of.IsObjectType() || t.Args[0].Term().Op == Object {
			return cty.String
		} else if of.IsSetType() {
			return of.ElementType()
		}
	case t.Op == Index:
		if read, ok := ReadOf(v); ok {
			if attribute, known := read.attribute(); known {
				return attribute.Type
			}
		}
		key, _ := t.Args[1].Term().Text()
		if of := TypeOf(t.Args[0]); of.IsObjectType() && of.HasAttribute(key) {
			return of.AttributeType(key)
		} else if of.IsCollectionType() {
			return of.ElementType()
		}
	}
	return cty.DynamicPseudoType
}

// As returns a value converted to a type.
func As(v *Value, wanted cty.Type) *Value { return convert(v, wanted, nil) }

func convert(v *Value, wanted cty.Type, defaults *typeexpr.Defaults) *Value {
	if wanted == cty.DynamicPseudoType {
		return v
	}
	return lazy(func() *Value {
		t := v.Term()
		switch {
		case t.Op == Fail || (defaults == nil && TypeOf(v).Equals(wanted)):
			return v
		case t.isNull():
			return of(Term{Op: Const, Literal: cty.NullVal(wanted.WithoutOptionalAttributesDeep()), Unconverted: v})
		case t.Op == Cond:
			return distribute(t, func(branch *Value) *Value { return convert(branch, wanted, defaults) })
		case t.isMarker():
			return marked(convert(t.Args[0], wanted, defaults), markers[t.Name])
		case t.Op == Object && wanted.IsObjectType():
			return convertObject(t, wanted, defaults)
		case (t.Op == Object && wanted.IsMapType()) || (t.Op == Tuple && wanted.IsListType()):
			converted := Term{Op: t.Op, Name: collectionName[t.Op], Keys: t.Keys}
			for _, arg := range t.Args {
				if wanted.ElementType().HasDynamicTypes() {
					arg = among(arg, t.Args)
				}
				converted.Args = append(converted.Args, convert(arg, wanted.ElementType(), inner(defaults, "")))
			}
			return of(converted)
		}
		if known, ok := concrete(v); ok && defaults == nil {
			if converted, err := ctyconvert.Convert(known, wanted); err == nil {
				folded := literal(converted)
				folded.term.Unconverted = v
				return folded
			}
		}
		converted := Term{Op: Convert, Type: wanted, Args: []*Value{v}}
		if wanted.Equals(conversions["toset"]) && t.Op == Tuple && all(t.Args, isString) {
			converted.Type = cty.Set(cty.String)
		}
		if defaults != nil {
			converted.Args = append(converted.Args, defaultsOf(defaults))
		}
		return of(converted)
	})
}

// among returns a value as it is once it and its peers are given one type, as the elements of a list are.
func among(v *Value, peers []*Value) *Value {
	return lazy(func() *Value {
		own, alike, hasText := TypeOf(v), true, false
		for _, peer := range peers {
			if t := peer.Term(); peer != v && t.Op != Fail && !t.isPlainNull() {
				alike, hasText = alike && sameType(v, peer, 0), hasText || TypeOf(peer) == cty.String
			}
		}
		switch t := v.Term(); {
		case alike || own == cty.String || t.Op == Fail:
			return v
		case hasText:
			return convert(v, cty.String, nil)
		case t.isNull():
			return of(Term{Op: Const, Name: "typed", Literal: cty.NullVal(cty.DynamicPseudoType)}) // as its peers are
		default:
			return apply(Call, "unify", append([]*Value{v}, peers...)...)
		}
	})
}

// maxNesting is how deep the types of two values are held against each other.
const maxNesting = 4

// sameType reports whether two values surely need no conversion to each other.
func sameType(a, b *Value, depth int) bool {
	x, y := a.Term(), b.Term()
	switch {
	case x.Op == Instance && y.Op == Instance:
		return x.Decl.Type == y.Decl.Type
	case (x.Op == Object || x.Op == Tuple) && x.head() == y.head() && depth < maxNesting:
		return slices.EqualFunc(x.Args, y.Args, func(a, b *Value) bool { return sameType(a, b, depth+1) })
	default:
		return a.ID() == b.ID() || (!TypeOf(a).HasDynamicTypes() && TypeOf(a).Equals(TypeOf(b)))
	}
}

func inner(defaults *typeexpr.Defaults, key string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[key]
}

func defaultsOf(defaults *typeexpr.Defaults) *Value {
	fields := map[string]*Value{}
	for key, value := range defaults.DefaultValues {
		fields[key] = literal(value)
	}
	for key, child := range defaults.Children {
		fields["."+key] = defaultsOf(child)
	}
	return object("", fields)
}

// convertObject drops the keys that a type lacks, and fills in those that it makes optional.
func convertObject(t *Term, wanted cty.Type, defaults *typeexpr.Defaults) *Value {
	fields := map[string]*Value{}
	for name, kind := range wanted.AttributeTypes() {
		field := t.Field(name)
		if field == nil && !wanted.AttributeOptional(name) {
			return failure()
		}
		field = cmp.Or(field, constant(cty.NullVal(kind.WithoutOptionalAttributesDeep())))
		if defaults != nil {
			if fallback, found := defaults.DefaultValues[name]; found {
				field = orElse(field, literal(fallback))
			}
		}
		fields[name] = convert(field, kind, inner(defaults, name))
	}
	return object("", fields)
}
