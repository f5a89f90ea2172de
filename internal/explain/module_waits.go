package explain

import "github.com/tfknot/tfknot/graph"

// moduleWaitsAsAWhole: a call's depends_on, count or for_each holds back everything in the module.
func moduleWaitsAsAWhole(l loop) *match {
	k := l.link(0)
	if k.Dependent.Kind != graph.ModuleStart {
		return nil
	}
	m := &match{pattern: "module-waits-as-a-whole", rank: losesWantedOrder}
	call, back := k.fromName(), say("`%s` needs `%s`%s", k.toName(), k.fromName(), l.wayBack())
	if k.Dependency.Kind == graph.ModuleEnd {
		back = say("`%s` cannot finish, because %s", k.toName(), l.heldUp())
	}
	switch {
	case k.only(graph.DependsOn) && k.toName() == call:
		m.title = say("`%s` waits for itself", call)
		m.explanation = say("`depends_on` makes everything in `%s` wait until what it names is done. It names `%s` itself, so nothing in it can ever start.", call, call)
		m.propose = l.loosen
	case k.only(graph.DependsOn):
		m.title = say("`%s` waits for %s, which needs `%s`", call, k.whole(), call)
		m.explanation = say("`depends_on` on a module call makes everything in `%s`, even its outputs, wait for %s. But %s. Neither can go first.", call, k.whole(), back)
		m.propose = l.loosen
	default:
		m.rank = needsRedesign
		m.title = say("all of `%s` waits for its `%s`, which needs `%s`", call, k.ref.Arg.Name, call)
		m.explanation = say("Nothing in `%s` can start until its `%s` is known, and that reads `%s`. But %s. Neither can go first.", call, k.ref.Arg.Name, k.toName(), back)
		m.propose = func() []Proposal {
			return []Proposal{{
				Title: say("work out the `%s` of `%s` from inputs, not from `%s`", k.ref.Arg.Name, call, k.toName()),
				Detail: say("Put whatever decides it in a variable or local that both sides read. "+
					"Values from `%s` can still go in as ordinary arguments: those hold back only the resources that use them.", k.toName()),
				Effects: say("Nothing is replaced as long as the instance keys stay the same."),
			}}
		}
	}
	return m
}
