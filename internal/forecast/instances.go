package forecast

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/eval"
)

// maxInstances is the most instances of one block that are worked out. The keys of more count as unknown.
const maxInstances = 1_000

// instance is one repetition of a block.
type instance struct {
	place
	key engineio.Key
	// name is the key under for_each.
	name string
}

// repetition is the instances of a block in one instance of its module. Unless they are known, there are none.
type repetition struct {
	block     *config.Block
	instances []instance
	known     bool
}

func (m *module) repeat(b *config.Block) repetition {
	r, here := repetition{block: b}, place{module: m}
	switch arg, enabled := b.Repeat(), b.Lifecycle("enabled"); {
	case arg != nil && arg.Name == "count":
		r.instances, r.known = here.counted(here.value(arg.Expr))
	case arg != nil:
		r.instances, r.known = here.keyed(here.value(arg.Expr))
	case enabled != nil:
		var exists bool
		if exists, r.known = eval.Bool(here.value(enabled.Expr)); exists {
			r.instances = []instance{{place: here}}
		}
	default:
		r.instances, r.known = []instance{{place: here}}, true
	}
	return r
}

func (p place) counted(value cty.Value) (instances []instance, known bool) {
	number, err := convert.Convert(value, cty.Number)
	if err != nil || !number.IsKnown() || number.IsNull() {
		return nil, false
	}
	count, _ := number.AsBigFloat().Int64()
	if count > maxInstances {
		return nil, false
	}
	for i := range count {
		index := cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})
		instances = append(instances, instance{place: p.with("count", index), key: engineio.IntKey(int(i))})
	}
	return instances, true
}

func (p place) keyed(collection cty.Value) (instances []instance, known bool) {
	if !isListable(collection) {
		return nil, false
	}
	for key, value := range collection.Elements() {
		name, isText := eval.String(key)
		if !isText {
			return nil, false
		}
		instances = append(instances, instance{p.with("each", entry(key, value)), engineio.StringKey(name), name})
	}
	return instances, true
}

func isListable(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && v.CanIterateElements() && v.LengthInt() <= maxInstances
}

func entry(key, value cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
}

// gather returns what the block's name stands for, from the value of each instance.
func (r repetition) gather(valueOf func(i int) cty.Value) cty.Value {
	list, byName := make([]cty.Value, len(r.instances)), map[string]cty.Value{}
	for i, in := range r.instances {
		list[i] = valueOf(i)
		byName[in.name] = list[i]
	}
	switch {
	case !r.known:
		return cty.DynamicVal
	case r.block.Repeat() == nil && len(list) == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case r.block.Repeat() == nil:
		return list[0]
	case r.block.Repeat().Name == "count":
		return cty.TupleVal(list)
	default:
		return cty.ObjectVal(byName)
	}
}
