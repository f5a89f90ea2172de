package trace

import "github.com/hashicorp/hcl/v2/hclsyntax"

// Inside returns the places where a for expression works out its key, value and filter: one for each element, or one
// for any element if they cannot be listed.
func (e *Env) Inside(x *hclsyntax.ForExpr) (places []*Env, listed bool) {
	collection := e.Value(x.CollExpr)
	keys, values, listed := entries(collection)
	if !listed {
		key := anyKey(collection, e.level)
		keys, values = []*Value{key}, []*Value{element(collection, key)}
	}
	for i := range keys {
		places = append(places, e.with(map[string]*Value{x.KeyVar: keys[i], x.ValVar: values[i]}))
	}
	return places, listed
}
