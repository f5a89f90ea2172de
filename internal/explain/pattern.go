package explain

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// patterns lists the recognisers. Each is asked about every step of a loop, which it sees as step 0.
var patterns = []func(loop) *match{
	undeclaredOutput,
	bundledValue,
	validationReadsDependent,
	hookReadsDependent,
	wholeModuleReference,
	lateOutput,
	policyNamesOwnResource,
	inlineAttachment,
	providerNeedsOwnResource,
	nameReadBack,
	moduleWaitsAsAWhole,
	backwardDependsOn,
	readsItself,
	mutualAddress,
}

// rank orders the patterns on one loop by what their fix gives up. The one that loses least leads.
type rank int

const (
	// The configuration is wrong as it stands, whatever else is on the loop.
	isMistake rank = iota
	// Every value and every ordering that was meant stays.
	losesNothing
	// A check or a provisioner runs later.
	movesHook
	// The reader stops waiting for what it never read.
	narrowsWait
	// Readers stop waiting for an attachment.
	rewordsPolicy
	detaches
	// Some objects get another provider configuration.
	splitsProvider
	// A reader stops waiting for a resource that it names.
	losesReadOrder
	// An ordering that someone asked for goes.
	losesWantedOrder
	// Only a redesign helps.
	needsRedesign
	unexplained
)

// match is one pattern, seen on one step of a loop.
type match struct {
	pattern            string
	rank               rank
	title, explanation result.Prose
	// later orders matches of one rank. Lower leads.
	later int
	// also lists references beyond the step's own that the fix gets rid of.
	also []*graph.Range
	// propose returns the fixes, best first.
	propose func() []Proposal

	// at is the step's position in the loop.
	at int
}

// maxSteps bounds the steps of one loop that are searched for patterns.
const maxSteps = 64

// recognise returns the patterns on the loop, the one whose fix loses least first.
func (l *loop) recognise() []match {
	var matches []match
	for at := range min(len(l.links), maxSteps) {
		from := l.from(at)
		if from.link(0).ref == nil {
			continue // nobody wrote this step
		}
		for _, recogniser := range patterns {
			if m := recogniser(from); m != nil {
				m.at = at
				matches = append(matches, *m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(int(a.rank-b.rank), a.later-b.later) })
	return matches
}

// choose keeps the matches whose fix would untie the whole knot, and not just this loop through it.
// If the leading one is on another step than the cut, and as small, the cut moves there.
func (l *loop) choose(matches []match, cut *knot.Cut) []match {
	const maxCut = 100 // beyond it, a cycle is a thicket in which no single fix counts
	own := knot.References(l.links[0].Edge)
	if len(cut.References) <= maxCut {
		others := slices.DeleteFunc(slices.Clone(cut.References), func(r *graph.Range) bool { return slices.Contains(own, r) })
		unties := func(references []*graph.Range) bool {
			return len(knot.Without(l.cycle, slices.Concat(others, references))) == 0
		}
		untying := slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
			return m.at > 0 && m.rank != isMistake && !unties(slices.Concat(knot.References(l.links[m.at].Edge), m.also))
		})
		if len(untying) > 0 {
			matches = untying
		}
		if len(matches) > 0 && matches[0].at > 0 {
			moved := knot.References(l.links[matches[0].at].Edge)
			if at := slices.Index(cut.References, own[0]); at >= 0 && len(moved) <= len(own) && unties(moved) {
				cut.References = slices.Insert(others, min(at, len(others)), moved...)
			}
		}
	}
	if len(matches) == 0 {
		return []match{other(*l)}
	}
	return matches
}

// tell puts the loop into words, from the step on which its leading pattern was seen.
func (l *loop) tell(lead match) result.Knot {
	told := result.Knot{Pattern: lead.pattern, Title: lead.title, Explanation: lead.explanation}
	from := l.from(lead.at)
	for i := range l.links {
		told.Loop = append(told.Loop, l.step(from.link(i)))
	}
	told.Loop[0].Guilty = true
	if !l.cycle.Certain {
		told.Title, told.Explanation = from.doubt(lead)
	}
	return told
}
