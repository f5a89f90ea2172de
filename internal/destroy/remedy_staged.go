package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// The remedies in this file take two steps, and leave the files as they are in the end.

// staged completes a remedy that splits the run, with a warning if that changes the order of destroys.
func (a account) staged(fix proposal.Fix, split Split) remedy {
	r := remedy{Fix: fix, runs: []*Scenario{split.First, split.Second}}
	if destroyed, user := split.Early(); destroyed != nil {
		r.cost = destroysEarly
		r.Risk = say("The first apply destroys %s while `%s` may still use it, which can fail or cause an outage.",
			a.old(destroyed), user.Address)
	}
	return r
}

// target applies a part of the cycle alone.
func (a account) target(yield func(remedy) bool) {
	if a.scenario.Moves == MovesChained {
		return
	}
	var groups [][]*Change
	all := a.changes(func(c *Change) bool { return c.Address.Mode == engineio.Managed })
	for _, b := range blocksOf(all) {
		for _, removed := range []bool{true, false} {
			group := slices.DeleteFunc(slices.Clone(all), func(c *Change) bool { return c.Block != b || c.Removed() != removed })
			if len(group) > 0 && len(groups) < a.tries() {
				groups = append(groups, group)
			}
		}
	}
	groups = append(groups, a.changes((*Change).Removed), a.changes(func(c *Change) bool { return c.Writes() && c.Destroys() }))
	for _, group := range groups {
		if len(group) == 0 {
			continue
		}
		split := a.scenario.Targeting(group)
		if len(split.Deferred) == 0 {
			continue
		}
		words, names := []string{"apply"}, []string(nil)
		for _, c := range group {
			if name := c.Target().String(); len(names) == 0 || !slices.Contains(names, name) {
				words, names = append(words, "-target="+name), append(names, name)
			}
		}
		fix := proposal.Fix{
			Title:  say("apply %s first, then the rest", result.Names(names, 2)),
			Detail: say("No file changes. The first apply leaves %s for the second.", changeNames(split.Deferred)),
			Sketch: lines(a.command(words...), a.command("apply")),
		}
		if !slices.ContainsFunc(group, func(c *Change) bool { return !c.Removed() || c.Unsure }) {
			fix.Title = say("destroy %s first, then apply the rest", result.Names(names, 2))
		}
		along := slices.DeleteFunc(slices.Clone(split.First.Changes), func(c *Change) bool {
			return !c.Destroys() || slices.Contains(names, c.Target().String())
		})
		if len(along) > 0 {
			fix.Effects = say("`-target` includes dependencies, so the first apply also replaces or destroys %s.", changeNames(along))
		}
		if a.scenario.Moves == MovesPending {
			fix.Detail = result.Sentences(fix.Detail, say("`-target` is refused while moves are pending, so `-refresh-only` records them first."))
			fix.Sketch = lines(a.command("apply", "-refresh-only"), fix.Sketch)
		}
		r := a.staged(fix, split)
		if a.pattern == providerOfDestroy && slices.ContainsFunc(along, (*Change).Writes) {
			r.Risk = result.Sentences(r.Risk, say("The provider may then already point at the new object."))
		}
		if !yield(r) {
			return
		}
	}
}

// applyFirst brings the state into line with the files before a full destroy.
func (a account) applyFirst(yield func(remedy) bool) {
	blocks := blocksOf(a.changes(func(c *Change) bool { return a.scenario.Node(c.Block) != nil }))
	if len(blocks) == 0 {
		return
	}
	fix := proposal.Fix{
		Title:  say("apply the files as they are first"),
		Detail: say("An apply replaces the old dependencies of %s in the state with the current ones.", blockNames(blocks)),
		Risk:   say("That apply makes every change that is pending, and may meet a cycle of its own, so read its plan first."),
		Sketch: lines(a.command("apply"), ifDestroying(a.command("destroy"))),
	}
	if a.scenario.AskedToDestroy {
		fix.Title = say("apply the files as they are, then destroy")
		fix.Sketch = lines(a.command("apply"), a.command("destroy"))
	}
	yield(remedy{Fix: fix, runs: []*Scenario{a.scenario.Settled()}})
}

// hold keeps some resources as they are for one apply, which still stores their new dependencies and flags.
func (a account) hold(yield func(remedy) bool) {
	for blocks := range a.choices(blocksOf(a.changes(a.scenario.CanHold))) {
		blocks = a.withCopies(blocks)
		first := say("everything else")
		switch a.pattern {
		case reversed:
			first = say("the new dependency")
		case movedIntoOwn:
			first = say("the moves")
		}
		fix := proposal.Fix{
			Title: say("apply %s first, and change %s afterwards", first, blockNames(blocks)),
			Detail: say("Hold back the change to %s for one apply, by undoing what causes it or with `ignore_changes`. "+
				"That apply brings the state into line with the files, so the next has no cycle.", blockNames(blocks)),
			Sketch: lines(a.inLifecycles(blocks, "set for now", "ignore_changes = all"), a.command("apply"),
				"# Undo that edit", a.command("apply")),
			Temporary: true,
		}
		if a.scenario.MayDestroyAll {
			fix.Effects = say("If you were destroying everything, a plain apply before the destroy does the same.")
		}
		r := a.staged(fix, a.scenario.Holding(blocks))
		r.cost, r.edit = max(r.cost, costOfEdits(len(blocks))), a.inEach(blocks, setting("ignore_changes", "all"))
		if !yield(r) {
			return
		}
	}
}

// flagFirst has the state mark the dependencies of a create_before_destroy resource while they are still in the files.
func (a account) flagFirst(yield func(remedy) bool) {
	early, late := a.loop[0].From.Change, a.loop[0].To.Change
	if !early.Removed() || late.Object == nil || late.Op != engineio.CreateThenDelete {
		return
	}
	before := late.Object.Address.Block()
	if !late.Object.CreateBeforeDestroy && len(a.editable([]engineio.Block{late.Block})) == 0 {
		return
	}
	fix := proposal.Fix{
		Title: say("apply `create_before_destroy` on `%s` first, and the rest afterwards", before),
		Detail: say("While `%s` is still in the files it inherits the setting. The state records that, and this change then destroys it last.",
			early.Address),
		Effects: say("The first apply changes no object."),
		Sketch: lines("# Go back to the files as they were last applied",
			say("# In the lifecycle of %s, set: create_before_destroy = true", before).Plain(), a.command("apply"),
			"# Return to the files as they are now", a.command("apply")),
	}
	if late.Object.CreateBeforeDestroy {
		fix.Title = say("apply the previous files once more, with `%s` still in place", early.Address)
		fix.Detail = say("The state has lost the `create_before_destroy` that `%s` inherits from `%s`, as OpenTofu's does when a resource is updated alone. "+
			"An apply with nothing to change restores it.", early.Address, before)
		fix.Sketch = lines("# Go back to the files as they were last applied", a.command("apply"), "# Return to the files as they are now", a.command("apply"))
	}
	yield(remedy{Fix: fix, runs: []*Scenario{a.scenario.AfterFlagging(late)}})
}

// pinProvider frees a provider from what it reads, until the destroys that need it are done.
func (a account) pinProvider(yield func(remedy) bool) {
	provider := a.loop[0].To.Declared
	edges, places := a.references(func(s Step) bool { return s.From.Declared == provider })
	if len(edges) == 0 {
		return
	}
	places = slices.Compact(places)
	gone := a.loop[0].From.Change
	fix := proposal.Fix{
		Title:   say("destroy %s while `%s` has fixed settings", a.old(gone), provider.Address),
		Detail:  say("For one apply, hard-code the provider's current values in place of what it reads at %s.", result.Names(places, named)),
		Effects: say("Everything else of that provider uses the fixed values in that apply too. Pass a secret as a variable."),
		Sketch: lines(say("# At %s, put a fixed value in place of the reference", result.Names(places, len(places))).Plain(), a.command("apply"),
			"# Restore the reference", a.command("apply")),
	}
	writesWithProvider := func(c *Change) bool { return c.Writes() && a.scenario.Uses(c, provider) }
	if slices.ContainsFunc(a.scenario.Changes, writesWithProvider) {
		fix.Risk, fix.Effects = fix.Effects, ""
	}
	yield(remedy{Fix: fix, runs: []*Scenario{a.scenario.WithoutEdges(edges)}})
}

// mayDrop reports whether `state rm` of a change's address takes no more than an object that is sure to leave.
// With a deposed object it takes the current one too, and a name that the state lacks may have lost its key.
func mayDrop(c *Change) bool {
	if c.Op == engineio.ForgetOnly {
		return c.Deposed == ""
	}
	return c.Removed() && !c.Unsure && c.Object != nil
}

// stateRm takes objects out of the state by hand.
func (a account) stateRm(yield func(remedy) bool) {
	leaving := a.changes(mayDrop)
	for blocks := range a.choices(blocksOf(leaving)) {
		gone := slices.DeleteFunc(slices.Clone(leaving), func(c *Change) bool { return !slices.Contains(blocks, c.Block) })
		words := []string{"state", "rm"}
		for _, c := range gone {
			stored := c.Address
			if c.Object != nil {
				stored = c.Object.Address
			}
			words = append(words, stored.String())
		}
		r := remedy{Fix: proposal.Fix{
			Title:  say("take %s out of the state by hand", changeNames(gone)),
			Detail: say("With nothing left to destroy there, the rest applies in one run."),
			Risk:   say("The real object is not destroyed: it keeps running, and costing, until you delete it yourself. Keep the backup, which holds secrets, until then."),
			Sketch: lines(a.command("state", "pull")+" > backup.tfstate", a.command(words...), a.command("apply")),
		}, runs: []*Scenario{a.scenario.Without(gone)}, cost: abandons}
		if !slices.ContainsFunc(gone, (*Change).Destroys) {
			r.Detail = say("That is what the `removed` block asks for, and the rest then applies in one run.")
			r.Effects = say("The real object stays, and nothing manages it any more. `state rm` takes effect at once, with no plan to review.")
			r.Risk, r.cost = "", harmless
		}
		if !yield(r) {
			return
		}
	}
}
