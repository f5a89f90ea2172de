package story

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// Run is one row of a folded loop: a single step, or one together with the relays that follow it.
type Run struct {
	// Step is the step itself, or a summary that goes from the first to the last.
	result.Step
	// Folded holds the steps behind a summary, and is otherwise nil.
	Folded []result.Step
	// Hidden counts the runs that Abridge has left out here.
	Hidden int
}

// Fold shortens a loop or chain by joining each run of relays to the step that leads into it.
// A short one is clearer line by line, and stays as it is.
func Fold(steps []result.Step) []Run {
	const short = 4
	var runs []Run
	for i := 0; i < len(steps); {
		end := i + 1
		for len(steps) > short && end < len(steps) && joins(steps[i], steps[end]) {
			end++
		}
		runs, i = append(runs, summarise(steps[i:end])), end
	}
	return runs
}

func summarise(steps []result.Step) Run {
	run := Run{Step: steps[0]}
	if len(steps) == 1 {
		return run
	}
	if !run.Kind.Written() {
		run.Kind, run.Range = steps[1].Kind, steps[1].Range // a line that someone wrote says more
	}
	run.Folded, run.To = steps, steps[len(steps)-1].To
	run.Phrase = result.Say("%s, which comes from `%s`", run.Phrase, run.To)
	run.Reason = result.Say("`%s` %s.", run.Subject, run.Phrase)
	return run
}

// joins reports whether a step can be told as part of a run. One that may not hold stands alone,
// so that no summary claims it.
func joins(first, next result.Step) bool {
	bothHold := first.Kind != graph.Unread && next.Kind != graph.Unread
	return bothHold && next.Relay && !next.Guilty
}

// Abridge is Fold for a report, where a long loop loses its middle. One run, with only Hidden set, stands for that.
func Abridge(steps []result.Step) []Run {
	const most = 10
	runs := Fold(steps)
	if hidden := len(runs) - most; hidden > 1 {
		return slices.Replace(runs, most/2, most/2+hidden, Run{Hidden: hidden})
	}
	return runs
}
