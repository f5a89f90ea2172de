package pattern

import (
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// other tells a loop that fits no pattern, from the step that is to be cut.
func other(l view) match {
	k := l.At(0)
	return match{
		pattern: &pattern{id: "other"}, rank: unexplained,
		title: say("`%s` and `%s` wait for each other", k.FromName(), k.ToName()),
		explanation: result.Sentences(l.Tell(k).Reason,
			say("But `%s` in turn needs `%s`%s. Neither can go first.", k.ToName(), k.FromName(), l.WayBack())),
		advise: func() []proposal.Fix { return []proposal.Fix{l.cutAdvice()} },
	}
}
