package moves

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/syntax"
)

// meantOutput guesses what was meant by a path that starts with no output of a module. It returns what to write for
// the first names of the path and how many those are, or nothing if no output stands out.
func meantOutput(called *config.Scope, path []syntax.Attribute) (text string, length int) {
	outputs, name := called.Module.OfKind(graph.Output), path[0].Name

	// The same words, in another order or grouped otherwise: accounts.default for default_accounts.
	var written []string
	for i, step := range path {
		written = append(written, wordsOf(step.Name)...)
		if same := highest(outputs, func(b *config.Block) int {
			return count(slices.Equal(slices.Sorted(slices.Values(wordsOf(b.Label))), slices.Sorted(slices.Values(written))))
		}); len(same) == 1 {
			return same[0].Label, i + 1
		}
	}
	if nearest := called.Module.Nearest("output." + name); nearest != "" && !namesAnotherAddress(name, syntax.LastName(nearest)) {
		return syntax.LastName(nearest), 1
	}

	// The name leaves out what the module makes: arn for bucket_arn, or for bucket.arn.
	subject, words := slices.Concat(wordsOf(called.Call.Label), sourceWords(called)), wordsOf(name)
	for _, holds := range []bool{false, true} {
		if best := highest(outputs, func(b *config.Block) int {
			own := wordsOf(b.Label)
			switch extra := len(own) - len(words); {
			case holds && hasAttribute(wholeObject(called.Module, b), name):
			case !holds && extra > 0 && slices.Equal(own[extra:], words):
				own = own[:extra]
			default:
				return 0
			}
			return count(inCommon(own, subject) == len(own))
		}); len(best) == 1 && holds {
			return best[0].Label + "." + name, 1
		} else if len(best) == 1 {
			return best[0].Label, 1
		}
	}

	// The output has lost a prefix: task_role_arn for role_arn. One word alone is too little to go by.
	if best := highest(outputs, func(b *config.Block) int {
		own := wordsOf(b.Label)
		return (len(own) - 1) * count(len(own) < len(words) && slices.Equal(words[len(words)-len(own):], own))
	}); len(best) == 1 {
		return best[0].Label, 1
	}
	return "", 0
}

// namesAnotherAddress reports whether two names end in different kinds of address, as function_name and function_arn do.
func namesAnotherAddress(a, b string) bool {
	a, b = edit.Noun(a), edit.Noun(b)
	return a != b && slices.Contains(addressWords, a) && slices.Contains(addressWords, b)
}

// onlyHolder returns the one resource of a module that has an attribute named after its type, as a function has
// function_name. It returns nil if there are several, or several instances.
func onlyHolder(m *config.Module, attribute string) *config.Block {
	holders := highest(m.OfKind(graph.Resource), func(b *config.Block) int {
		return count(hasAttribute(b, attribute) && strings.HasPrefix(attribute, edit.Noun(b.Type)+"_"))
	})
	if len(holders) != 1 || holders[0].Repeat() != nil {
		return nil
	}
	return holders[0]
}

// wholeObject returns the resource that is all of an output's value, or nil.
func wholeObject(m *config.Module, output *config.Block) *config.Block {
	for _, ref := range output.Refs {
		if ref.Arg == output.Arg("value") && syntax.IsWhole(ref) && syntax.UseOf(ref).First() == "" {
			if b := m.Block(ref.Target); b != nil && b.Kind == graph.Resource && (b.Repeat() == nil || ref.Keyed()) {
				return b
			}
		}
	}
	return nil
}

// hasAttribute reports whether a block, which may be nil, is an object that is known to have an attribute.
func hasAttribute(b *config.Block, name string) bool {
	if b == nil || !b.Kind.IsObject() {
		return false
	}
	_, found := catalog.SchemaOf(b.Type)[name]
	return found || name == "id" || b.Arg(name) != nil
}
