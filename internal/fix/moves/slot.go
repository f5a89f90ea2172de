package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// This file tells from the name of an argument or key what object it wants.

var (
	// addressWords end the names of attributes by which one object names another.
	addressWords = []string{"id", "arn", "name"}
	// roleWords say what an object is to another, and not what kind it is. Some types end in them all the same.
	roleWords = []string{
		"account", "client", "default", "destination", "domain", "endpoint", "host", "identity", "input", "member", "object", "origin",
		"output", "owner", "parent", "principal", "record", "resource", "scope", "service", "source", "target", "value",
	}
	// peerWords are the roles that an object cannot have towards itself.
	peerWords = []string{"destination", "parent", "peer", "primary", "source", "target"}
	// choosingFunctions return some of their arguments, or of the elements of those, unchanged.
	choosingFunctions = []string{"coalesce", "compact", "concat", "distinct", "element", "flatten", "one", "tolist", "toset", "try"}
)

// slot is an argument or key that takes the address of an object.
type slot struct {
	name string
	// words is the name without its last word, if that is one of addressWords.
	// noun is the last of them, if that is a kind of object.
	words []string
	noun  string
}

// slotOf returns the slot that a reference fills as it is. It has no words if there is none.
func slotOf(ref *config.Ref) slot {
	if ref.Kind != graph.Reference || ref.Arg == nil {
		return slot{}
	}
	use, name := syntax.UseOf(ref), ref.Arg.Name
	for _, parent := range use.Parents {
		switch parent := parent.(type) {
		case *hclsyntax.ObjectConsExpr:
			name = ""
			for _, item := range parent.Items {
				if syntax.Holds(item.ValueExpr.Range(), ref) {
					name, _ = syntax.ItemKey(item)
				}
			}
		case *hclsyntax.FunctionCallExpr: // an object inside it may still have a key for the reference
			if !slices.Contains(choosingFunctions, parent.Name) {
				name = ""
			}
		case *hclsyntax.ConditionalExpr:
			if syntax.Holds(parent.Condition.Range(), ref) {
				return slot{}
			}
		case *hclsyntax.IndexExpr:
			if syntax.Holds(parent.Key.Range(), ref) {
				return slot{}
			}
		case *hclsyntax.TupleConsExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr, *hclsyntax.RelativeTraversalExpr:
		default:
			name = ""
		}
	}
	words := wordsOf(name)
	if len(words) > 0 && slices.Contains(addressWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	} else if use.First() != "id" && use.First() != "arn" {
		return slot{}
	}
	// What tags are called says nothing of what they hold.
	if len(words) == 0 || catalog.IsTags(ref.Arg.Name) {
		return slot{}
	}
	if slices.Contains(roleWords, words[len(words)-1]) {
		return slot{name: name, words: words}
	}
	return slot{name, words, words[len(words)-1]}
}

// wantsPeer reports whether the slot that a reference fills cannot mean the object that it belongs to.
// A policy may well name that object, and so may a variable of its environment.
func (s slot) wantsPeer(ref *config.Ref) bool {
	return inCommon(s.words, peerWords) > 0 && !catalog.IsPolicy(ref.Setting()) && !catalog.IsPolicy(ref.Arg.Name) &&
		ref.Arg.Name != "variables" && s.name != strings.ToUpper(s.name)
}

// isLike reports whether another slot wants the same object.
func (s slot) isLike(other slot) bool {
	return s.name == other.name || (s.noun != "" && s.noun == other.noun)
}
