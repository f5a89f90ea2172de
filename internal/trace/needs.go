package trace

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// Given returns a tracer for which the root's variables have the values that were given, where those are known.
// It tells what one run sees, and so proves nothing of an edit.
func Given(tree *config.Tree) *Tracer {
	t := New(tree)
	t.given = true
	for _, s := range tree.Scopes {
		if s.Module != nil {
			t.hops += len(s.Module.Blocks) // no chain is longer, unless it is a loop
		}
	}
	return t
}

// input returns a root variable.
func (t *Tracer) input(term Term) *Value {
	if t.given {
		if v, _ := present(term.Decl).UnmarkDeep(); v.IsWhollyKnown() {
			return literal(v)
		}
	}
	return of(term)
}

// Needs returns the values that a plan must know to know v. A read of an object needs none: whether that is known is the object's affair.
// It leaves out the elements of a collection of which only the keys count, and the other keys of an element that is picked.
func Needs(v *Value) []*Value {
	if _, isRead := ReadOf(v); isRead {
		return nil
	}
	switch t := v.Term(); {
	case t.Op == Instance || t.Op == Key || t.Op == Opaque || t.isCall("has") || isSettled(t):
		return nil
	case t.Op == Index:
		return neededAt(t.Args[0], t.Args[1:])
	case t.Op == Each:
		return append(keyNeeds(t.Args[0]), t.Args[1:]...)
	case len(t.Args) == 0:
		return nil
	case t.isCall("length"):
		return lengthNeeds(t.Args[0])
	case t.isCall("keys"):
		return keyNeeds(t.Args[0])
	case t.isCall("try") || t.isCall("coalesce"):
		if sure := slices.IndexFunc(t.Args, func(arg *Value) bool { return suffices(t.Name, arg) }); sure >= 0 {
			return t.Args[:sure+1]
		}
		return t.Args
	default:
		return t.Args
	}
}

// suffices reports whether try or coalesce goes no further than an argument.
func suffices(function string, arg *Value) bool {
	if function == "coalesce" {
		return arg.Term().Op == Const && !isUnset(arg.Term().Literal)
	}
	read, isRead := ReadOf(arg)
	return isRead && len(read.Path) == 1 && read.Object.Decl.Kind == graph.Resource
}

// shapeKeepers are the functions whose result is as long as their first argument.
var shapeKeepers = []string{"sort", "reverse", "keys", "unify"}

// keyNeeds is Needs for the keys of a collection.
func keyNeeds(collection *Value) []*Value {
	var needs []*Value
	switch t := collection.Term(); {
	case t.Op == Object || t.Op == Tuple || (t.Op == Call && len(t.Args) == 0):
	case t.Op == Each && len(t.Args) == 2:
		needs = append(needs, apply(Call, "keys", t.Args[0]))
	case t.Op == Each:
		needs = append(needs, apply(Call, "keys", t.Args[0]), t.Args[1], t.Args[3])
	case t.Op == Cond:
		needs = append(needs, t.Args[0], apply(Call, "keys", t.Args[1]), apply(Call, "keys", t.Args[2]))
	case t.isCall("merge") || t.isCall("concat") || t.isCall("values") || t.isCall("splat") || t.isMarker():
		for _, arg := range t.Args {
			needs = append(needs, apply(Call, "keys", arg))
		}
	case t.Op == Convert && !t.Type.IsSetType(), t.Op == Call && slices.Contains(shapeKeepers, t.Name):
		needs = append(needs, apply(Call, "keys", t.Args[0]))
	case t.isCall("slice"):
		needs = append([]*Value{apply(Call, "keys", t.Args[0])}, t.Args[1:]...)
	case t.isCall("flatten"):
		needs = flatNeeds(t.Args[0], 0)
	default:
		needs = append(needs, collection)
	}
	return needs
}

// neededAt is Needs for what some keys lead to in a value, where Get could not go on.
func neededAt(v *Value, keys []*Value) []*Value {
	t := v.Term()
	within := func(candidates []*Value, keys []*Value, others ...*Value) []*Value {
		for _, candidate := range candidates {
			for _, key := range keys {
				candidate = Get(candidate, key)
			}
			others = append(others, candidate)
		}
		return others
	}
	anyOne := func(keys []*Value) []*Value { return append([]*Value{unknowable()}, keys...) }
	switch {
	case t.Op == Index:
		if _, isRead := ReadOf(v); !isRead {
			return neededAt(t.Args[0], append([]*Value{t.Args[1]}, keys...))
		}
	case t.Op == Object || t.Op == Tuple:
		return within(t.Args, keys[1:], keys[0])
	case t.Op == Each && len(t.Args) == 2:
		return within(t.Args[1:], keys[1:], append(keyNeeds(v), keys[0])...)
	case t.Op == Each && !strings.HasSuffix(t.Name, "true"): // one that groups has lists for elements
		return within(t.Args[2:3], keys[1:], append(keyNeeds(v), keys[0])...)
	case t.Op == Opaque && t.Decl.Block != nil:
		return keys
	case t.Op == Convert && !t.Type.IsSetType(), t.Op == Call && slices.Contains([]string{"merge", "try", "coalesce", "default", "nonsensitive"}, t.Name):
		return within(t.Args, keys)
	case t.Op != Call:
	case slices.Contains([]string{"values", "concat", "coalescelist", "reverse", "splat"}, t.Name):
		return within(t.Args, anyOne(keys[1:]), keys[0])
	case t.Name == "flatten" && len(t.Args) == 1:
		if objects, known := flatObjects(t.Args[0], 0); known {
			return within(objects, keys[1:], append(keyNeeds(v), keys[0])...)
		}
	case t.Name == "merge...":
		return within(t.Args, anyOne(keys))
	case t.Name == "one" || t.Name == "element":
		return within(t.Args[:1], anyOne(keys), t.Args[1:]...)
	case t.Name == "lookup" && len(t.Args) > 1:
		return within(t.Args[2:], keys, within(t.Args[:1], append([]*Value{t.Args[1]}, keys...))...)
	}
	return append([]*Value{v}, keys...)
}

// Written returns what an object's own block gives the part that is read. It reports false if that is left to the provider.
func (r Read) Written() (*Value, bool) {
	if len(r.Path) == 0 {
		return nil, false
	}
	d, v := r.Object.Decl, r.Object.settings().Term().Field(r.Path[0])
	if v == nil || v.Term().isNull() {
		return nil, false
	}
	// JSON writes a nested block as an argument, which the provider may add to.
	nested := d.Arg(r.Path[0]) == nil || d.File.JSON
	for _, step := range r.Path[1:] {
		if !nested || step != "0" || v.Term().Op != Object {
			v = Get(v, Text(step))
		}
	}
	return v, !nested || v.Term().Op != Fail && !v.Term().isNull()
}

// Unread returns the call and the output that a value reads, if that is of a module which was not read.
func Unread(v *Value) (call config.Decl, output string, ok bool) {
	t := v.Term()
	for ; t.Op == Index; t = t.Args[0].Term() {
		output, _ = t.Args[1].Term().Text()
	}
	return t.Decl, output, t.Op == Opaque && t.Decl.Block != nil
}

// flatObjects returns what flatten makes of nested lists, if all that they hold are written objects.
func flatObjects(v *Value, depth int) (objects []*Value, known bool) {
	t := v.Term()
	lists := t.Args
	switch {
	case t.Op == Object:
		return []*Value{v}, true
	case depth >= maxNesting:
		return nil, false
	case t.Op == Each && (t.Name == collectionName[Tuple] || t.Name == "for false false"):
		lists = t.Args[min(2, len(t.Args)-1):][:1]
	case t.Op != Tuple:
		return nil, false
	}
	for _, list := range lists {
		more, known := flatObjects(list, depth+1)
		if objects = append(objects, more...); !known || len(objects) > maxParts {
			return nil, false
		}
	}
	return objects, true
}
