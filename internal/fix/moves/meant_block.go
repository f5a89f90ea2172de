package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

var (
	// addressWords end the names of attributes by which one object names another.
	addressWords = []string{"id", "arn", "name"}
	// roleWords say what an object is to another, and not what kind it is. Some types end in them all the same.
	roleWords = []string{
		"account", "client", "default", "destination", "domain", "endpoint", "host", "identity", "input", "member", "object", "origin",
		"output", "owner", "parent", "principal", "record", "resource", "scope", "service", "source", "target", "value",
	}
	// choosingFunctions return some of their arguments, or of the elements of those, unchanged.
	choosingFunctions = []string{"coalesce", "compact", "concat", "distinct", "element", "flatten", "one", "tolist", "toset", "try"}
)

// slot is an argument or key that takes the address of an object.
type slot struct {
	name string
	// words is the name without its last word, if that is one of addressWords. noun is the last of them: the kind of object.
	words []string
	noun  string
}

// slotOf returns the slot that a reference fills as it is. Its noun is empty if there is none.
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
		case *hclsyntax.FunctionCallExpr:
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
	// What tags and the environment are called says nothing of what they hold.
	if len(words) == 0 || slices.Contains(roleWords, words[len(words)-1]) || catalog.IsTags(ref.Arg.Name) {
		return slot{}
	}
	return slot{name, words, words[len(words)-1]}
}

// kindOf returns the words for the kind of object whose address an attribute of a block is, or nil if that is not known.
func kindOf(d config.Decl, attribute string) []string {
	switch {
	case d.Block == nil || !slices.Contains(addressWords, attribute):
		return nil
	case d.Kind != config.Call && hasAttribute(d.Block, attribute):
		return wordsOf(d.Type)
	case d.Kind != config.Call:
		return nil
	}
	called := d.Scope.Child(d.Label)
	if called == nil {
		return nil
	}
	if called.Module == nil {
		return sourceWords(called)
	}
	if output := called.Module.Block("output." + attribute); output != nil {
		for _, ref := range output.Refs {
			if ref.Arg.Name == "value" {
				if kind := kindOf(config.Decl{Scope: called, Block: called.Module.Block(ref.Target)}, syntax.UseOf(ref).First()); kind != nil {
					return kind
				}
			}
		}
	}
	return nil
}

// meantBlock reads another block where an argument wants one kind of object, and is given another.
func (l site) meantBlock() []proposal.Fix {
	k := l.At(0)
	wants, given := slotOf(k.Ref), config.Decl{Scope: k.In.Scope, Block: k.In.Scope.Module.Block(k.Ref.Target)}
	if wants.noun == "" || given.Block == nil {
		return nil
	}
	candidates := objectsFor(wants, k.In, given, syntax.UseOf(k.Ref).First())
	if given.Kind == graph.Local {
		candidates = localsFor(wants, given)
	}
	candidates = slices.DeleteFunc(candidates, func(b *config.Block) bool { return b == k.In.Block })
	best := highest(candidates, func(b *config.Block) int {
		isUnused := len(syntax.Readers(config.Decl{Scope: k.In.Scope, Block: b})) == 0
		return 1 + count(isUnused) + 2*inCommon(wordsOf(b.Label), slices.Concat(wordsOf(k.In.Label), wordsOf(given.Label)))
	})
	if len(best) == 0 {
		return nil
	}
	if len(best) > 1 {
		names := make([]string, len(best))
		for i, b := range best {
			names[i] = b.Name
		}
		return []proposal.Fix{{
			Title:   say("give `%s` the %s that was meant, in place of `%s`", wants.name, wants.noun, given.Name),
			Detail:  say("It wants one of %s.", result.Names(names, 3)),
			Refusal: say("Nothing in the files says which."),
		}}
	}

	e, meant := l.editor(), best[0].Name
	var others []string
	for _, r := range syntax.Readers(given) {
		switch {
		case slotOf(r.Ref).noun != wants.noun || syntax.UseOf(r.Ref).First() != syntax.UseOf(k.Ref).First():
		case r.Block == k.In.Block:
			e.Replace(k.In, syntax.TargetRange(r.Ref), meant)
		default:
			others = append(others, r.Name)
		}
	}
	p := proposal.Fix{
		Title:   say("read `%s` in place of `%s` in `%s`", meant, given.Name, wants.name),
		Detail:  say("`%s` asks for the %s, and `%s` is something else.", wants.name, wants.noun, given.Name),
		Risk:    guessed(meant),
		Unmeant: true,
	}
	if len(others) > 0 {
		p.Effects = say("The same slip seems to be in %s.", result.Names(slices.Compact(others), 2))
	}
	return []proposal.Fix{propose(e, p)}
}

// objectsFor returns the objects and calls of the kind that a slot in a block wants, if the one that it is given is of another.
func objectsFor(wants slot, in, given config.Decl, attribute string) (found []*config.Block) {
	kind := kindOf(given, attribute)
	// A kindred type may do, as a key's alias does for the key. A block's own address never does.
	if kind == nil || slices.Contains(kind, wants.noun) || (given.Block != in.Block && inCommon(wants.words, kind) > 0) {
		return nil
	}
	for _, b := range in.Scope.Module.Blocks {
		if (b.Repeat() == nil) == (given.Repeat() == nil) && endsIn(kindOf(config.Decl{Scope: in.Scope, Block: b}, attribute), wants.noun) {
			found = append(found, b)
		}
	}
	// A security group is nearer to security_group_id than a resource group is. A group alone is too little to go by.
	return highest(found, func(b *config.Block) int {
		kind := kindOf(config.Decl{Scope: in.Scope, Block: b}, attribute)
		if common := inCommon(wants.words, kind); common > 1 || len(wants.words) == 1 || len(kind) <= 2 {
			return common
		}
		return 0
	})
}

// localsFor returns the locals that are named as the given one is, but for a last word that is what a slot wants.
func localsFor(wants slot, given config.Decl) (found []*config.Block) {
	words := wordsOf(given.Label)
	if len(words) < 2 || slices.Contains(words, wants.noun) {
		return nil
	}
	stem := words[:len(words)-1]
	if slices.Contains(addressWords, words[len(stem)]) || inCommon(wants.words, stem) == 0 {
		return nil
	}
	for _, b := range given.Scope.Module.OfKind(graph.Local) {
		if slices.Equal(wordsOf(b.Label), append(slices.Clip(stem), wants.noun)) {
			found = append(found, b)
		}
	}
	return found
}
