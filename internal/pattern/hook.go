package pattern

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// hookReadsDependent: a provisioner, condition or replacement trigger names something that is built on its own resource.
var hookReadsDependent = pattern{
	id: "hook-reads-dependent", rank: movesHook, match: view.hookReadsDependent,
	moves: []proposal.Move{proposal.Recheck},
}

func (l view) hookReadsDependent() *match {
	k := l.At(0)
	if k.Dependent.Kind == graph.Check || !k.Only(graph.Provisioner, graph.Condition, graph.ReplaceTriggeredBy, graph.DependsOn) || k.Kind == graph.DependsOn {
		return nil
	}
	hook := k.Ref.Arg.Name
	switch k.Kind {
	case graph.Provisioner:
		hook = k.Ref.Within[0].Type
	case graph.Condition:
		hook = k.Ref.Within[len(k.Ref.Within)-1].Type
	}
	peer := l.Peer()
	m := &match{
		title: say("the `%s` of `%s` reads `%s`, which needs it first", hook, k.FromName(), peer),
		explanation: say("A `%s` looks separate from its block, but whatever it reads is a dependency of the whole block. So `%s` waits for `%s`. "+
			"But `%s` depends on `%s`%s.", hook, k.FromName(), peer, peer, k.FromName(), l.WayBack(peer)),
	}
	if k.Dependent == k.Dependency {
		if key := syntax.UseOf(k.Ref).Key; k.Kind == graph.Provisioner && (key == nil || !syntax.PerInstance(key) || !isName(key)) {
			return nil // sibling-instances
		}
		m.title = say("the `%s` of `%s` names that block itself", hook, k.FromName())
		m.explanation = say("What a `%s` reads counts as a reference of its own block. So `%s` would have to wait for itself, which the engine refuses.", hook, k.FromName())
	}
	if k.Kind == graph.ReplaceTriggeredBy {
		m.rank, m.advise = losesWantedOrder, l.triggerAdvice
	}
	return m
}

func (l view) triggerAdvice() []proposal.Fix {
	k := l.At(0)
	label := k.From.Label + "_trigger"
	return []proposal.Fix{{
		Title: say("trigger the replacement from the input that changes, not from `%s`", k.ToName()),
		Detail: say("Put the value whose change should replace `%s` in a `terraform_data`, and watch that. It must not itself come from `%s`.",
			k.FromName(), k.FromName()),
		Sketch: hcltext.Format(hcltext.Block(hcltext.Head("resource", "terraform_data", label), []string{hcltext.Assign("input", "var.THE_INPUT")}),
			"# in the lifecycle of "+k.From.Name+":\n"+hcltext.Assign("replace_triggered_by", "[terraform_data."+label+"]")),
		Effects: say("Look at the plan: an existing `%s` must not be replaced by the change itself.", k.FromName()),
	}}
}

func isName(expr hclsyntax.Expression) bool {
	_, is := expr.(*hclsyntax.ScopeTraversalExpr)
	return is
}
