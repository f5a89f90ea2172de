package eval

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions holds the pure functions, under the names that the engines give them.
var functions = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,
		"signum": stdlib.SignumFunc,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc,
		"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
		"startswith": stringTest(strings.HasPrefix), "endswith": stringTest(strings.HasSuffix),
		"strcontains": stringTest(strings.Contains), "replace": untyped(replace),

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
		"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc,
		"range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
		"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
		"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"coalesce": untyped(coalesce), "length": untyped(length), "lookup": untyped(lookup), "one": untyped(one),

		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
		"tostring": stdlib.MakeToFunc(cty.String), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"sensitive": untyped(func(args []cty.Value) (cty.Value, error) { return args[0].Mark(Sensitive), nil }),
	}
	for name, f := range table {
		table[name] = guarded(name, f)
	}
	table["try"], table["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	return table
})

// unknowable returns functions that give an unknown value. An error would not do: try would take its fallback.
func unknowable(names []string) map[string]function.Function {
	table := map[string]function.Function{}
	for _, name := range names {
		table[name] = untyped(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })
	}
	return table
}

// untyped makes a function that takes any arguments. cty carries their marks over to the result,
// and turns a panic, such as that of a missing argument, into an error.
func untyped(call func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)

// guarded makes a function give an unknown value where its result would be costly.
func guarded(name string, f function.Function) function.Function {
	return function.New(&function.Spec{
		Params:   f.Params(),
		VarParam: f.VarParam(),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if costly(name, args) {
				return cty.DynamicVal, nil
			}
			value, err := f.Call(args)
			if err != nil {
				return cty.NilVal, err
			}
			return bounded(value), nil
		},
	})
}

// costly reports whether a call's result could be far larger than its arguments.
func costly(name string, args []cty.Value) bool {
	switch name {
	case "format", "formatlist":
		spec, _ := args[0].Unmark()
		text, _ := String(spec)
		return wideVerb.MatchString(text)
	case "setproduct", "replace", "join":
		product := 1
		for _, arg := range args {
			if product *= weigh(arg).total; product > maxWeight {
				return true
			}
		}
	}
	return false
}

func stringTest(test func(s, part string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

// replace takes a pattern between slashes as a regular expression.
func replace(args []cty.Value) (cty.Value, error) {
	if pattern, ok := String(args[1]); ok && len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

// coalesce passes over empty strings as well as nulls.
func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if !arg.IsKnown() {
			return cty.DynamicVal, nil
		}
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

// length also measures strings and objects.
func length(args []cty.Value) (cty.Value, error) {
	switch kind := args[0].Type(); {
	case kind == cty.String:
		return stdlib.Strlen(args[0])
	case kind.IsObjectType():
		return cty.NumberIntVal(int64(len(kind.AttributeTypes()))), nil
	default:
		return stdlib.Length(args[0])
	}
}

// lookup has an optional default, which may be null.
func lookup(args []cty.Value) (cty.Value, error) {
	if !args[0].IsKnown() || !args[1].IsKnown() {
		return cty.DynamicVal, nil
	}
	if value, found := args[0].AsValueMap()[args[1].AsString()]; found {
		return value, nil
	}
	if len(args) > 2 {
		return args[2], nil
	}
	return cty.NilVal, errors.New("no such key")
}

func one(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	switch elements := args[0].AsValueSlice(); len(elements) {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case 1:
		return elements[0], nil
	default:
		return cty.NilVal, errors.New("more than one element")
	}
}
