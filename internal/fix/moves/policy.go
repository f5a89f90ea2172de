package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// isPolicyResource reports whether a use is by itself an entry of a statement's resources.
func isPolicyResource(u syntax.Use, ref *config.Ref) bool {
	var value hclsyntax.Node = u.Expr
	for _, parent := range slices.Backward(u.Parents) {
		switch parent := parent.(type) {
		case *hclsyntax.TupleConsExpr, *hclsyntax.TemplateWrapExpr:
			value = parent
		case *hclsyntax.ObjectConsExpr:
			return slices.ContainsFunc(parent.Items, func(item hclsyntax.ObjectConsItem) bool {
				key, _ := syntax.ItemKey(item)
				return key == "Resource" && hclsyntax.Node(item.ValueExpr) == value
			})
		default:
			return false
		}
	}
	return ref.Arg.Name == "resources"
}

// wildcard writes "*" for a key among the resources of a policy. In its own, that means the key and nothing else.
func (l site) wildcard() []proposal.Fix {
	k := l.At(0)
	if k.Dependency.Kind != graph.Resource || !catalog.MeansItself(k.To.Type) || !l.All(func(other loop.Link) bool {
		return other.Dependent == k.Dependency || other.Dependent.Kind != graph.Resource
	}) {
		return nil
	}
	e := l.editor()
	for _, ref := range k.Refs {
		use := syntax.UseOf(ref)
		if use.First() != "arn" || !isPolicyResource(use, ref) {
			return nil
		}
		entry := use.Expr.Range()
		if wrap, isWrapped := use.Parent().(*hclsyntax.TemplateWrapExpr); isWrapped {
			entry = wrap.Range()
		}
		e.Replace(k.In, entry, hcltext.Quote(catalog.Wildcard))
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("write `\"*\"` for the key in its own policy"),
		Detail: say("In a key policy, `\"*\"` means this key and no other. The plan updates the policy's text."),
	})}
}
