package forecast

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

// resource is the plan for a resource or data source in one instance of its module.
type resource struct {
	repetition
	objects []*object
	value   cty.Value
}

// object is the plan for one instance.
type object struct {
	instance
	block   *config.Block
	schema  catalog.Schema
	address engineio.Address
	// prior is nil for a new object.
	prior *engineio.Object
	// wanted are its settings, before its stored attributes, and after those that the plan gives its readers.
	wanted, before, after map[string]cty.Value
	op                    engineio.Op
}

func (m *module) resource(b *config.Block) resource {
	if _, begun := m.resources[b]; !begun {
		m.resources[b] = resource{value: cty.DynamicVal}
		r := resource{repetition: m.repeat(b)}
		for _, in := range r.instances {
			r.objects = append(r.objects, in.plan(b))
		}
		r.value = r.gather(func(i int) cty.Value { return r.objects[i].planned() })
		m.resources[b] = r
	}
	return m.resources[b]
}

func (in instance) plan(b *config.Block) *object {
	o := &object{instance: in, block: b, wanted: in.settings(b.Body, scheduling...)}
	o.address = engineio.Address{Module: in.path, Mode: engineio.Data, Type: b.Type, Name: b.Label, Key: in.key}
	if b.Kind == graph.Resource {
		o.address.Mode, o.schema = engineio.Managed, catalog.SchemaOf(b.Type)
	}
	if o.prior = in.prior(o.address); o.prior != nil {
		o.before = in.state.Attributes(o.prior.Address, o.typeOf)
	}
	changed := o.changed()
	switch o.op = o.decide(changed); o.op {
	case engineio.NoOp:
		o.after = o.before
	case engineio.Update:
		o.after = o.updated(changed)
	default:
		o.after = o.created()
	}
	return o
}

func (o *object) typeOf(name string) cty.Type {
	if attribute, known := o.schema[name]; known {
		return attribute.Type
	}
	return cty.DynamicPseudoType
}

func (o *object) planned() cty.Value {
	if o.after == nil {
		return cty.DynamicVal
	}
	return cty.ObjectVal(o.after)
}

// changed returns the settings that differ from the state. A setting that is not written counts only where the state
// shows that it was: elsewhere a stored value may be the provider's default.
func (o *object) changed() (names []string) {
	written := slices.Concat(slices.Collect(maps.Keys(o.wanted)), catalog.Replacing(o.block.Type))
	for name, attribute := range o.schema {
		if attribute.Optional && attribute.Type == cty.DynamicPseudoType && !attribute.Block && isOwn(name) {
			written = append(written, name)
		}
	}
	for _, name := range written {
		if !slices.Contains(names, name) && !o.ignores(name) &&
			o.differs(o.schema[name], lookUp(o.wanted, name), lookUp(o.before, name)) {
			names = append(names, name)
		}
	}
	return names
}

// isOwn reports whether a path of a schema is an attribute of the object itself, and not of a block inside it.
func isOwn(path string) bool { return !strings.Contains(path, ".") }

func lookUp(attributes map[string]cty.Value, name string) cty.Value {
	if value, found := attributes[name]; found {
		return value
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (o *object) decide(changed []string) engineio.Op {
	isData := o.block.Kind == graph.Data
	switch {
	case isData && (o.prior == nil || len(changed) > 0 || o.mayBeDeferred()):
		return engineio.Read
	case o.prior == nil:
		return engineio.Create
	case o.prior.Tainted || slices.ContainsFunc(changed, o.isReplacedBy) || o.isTriggered():
		return engineio.Replace
	case len(changed) > 0:
		return engineio.Update
	default:
		return engineio.NoOp
	}
}

func (o *object) isReplacedBy(setting string) bool {
	if o.leaning == AtMost {
		return !catalog.UpdatesInPlace(o.block.Type, setting)
	}
	return slices.Contains(catalog.Replacing(o.block.Type), setting)
}

// created returns the attributes of a new object, or nil if not even their names are known.
func (o *object) created() map[string]cty.Value {
	if o.schema == nil {
		return nil
	}
	after := map[string]cty.Value{}
	for name, attribute := range o.schema {
		switch value := lookUp(o.wanted, name); {
		case !isOwn(name):
		case attribute.Block:
			after[name] = cty.DynamicVal
		case value.IsNull() && attribute.Computed:
			after[name] = o.pending(name)
		default:
			after[name] = as(value, attribute.Type)
		}
	}
	return after
}

// updated returns the attributes of an object that stays while some settings change.
func (o *object) updated(changed []string) map[string]cty.Value {
	after := maps.Clone(o.before)
	for name := range after {
		format, _ := catalog.Format(o.block.Type, name)
		isMadeFrom := func(setting string) bool { return strings.Contains(format, "{"+setting+"}") }
		switch {
		case slices.Contains(changed, name):
			after[name] = as(lookUp(o.wanted, name), o.typeOf(name))
		case slices.ContainsFunc(changed, isMadeFrom):
			after[name] = o.pending(name)
		case o.leaning == AtMost && format == "" && name != "id" && !o.schema[name].Settable():
			after[name] = cty.DynamicVal
		}
	}
	return after
}

// pending stands for an attribute that is known only after apply, and so changes whatever reads it. AtLeast has to
// tell that from a value which it only fails to work out, so there it is text that no state holds.
func (o *object) pending(name string) cty.Value {
	if o.leaning == AtMost {
		return cty.DynamicVal
	}
	return placeholder(lookUp(o.before, name))
}

// placeholder has the keys of the old value, so that a reader still finds the one that it asks for.
func placeholder(old cty.Value) cty.Value {
	if old.IsNull() || !old.Type().IsObjectType() {
		return cty.StringVal("(known after apply)")
	}
	fields := old.AsValueMap()
	for key, field := range fields {
		fields[key] = placeholder(field)
	}
	return cty.ObjectVal(fields)
}
