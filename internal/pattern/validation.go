package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/proposal"
)

// validationReadsDependent: a variable's validation reads something that is made from the variable.
func validationReadsDependent(l view) *match {
	k := l.At(0)
	if k.Kind != graph.Validation {
		return nil
	}
	m := &match{
		pattern: "validation-reads-dependent", rank: losesNothing,
		title: say("the validation of `%s` reads `%s`, which needs that variable", k.FromName(), k.ToName()),
		explanation: say("Whatever reads a variable waits until its `validation` has passed. The validation of `%s` reads `%s`, but that itself reads `%s`%s. "+
			"Each waits for the other.", k.FromName(), k.ToName(), k.FromName(), l.WayBack()),
		moves: []proposal.Move{proposal.Recheck, proposal.Forward},
	}
	if l.At(1).Kind == graph.Validation && len(l.Links) == 2 {
		m.title = say("`%s` and `%s` validate each other", k.FromName(), k.ToName())
		m.explanation = say("Whatever reads a variable waits until its `validation` has passed, and so does another variable's validation. "+
			"The rule on `%s` reads `%s`, and the rule on that reads `%s`. Neither can run first.", k.FromName(), k.ToName(), k.FromName())
	}
	return m
}
