package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
)

// moduleWaitsAsAWhole: a call's depends_on, count or for_each holds back everything in the module.
var moduleWaitsAsAWhole = pattern{
	id: "module-waits-as-a-whole", rank: losesWantedOrder, match: view.moduleWaitsAsAWhole,
	moves: []proposal.Move{proposal.Loosen},
}

func (l view) moduleWaitsAsAWhole() *match {
	k := l.At(0)
	if k.Dependent.Kind != graph.ModuleStart {
		return nil
	}
	m := &match{}
	call, back := k.FromName(), say("`%s` needs `%s`%s", k.ToName(), k.FromName(), l.WayBack())
	if k.Dependency.Kind == graph.ModuleEnd {
		back = say("`%s` cannot finish, because %s", k.ToName(), l.HeldUp())
	}
	switch {
	case k.Only(graph.DependsOn) && k.ToName() == call:
		m.title = say("`%s` waits for itself", call)
		m.explanation = say("`depends_on` makes everything in `%s` wait until what it names is done. It names `%s` itself, so nothing in it can ever start.", call, call)
	case k.Only(graph.DependsOn):
		m.title = say("`%s` waits for %s, which needs `%s`", call, k.Whole(), call)
		m.explanation = say("`depends_on` on a module call makes everything in `%s`, even its outputs, wait for %s. But %s. Neither can go first.", call, k.Whole(), back)
	default:
		m.rank, m.noMoves = needsRedesign, true
		m.title = say("all of `%s` waits for its `%s`, which needs `%s`", call, k.Ref.Arg.Name, call)
		m.explanation = say("Nothing in `%s` can start until its `%s` is known, and that reads `%s`. But %s. Neither can go first.", call, k.Ref.Arg.Name, k.ToName(), back)
		m.advise = func() []proposal.Fix {
			return []proposal.Fix{{
				Title: say("work out the `%s` of `%s` from inputs, not from `%s`", k.Ref.Arg.Name, call, k.ToName()),
				Detail: say("Put whatever decides it in a variable or local that both sides read. "+
					"Values from `%s` can still go in as ordinary arguments: those hold back only the resources that use them.", k.ToName()),
				Effects: say("The instance keys must stay the same, or objects are replaced."),
			}}
		}
	}
	return m
}
