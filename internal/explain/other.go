package explain

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// other tells a loop that fits no pattern, from the step that is to be cut.
func other(l loop) match {
	k := l.link(0)
	return match{
		pattern: "other", rank: unexplained,
		title: say("`%s` and `%s` wait for each other", k.fromName(), k.toName()),
		explanation: result.Sentences(l.step(k).Reason,
			say("But `%s` in turn needs `%s`%s. Neither can go first.", k.toName(), k.fromName(), l.wayBack())),
		propose: func() []Proposal { return []Proposal{l.cutAdvice()} },
	}
}

// cutAdvice says how to do without the reference of step 0.
func (l loop) cutAdvice() Proposal {
	k := l.link(0)
	reader := l.link(l.backOver(isValue)).fromName()
	p := Proposal{
		Title: say("stop %s from reading `%s`, at `%s`", k.subject(), k.written(), l.Sources.Locate(k.Range)),
		Detail: say("If the value is one that you choose, such as a name, put it in a variable or local that both read. "+
			"If it exists only once `%s` does, move the part of `%s` that needs it into a block of its own, which can come after both.", l.peer(), reader),
		Effects: say("`%s` then no longer waits for `%s`.", reader, l.peer()),
	}
	switch k.Kind {
	case graph.Import:
		p.Detail = say("An `import` block needs values that are known before anything is applied. Write the id out, or take it from a variable, and remove the block once the import is done.")
	case graph.Count, graph.ForEach, graph.Enabled, graph.ProviderKey:
		p.Detail = say("Decide its `%s` from the variables or locals that `%s` is itself made from. Keep the keys the same, and nothing is replaced.", k.ref.Arg.Name, k.toName())
	default:
		if l.all(func(k link) bool { return isValue(k.Dependent) }) {
			p.Detail = say("These values are defined in terms of each other. Decide which comes first, and work that one out from variables or resources alone.")
		}
	}
	return p
}
