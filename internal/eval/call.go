package eval

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// Call applies a pure function to values of which parts may be unknown, and keeps the type and the bounds of an unknown
// result. It reports false for a function that it lacks, and where the result would be costly or is in doubt.
func Call(name string, args []cty.Value) (value cty.Value, ok bool, err error) {
	defer func() {
		if recover() != nil {
			value, ok, err = cty.DynamicVal, false, nil
		}
	}()
	f, found := unguarded()[name]
	if !found {
		return cty.DynamicVal, false, nil
	}
	args = slices.Clone(args)
	for i, arg := range args {
		param := f.VarParam()
		if params := f.Params(); i < len(params) {
			param = &params[i]
		}
		if param != nil { // else the call reports that there are too many
			if args[i], err = convert.Convert(arg, param.Type); err != nil {
				return cty.DynamicVal, true, err
			}
		}
	}
	if len(args) > 0 && args[0].IsKnown() && costly(name, args) {
		return cty.DynamicVal, false, nil
	}
	value, err = f.Call(args)
	if _, panicked := errors.AsType[function.PanicError](err); panicked {
		return cty.DynamicVal, false, nil
	}
	return value, true, err
}

// Weight says what it costs to compute with a value, and whether that is within the limit.
func Weight(value cty.Value) (weight int, affordable bool) {
	weight = weigh(value)
	return min(weight, maxWeight), weight <= maxWeight
}
