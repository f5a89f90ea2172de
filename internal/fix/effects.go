package fix

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// effects are what there is to tell of a fix. Each entry is told whole or not at all.
type effects struct {
	// doubts are the proposal's own. No comparison can show them, so they are never cut.
	doubts result.Prose
	// concerns are the reasons for care and notes the rest, each with the weightiest first.
	concerns, notes []result.Prose
}

// all tells the effects for someone who asked to see the fix.
func (e effects) all() result.Prose {
	const most = 8
	concerns := e.concerns
	if len(concerns) > most {
		concerns = append(concerns[:most:most], "There are more risks than these, so read the whole plan.")
	}
	return result.Sentences(slices.Concat([]result.Prose{e.doubts}, concerns, e.notes)...)
}

// gist tells the weightiest effects in three sentences, and says so if a reason for care is not among them.
// It is longer only where the doubts, or else the first entry, leave no room.
func (e effects) gist() result.Prose {
	const most = 3
	told, count := extend(e.doubts, e.concerns, most)
	if count < len(e.concerns) {
		told, _ = extend(e.doubts, e.concerns, most-1)
		return result.Sentences(told, result.MoreRisks)
	}
	told, _ = extend(told, e.notes, most)
	return told
}

// extend adds entries to prose while it stays within some sentences, and counts them. Empty prose takes any entry.
func extend(prose result.Prose, entries []result.Prose, most int) (_ result.Prose, count int) {
	for _, entry := range entries {
		longer := result.Sentences(prose, entry)
		if prose != "" && sentences(longer) > most {
			break
		}
		prose, count = longer, count+1
	}
	return prose, count
}

func sentences(prose result.Prose) int {
	count := 1
	for _, span := range prose.Spans() {
		if !span.Code {
			count += strings.Count(span.Text, ". ")
		}
	}
	return count
}
