package destroy

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
)

// pattern is the cause of a loop. Every proven loop has one of these but the last: a destroy can wait for
// a change only through a provider, an action or create_before_destroy, and else only for other destroys.
type pattern string

const (
	orphanInModule     pattern = "removed-resource-in-module"
	actionBeforeChange pattern = "action-before-destroy"
	providerOfDestroy  pattern = "provider-of-destroyed-resource"
	movedIntoOwn       pattern = "moved-into-own-dependency"
	reversed           pattern = "reversed-dependency"
	mixedOrder         pattern = "mixed-create-before-destroy"
	unproven           pattern = "other"
)

// account is a cycle with its cause found.
type account struct {
	teller
	cycle   *Cycle
	pattern pattern
	// loop starts at the step that tells the cause.
	loop []Step
}

func (r teller) account(c *Cycle) account {
	onlyDestroys := !slices.ContainsFunc(c.Loop, func(s Step) bool { return !s.From.Leaves() })
	for _, sign := range []struct {
		pattern pattern
		shows   func(Step) bool
	}{
		{unproven, func(Step) bool { return !c.Proven() }},
		{orphanInModule, func(s Step) bool { return s.To.Kind == graph.Orphan }},
		{actionBeforeChange, func(s Step) bool { return s.Rule == graph.BeforeAction }},
		{providerOfDestroy, func(s Step) bool { return s.Rule == graph.UsesProvider }},
		{movedIntoOwn, func(s Step) bool { return onlyDestroys && s.From.Change.Block == s.To.Change.Block }},
		{reversed, func(s Step) bool {
			return onlyDestroys && !r.scenario.Reaches(s.To.Change.Block, s.From.Change.Block)
		}},
		{mixedOrder, func(s Step) bool { return s.Rule == graph.DestroyOrder && !last(s.From) && last(s.To) }},
	} {
		if i := slices.IndexFunc(c.Loop, sign.shows); i >= 0 {
			return account{r, c, sign.pattern, slices.Concat(c.Loop[i:], c.Loop[:i])}
		}
	}
	return account{r, c, unproven, c.Loop}
}

func last(m *Member) bool {
	is, _ := m.Change.DestroyedLast()
	return is
}

// Tell returns a cycle's loop in words, with its cause. edgeOf gives each step its edge in the graph that is shown.
func (r teller) Tell(c *Cycle, edgeOf func(Step) *graph.Edge) result.Knot {
	a := r.account(c)
	if a.pattern == mixedOrder || a.pattern == reversed || a.pattern == movedIntoOwn {
		a.within = sharedModule(a.loop)
	}
	knot := result.Knot{Pattern: string(a.likely())}
	for _, s := range a.loop {
		step := a.Step(s)
		step.Edge = edgeOf(s)
		knot.Loop = append(knot.Loop, step)
	}
	knot.Title, knot.Explanation = map[pattern]func() (result.Prose, result.Prose){
		orphanInModule: a.tellOrphan, actionBeforeChange: a.tellAction, providerOfDestroy: a.tellProvider,
		movedIntoOwn: a.tellMoved, reversed: a.tellReversed, mixedOrder: a.tellMixed, unproven: a.tellUnproven,
	}[a.pattern]()
	if a.within != "" {
		knot.Title = say("in `%s`, %s", a.within, knot.Title)
	}
	if r.scenario.AskedToDestroy {
		knot.Explanation = result.Sentences(knot.Explanation,
			say("The input shows a command that destroys everything, so the remedies end with a full destroy too."))
	} else if r.scenario.DestroyAll {
		knot.Explanation = result.Sentences(knot.Explanation,
			say("The error reads like that of a full destroy, but the input does not show that you asked for one."))
	}
	if c.Sometimes {
		knot.Title = say("may fail: %s", knot.Title)
		knot.Explanation = result.Sentences(knot.Explanation,
			say("%s orders destroys at random, so only some runs fail, and a plan that passed can still fail at apply.", r.scenario.Tree.Engine.Title()))
	}
	return knot
}

// sharedModule returns the module instance that every change of a loop lies in, if there is one.
func sharedModule(loop []Step) engineio.Module {
	module := loop[0].From.Change.Address.Module
	for _, s := range loop {
		if s.From.Change == nil || s.From.Change.Address.Module != module {
			return ""
		}
	}
	return module
}

// firstWriter returns the first member after the loop's start that creates, updates or reads an object, or nil.
func (a account) firstWriter() *Member {
	for _, s := range a.loop {
		if s.To.Change != nil && !s.To.Leaves() {
			return s.To
		}
	}
	return nil
}

func (a account) tellOrphan() (title, text result.Prose) {
	orphan := a.loop[0].To
	needs := say("cannot be planned until `%s` has started", orphan.Module)
	if to := a.loop[1%len(a.loop)].To; to.Kind == graph.Provider {
		needs = say("needs `%s`", to.Address)
	}
	return say("removing `%s` %s, which waits for all of `%s`", orphan.Change.Address, needs, orphan.Module),
		say("`%s` was removed from the files, but the state still has it, so `%s` is not done until its removal is planned. "+
			"That %s, which in turn waits for the whole module.", orphan.Change.Address, orphan.Module, needs)
}

func (a account) tellAction() (title, text result.Prose) {
	from, action := a.loop[0].From.Change, a.loop[0].To.Address
	needed := a.firstWriter()
	if needed == nil || !a.loop[0].From.Leaves() {
		return say("`%s` waits for `%s`, which waits for it", from.Address, action),
			say("`%s` must run before `%s` changes, but it reads something that is only there afterwards.", action, from.Address)
	}
	return say("destroying %s waits for `%s`, which needs the new `%s`", a.old(from), action, needed.Address),
		say("`%s` runs before `%s` is replaced, and Terraform before 1.16 holds back the destroy of the old one for it too. "+
			"The action reads `%s`, which cannot change until that destroy is done.", action, from.Address, needed.Address)
}

func (a account) tellProvider() (title, text result.Prose) {
	gone, provider := a.loop[0].From.Change, a.loop[0].To.Address
	read := a.firstWriter()
	if read == nil {
		return a.tellUnproven()
	}
	return say("destroying %s needs `%s`, which waits for `%s`", a.old(gone), provider, read.Address),
		say("%s can only be %s through `%s`, and that provider is configured from `%s`, which is %s in the same run. "+
			"But that change waits for destroys which in turn wait for %s.",
			loop.Capital(a.old(gone)), fate(gone), provider, read.Address, changed(read.Change), a.old(gone))
}

func (a account) tellMoved() (title, text result.Prose) {
	c := a.loop[0].To.Change
	how := say("The state says that `%s` depends on `%s`, its own resource.", a.name(c.Address), a.block(c.Block))
	if c.Moved() {
		how = say("As `%s`, `%s` depended on `%s`. A `moved` block carries that dependency over, so it now depends on its own resource.", a.name(c.Object.Address), a.name(c.Address), a.block(c.Block))
	}
	return say("the instances of `%s` must each be destroyed before themselves", a.block(c.Block)),
		result.Sentences(how, say("An object is destroyed before every instance of what it depends on, and here that includes itself."))
}

func (a account) tellReversed() (title, text result.Prose) {
	user, used := a.loop[0].Dependency()
	first, _ := a.cause(a.loop[0])
	second, _ := a.cause(a.loop[1])
	title = say("`%s` and `%s` must each be destroyed before the other", a.name(user.Address), a.name(used.Address))
	if len(a.loop) > 2 {
		second = say("other dependencies lead from `%s` back to `%s`", a.block(used.Block), a.block(user.Block))
	}
	return title, say("The dependency has changed direction: %s, and %s. %s follows both, and destroys an object before what it depends on. "+
		"This run destroys both, so neither can go first.", first, second, a.scenario.Tree.Engine.Title())
}

func (a account) tellMixed() (title, text result.Prose) {
	early, late := a.loop[0].From.Change, a.loop[0].To.Change
	cause, _ := a.cause(a.loop[0])
	whyLate, _ := a.whyLast(late)
	var whyEarly result.Prose
	switch {
	case early.Forgets():
		whyEarly = say("Terraform orders that like a plain destroy")
	case early.Removed() && !a.scenario.HasState:
		whyEarly = say("the state may not mark it `create_before_destroy`")
	case early.Removed() && early.Unsure:
		whyEarly = say("it is not `create_before_destroy`")
	case early.Removed():
		whyEarly = say("it was removed from the files, so it cannot inherit that setting, and the state does not mark it")
	case early.Object != nil && early.Object.CreateBeforeDestroy:
		whyEarly = say("it no longer has or inherits that setting")
	default:
		whyEarly = say("it neither has nor inherits that setting")
	}
	return say("%s must be %s both before and after %s", a.old(early), fate(early), a.old(late)),
		say("%s is destroyed last, once the new objects exist, because %s. %s is %s first, before they are made: %s. Yet %s, and an object is destroyed only after those that use it.",
			loop.Capital(a.old(late)), whyLate, loop.Capital(a.old(early)), fate(early), whyEarly, cause)
}

func (a account) tellUnproven() (title, text result.Prose) {
	subject := a.loop[0].From
	if i := slices.IndexFunc(a.cycle.Members, (*Member).Leaves); i >= 0 {
		subject = a.cycle.Members[i]
	}
	title = say("`%s` is in a cycle that does not come from the files alone", subject.Address)
	text = say("The engine orders destroys by the dependencies that the state remembers, and those can contradict the files.")
	if likely, cause := a.tellLikely(); likely != "" && a.pattern == unproven {
		title, text = likely, cause
	}
	gaps := 0
	for _, s := range a.loop {
		if s.Rule == graph.Unproven {
			gaps++
		}
	}
	if gaps == 0 {
		return title, text
	}
	with := "Without the state"
	if a.scenario.HasState {
		with = "From these files and this state"
	}
	return title, say("%s %s, tfknot can prove %d of the %s below. The rest are marked.", text, with, len(a.loop)-gaps, result.Plural(len(a.loop), "step", "steps"))
}

// references returns the source references behind the steps that fit: for each, its edge and its place.
func (a account) references(fits func(Step) bool) (edges []*graph.Edge, places []string) {
	for _, s := range a.cycle.Steps {
		if s.Edge != nil && fits(*s) && !slices.Contains(edges, s.Edge) {
			for _, reference := range knot.References(s.Edge) {
				edges, places = append(edges, s.Edge), append(places, a.sources.Locate(reference).String())
			}
		}
	}
	return edges, places
}

// declaredAt returns the place of a resource in the files.
func (r teller) declaredAt(b engineio.Block) *result.Range {
	return r.sources.Locate(r.scenario.Node(b).Range)
}
