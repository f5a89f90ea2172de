package moves

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// isSetToItself reports whether a link is an argument of a resource that reads that very argument, and nothing else.
func isSetToItself(k loop.Link) bool {
	use := syntax.UseOf(k.Ref)
	return k.Kind == graph.Reference && k.In.Kind == graph.Resource && k.Ref.Target == k.In.Name && k.In.Repeat() == nil &&
		len(k.Ref.Within) == 0 && len(k.Ref.Rest) == 1 && use.First() == k.Ref.Arg.Name && syntax.IsWhole(k.Ref)
}

// meantValue gives a value to an argument that is set to itself.
func (l site) meantValue() []proposal.Fix {
	k := l.At(0)
	if k.Ref.Arg == nil || !isSetToItself(k) {
		return nil
	}
	name := k.Ref.Arg.Name
	value, why := numberInLabel(k.In, name)
	if value == "" {
		value, why = l.agreedValue(k.In, name)
	}
	if value == "" {
		return nil
	}
	e := l.editor()
	e.Replace(k.In, k.Ref.Arg.Expr.Range(), value)
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("set the `%s` of `%s` to `%s`", name, k.FromName(), value),
		Detail: result.Sentences(say("It is set to itself, which gives it no value."), why),
		Risk:   guessed(value),
	})}
}

// numberInLabel returns the number that a block is named after, for an argument that takes a code or a port.
func numberInLabel(d config.Decl, argument string) (string, result.Prose) {
	numbers := slices.DeleteFunc(wordsOf(d.Label), func(word string) bool {
		number, err := strconv.Atoi(word)
		return err != nil || number < 20 || word[0] == '0' // a smaller one only counts the blocks
	})
	if words := wordsOf(argument); len(numbers) != 1 || (!endsIn(words, "code") && !endsIn(words, "port")) {
		return "", ""
	}
	why := say("The block is named after that number.")
	if catalog.SchemaOf(d.Type)[argument].Type == cty.String {
		return hcltext.Quote(numbers[0]), why
	}
	return numbers[0], why
}

// agreedValue returns the reference that the module's other resources all give an argument, if at least two do.
func (l site) agreedValue(d config.Decl, argument string) (string, result.Prose) {
	var value string
	var users []string
	for _, b := range d.Scope.Module.OfKind(graph.Resource) {
		arg := b.Arg(argument)
		if arg == nil || b == d.Block {
			continue
		}
		source := syntax.ArgSource(config.Decl{Scope: d.Scope, Block: b}, arg)
		reference, isReference := arg.Expr.(*hclsyntax.ScopeTraversalExpr)
		switch {
		case isReference && slices.ContainsFunc(syntax.RefsIn(b, arg.SrcRange), func(ref *config.Ref) bool { return ref.Target == d.Name }):
			continue // it follows this block, whatever that is given
		case !isReference || syntax.PerInstance(reference) || l.isLate(d.Scope, reference) || (value != "" && source != value):
			return "", ""
		}
		value, users = source, append(users, b.Name)
	}
	if len(users) < 2 || slices.Contains(addressWords, argument) { // no two share a name
		return "", ""
	}
	return value, say("That is the value in %s.", result.Names(users, 2))
}
