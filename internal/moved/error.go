package moved

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

// Names reports whether an engine's error is about one of the order's cycles. It goes by addresses, since lines shift.
func (o *Order) Names(failure engineio.MoveCycle, set *graph.Cycle) bool {
	shared := 0
	for _, n := range set.Members {
		if failure.HasStart(o.move(n).from.printed()) {
			shared++
		}
	}
	return shared >= min(len(failure), 2)
}

// FromError says what an error shows by itself, for when its blocks are not at hand.
func FromError(failure engineio.MoveCycle) result.Diagnostic {
	var lines []string
	for _, block := range failure {
		lines = append(lines, block.Line)
	}
	answer := say("The blocks at %s wait for each other. If they lead back to where they start, remove the one whose `from` is still declared. "+
		"If one moves a whole module or resource and another a part of it, remove the second, or start it from the part's new address.",
		result.Names(slices.Compact(lines), few))
	return result.Diagnostic{
		Severity: result.Note, Summary: "What the error alone says about the cycle of moved blocks", Detail: answer.Plain(), Answer: answer,
	}
}
