package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// selfSource is the source by which an inline rule names the group that it stands in.
const selfSource = "self"

// selfRule writes self = true in the inline rules that list their own group.
func (l site) selfRule() []proposal.Fix {
	k := l.At(0)
	// With count or for_each, the group may be another instance.
	if k.Dependent != k.Dependency || k.In.Repeat() != nil {
		return nil
	}
	e, rules := l.editor(), 0
	for _, ref := range k.Refs {
		link := k
		link.Ref = ref
		form := link.Detachable()
		if form == nil || len(ref.Within) == 0 || ref.Arg.Name != form.Each.Name || !slices.Contains(slices.Concat(form.Sources...), selfSource) {
			continue
		}
		rule, use := ref.Within[len(ref.Within)-1], syntax.UseOf(ref)
		list, isList := ref.Arg.Expr.(*hclsyntax.TupleConsExpr)
		if !isList || use.First() != "id" || rule.Body.Attributes[selfSource] != nil {
			continue
		}
		own := slices.IndexFunc(list.Exprs, func(expr hclsyntax.Expression) bool {
			if wrap, ok := expr.(*hclsyntax.TemplateWrapExpr); ok {
				expr = wrap.Wrapped
			}
			return expr == use.Expr
		})
		switch setting := hcltext.Assign(selfSource, "true"); {
		case own < 0:
			continue
		case len(list.Exprs) == 1:
			e.Replace(k.In, ref.Arg.SrcRange, setting)
		default:
			e.RemoveElements(k.In, list.Exprs, func(i int) bool { return i == own })
			e.Splice(k.In, ref.Arg.SrcRange.Start.Byte, ref.Arg.SrcRange.Start.Byte, setting+"\n"+edit.Indentation(k.In.File.Text, rule))
		}
		rules++
	}
	if rules == 0 {
		return nil
	}
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("write `self = true` where `%s` lists itself", k.FromName()),
		Detail: say("That is how an inline rule names its own group, and it allows the same traffic."),
	})}
}
