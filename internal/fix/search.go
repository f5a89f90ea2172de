package fix

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/fix/moves"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/proposal"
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

// offer is a proposal that has passed the verifier, or advice.
type offer struct {
	proposal.Fix
	// steps are the moves that an edit is made of. Advice has none, and no verdict.
	steps   []proposal.Fix
	verdict *verify.Verdict
	rank    rank
	// byBase is true if it would not have its place among the offers without the base.
	byBase bool
	// declares has the names that it adds, as moves.Facts spells them.
	declares []string
}

// labelled returns the fixes that some offers are.
func (r *Root) labelled(offers []offer) []result.Fix {
	fixes := make([]result.Fix, len(offers))
	for i, o := range offers {
		fixes[i] = r.Judge.label(o.Fix, o.verdict)
		if r.StateFile != "" {
			fixes[i].Flags = []string{"--state", r.StateFile}
		}
		if o.byBase {
			fixes[i].Flags = append(fixes[i].Flags, "--base", r.Base.Commit)
		}
	}
	return fixes
}

// search is the state of looking for the fixes of one cycle.
type search struct {
	root    *Root
	ctx     context.Context
	cycle   *graph.Cycle
	account pattern.Account
	// closedBy is the changed line that brought the cycle about, or nil.
	closedBy *graph.Range
	newest   newest
	trials   int
	edits    []offer
	// byHand are the edits that tfknot cannot make, or that end only a part of the cycle.
	byHand []proposal.Fix
}

// offers returns the ways out of a cycle, best first. There is always at least one. closedBy may be nil.
func (r *Root) offers(ctx context.Context, cycle *graph.Cycle, account pattern.Account, closedBy *result.Range) []offer {
	if !cycle.Certain && len(cycle.Members) > 1 {
		return []offer{{Fix: proposal.Fix{
			Move:  proposal.ByHand,
			Title: say("check again with `--fetch`, or after `%s get`", r.Baseline.Tree.Engine),
			Detail: say("With the modules read, tfknot can tell whether the loop is real. If you know that it is not, write " +
				"`# tfknot:ignore possible-cycle` and your reason above one of the module blocks."),
		}}}
	}
	s := &search{root: r, ctx: ctx, cycle: cycle, account: account, newest: r.newestOf(account.Loops[0])}
	if closedBy != nil {
		s.closedBy = closedBy.Place
	}
	if len(account.Cut.References) <= maxCut {
		s.finish(s.begin())
	}
	s.edits = best(planning(s.edits))
	return slices.Concat(s.rather(), s.edits, s.advice(), s.takeBack())
}

// begin tries each move by itself, and returns those that help without ending the cycle.
func (s *search) begin() (begun []attempt) {
	for p := range moves.Propose(s.account.Loops[0], s.root.facts()) {
		if s.ctx.Err() != nil {
			break
		}
		switch t := s.try(nil, p); {
		case p.Changes == nil && p.Refusal != "" && !p.Foreign:
			s.byHand = append(s.byHand, p)
		case t == nil:
		case len(t.Left(s.cycle)) == 0:
			s.keep(attempt{[]proposal.Fix{p}, t})
		default:
			begun = append(begun, attempt{[]proposal.Fix{p}, t})
		}
	}
	return begun
}

// finish adds further moves to each attempt.
func (s *search) finish(begun []attempt) {
	// Several edits beat one only by being proved, or by losing less. In a large cycle, that is not worth the search.
	settled := slices.ContainsFunc(s.edits, func(o offer) bool {
		return o.rank.weight == verify.Proved || len(s.cycle.Members) > maxComposed
	})
	for _, a := range begun {
		if settled && a.steps[0].Move != proposal.Correct {
			continue
		}
		switch end := s.follow(a); {
		case end.trial == nil:
		case len(end.trial.Left(s.cycle)) == 0:
			s.keep(end)
		default:
			a.steps[0].Refusal = say("This alone does not end the cycle, so check again after it.")
			s.byHand = append(s.byHand, a.steps[0])
		}
	}
}

// keep has an attempt that ends the cycle judged, and keeps it unless it does harm or is known.
func (s *search) keep(a attempt) {
	if !s.knows(a.trial.Changes) {
		if o := s.offer(a); o.rank.weight < verify.Harm {
			if o = worthier(o, s.keepingOrder(a, o)); !s.knows(o.Changes) {
				s.edits = append(s.edits, o)
			}
		}
	}
}

func (s *search) knows(changes workspace.Changes) bool {
	return slices.ContainsFunc(s.edits, func(o offer) bool { return maps.EqualFunc(o.Changes.Texts(), changes.Texts(), bytes.Equal) })
}

// attempt is some proposals, each made on top of the last, and where they lead.
type attempt struct {
	steps []proposal.Fix
	trial *verify.Trial
}

// try applies a proposal on top of a trial, which may be nil. It returns nil if that breaks anything or is no use.
func (s *search) try(from *verify.Trial, p proposal.Fix) *verify.Trial {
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
	t := s.root.Baseline.Try(changes, s.cycle)
	if t == nil || (size(t.Left(s.cycle)) >= size(left) && !p.Prepares) {
		return nil
	}
	return t
}

// follow goes on with the first proposal that helps, for each knot that is left. Its trial is nil if the attempt does harm.
func (s *search) follow(a attempt) attempt {
	if a.trial.DoesHarm() {
		return attempt{}
	}
	if len(a.trial.Left(s.cycle)) == 0 || len(a.steps) >= len(s.account.Cut.References)+spareSteps {
		return a
	}
	t := a.trial.Exact()
	if t == nil {
		return attempt{}
	}
	rest := pattern.Explain(loop.Config{Tree: t.Tree, Sources: result.SourcesOf(t.Tree)}, t.Left(s.cycle)[0])
	last := a.steps[len(a.steps)-1].Move
	next := slices.SortedStableFunc(moves.Propose(rest.Loops[0], s.root.facts()), func(p, q proposal.Fix) int {
		return cmp.Or(trueFirst(!p.Later, !q.Later), trueFirst(p.Move == last, q.Move == last))
	})
	for _, p := range next {
		// If the rest cannot be ended after the first edit that helps, another would fare no better.
		if further := s.try(t, p); further != nil {
			if end := s.follow(attempt{append(slices.Clip(a.steps), p), further}); end.trial != nil {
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
func (s *search) offer(a attempt) offer {
	const titled = 3
	steps := a.steps
	o := offer{steps: steps, verdict: s.root.Repository.Judge(a.trial)}
	o.Changes, o.Step, o.Move = a.trial.Changes, steps[0].Step, steps[0].Move
	o.Unmeant = !slices.ContainsFunc(steps, func(p proposal.Fix) bool { return !p.Unmeant })
	for _, d := range a.trial.Added() {
		o.declares = append(o.declares, d.Scope.Module.Dir+"/"+d.Name)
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
		if i < titled {
			o.Detail = adding(o.Detail, p.Detail)
		}
		o.Risk, o.Effects = adding(o.Risk, p.Risk), adding(o.Effects, p.Effects)
		o.Sketch, o.Temporary = cmp.Or(o.Sketch, p.Sketch), o.Temporary || p.Temporary
	}
	o.rank = s.rankOf(o)
	return o
}

// adding returns some words followed by more, unless they say that already.
func adding(words, more result.Prose) result.Prose {
	if strings.Contains(string(words), string(more)) {
		return words
	}
	return result.Sentences(words, more)
}
