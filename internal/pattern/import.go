package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// importReadsTarget: an import block reads the resource that it imports, directly or through values.
var importReadsTarget = pattern{
	id: "import-reads-target", rank: losesNothing, match: view.importReadsTarget,
	moves: []proposal.Move{proposal.Correct},
}

func (l view) importReadsTarget() *match {
	k := l.At(0)
	if !k.Only(graph.Import) || !l.from(-1).readsItself() {
		return nil
	}
	target := k.FromName()
	m := &match{
		title: say("the `import` of `%s` reads that resource itself", target),
		explanation: say("An `import` block is worked out before its target is planned. This one takes its `%s` from `%s`%s, which has no value until then.",
			k.Ref.Arg.Name, target, l.from(-1).throughValues()),
	}
	advice := proposal.Fix{
		Title:    say("write the `%s` of the `import` without `%s`", k.Ref.Arg.Name, k.Written()),
		Detail:   say("Write it out, or build it from the variables and locals that `%s` is made from.", target),
		Fallback: true,
	}
	if k.Ref.Arg == k.In.Repeat() {
		m.title = say("the `import` of `%s` loops over that resource itself", target)
		advice.Title = say("loop the `import` over the keys to import, not over `%s`", k.Written())
		if repeat := k.From.Repeat(); repeat != nil && repeat.Name == "for_each" && k.From.Scope == k.In.Scope {
			advice.Detail = say("Take them from what the resource loops over, `%s`. `each.value` is then an element of that, and the `id` must be built from it.",
				l.Sources.Expression(syntax.ArgSource(k.From, repeat)))
		}
	}
	m.advise = func() []proposal.Fix { return []proposal.Fix{advice} }
	return m
}
