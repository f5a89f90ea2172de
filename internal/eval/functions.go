package eval

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/filesystem"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// unguarded holds the pure functions, under the names that the engines give them.
var unguarded = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,
		"signum": stdlib.SignumFunc,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc,
		"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
		"startswith": stringTest(strings.HasPrefix), "endswith": stringTest(strings.HasSuffix),
		"strcontains": stringTest(strings.Contains), "replace": function.New(&function.Spec{
			Params: stdlib.ReplaceFunc.Params(), Type: function.StaticReturnType(cty.String), Impl: replace,
		}),

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
		"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc,
		"range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
		"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
		"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"coalesce": untyped(coalesce), "length": untyped(length), "lookup": untyped(lookup), "one": untyped(one),
		"index": untyped(index), "alltrue": untyped(decidedBy(false)), "anytrue": untyped(decidedBy(true)),

		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"yamlencode": yaml.YAMLEncodeFunc, "yamldecode": function.New(&function.Spec{
			Params: yaml.YAMLDecodeFunc.Params(), Type: function.StaticReturnType(cty.DynamicPseudoType), Impl: decodeYAML,
		}),
		"base64decode": encoding.Base64DecodeFunc, "base64encode": encoding.Base64EncodeFunc, "urlencode": encoding.URLEncodeFunc,
		"md5": crypto.Md5Func, "sha1": crypto.Sha1Func, "sha256": crypto.Sha256Func, "sha512": crypto.Sha512Func,
		"cidrhost": cidr.HostFunc, "cidrnetmask": cidr.NetmaskFunc, "cidrsubnet": cidr.SubnetFunc, "cidrsubnets": cidr.SubnetsFunc,
		"basename": filesystem.BasenameFunc, "dirname": filesystem.DirnameFunc, "indent": stdlib.IndentFunc,
		"formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
		"tostring": stdlib.MakeToFunc(cty.String), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"sensitive": untyped(func(args []cty.Value) (cty.Value, error) { return args[0].Mark(Sensitive), nil }),
	}
})

// functions holds the same within the limits on cost, and try and can.
var functions = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{}
	for name, f := range unguarded() {
		table[name] = guarded(name, f)
	}
	table["try"], table["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	return table
})

// HasFunction reports whether a function is one of those that can be evaluated.
func HasFunction(name string) bool {
	_, found := functions()[name]
	return found
}

// untyped makes a function that takes any arguments. cty carries their marks over to the result.
func untyped(call func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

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
			if _, panicked := errors.AsType[function.PanicError](err); panicked {
				return cty.DynamicVal, nil // the engine may well have a value here, so try must not take its fallback
			}
			return value, err
		},
	})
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
func replace(args []cty.Value, _ cty.Type) (cty.Value, error) {
	if pattern, ok := String(args[1]); ok && len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

// decodeYAML weighs its result before cty looks into it, since aliases let a short text stand for a vast value.
func decodeYAML(args []cty.Value, _ cty.Type) (cty.Value, error) {
	value, err := yaml.Standard.Unmarshal([]byte(args[0].AsString()), cty.DynamicPseudoType)
	if err != nil {
		return cty.NilVal, err
	}
	return bounded(value), nil
}

// coalesce passes over empty strings as well as nulls.
func coalesce(args []cty.Value) (cty.Value, error) {
	given := slices.DeleteFunc(slices.Clone(args), func(arg cty.Value) bool { return arg.RawEquals(cty.StringVal("")) })
	switch first := slices.IndexFunc(given, func(arg cty.Value) bool { return !arg.IsKnown() || !arg.IsNull() }); {
	case first < 0:
		return cty.NilVal, errors.New("every argument is null or empty")
	case slices.ContainsFunc(given, func(arg cty.Value) bool { return !arg.IsKnown() }):
		return given[first], nil // there is no telling the type that all would be converted to
	default:
		return stdlib.Coalesce(given...)
	}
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
	key, err := convert.Convert(args[1], cty.String)
	if err != nil || key.IsNull() || args[0].IsNull() {
		return cty.NilVal, errors.New("it takes a map and a string")
	}
	if value, found := args[0].AsValueMap()[key.AsString()]; found {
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
	if args[0].IsNull() {
		return cty.NilVal, errors.New("the list is null")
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

func index(args []cty.Value) (cty.Value, error) {
	if !cty.TupleVal(args).IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	at := slices.IndexFunc(args[0].AsValueSlice(), func(element cty.Value) bool { return element.Equals(args[1]).True() })
	if at < 0 {
		return cty.NilVal, errors.New("no such element")
	}
	return cty.NumberIntVal(int64(at)), nil
}

// decidedBy makes a function of a list of bools, whose result is the given one if any element is.
func decidedBy(deciding bool) func(args []cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		decided := slices.ContainsFunc(args[0].AsValueSlice(), func(element cty.Value) bool { return IsTrue(element) == deciding })
		return cty.BoolVal(decided == deciding), nil
	}
}
