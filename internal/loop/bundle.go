package loop

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Bundle is an object that is held in a local, variable or output.
type Bundle struct {
	// Link leaves the object through its late key. Entering reads the early key.
	Link, Entering Link
	Early, Late    string
	// object is the expression that holds the late key. It is Alone when it is the whole value, and Entering reads it directly.
	Object *hclsyntax.ObjectConsExpr
	Alone  bool
}

// Bundle returns the object that the loop enters for one key, and at step 0 leaves through another.
func (l Loop) Bundle() (Bundle, bool) {
	b := Bundle{Link: l.At(0), Alone: true}
	if !b.Link.Dependent.Kind.IsValue() || b.Link.Kind != graph.Reference {
		return b, false
	}
	for _, node := range syntax.UseOf(b.Link.Ref).Parents {
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			b.Object = object
			break
		}
		if call, ok := node.(*hclsyntax.FunctionCallExpr); !ok || (call.Name != "merge" && call.Name != "tomap") {
			return b, false
		}
		b.Alone = false
	}
	if b.Object == nil {
		return b, false
	}
	late, known := b.findLate()
	// The object may be handed on whole before anything picks a key from it.
	for back := -1; known && back >= -len(l.Links); back-- {
		if b.Entering = l.At(back); b.Entering.Ref == nil {
			break
		}
		if step := syntax.PickedKey(b.Entering.Ref); step != nil {
			b.Early, known = syntax.KeyOf(step)
			return b, known && b.Early != b.Late
		}
		if b.Alone = false; !b.Entering.Dependent.Kind.IsValue() || !syntax.IsWhole(b.Entering.Ref) {
			break
		}
		// A computed key picks one entry of a table, and that entry is the bundle.
		if entry, isObject := late.(*hclsyntax.ObjectConsExpr); isObject && syntax.UseOf(b.Entering.Ref).Key != nil {
			b.Object = entry
			late, known = b.findLate()
		}
	}
	return b, false
}

// findLate sets Late to the key of the object that holds the link's reference, and returns its value.
func (b *Bundle) findLate() (value hclsyntax.Expression, known bool) {
	for _, item := range b.Object.Items {
		if syntax.Holds(item.ValueExpr.Range(), b.Link.Ref) {
			b.Late, known = syntax.ItemKey(item)
			return item.ValueExpr, known
		}
	}
	return nil, false
}

// LateRefs returns the references by which the object's keys lead into the cycle.
func (l Loop) LateRefs(b Bundle) []*config.Ref {
	return slices.DeleteFunc(syntax.RefsIn(b.Link.In.Block, b.Object.Range()), func(ref *config.Ref) bool { return !l.Caught(b.Link.Dependent, ref) })
}

// LateItems returns the object's items that lead into the cycle, by key.
func (l Loop) LateItems(b Bundle) (keys []string, ok bool) {
	late := l.LateRefs(b)
	for _, item := range b.Object.Items {
		key, known := syntax.ItemKey(item)
		if slices.ContainsFunc(late, func(ref *config.Ref) bool { return syntax.Holds(syntax.ItemRange(item), ref) }) {
			if keys = append(keys, key); !known {
				return nil, false
			}
		}
	}
	return keys, true
}
