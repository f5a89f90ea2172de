package moves

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// meantKeys lets an import that loops over its target loop over what the target does, which has the same keys.
func (l site) meantKeys() []proposal.Fix {
	k := l.At(0)
	if !k.Only(graph.Import) || k.Dependent != k.Dependency || k.Ref.Arg != k.In.Repeat() || k.From.Scope != k.In.Scope {
		return nil
	}
	repeat := k.From.Arg("for_each")
	if repeat == nil || !syntax.IsWhole(k.Ref) || !takesAll(k.Ref) {
		return nil
	}
	for _, each := range syntax.Traversals(k.In.Body, "each") {
		if name, _ := syntax.KeyOf(each.Traversal[len(each.Traversal)-1]); len(each.Traversal) != 2 || name != "key" {
			return nil // each.value would be another thing
		}
	}
	keys, e := syntax.ArgSource(k.From, repeat), l.editor()
	e.Replace(k.In, k.Ref.Arg.Expr.Range(), keys)
	return []proposal.Fix{e.Propose(proposal.Fix{
		Title:  say("loop the `import` over `%s`", l.Sources.Expression(keys)),
		Detail: say("`%s` loops over that, so the keys are the same.", k.FromName()),
		Risk:   say("Every instance is then imported, so check that each one exists."),
	})}
}
