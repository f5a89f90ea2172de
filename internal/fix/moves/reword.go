package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// cannotKeep reports whether step 0 is a resource that reads a value which there is no other way to have,
// on a loop where no depends_on may be the mistake.
func (l site) cannotKeep() bool {
	return l.At(0).Dependent.Kind == graph.Resource && !l.RestsOn(graph.DependsOn) && len(l.forward()) == 0
}

// rewordDescription names an object in words, where a description quotes what it has only once it exists.
func (l site) rewordDescription() []proposal.Fix {
	k := l.At(0)
	if !k.Only(graph.Reference) || k.Dependency.Kind != graph.Resource {
		return nil
	}
	e := l.editor()
	for _, ref := range k.Refs {
		quote, found := interpolation(k.In, ref)
		if !found || len(ref.Within) > 0 || !catalog.IsProse(ref.Arg.Name) {
			return nil
		}
		words := inWords(k.To.Block, string(k.In.File.Text[quote.End.Byte:ref.Arg.SrcRange.End.Byte]))
		if words == "" {
			quote.End.Byte++ // the space after it
		}
		e.Replace(k.In, quote, words)
	}
	if !l.cannotKeep() {
		return nil
	}
	name := k.Ref.Arg.Name
	risk := say("The `%s` no longer says which object is meant, so check that no program reads it.", name)
	if !catalog.UpdatesInPlace(k.In.Type, name) {
		risk = say("If `%s` is deployed with another `%s`, check that the plan does not replace it.", k.FromName(), name)
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:   say("reword the `%s` of `%s` without `%s`", name, k.FromName(), k.ToName()),
		Detail:  say("That value is only used in descriptive text, and it is not known until `%s` exists.", k.ToName()),
		Risk:    risk,
		Unmeant: true, Later: true,
	})}
}

// inWords returns what a sentence may call a resource: partners server. It leaves out what the next two words say.
func inWords(b *config.Block, rest string) string {
	var next []string
	if strings.HasPrefix(rest, " ") {
		next = strings.Fields(strings.ToLower(rest))
		next = next[:min(len(next), 2)]
	}
	words := strings.FieldsFunc(edit.Word(b), func(r rune) bool { return r == '_' || r == '-' })
	if noun := edit.Noun(b.Type); !slices.Contains(words, noun) {
		words = append(words, noun)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(next, word) }), " ")
}

// interpolation returns the range of the ${...} that a reference fills, in an argument that is a template.
func interpolation(d config.Decl, ref *config.Ref) (hcl.Range, bool) {
	if ref.Arg == nil || ref.Range.File != d.File.Path {
		return hcl.Range{}, false
	}
	use := syntax.UseOf(ref)
	if _, inTemplate := use.Parent().(*hclsyntax.TemplateExpr); !inTemplate || len(use.Parents) != 1 {
		return hcl.Range{}, false
	}
	return syntax.Interpolation(d.File, use.Expr.Range())
}

// dropKeeper removes the keepers of a random value that are made from that value.
func (l site) dropKeeper() []proposal.Fix {
	k := l.At(0)
	arg := k.Ref.Arg
	if !k.Only(graph.Reference) || arg == nil || !catalog.IsKeepers(k.In.Type, arg.Name) || k.Dependency.Kind != graph.Resource {
		return nil
	}
	object, isObject := arg.Expr.(*hclsyntax.ObjectConsExpr)
	if !isObject || !l.cannotKeep() {
		return nil
	}
	gone := map[int]bool{}
	for i, item := range object.Items {
		for _, ref := range syntax.RefsIn(k.In.Block, syntax.ItemRange(item)) {
			if !slices.Contains(k.Refs, ref) {
				continue
			}
			if len(item.ValueExpr.Variables()) > 1 {
				return nil // the rest of it may be a reason to draw again
			}
			gone[i] = true
		}
	}
	e := l.editor()
	if len(gone) == len(object.Items) {
		e.Remove(k.In, arg.SrcRange)
	} else {
		e.RemoveItems(k.In, object, func(i int) bool { return gone[i] })
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("remove `%s` from the `keepers` of `%s`", k.ToName(), k.FromName()),
		Detail: say("A random value stays in the state without a keeper. To generate a new one when an input changes, put that input in `keepers`."),
		Risk: say("If `%s` is deployed with `keepers` other than the remaining ones, it is generated again, which may replace `%s`.",
			k.FromName(), k.ToName()),
		Unmeant: true, Later: true,
	})}
}
