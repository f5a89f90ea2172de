package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
)

// bundledValue: the loop enters an object for one key, and leaves it through another.
var bundledValue = pattern{
	id: "bundled-value", rank: losesNothing, match: view.bundledValue,
	moves: []proposal.Move{proposal.Split},
}

func (l view) bundledValue() *match {
	b, found := l.Bundle()
	if !found {
		return nil
	}
	holder := b.Link.FromName()
	m := &match{
		title: say("`%s` bundles `%s` with `%s`, which is known only later", holder, b.Early, b.Late),
		explanation: say("An object is ready only when all of its parts are. `%s` wants only `%s` from `%s`, but has to wait for `%s` too, which reads %s. "+
			"That in turn cannot exist until `%s` does.", b.Entering.FromName(), b.Early, holder, b.Late, b.Link.Whole(), b.Entering.FromName()),
		advise: func() []proposal.Fix {
			kind := map[graph.NodeKind]string{graph.Local: "a local", graph.Variable: "a variable", graph.Output: "an output"}[b.Link.Dependent.Kind]
			return []proposal.Fix{{
				Title:    say("give `%s` %s of its own", b.Late, kind),
				Detail:   say("Take it out of `%s`, and let whatever needs it read that. The rest of the object then no longer waits for it.", holder),
				Fallback: true,
			}}
		},
	}
	if b.Link.Dependency == b.Entering.Dependent {
		m.explanation = say("An object is ready only when all of its parts are. `%s` wants only `%s` from `%s`, but has to wait for `%s` too. "+
			"And `%s` is read from `%s` itself.", b.Entering.FromName(), b.Early, holder, b.Late, b.Late, b.Link.ToName())
	}
	if len(l.Links) == 1 {
		return nil // self-reference tells it better
	}
	for _, ref := range l.LateRefs(b) {
		m.also = append(m.also, &ref.Range)
	}
	return m
}
