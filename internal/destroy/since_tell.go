package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

const cycleOnReplace = "cycle-on-replace"

// wayRound returns how to stage the change, or nothing for a cause that no change is warned of.
func (a account) wayRound() result.Prose {
	switch a.pattern {
	case reversed:
		return say("Apply the new dependency by itself first, and whatever replaces them afterwards. Or run that one apply with `-refresh=false`.")
	case mixedOrder:
		early, late := a.loop[0].From.Change, a.loop[0].To.Change
		return say("Split the change in two: first apply what happens to `%s`, with `%s` left as the base commit has it, and then the rest.", late.Block, early.Block)
	case movedIntoOwn:
		return say("Apply the `moved` blocks by themselves first, and whatever replaces the objects afterwards.")
	default:
		return ""
	}
}

// warning tells a cycle that rests on a guess at what is replaced. It is nil for one that is silenced, or too unsure to tell.
func (r teller) warning(c *Cycle) *result.Finding {
	a := r.account(c)
	if c.Sometimes || a.wayRound() == "" {
		return nil
	}
	onLoop := func(change *Change) bool {
		return slices.ContainsFunc(a.loop, func(s Step) bool { return s.From.Change == change })
	}
	replaced := blocksOf(a.changes(func(change *Change) bool { return change.Writes() && onLoop(change) }))
	if len(replaced) == 0 {
		return nil
	}
	for _, b := range replaced {
		if r.scenario.Tree.Decl(r.scenario.Node(b)).Ignores(cycleOnReplace) {
			return nil
		}
	}
	told := r.Tell(c, func(Step) *graph.Edge { return nil })
	return &result.Finding{
		ID: result.FindingID(cycleOnReplace, string(replaced[0])), Rule: cycleOnReplace, RuleTitle: "A cycle if these objects are replaced",
		Topic: result.OfReplacements, Severity: result.Warning, Address: string(replaced[0]), Range: r.declaredAt(replaced[0]),
		Title: say("The plan ends in a cycle if it replaces %s", blockNames(replaced)),
		Message: result.Sentences(
			told.Explanation,
			say("This takes the base commit to be what was last applied. Only the provider knows whether a changed setting replaces an object.")),
		Chain:  told.Loop,
		Advice: result.Sentences(a.wayRound(), say("If the plan passes as it is, there is nothing to do.")),
	}
}
