package moves

import (
	"slices"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// dropUseless removes a setting whose value can reach nothing.
func (l site) dropUseless() []proposal.Fix {
	switch k := l.At(0); {
	case k.Kind != graph.Reference || k.Ref.Arg == nil || len(k.Ref.Within) > 0:
		return nil
	case k.In.Kind == graph.Resource:
		return l.dropComputed()
	case k.In.Kind == config.Call && k.Dependent.Kind == graph.Variable && k.From.Block != nil:
		return l.dropUnknownKeys()
	}
	return nil
}

// dropComputed removes an argument that only the provider can set.
func (l site) dropComputed() []proposal.Fix {
	k := l.At(0)
	arg := k.Ref.Arg
	// Most schemas call the id optional, though no configuration may set it.
	if attribute := catalog.SchemaOf(k.In.Type)[arg.Name]; !attribute.Computed || (attribute.Settable() && arg.Name != "id") {
		return nil
	}
	e := l.editor()
	e.Remove(k.In, arg.SrcRange)
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:   say("remove `%s` from `%s`", arg.Name, k.FromName()),
		Detail:  say("The provider computes it, and refuses a value for it. To adopt an object that exists, use an `import` block."),
		Unmeant: true,
	})}
}

// dropUnknownKeys removes the keys of an input that its variable's type does not have.
func (l site) dropUnknownKeys() []proposal.Fix {
	k := l.At(0)
	wanted, _ := k.From.VariableType()
	e, name := l.editor(), ""
	for _, ref := range k.Refs {
		object, at := unknownKey(wanted, ref)
		if object == nil {
			return nil
		}
		e.RemoveItems(k.In, object, func(i int) bool { return i == at })
		name, _ = syntax.ItemKey(object.Items[at])
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:   say("remove `%s` from %s", name, k.Subject()),
		Detail:  say("The type of `%s` has no such attribute, so the module never sees the value.", k.From.Name),
		Risk:    say("If the module was meant to get that value, rename the key to one that the variable's type declares."),
		Unmeant: true,
	})}
}

// unknownKey returns the object and the item around a reference that the conversion to a type throws away, or nil.
func unknownKey(wanted cty.Type, ref *config.Ref) (*hclsyntax.ObjectConsExpr, int) {
	for _, parent := range syntax.UseOf(ref).Parents {
		object, isObject := parent.(*hclsyntax.ObjectConsExpr)
		_, isTuple := parent.(*hclsyntax.TupleConsExpr)
		switch {
		case wanted == cty.NilType || (!isObject && !isTuple):
			return nil, 0
		case wanted.IsCollectionType():
			wanted = wanted.ElementType()
			continue
		case !isObject || !wanted.IsObjectType():
			return nil, 0
		}
		at := slices.IndexFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool { return syntax.Holds(item.ValueExpr.Range(), ref) })
		if at < 0 {
			return nil, 0
		}
		key, isConstant := syntax.ItemKey(object.Items[at])
		switch {
		case !isConstant || isMisspelt(key, object, wanted):
			return nil, 0
		case !wanted.HasAttribute(key):
			return object, at
		}
		wanted = wanted.AttributeType(key)
	}
	return nil, 0
}

// isMisspelt reports whether a key that a type lacks may stand for an attribute that the object leaves out. Its value is then needed.
func isMisspelt(key string, object *hclsyntax.ObjectConsExpr, wanted cty.Type) bool {
	if wanted.HasAttribute(key) {
		return false
	}
	words := wordsOf(key)
	for name := range wanted.AttributeTypes() {
		other := wordsOf(name)
		isNear := levenshtein.Distance(key, name, nil) <= 2 || inCommon(words, other) > 0
		if isNear && syntax.Item(object, name) == nil {
			return true
		}
	}
	return false
}
