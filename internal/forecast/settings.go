package forecast

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
)

// scheduling names the parts of a resource that the engine keeps to itself.
var scheduling = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// settings returns the arguments of a body, and its nested blocks as a tuple for each type.
func (p place) settings(body *hclsyntax.Body, except ...string) map[string]cty.Value {
	settings := map[string]cty.Value{}
	for _, arg := range config.Args(body) {
		if !slices.Contains(except, arg.Name) {
			settings[arg.Name] = p.value(arg.Expr)
		}
	}
	lists, unknown := map[string][]cty.Value{}, map[string]bool{}
	for _, block := range body.Blocks {
		name := config.NestedType(block)
		if slices.Contains(except, name) {
			continue
		}
		blocks, known := p.blocks(block)
		lists[name], unknown[name] = append(lists[name], blocks...), unknown[name] || !known
	}
	for name, list := range lists {
		if settings[name] = cty.TupleVal(list); unknown[name] {
			settings[name] = cty.DynamicVal
		}
	}
	return settings
}

// blocks returns the objects that one nested block stands for.
func (p place) blocks(block *hclsyntax.Block) (objects []cty.Value, known bool) {
	if block.Type != "dynamic" {
		return []cty.Value{cty.ObjectVal(p.settings(block.Body))}, true
	}
	over, content := block.Body.Attributes["for_each"], config.Nested(block.Body, "content")
	if over == nil || len(content) != 1 {
		return nil, false
	}
	collection := p.value(over.Expr)
	if !isListable(collection) {
		return nil, false
	}
	for key, value := range collection.Elements() {
		inner := p.with(config.Iterator(block), entry(key, value))
		objects = append(objects, cty.ObjectVal(inner.settings(content[0].Body)))
	}
	return objects, true
}

// differs reports whether a setting has another value than the stored one, as far as the forecast leans that way.
func (f *Forecast) differs(attribute catalog.Attribute, wanted, stored cty.Value) bool {
	// Only for an attribute of any type is the state exact. Elsewhere the provider fills in defaults.
	exact := attribute.Type == cty.DynamicPseudoType && !attribute.Block
	switch {
	case !wanted.IsWhollyKnown():
		return f.leaning == AtMost
	case wanted.IsNull():
		return !attribute.Computed && !stored.IsNull() && (exact || !isEmpty(stored))
	case exact:
		return !wanted.RawEquals(stored)
	case attribute.Type == cty.NilType || attribute.Type.HasDynamicTypes():
		return !holds(stored, wanted)
	default:
		return !as(wanted, attribute.Type).RawEquals(stored) && (!isEmpty(wanted) || !isEmpty(stored))
	}
}

// holds reports whether stored blocks have all that some written ones set. A provider keeps them in any order.
func holds(stored, wanted cty.Value) bool {
	switch kind := wanted.Type(); {
	case wanted.IsNull():
		return true
	case isEmpty(wanted) || stored.IsNull():
		return isEmpty(wanted) && (isEmpty(stored) || stored.Type().IsObjectType())
	case kind.IsPrimitiveType():
		return as(wanted, stored.Type()).RawEquals(stored)
	case kind.IsObjectType() || kind.IsMapType():
		return holdsKeys(stored, wanted)
	default:
		return holdsElements(stored, wanted)
	}
}

func holdsKeys(stored, wanted cty.Value) bool {
	if !stored.Type().IsObjectType() && !stored.Type().IsMapType() {
		return false
	}
	fields := stored.AsValueMap()
	for key, value := range wanted.AsValueMap() {
		if field, found := fields[key]; !found || !holds(field, value) {
			return false
		}
	}
	return true
}

func holdsElements(stored, wanted cty.Value) bool {
	if stored.Type().IsObjectType() && wanted.LengthInt() == 1 { // a block of which there can be only one
		return holds(stored, wanted.AsValueSlice()[0])
	}
	if !stored.CanIterateElements() {
		return false
	}
	left := stored.AsValueSlice()
	for _, value := range wanted.AsValueSlice() {
		i := slices.IndexFunc(left, func(element cty.Value) bool { return holds(element, value) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}

// isEmpty reports whether a provider takes a known value for no value at all.
func isEmpty(v cty.Value) bool {
	return v.IsNull() || v.RawEquals(cty.StringVal("")) || (v.CanIterateElements() && v.LengthInt() == 0)
}
