package unknown

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/trace"
)

// object is one instance of a resource, data source or call. Its attributes are worked out only when they are read, since
// two modules may feed each other. Among values it has a stand-in, an object with the two keys below.
type object struct {
	*place
	// child is the module that a call makes, if that was read.
	child      *frame
	attributes map[string]cty.Value
	// putOff, once it is worked out, says why a data source is not read during the plan.
	putOff *[]*reason
}

const (
	// numberKey holds the object's number. restKey stands for its attributes, and its marks record the way that it has come.
	numberKey = "\x00number"
	restKey   = "\x00rest"
	// anyKey starts the key of an instance whose own is vague.
	anyKey = "\x00any"
)

// instantiate makes e an instance of its block, and returns the stand-in.
func (e *place) instantiate() cty.Value {
	if e.work += 100; e.work > maxWork {
		return e.tooCostly()
	}
	o := &object{place: e, attributes: map[string]cty.Value{}}
	if e.block.Kind == config.Call {
		if scope := e.scope.Child(e.block.Label); scope != nil && scope.Module != nil {
			o.child = e.newFrame(scope, e)
		}
	}
	e.objects, e.instances[e.block] = append(e.objects, o), append(e.instances[e.block], o)
	rest := e.origin(cty.String, Cause{Origin: e.decl()})
	marksOf(rest)[0].idle = !e.creates(e.decl())
	return cty.ObjectVal(map[string]cty.Value{numberKey: cty.StringVal(strconv.Itoa(len(e.objects) - 1)), restKey: rest})
}

// objectOf returns the object that a value stands in for, or nil.
func (p *rehearsal) objectOf(v cty.Value) *object {
	kind, key := v.Type(), cty.StringVal(numberKey)
	if !v.IsKnown() || v.IsNull() || (!kind.IsObjectType() && !kind.IsMapType()) {
		return nil
	}
	var number cty.Value
	switch {
	case kind.IsObjectType() && kind.HasAttribute(numberKey) && kind.HasAttribute(restKey):
		number = v.GetAttr(numberKey)
	case kind.IsMapType() && v.HasIndex(key).True():
		number = v.Index(key)
	default:
		return nil
	}
	text, _ := eval.String(number)
	if i, err := strconv.Atoi(text); err == nil && i >= 0 && i < len(p.objects) {
		return p.objects[i]
	}
	return nil
}

// read returns an attribute, as it comes by the way of a stand-in.
func (o *object) read(standIn cty.Value, name string) cty.Value {
	v, done := o.attributes[name]
	if !done {
		o.attributes[name] = cty.DynamicVal
		v = o.attribute(name)
		o.attributes[name] = v
	}
	way := marksOf(standIn.AsValueMap()[restKey])
	if failed(v) || len(way) == 0 || !v.ContainsMarked() {
		return v
	}
	var hops []*Hop
	for r := way[0]; r != nil; r = r.next {
		if r.hop != nil {
			hops = append(hops, r.hop)
		}
	}
	for _, hop := range slices.Backward(hops) {
		v = o.through(v, hop)
	}
	return v
}

func (o *object) attribute(name string) cty.Value {
	d := o.decl()
	switch {
	case o.child != nil:
		if output := o.child.scope.Module.Block("output." + name); output != nil {
			return o.child.named(output)
		}
		return cty.DynamicVal
	case d.Kind != graph.Resource && d.Kind != graph.Data:
		return cty.DynamicVal
	case slices.ContainsFunc(d.Body.Blocks, func(b *hclsyntax.Block) bool { return config.NestedType(b) == name }):
		return cty.DynamicVal // the provider adds to nested blocks
	}
	kind := cty.DynamicPseudoType
	schema, recorded := catalog.SchemaOf(d.Type)[name]
	if name == "id" || name == "arn" {
		kind = cty.String
	} else if recorded && d.Kind == graph.Resource && !schema.Type.HasDynamicTypes() {
		kind = schema.Type
	}
	if arg := d.Arg(name); arg != nil {
		switch v := o.value(arg.Expr); {
		case failed(v) || (d.Kind == graph.Resource && !o.creates(d) && trace.Ignores(d.Block, name)):
			return cty.DynamicVal
		case !v.IsNull():
			return orVague(o.converted(v, kind, arg.Expr))
		}
	}
	switch {
	case d.Kind == graph.Data:
		return because(cty.UnknownVal(kind), o.derived(o.deferral(), func(r *reason) { r.blurred, r.untyped = false, kind != cty.String }))
	case !o.creates(d):
	case catalog.UnknownUntilCreated(d.Type, name), o.gloomy && (!recorded || (o.open && schema.Computed)):
		v := o.origin(kind, Cause{Origin: d, Attribute: name})
		if name == "id" && catalog.IsBuiltIn(d.Type) {
			return v.RefineNotNull()
		}
		return v
	}
	return cty.UnknownVal(kind)
}

// deferral returns why a data source is not read until the apply.
func (o *object) deferral() []*reason {
	if o.putOff == nil {
		o.putOff = new([]*reason)
		*o.putOff = lacking(gaps(o.settings(o.block.Body)...)...)
		if cause, found := o.waits.deferral(o.decl()); found && *o.putOff == nil {
			*o.putOff = lacking(o.origin(cty.String, cause))
		}
	}
	return *o.putOff
}

// settings returns the values that a provider gets from a body.
func (e *place) settings(body *hclsyntax.Body) (values []cty.Value) {
	for _, arg := range config.Args(body) {
		if body != e.block.Body || !slices.Contains([]string{"count", "for_each", "depends_on", "provider"}, arg.Name) {
			values = append(values, orVague(e.value(arg.Expr)))
		}
	}
	for _, nested := range body.Blocks {
		over, content := nested.Body.Attributes["for_each"], config.Nested(nested.Body, "content")
		switch {
		case nested.Type == "lifecycle":
		case nested.Type != "dynamic":
			values = append(values, e.settings(nested.Body)...)
		case over != nil && len(content) == 1:
			collection := orVague(e.value(over.Expr))
			keys, elements, known := e.entries(collection)
			if !known && !collection.IsKnown() {
				values = append(values, collection)
			}
			for i, key := range keys {
				iterator := cty.ObjectVal(map[string]cty.Value{"key": key, "value": elements[i]})
				values = append(values, e.with(map[string]cty.Value{config.Iterator(nested): iterator}).settings(content[0].Body)...)
			}
		}
	}
	return values
}

// spelled replaces each stand-in in a value with the attributes that a type asks of it.
func (p *rehearsal) spelled(v cty.Value, wanted cty.Type) cty.Value {
	if !v.IsKnown() || v.IsNull() || v.IsMarked() || !v.CanIterateElements() || (!wanted.IsObjectType() && !wanted.IsCollectionType()) {
		return v
	}
	fields := map[string]cty.Value{}
	switch o, kind := p.objectOf(v), v.Type(); {
	case !v.ContainsMarked():
		return v
	case o != nil && wanted.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(wanted.AttributeTypes())) {
			fields[name] = p.spelled(o.read(v, name), wanted.AttributeType(name))
		}
	case o != nil:
		return cty.DynamicVal
	case kind.IsObjectType() || kind.IsMapType():
		for key, field := range v.Elements() {
			if name := key.AsString(); wanted.IsCollectionType() {
				fields[name] = p.spelled(field, wanted.ElementType())
			} else if wanted.HasAttribute(name) {
				fields[name] = p.spelled(field, wanted.AttributeType(name))
			}
		}
	case wanted.IsCollectionType():
		elements := v.AsValueSlice()
		for i, element := range elements {
			elements[i] = p.spelled(element, wanted.ElementType())
		}
		return cty.TupleVal(elements)
	default:
		return v
	}
	return cty.ObjectVal(fields)
}
