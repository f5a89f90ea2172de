package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
)

// backwardDependsOn: a depends_on asks for the opposite of the order that the references need.
var backwardDependsOn = pattern{
	id: "backward-depends-on", rank: losesWantedOrder, match: view.backwardDependsOn,
	moves: []proposal.Move{proposal.Loosen},
}

func (l view) backwardDependsOn() *match {
	k := l.At(0)
	if !k.Only(graph.DependsOn) || k.Dependent.Kind == graph.ModuleStart {
		return nil
	}
	m := &match{
		title: say("`%s` has a `depends_on` for `%s`, which needs it first", k.FromName(), k.ToName()),
		explanation: say("`depends_on` tells `%s` to wait for `%s`. But `%s` already has to come after `%s`%s. Both orders cannot hold.",
			k.FromName(), k.ToName(), k.ToName(), k.FromName(), l.WayBack()),
	}
	switch {
	case k.Dependent == k.Dependency:
		m.rank = unexplained // sibling-instances tells it better
	case k.Dependency.Kind == graph.ModuleEnd:
		m.title = say("`%s` waits for all of `%s`, and part of that needs it first", k.FromName(), k.ToName())
		m.explanation = say("A `depends_on` that names a module waits for everything in it, so `%s` comes after all of `%s`. But that cannot finish, because %s. Both orders cannot hold.",
			k.FromName(), k.ToName(), l.HeldUp())
	}
	return m
}
