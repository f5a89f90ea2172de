package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// widen writes a pattern for an ARN that a policy allows and that cannot be known before its object exists.
func (l site) widen() []proposal.Fix {
	k := l.At(0)
	cases := l.tracer.Cases(k.In)
	if len(cases) == 0 || len(l.wildcard()) > 0 {
		return nil
	}
	w := l.speller()
	var read trace.Read
	var tests []hclsyntax.Expression
	for _, ref := range k.Refs {
		use := syntax.UseOf(ref)
		test, allows := allowedBy(k.In, ref)
		if !allows || use.Expr == nil {
			return nil
		}
		w.env, w.facts, w.reach = w.envFor(cases[0], use.Expr), cases[0].Facts, byCopying
		read, _ = trace.ReadOf(w.settle(w.env.Value(use.Expr)))
		pattern, found := read.Pattern()
		if !found {
			return nil
		}
		text, spelt := w.spell(pattern, 0)
		if !spelt {
			return nil
		}
		w.put(ref, use.Expr, text)
		if test != nil && !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	for _, test := range tests {
		matching := catalog.MatchingTest(operator(test))
		if hcl.ExprAsKeyword(test) == "" {
			matching = hcltext.Quote(matching)
		}
		w.Replace(k.In, test.Range(), matching)
	}
	return []proposal.Fix{w.Propose(proposal.Fix{
		Title:  say("match the ARN of `%s` with a pattern in the policy", read.Object.Name),
		Detail: say("That ARN holds an id that is known only once the object exists."),
		Risk:   say("The policy then allows every `%s` in the account that fits the pattern, not just this one.", read.Object.Decl.Type),
		Later:  true,
		Widens: true,
	})}
}

// operator returns the name of a condition's operator, which may be an object's key.
func operator(test hclsyntax.Expression) string {
	if name := hcl.ExprAsKeyword(test); name != "" {
		return name
	}
	return constant(test)
}

// allowedBy reports whether a reference is among the resources of a statement that allows, or among the values that
// one of its conditions asks for. For a condition it returns the operator.
func allowedBy(in config.Decl, ref *config.Ref) (test hclsyntax.Expression, allows bool) {
	if catalog.IsPolicyDocument(in.Type) {
		return allowedInBlock(ref)
	}
	objects, items := itemsAround(ref)
	for depth, statement := range objects {
		if effect := syntax.Item(statement, "Effect"); effect == nil || constant(effect) != "Allow" {
			continue
		}
		switch key, _ := syntax.ItemKey(items[depth]); {
		case key == "Resource" && depth == 0:
			return nil, true
		case key == "Condition" && depth == 2:
			test = items[1].KeyExpr
			matching := catalog.MatchingTest(operator(test))
			return test, matching != "" && (matching == operator(test) || syntax.Item(objects[1], matching) == nil)
		}
	}
	return nil, false
}

func allowedInBlock(ref *config.Ref) (test hclsyntax.Expression, allows bool) {
	isWorkedOn := slices.ContainsFunc(syntax.UseOf(ref).Parents, func(n hclsyntax.Node) bool { return !isListOrText(n) })
	if isWorkedOn || len(ref.Within) == 0 || ref.Within[0].Type != "statement" {
		return nil, false
	}
	if effect := ref.Within[0].Body.Attributes["effect"]; effect != nil && constant(effect.Expr) != "Allow" {
		return nil, false
	}
	if arg := ref.Within[len(ref.Within)-1].Body.Attributes["test"]; arg != nil && ref.Arg.Name == "values" {
		return arg.Expr, catalog.MatchingTest(constant(arg.Expr)) != ""
	}
	return nil, ref.Arg.Name == "resources"
}

// itemsAround returns the objects around a reference, from the inside out, and the item of each that holds it.
// It stops at anything else but a list or a text.
func itemsAround(ref *config.Ref) (objects []*hclsyntax.ObjectConsExpr, items []hclsyntax.ObjectConsItem) {
	for _, node := range slices.Backward(syntax.UseOf(ref).Parents) {
		if x, isObject := node.(*hclsyntax.ObjectConsExpr); isObject {
			i := slices.IndexFunc(x.Items, func(item hclsyntax.ObjectConsItem) bool { return syntax.Holds(syntax.ItemRange(item), ref) })
			objects, items = append(objects, x), append(items, x.Items[i])
		} else if !isListOrText(node) {
			break
		}
	}
	return objects, items
}

func isListOrText(node hclsyntax.Node) bool {
	switch node.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		return true
	default:
		return false
	}
}
