package destroy

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// The remedies in this file take one apply.

func (a account) noRefresh(yield func(remedy) bool) {
	fix := proposal.Fix{
		Title:   say("run with `-refresh=false`"),
		Detail:  say("A refresh adds the files' new dependencies to the old ones in the state. Without it, only the old ones order the destroys."),
		Effects: say("That run does not notice changes made outside %s.", a.scenario.Tree.Engine.Title()),
		Sketch:  a.command("apply", "-refresh=false"),
	}
	switch destroy := a.command("destroy", "-refresh=false"); {
	case a.scenario.AskedToDestroy:
		fix.Title, fix.Sketch = say("destroy everything with `-refresh=false`"), destroy
	case a.scenario.DestroyAll:
		fix.Sketch = lines("# Add -refresh=false to the command that failed", ifDestroying(destroy))
	case a.scenario.MayDestroyAll:
		fix.Sketch = lines(fix.Sketch, "# Or, if you were destroying everything: "+destroy)
	}
	yield(remedy{Fix: fix, runs: []*Scenario{a.scenario.WithoutRefresh()}})
}

// editable drops the blocks that are not the user's to edit.
func (a account) editable(blocks []engineio.Block) []engineio.Block {
	return slices.DeleteFunc(blocks, func(b engineio.Block) bool {
		block, scope := a.scenario.Declaration(b)
		return block == nil || scope.Installed
	})
}

func (a account) addFlag(yield func(remedy) bool) {
	replaced := a.changes(func(c *Change) bool { return c.Op == engineio.DeleteThenCreate })
	for blocks := range a.choices(a.editable(blocksOf(replaced))) {
		blocks = a.withCopies(blocks)
		run := a.scenario.WithFlags(blocks, true)
		fix := proposal.Fix{
			Title:  say("add `create_before_destroy` to %s", blockNames(blocks)),
			Detail: say("Its old object is then also destroyed last, after everything that used it."),
			Risk:   say("The old and the new exist side by side for a while, which fails if they need the same name."),
			Sketch: lines(a.inLifecycles(blocks, "set", "create_before_destroy = true"), a.command("apply")),
		}
		if heirs := a.reordered(run, blocks); len(heirs) > 0 {
			fix.Risk = result.Sentences(fix.Risk, say("The same goes for %s, since dependencies inherit the setting.", blockNames(heirs)))
		}
		flagging := a.inEach(blocks, setting("create_before_destroy", "true"))
		if !yield(remedy{Fix: fix, runs: []*Scenario{run}, cost: costOfEdits(len(blocks)), edit: flagging}) {
			return
		}
	}
}

// reordered returns the resources, other than some, whose replacement goes the other way round in another run.
func (a account) reordered(other *Scenario, except []engineio.Block) []engineio.Block {
	var changes []*Change
	for i, c := range other.Changes {
		if c.Op != a.scenario.Changes[i].Op && !slices.Contains(except, c.Block) {
			changes = append(changes, c)
		}
	}
	return blocksOf(changes)
}

func (a account) dropFlag(yield func(remedy) bool) {
	for blocks := range a.choices(blocksOf(a.changes(func(c *Change) bool { return c.Op == engineio.CreateThenDelete }))) {
		var sources []engineio.Block
		for _, b := range blocks {
			sources = append(sources, a.scenario.FlaggedBy(b)...)
		}
		slices.Sort(sources)
		if sources = slices.Compact(sources); len(sources) == 0 || len(a.editable(slices.Clone(sources))) < len(sources) {
			continue
		}
		sources = a.withCopies(sources)
		var steps []string
		for _, b := range sources {
			steps = append(steps, say("# In %s (%s), set for now: create_before_destroy = false", b, a.sources.Locate(cmp.Or(a.scenario.Flag(b), a.scenario.Node(b).Range))).Plain())
		}
		run := a.scenario.WithFlags(sources, false)
		fix := proposal.Fix{
			Title:     say("turn off `create_before_destroy` on %s for this apply", blockNames(sources)),
			Detail:    say("Every destroy then comes first. Putting the setting back afterwards changes no object."),
			Risk:      say("There is a gap in service: each old object of %s is gone before its replacement exists.", blockNames(a.reordered(run, nil))),
			Sketch:    lines(lines(steps...), a.command("apply"), "# Put the setting back", a.command("apply")),
			Temporary: true,
		}
		if heirs := a.reordered(run, sources); len(heirs) > 0 {
			fix.Detail = result.Sentences(say("The setting is passed on from there to %s.", blockNames(heirs)), fix.Detail)
		}
		unflagging := a.inEach(sources, setting("create_before_destroy", "false"))
		if !yield(remedy{Fix: fix, runs: []*Scenario{run}, cost: leavesGap, edit: unflagging}) {
			return
		}
	}
}

func (a account) actionAfter(yield func(remedy) bool) {
	block, action := a.loop[0].From.Change.Block, a.loop[0].To.Address
	if a.scenario.Node(block) == nil {
		return
	}
	yield(remedy{Fix: proposal.Fix{
		Title:   say("run `%s` after `%s` changes", action, block),
		Detail:  say("Nothing waits for an action that runs afterwards. Terraform 1.16 is reported to end this cycle too."),
		Effects: say("The action can no longer prepare for the change, or stop it."),
		Sketch:  lines(say("# In the action_trigger of %s (%s), change the events from before_ to after_", block, a.declaredAt(block)).Plain(), a.command("apply")),
	}, runs: []*Scenario{a.scenario.WithoutActions(block)}, edit: a.inEach([]engineio.Block{block}, eventsAfter)})
}

// readLastInChain makes a provider wait for the resource that its own are built on. The engine
// then sees the loop in whichever order it adds the edges, and always leaves the same one out.
func (a account) readLastInChain(yield func(remedy) bool) {
	provider, base := a.loop[0].To.Declared, a.loop[len(a.loop)-1].From
	if !a.cycle.Sometimes || base.Declared == nil || !base.Change.Writes() || provider.Range == nil || base.Module != provider.Module ||
		knot.Path(base.Declared, provider, nil) != nil {
		return
	}
	yield(remedy{Fix: proposal.Fix{
		Title:  say("let `%s` read `%s`", provider.Address, base.Declared.Address),
		Detail: say("Take one of the provider's settings from `%s`, the last resource in the chain. The destroys then come in the same order in every run.", base.Declared.Address),
		Risk:   say("%s is then destroyed through the provider's new settings, after the replacement.", loop.Capital(a.old(a.loop[0].From.Change))),
		Sketch: lines(say("# In %s (%s), read an attribute of %s", provider.Address, a.sources.Locate(provider.Range), base.Declared.Address).Plain(), a.command("apply")),
	}, runs: []*Scenario{a.scenario.WithReference(provider, base.Declared)}})
}

// readOneOutput narrows the references to a whole module.
func (a account) readOneOutput(yield func(remedy) bool) {
	var outputs []string
	edges, places := a.references(func(s Step) bool { return s.To.Kind == graph.ModuleEnd })
	if len(edges) == 0 {
		return
	}
	module := a.loop[0].To.Module
	for _, n := range a.scenario.Graph.All() {
		if n.Kind == graph.Output && n.Module == module {
			outputs = append(outputs, a.scenario.Tree.Decl(n).Label)
		}
	}
	detail := say("A reference to one output waits only for what makes that output, and not for the removal.")
	if len(outputs) > 0 {
		detail = result.Sentences(detail, say("The module offers %s.", result.Names(outputs, named)))
	}
	yield(remedy{Fix: proposal.Fix{
		Title: say("read single outputs of `%s`, not the whole module", module), Detail: detail,
		Effects: say("The edit changes no object. What read the whole module stops waiting for the rest of it. "+
			"The apply then removes `%s`, so if that was only renamed, give it a `moved` block instead.",
			a.loop[0].To.Change.Address),
		Sketch: lines(say("# At %s, name the outputs that are needed", result.Names(slices.Compact(places), len(places))).Plain(), a.command("apply")),
	}, runs: []*Scenario{a.scenario.WithoutEdges(edges)}, edit: a.singleOutputs(edges)})
}
