package pattern

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// view is a loop in which patterns are sought.
type view struct {
	loop.Loop
	tracer *trace.Tracer
}

func (l view) from(step int) view { return view{l.From(step), l.tracer} }

var say = result.Say

// pattern is one kind of loop. Each is declared in a file of its own, and listed in patterns.
type pattern struct {
	id   string
	rank rank
	// moves are those that end a loop of this kind. spans is true if they are made on other steps than the matched one.
	moves []proposal.Move
	spans bool
	// match is asked about every step of a loop, which it sees as step 0. It returns nil if the pattern is not there.
	match func(view) *match
}

// patterns lists them all. Of two that match equally well on one step, the earlier leads.
var patterns = []*pattern{
	&undeclaredOutput,
	&bundledValue,
	&validationReadsDependent,
	&hookReadsDependent,
	&wholeModuleReference,
	&lateOutput,
	&policyNamesOwnResource,
	&inlineAttachment,
	&providerNeedsOwnResource,
	&nameReadBack,
	&moduleWaitsAsAWhole,
	&backwardDependsOn,
	&importReadsTarget,
	&ownInstance,
	&siblingInstances,
	&selfReference,
	&mutualAddress,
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
	// pattern and at, the step's position in the loop, are filled in by recognise.
	pattern *pattern
	at      int
	// rank, if it is left out, is the pattern's own. noMoves says that the pattern's moves are of no use on this loop.
	rank    rank
	noMoves bool

	title, explanation result.Prose
	// later orders matches of one rank. Lower leads.
	later int
	// also lists references beyond the step's own that the fix gets rid of.
	also []*graph.Range
	// advise, which may be nil, returns what to do by hand, best first.
	advise func() []proposal.Fix
}

// maxSteps bounds the steps of one loop that are searched for patterns.
const maxSteps = 64

// recognise returns the patterns on the loop, the one whose fix loses least first.
func (l view) recognise() []match {
	var matches []match
	for at := range min(len(l.Links), maxSteps) {
		from := l.from(at)
		if from.At(0).Ref == nil {
			continue // nobody wrote this step
		}
		for _, p := range patterns {
			if m := p.match(from); m != nil {
				m.pattern, m.at, m.rank = p, at, cmp.Or(m.rank, p.rank)
				if k := from.At(0); (k.In.Scope.Installed || k.IsParentLink()) && m.rank != isMistake {
					m.rank += unexplained
				}
				matches = append(matches, *m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(int(a.rank-b.rank), a.later-b.later) })
	return matches
}

// tell puts the loop into words, by one pattern and from one step.
func (l view) tell(lead match, step int) result.Knot {
	told := result.Knot{Pattern: lead.pattern.id, Title: lead.title, Explanation: lead.explanation}
	from := l.from(step)
	for i := range l.Links {
		told.Loop = append(told.Loop, l.Tell(from.At(i)))
	}
	told.Loop[0].Guilty = true
	if !l.Cycle.Certain {
		told.Title, told.Explanation = from.doubt(lead)
	}
	return told
}

// doubt words a cycle that is only possible.
func (l view) doubt(lead match) (title, explanation result.Prose) {
	var unread []string
	for _, k := range l.Links {
		if k.Kind == graph.Unread && !slices.Contains(unread, k.From.Address()) {
			unread = append(unread, k.From.Address())
		}
	}
	first := l.At(0)
	switch {
	case len(l.Links) == 1:
		return lead.title, result.Sentences(lead.explanation, say("Whether it fails depends on how many instances the variables give it."))
	case len(unread) == 0:
		return lead.title, lead.explanation
	}
	return say("%s may close a loop, depending on what is inside", result.Names(unread, 2)),
		say("%s That leads back to `%s` only if the steps marked \"may\" are real dependencies inside %s, which tfknot could not read. "+
			"Modules often exchange values with no loop at all, since each input and output is tracked by itself.",
			l.Tell(first).Reason, first.FromName(), result.Names(unread, 2))
}

// maxCut is the largest cut that is weighed. Beyond it, a cycle is a thicket in which no single fix counts.
const maxCut = 100

// others returns the references of a cut that are on no step of the loop.
func (l view) others(cut knot.Cut) []*graph.Range {
	return slices.DeleteFunc(slices.Clone(cut.References), func(r *graph.Range) bool {
		return slices.ContainsFunc(l.Links, func(k loop.Link) bool { return slices.Contains(knot.References(k.Edge), r) })
	})
}

// untying keeps the matches whose step unties the whole knot, and not just this loop through it.
// The caller's own line is kept before any in installed code.
func (l view) untying(matches []match, cut knot.Cut) []match {
	others, first := l.others(cut), l.At(0)
	return slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		if m.at == 0 || m.rank == isMistake {
			return false
		}
		k := l.At(m.at)
		return (k.In.Scope.Installed && first.Ref != nil && !first.In.Scope.Installed) ||
			(len(cut.References) <= maxCut && len(knot.Without(l.Cycle, slices.Concat(others, knot.References(k.Edge), m.also))) > 0)
	})
}

// cutAt moves the loop's part of a cut to another step, if the cut is then as small.
func (l view) cutAt(step int, cut knot.Cut) knot.Cut {
	others, moved := l.others(cut), knot.References(l.At(step).Edge)
	at := slices.IndexFunc(cut.References, func(r *graph.Range) bool { return !slices.Contains(others, r) })
	if at < 0 || len(moved) == 0 || cut.References[at] == moved[0] || len(cut.References) > maxCut || len(others)+len(moved) > len(cut.References) {
		return cut
	}
	if references := slices.Insert(others, at, moved...); len(knot.Without(l.Cycle, references)) == 0 {
		cut.References = references
	}
	return cut
}
