package fix

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/verify"
)

// rank is what edits are put in order by.
type rank struct {
	weight verify.Weight
	// shared is true if it reaches other calls or roots, and inModule if it changes a file outside the root.
	shared, inModule bool
	// onAddedLine is true if it changes the line that closed the loop. That is known only with a base.
	onAddedLine bool
	// onNewestLine is true if it changes a line that Git knows to be newer than the rest of the loop.
	onNewestLine bool
	lines        int
}

func (s *search) rankOf(o offer) rank {
	r := rank{weight: weigh(o.Fix, o.verdict), shared: o.verdict.Shared, onNewestLine: s.newest.lines[o.Step] != nil}
	for _, change := range o.Changes {
		r.lines += edit.Size(change)
		r.inModule = r.inModule || filepath.Dir(change.Path) != s.root.Baseline.Tree.Dir
	}
	r.onAddedLine = s.closedBy != nil && slices.ContainsFunc(s.account.Loops[0].At(o.Step).Refs, func(ref *config.Ref) bool {
		return ref.Range.File == s.closedBy.File && ref.Range.Line == s.closedBy.Line
	})
	return r
}

// byMerit puts first the edit that the author of the change would merge: it mends a mistake, keeps every ordering that
// is needed, touches the newest line, is safe, leaves shared code alone, and is small.
func byMerit(a, b offer) int {
	return cmp.Or(
		trueFirst(a.Move == proposal.Correct, b.Move == proposal.Correct),
		trueFirst(!a.losesOrder() && !a.steps[0].Widens, !b.losesOrder() && !b.steps[0].Widens),
		trueFirst(a.rank.onAddedLine, b.rank.onAddedLine),
		trueFirst(a.rank.onNewestLine, b.rank.onNewestLine),
		trueFirst(!a.steps[0].Widens, !b.steps[0].Widens),
		cmp.Compare(a.rank.weight, b.rank.weight),
		trueFirst(a.steps[0].Sweeping, b.steps[0].Sweeping),
		trueFirst(!a.rank.shared, !b.rank.shared),
		len(a.steps)-len(b.steps),
		trueFirst(!a.steps[0].Later, !b.steps[0].Later),
		trueFirst(a.Move < proposal.Build, b.Move < proposal.Build),
		a.rank.lines-b.rank.lines,
		trueFirst(!a.rank.inModule, !b.rank.inModule),
		cmp.Compare(a.Move, b.Move),
		a.Step-b.Step,
	)
}

// maxVain is the most entries of depends_on that are added to an edit which needs care all the same.
const maxVain = 2

// worthier chooses between an edit and the same with entries of depends_on. Many of those must make it safe.
func worthier(plain, waiting offer) offer {
	if waiting.rank.weight != verify.Proved && len(plain.verdict.Lost) > maxVain {
		plain.rank = waiting.rank // that the order could be kept still speaks for it
		return plain
	}
	return waiting
}

// losesOrder reports whether an edit gives up an order that may be needed.
func (o offer) losesOrder() bool { return o.rank.weight == verify.LostOrder && !o.undoesNewWait() }

// undoesNewWait reports whether an edit asks for less in a new depends_on. What that asks for has never held.
func (o offer) undoesNewWait() bool {
	return o.Move == proposal.Loosen && (o.rank.onAddedLine || o.rank.onNewestLine)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// best returns the first few edits, and marks those that would not have their place without the base.
func best(edits []offer) []offer {
	if slices.ContainsFunc(edits, func(o offer) bool { return o.rank.weight == verify.Proved }) {
		for i, o := range edits {
			if o.Move == proposal.Reword { // to grant something else is not worth it, however new the line
				edits[i].rank.onAddedLine, edits[i].rank.onNewestLine = false, false
			}
		}
	}
	without := slices.Clone(edits)
	for i := range without {
		without[i].rank.onAddedLine = false
	}
	edits, without = leading(edits), leading(without)
	for i := range edits {
		edits[i].byBase = i >= len(without) || without[i].verdict != edits[i].verdict
	}
	return edits
}

// leading returns the first few edits, less those that only add to a better one.
func leading(edits []offer) []offer {
	slices.SortStableFunc(edits, byMerit)
	var kept []offer
	for _, o := range edits {
		if len(kept) < maxEdits && !slices.ContainsFunc(kept, o.addsTo) {
			kept = append(kept, o)
		}
	}
	return kept
}

// addsTo reports whether an offer has every step of another.
func (o offer) addsTo(other offer) bool {
	for _, step := range other.steps {
		if !slices.ContainsFunc(o.steps, func(own proposal.Fix) bool { return own.Title == step.Title }) {
			return false
		}
	}
	return true
}
