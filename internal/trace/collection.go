package trace

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// Get returns an attribute or element of a value.
func Get(v, key *Value) *Value { return lazy(func() *Value { return get(v, key) }) }

func get(v, key *Value) *Value {
	t := v.Term()
	text, known := key.Term().Text()
	switch {
	case t.Op == Fail || t.isNull():
		return failure()
	case t.Op == Cond:
		return distribute(t, func(branch *Value) *Value { return Get(branch, key) })
	case t.isMarker():
		return marked(Get(t.Args[0], key), markers[t.Name])
	case t.Op == Each && t.at != nil:
		return choose(has(t.Args[0], key), lazy(func() *Value { return t.at(key) }), failure())
	case t.isCall("unify") && len(t.Args) == 2 && TypeOf(t.Args[0]).IsMapType() && t.Args[1].Term().Op == Object:
		return among(Get(t.Args[0], key), t.Args[1].Term().Args)
	case t.isCall("unify"):
		return unifiedPart(Get(t.Args[0], key), t.Args[1:])
	case !known:
	case t.Op == Object:
		return cmp.Or(t.Field(text), failure())
	case t.Op == Tuple:
		if i, err := strconv.Atoi(text); err == nil && i >= 0 && i < len(t.Args) {
			return t.Args[i]
		}
		return failure()
	case t.isCall("merge"):
		if last := t.Args[len(t.Args)-1].Term(); last.Op == Object {
			earlier := t.Args[:len(t.Args)-1]
			if field := last.Field(text); field != nil {
				return marked(field, mergedMarks(earlier))
			}
			return Get(merge(earlier), key)
		}
	}
	return apply(Index, "", v, key)
}

// unifiedPart is an element of a collection that is given one type with some others. Only text is sure to stay as it is.
func unifiedPart(part *Value, others []*Value) *Value {
	switch t := part.Term(); {
	case t.Op == Fail || isString(part):
		return part
	case t.Op == Cond:
		return distribute(t, func(branch *Value) *Value { return unifiedPart(branch, others) })
	default:
		return apply(Call, "unify", append([]*Value{part}, others...)...)
	}
}

// mergedMarks returns the marks that some arguments of merge put on all of its result.
func mergedMarks(parts []*Value) (marks Marks) {
	for _, part := range parts {
		if part.Term().Op != Object {
			marks |= OuterMarks(part)
		}
	}
	return marks
}

// has is the condition that a collection has a key.
func has(collection, key *Value) *Value {
	if t := key.Term(); t.Op == Key && t.Args[0].ID() == keysOf(collection).ID() {
		return constant(cty.True)
	}
	return apply(Call, "has", keysOf(collection), key)
}

// keysOf returns the simplest collection that has the same keys as another.
func keysOf(collection *Value) *Value {
	if t := collection.Term(); (t.Op == Each && t.at != nil) || t.isCall("unify") {
		return keysOf(t.Args[0])
	}
	return collection
}

func anyKey(collection *Value, level int) *Value {
	return apply(Key, strconv.Itoa(level), keysOf(collection))
}

// element returns what a collection holds for a key that it is known to have.
func element(collection, key *Value) *Value {
	return lazy(func() *Value {
		switch t := collection.Term(); {
		case t.isCall("range") && len(t.Args) == 1, t.isCall("toset"), TypeOf(collection).IsSetType():
			return key
		case t.Op == Each && t.at != nil:
			return t.at(key)
		default:
			return Get(collection, key)
		}
	})
}

// entries lists a small collection whose keys are known.
func entries(collection *Value) (keys, values []*Value, known bool) {
	switch t := collection.Term(); {
	case t.Op == Object:
		for _, key := range t.Keys {
			keys = append(keys, Text(key))
		}
		values = t.Args
	case t.Op == Tuple:
		for i := range t.Args {
			keys = append(keys, number(i))
		}
		values = t.Args
	case t.Op == Const && !t.Literal.IsNull() && t.Literal.Type().IsSetType():
		for _, member := range t.Literal.AsValueSlice() {
			keys = append(keys, literal(member))
		}
		values = keys
	default:
		return nil, nil, false
	}
	return keys, values, len(keys) <= maxInstances
}

// mapped returns an Object or Tuple with the keys of a collection, and other values.
func mapped(kind Op, collection *Value, level int, change func(key, value *Value) *Value) *Value {
	if t := collection.Term(); t.Op == Cond {
		return distribute(t, func(branch *Value) *Value { return mapped(kind, branch, level, change) })
	} else if t.Op == Fail {
		return collection
	}
	keys, values, known := entries(collection)
	elements, fields := make([]*Value, len(keys)), map[string]*Value{}
	for i := 0; known && i < len(keys); i++ {
		text, isText := keys[i].Term().Text()
		elements[i], known = change(keys[i], values[i]), isText || kind == Tuple
		fields[text] = elements[i]
	}
	switch {
	case known && kind == Object:
		return object("", fields)
	case known:
		return apply(Tuple, "", elements...)
	}
	return each(kind, collection, level, change, kind == Object || keysOf(collection).Term().isCall("range"))
}

// each is mapped for any one key. keyed is true if the result has the keys of the collection.
func each(kind Op, collection *Value, level int, change func(key, value *Value) *Value, keyed bool) *Value {
	at := func(key *Value) *Value { return change(key, element(collection, key)) }
	t := Term{Op: Each, Name: collectionName[kind], Args: []*Value{collection, at(anyKey(collection, level))}}
	if keyed {
		t.Args[0], t.at = keysOf(collection), at
	}
	return of(t)
}

// splat is mapped for a value that may be no list at all.
func splat(source *Value, level int, change func(key, value *Value) *Value) *Value {
	switch t := source.Term(); {
	case t.Op == Cond:
		return distribute(t, func(branch *Value) *Value { return splat(branch, level, change) })
	case t.isNull():
		return apply(Tuple, "")
	case t.Op == Object || t.Op == Instance:
		return apply(Tuple, "", change(number(0), source))
	case t.Op == Tuple && t.Name != "":
		return convert(mapped(Tuple, source, level, change), cty.List(cty.DynamicPseudoType), nil)
	case t.Op == Tuple || t.Op == Fail || (t.Op == Each && t.Name == collectionName[Tuple]):
		return mapped(Tuple, source, level, change)
	default:
		return mapped(Tuple, apply(Call, "splat", source), level, change)
	}
}

func makesObject(v *Value) bool {
	t := v.Term()
	return (t.Op == Object && t.Name == "") || t.isCall("pair")
}

// merge flattens a merge, and joins the neighbours in it whose keys are known.
func merge(parts []*Value) *Value {
	var flat, joined []*Value
	for _, part := range parts {
		if t := part.Term(); t.isCall("merge") && len(flat)+len(t.Args) <= maxBranches {
			flat = append(flat, t.Args...)
		} else {
			flat = append(flat, part)
		}
	}
	// Maps of one type merge to a map, but with any object among them, even an empty one, to an object.
	kind := collectionName[Object]
	if len(flat) == 0 || slices.ContainsFunc(flat, makesObject) {
		kind = ""
		flat = slices.DeleteFunc(flat, func(v *Value) bool { return v.Term().Op == Object && len(v.Term().Keys) == 0 })
		if !slices.ContainsFunc(flat, makesObject) {
			flat = slices.Insert(flat, 0, Nothing())
		}
	}
	for _, part := range flat {
		last := len(joined) - 1
		if last < 0 || part.Term().Op != Object || joined[last].Term().Op != Object {
			joined = append(joined, part)
			continue
		}
		fields := map[string]*Value{}
		for _, t := range []*Term{joined[last].Term(), part.Term()} {
			for i, key := range t.Keys {
				fields[key] = t.Args[i]
			}
		}
		if joined[last] = object(kind, fields); kind != "" && !isUniform(joined[last].Term().Args) {
			joined[last] = object("", fields)
		}
	}
	if len(joined) == 1 && joined[0].Term().Op == Object {
		return joined[0]
	}
	return apply(Call, "merge", joined...)
}

func isUniform(values []*Value) bool {
	return all(values, func(v *Value) bool { return sameType(v, values[0], 0) })
}
