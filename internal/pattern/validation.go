package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
)

// validationReadsDependent: a variable's validation reads something that is made from the variable.
var validationReadsDependent = pattern{
	id: "validation-reads-dependent", rank: losesNothing, match: view.validationReadsDependent,
	moves: []proposal.Move{proposal.Recheck, proposal.Forward},
}

func (l view) validationReadsDependent() *match {
	k := l.At(0)
	if k.Kind != graph.Validation {
		return nil
	}
	m := &match{
		title: say("the validation of `%s` reads `%s`, which needs that variable", k.FromName(), k.ToName()),
		explanation: say("Whatever reads a variable waits until its `validation` has passed. The validation of `%s` reads `%s`, but that itself reads `%s`%s. "+
			"Each waits for the other.", k.FromName(), k.ToName(), k.FromName(), l.WayBack()),
	}
	if l.At(1).Kind == graph.Validation && len(l.Links) == 2 {
		m.title = say("`%s` and `%s` validate each other", k.FromName(), k.ToName())
		m.explanation = say("Whatever reads a variable waits until its `validation` has passed, and so does another variable's validation. "+
			"The rule on `%s` reads `%s`, and the rule on that reads `%s`. Neither can run first.", k.FromName(), k.ToName(), k.FromName())
	}
	return m
}
