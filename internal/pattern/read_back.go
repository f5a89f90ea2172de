package pattern

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/trace"
)

// nameReadBack: a reference reads from a resource a value that the configuration itself sets there.
var nameReadBack = pattern{
	id: "name-read-back", rank: losesReadOrder, match: view.nameReadBack,
	moves: []proposal.Move{proposal.Forward},
}

func (l view) nameReadBack() *match {
	k := l.At(0)
	arg, holder := l.readBack()
	if arg == nil {
		return nil
	}
	m := &match{
		title: say("`%s` waits for `%s` only to read back its `%s`", k.FromName(), holder, arg.Name),
		explanation: say("`%s` reads `%s` from `%s`, and so has to wait for it. But `%s` comes after `%s`%s. "+
			"There is no need to wait for the value, because it is written in the configuration, at `%s`.",
			k.FromName(), k.Attribute(), holder, k.ToName(), k.FromName(), l.WayBack(), l.Sources.Locate(new(config.Place(arg.NameRange)))),
		advise: func() []proposal.Fix {
			return []proposal.Fix{{
				Title:    say("put the `%s` of `%s` in a local or variable that both read", arg.Name, holder),
				Effects:  say("`%s` then no longer waits for `%s`. Do not do this if it needs that resource to exist first.", k.FromName(), k.ToName()),
				Fallback: true,
			}}
		},
	}
	if len(l.Links) == 1 {
		m.rank, m.noMoves = unexplained, true // self-reference tells it better
	}
	return m
}

// readBack returns the argument whose value step 0 reads back, off the cycle, and the address of the resource or call that has it.
func (l view) readBack() (*hclsyntax.Attribute, string) {
	k := l.At(0)
	holder := k.To
	source, found := k.Source(l.tracer)
	if k.Dependency.Kind == graph.Output && k.To.Kind == graph.Output && k.Kind != graph.DependsOn {
		if places := l.tracer.Places(k.To); len(places) > 0 {
			holder = k.To.Scope.CallDecl()
			source, found = trace.SourceOf(places[0].Declared())
		}
	}
	if !found || source.Drifts || l.IsLate(source.Value) {
		return nil, ""
	}
	for _, arg := range arguments(holder.Body) {
		if slices.ContainsFunc(source.Origins(), func(s *trace.Site) bool { return s.Expr == arg.Expr }) {
			return arg, holder.Address()
		}
	}
	return nil, ""
}

// arguments returns those of a body and of the blocks in it.
func arguments(body *hclsyntax.Body) []*hclsyntax.Attribute {
	args := config.Args(body)
	for _, nested := range body.Blocks {
		args = append(args, config.Args(nested.Body)...)
	}
	return args
}
