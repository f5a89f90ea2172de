package providers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

var forEachSharedRule = rule{
	id: "provider-for-each-shared", severity: result.Warning, find: forEachShared,
	title: "Provider and its resources repeated over the same collection",
}

// forEachShared finds resources and calls that lose a key at the same moment as the provider that has to destroy it.
func forEachShared(w *survey) []finding {
	if !w.hasInstances() {
		return nil
	}
	var findings []finding
	collections := collections{survey: w, known: map[*config.Block]hclsyntax.Expression{}}
	told := map[config.Decl]bool{}
	consider := func(user config.Decl, ref config.ProviderRef) {
		if told[user] || ref.Key == nil || user.Arg("for_each") == nil || !slices.ContainsFunc(ref.Key.Variables(), isEach) {
			return
		}
		provider := config.Decl{Scope: user.Scope, Block: repeatedProvider(user.Scope, ref)}
		if provider.Block != nil && collections.same(user, provider) {
			told[user], findings = true, append(findings, w.sharedLoop(user, provider))
		}
	}
	// A call matters only if it may hand the instance to something that has to be destroyed.
	for _, u := range w.uses {
		switch top := u.top(); {
		case !u.found || !slices.ContainsFunc(u.blocks, func(b *config.Block) bool { return b.Kind == graph.Resource }):
		case top.Pass != nil:
			consider(top.Scope.CallDecl(), top.Pass.Outer)
		default:
			consider(config.Decl{Scope: u.scope, Block: u.blocks[0]}, u.ref)
		}
	}
	for _, unread := range w.Tree.Scopes {
		for s := unread; unread.Module == nil && s.Parent != nil; s = s.Parent {
			for _, pass := range s.Call.Passes {
				consider(s.CallDecl(), pass.Outer)
			}
		}
	}
	return findings
}

func isEach(reference hcl.Traversal) bool { return reference.RootName() == "each" }

// collections finds what a for_each really loops over.
type collections struct {
	*survey
	// known holds the answer for each local that has been seen through.
	known map[*config.Block]hclsyntax.Expression
}

// same reports whether two blocks of one module loop over the same keys, now and after any change to them.
// Two literals are separate however alike they are.
func (c collections) same(a, b config.Decl) bool {
	x, y := c.behind(a.Scope.Module, a.Arg("for_each").Expr), c.behind(b.Scope.Module, b.Arg("for_each").Expr)
	text := func(expr hclsyntax.Expression) string { return strings.Join(strings.Fields(c.source(expr)), "") }
	return x == y || (len(x.Variables()) > 0 && text(x) == text(y) && !strings.Contains(text(x), "**"))
}

// behind looks through locals, and through whatever keeps every key.
func (c collections) behind(m *config.Module, expr hclsyntax.Expression) hclsyntax.Expression {
	var passed []*config.Block
	for inner := expr; inner != nil; {
		expr, inner = inner, unwrapped(inner)
		switch local := m.LocalNamed(expr); {
		case local == nil:
		case c.known[local] != nil:
			expr = c.known[local]
		default:
			c.known[local], passed, inner = expr, append(passed, local), local.LocalExpr()
		}
	}
	for _, local := range passed {
		c.known[local] = expr
	}
	return expr
}

// unwrapped returns the collection that has a key for each of an expression's, or nil.
func unwrapped(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.Expression
	case *hclsyntax.TemplateWrapExpr:
		return e.Wrapped
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) == 1 && !e.ExpandFinal && slices.Contains([]string{"toset", "tomap", "tolist", "keys"}, e.Name) {
			return e.Args[0]
		}
	case *hclsyntax.ForExpr:
		if e.CondExpr == nil {
			return e.CollExpr
		}
	}
	return nil
}

func (w *survey) sharedLoop(user, provider config.Decl) finding {
	loop := func(d config.Decl, to string) result.Step {
		expr := d.Arg("for_each").Expr
		text, _, long := strings.Cut(w.source(expr), "\n")
		if long {
			text += " ..."
		}
		return w.step(d.Address(), say("loops over `%s`", text), to, new(config.Place(expr.Range())))
	}
	// A for expression suits a map and a set alike, and keeps each.value as it is.
	forEach := user.Arg("for_each").Expr
	variable, name := retiring(user.Scope.Module)
	fewer := "{ for key, value in " + w.source(forEach) + " : key => value if !contains(" + name + ", key) }"
	if user.Scope.Value(forEach).Type().IsSetType() {
		fewer = "setsubtract(" + w.source(forEach) + ", " + name + ")"
	}
	chain := []result.Step{loop(user, provider.Address()), loop(provider, user.Address())}
	return finding{
		on: user, at: chain[0].Range.Place, chain: chain,
		title: say("`%s` and its provider `%s` loop over the same collection", user.Address(), referenceTo(provider.Block)),
		message: say("Adding a key works. Removing one takes away the provider instance together with the objects that it has to destroy, " +
			`and every plan then fails with "Provider instance not present".`),
		advice: say("Let `%s` loop over fewer keys than the provider. To drop a key, add it to `%s` and apply, and only then remove it from the collection.", user.Name, name),
		sketch: paragraphs(variable, block(head(user.Block), "for_each = "+fewer, asBefore)),
	}
}
