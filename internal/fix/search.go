// Package fix searches for the edits that end a cycle. It tries a few moves on every step of a loop, puts them together
// where one is not enough, and offers those that package verify lets pass, in the order in which an author would merge them.
package fix

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

// What is offered for one cycle, and how hard tfknot tries.
const (
	maxEdits  = 3
	maxAdvice = 3
	maxTrials = 240
	// maxCut is the largest cut that edits are sought for. A cycle that needs more is to be redesigned.
	maxCut = 60
	// spareSteps is how many more moves than the cut has references one edit may be made of.
	spareSteps = 3
	// maxComposed is the most members of a cycle for which moves are put together although one ends it.
	maxComposed = 30
)

// Finder looks for the fixes of a root's cycles. It is safe for concurrent use.
type Finder struct {
	Root       *verify.Root
	Repository *verify.Repository
	// State is what is deployed. It may be nil.
	State *engineio.State
	// Base gives a file as the base commit has it. It is nil without a base.
	Base func(path string) []byte
	// Taken holds the names that other edits are about to declare, each after its folder and a slash.
	Taken map[string]bool
}

// Offer is a fix, with what the report needs to tell the cycle by it. It has no Diff yet.
type Offer struct {
	result.Fix
	// Step is the position, in the first loop, of the step that it changes by Move.
	Step int
	Move pattern.Move
	// ByBase is true if it would not have its place among the offers without the base.
	ByBase bool
	// Declares has the names that it adds, as Finder.Taken spells them.
	Declares []string

	steps   []proposal
	verdict *verify.Verdict
	rank    []int
}

// search is the state of looking for the fixes of one cycle.
type search struct {
	*Finder
	ctx     context.Context
	cycle   *graph.Cycle
	account pattern.Account
	trials  int
}

// Offers returns the fixes of a cycle, best first. There is always at least one.
// closedBy is the changed line that brought the cycle about, or nil.
func (f *Finder) Offers(ctx context.Context, cycle *graph.Cycle, account pattern.Account, closedBy *graph.Range) []Offer {
	s := &search{Finder: f, ctx: ctx, cycle: cycle, account: account}
	var edits []Offer
	var byHand []proposal
	keep := func(steps []proposal, end *verify.Trial) {
		if !slices.ContainsFunc(edits, func(o Offer) bool { return sameChanges(o.Changes, end.Changes) }) {
			if o := s.offer(steps, end, closedBy); o.verdict.Weight() < verify.Harm {
				edits = append(edits, o)
			}
		}
	}
	var begun []attempt
	for p := range f.proposals(account.Loops[0]) {
		if len(account.Cut.References) > maxCut || ctx.Err() != nil {
			break
		}
		switch t := s.try(nil, p); {
		case p.Changes == nil && p.Refusal != "" && !p.Foreign:
			byHand = append(byHand, p)
		case t == nil:
		case len(t.Left(cycle)) == 0:
			keep([]proposal{p}, t)
		default:
			begun = append(begun, attempt{[]proposal{p}, t})
		}
	}
	// Several edits beat one only by being proved, or by losing less. In a large cycle, that is not worth the search.
	settled := slices.ContainsFunc(edits, func(o Offer) bool { return o.Safe || len(cycle.Members) > maxComposed })
	for _, a := range begun {
		if settled && a.steps[0].Move != pattern.Correct {
			continue
		}
		switch end := s.follow(a); {
		case end.Trial == nil:
		case len(end.Left(cycle)) == 0:
			keep(end.steps, end.Trial)
		default:
			a.steps[0].Refusal = say("This alone does not end the cycle, so check again after it.")
			byHand = append(byHand, a.steps[0])
		}
	}
	edits = best(edits)
	return slices.Concat(edits, s.advice(len(edits), byHand), s.takeBack(closedBy, edits))
}

func sameChanges(a, b workspace.Changes) bool {
	return maps.EqualFunc(a.Texts(), b.Texts(), bytes.Equal)
}

// attempt is some proposals, each made on top of the last, and where they lead.
type attempt struct {
	steps []proposal
	*verify.Trial
}

// try applies a proposal on top of a trial, which may be nil. It returns nil if that breaks anything or is no use.
func (s *search) try(from *verify.Trial, p proposal) *verify.Trial {
	if p.Changes == nil || s.ctx.Err() != nil {
		return nil
	}
	if s.trials++; s.trials > maxTrials {
		return nil
	}
	changes, left := p.Changes, []*graph.Cycle{s.cycle}
	if from != nil {
		changes, left = from.Changes.Then(p.Changes), from.Left(s.cycle)
	}
	t := s.Root.Try(changes, s.cycle)
	if t == nil || (size(t.Left(s.cycle)) >= size(left) && !p.Prepares) {
		return nil
	}
	return t
}

// follow goes on with the first proposal that helps, for each knot that is left. Its trial is nil if the attempt does harm.
func (s *search) follow(a attempt) attempt {
	if a.DoesHarm() {
		return attempt{}
	}
	if len(a.Left(s.cycle)) == 0 || len(a.steps) >= len(s.account.Cut.References)+spareSteps {
		return a
	}
	t := a.Exact()
	if t == nil {
		return attempt{}
	}
	next := slices.Collect(s.proposals(pattern.Explain(loop.Config{Tree: t.Tree, Sources: result.SourcesOf(t.Tree)}, t.Left(s.cycle)[0]).Loops[0]))
	unlike := func(p proposal) int { return 2*count(p.Later) + count(p.Move != a.steps[len(a.steps)-1].Move) }
	slices.SortStableFunc(next, func(p, q proposal) int { return unlike(p) - unlike(q) })
	for _, p := range next {
		// If the rest cannot be ended after the first edit that helps, another would fare no better.
		if further := s.try(t, p); further != nil {
			if end := s.follow(attempt{append(slices.Clip(a.steps), p), further}); end.Trial != nil {
				return end
			}
		}
	}
	return a
}

// size counts the causes of the edges in some cycles. A useful edit lowers it.
func size(cycles []*graph.Cycle) int {
	causes := 0
	for _, cycle := range cycles {
		for _, edge := range cycle.Edges {
			causes += len(edge.Evidence)
		}
	}
	return causes
}

// offer puts together the proposals that end a cycle, and has the verifier judge them.
func (s *search) offer(steps []proposal, end *verify.Trial, closedBy *graph.Range) Offer {
	const titled = 3
	o := Offer{Fix: result.Fix{Checked: true, Changes: end.Changes}, Step: steps[0].step, Move: steps[0].Move, steps: steps, verdict: s.Repository.Judge(end)}
	for _, d := range end.Added() {
		o.Declares = append(o.Declares, d.Scope.Module.Dir+"/"+d.Name)
	}
	for i, p := range steps {
		switch {
		case i == 0:
			o.Title = p.Title
		case i < titled && i == len(steps)-1:
			o.Title = say("%s, and %s", o.Title, p.Title)
		case i < titled:
			o.Title = say("%s, %s", o.Title, p.Title)
		case i == titled:
			o.Title = say("%s, and make %s", o.Title, result.Plural(len(steps)-titled, "more edit", "more edits"))
		}
		if i < titled && !strings.Contains(string(o.Detail), string(p.Detail)) {
			o.Detail = result.Sentences(o.Detail, p.Detail)
		}
		if p.Guess != "" {
			o.verdict.Doubt(p.Guess)
		}
	}
	o.Safe, o.Effects, o.rank = o.verdict.Weight() == verify.Proved, o.verdict.Effects(), s.rankOf(o, closedBy)
	return o
}

// advice returns what is worth saying beside some edits. byHand are the edits that tfknot cannot make, or that end only a part.
func (s *search) advice(edits int, byHand []proposal) []Offer {
	var offers []Offer
	if edits == 0 && len(byHand) > 0 && (byHand[0].Changes == nil || len(s.account.Knots) > 1) {
		p := byHand[0]
		offers = append(offers, Offer{Fix: result.Fix{Title: p.Title, Detail: result.Sentences(p.Detail, p.Refusal)}, Step: p.step, Move: p.Move})
	}
	for knot := range s.account.Knots {
		for _, advice := range s.account.Advice(knot) {
			if edits > 0 && (advice.Fallback || len(s.account.Knots) > 1) {
				continue
			}
			if knot > 0 {
				advice.Title = say("for loop %d, %s", knot+1, advice.Title)
			}
			offers = append(offers, Offer{
				Fix: result.Fix{Title: advice.Title, Detail: advice.Detail, Sketch: advice.Sketch, Effects: advice.Effects}, Step: advice.Step, Move: pattern.ByHand,
			})
			if len(s.account.Knots) > 1 {
				break
			}
		}
	}
	if len(s.account.Knots) > 1 {
		return offers[:min(len(offers), 1+maxAdvice)]
	}
	return offers[:min(len(offers), max(maxAdvice-edits, 1))]
}
