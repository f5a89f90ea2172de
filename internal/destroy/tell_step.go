package destroy

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

var say = result.Say

// teller is a scenario, with what it takes to speak of it.
type teller struct {
	scenario *Scenario
	sources  *result.Sources
	// narrate puts an edge of the configuration into words.
	narrate func(*graph.Edge) result.Step

	// within is the module instance that a loop lies in, whose path its sentences leave out.
	within engineio.Module
}

// name is an instance's address, as short as the loop allows.
func (r teller) name(a engineio.Address) string {
	return strings.TrimPrefix(a.String(), r.within.Prefix())
}

func (r teller) block(b engineio.Block) string {
	return strings.TrimPrefix(string(b), r.within.Unkeyed().Prefix())
}

// Step puts an edge of the apply graph into words.
func (r teller) Step(s Step) result.Step {
	var step result.Step
	if s.Edge != nil {
		step = r.narrate(s.Edge)
	} else {
		phrase, at := r.phrase(s)
		step = result.Step{Kind: s.Kind(), Phrase: phrase, Range: r.sources.Locate(at)}
	}
	step.From, step.To = s.From.Address, s.To.Address
	if step.Subject == "" || s.From.Change != nil {
		step.Subject = s.From.Address
	}
	step.Reason = say("`%s` %s.", step.Subject, step.Phrase)
	return step
}

// Place returns the line behind a step that is not the configuration's, or nil. It is cheaper than Step.
func (r teller) Place(s Step) *graph.Range {
	if s.Edge != nil || s.Rule == graph.Unproven {
		return nil
	}
	if user, _ := s.Dependency(); user != nil && !s.Reversed {
		return nil // the state has no lines
	}
	_, at := r.phrase(s)
	return at
}

// phrase says why a step's first member waits, as the rest of a sentence, and gives the line behind that if there is one.
func (r teller) phrase(s Step) (result.Prose, *graph.Range) {
	if s.Reversed {
		return r.keptPhrase(s)
	}
	switch s.Rule {
	case graph.InstanceOf:
		return say("is an instance of `%s`, so it waits for whatever that block reads", s.To.Address), s.To.Range
	case graph.UsesProvider:
		if s.From.Kind == graph.Orphan {
			return say("was removed from the files, and planning its removal needs its provider, `%s`", s.To.Address), s.To.Range
		}
		return say("cannot happen until its provider, `%s`, is configured", s.To.Address), s.To.Range
	case graph.Inside:
		return say("is part of `%s` in the state, so it waits for whatever that call waits for", s.From.Module), s.To.Range
	case graph.Contains:
		return say("is not done until the removal of `%s` is planned: the state still has it in this module", s.To.Change.Address), s.From.Range
	case graph.BeforeAction:
		return say("waits for `%s`, which an `action_trigger` runs before `%s` changes", s.To.Address, s.From.Change.Address), r.trigger(s.From.Change.Block)
	case graph.Replaces:
		return say("is created only once the old one is gone"), s.From.Range
	case graph.Unproven:
		return r.gapPhrase(s), nil
	}
	cause, at := r.cause(s)
	gone := say("%s is %s", r.old(s.To.Change), fate(s.To.Change))
	switch {
	case s.Rule == graph.DestroyOrder && s.From == s.To:
		return say("waits for itself: %s", cause), at
	case s.Rule == graph.DestroyOrder:
		return say("waits until %s: %s, and an object is destroyed before what it uses", gone, cause), at
	case s.Rule == graph.DependencyDestroyed:
		return say("is not %s until %s: %s, and destroys come first", written(s.From.Change), gone, cause), at
	default:
		return say("is not %s until %s: %s", written(s.From.Change), gone, cause), at
	}
}

func (r teller) gapPhrase(s Step) result.Prose {
	missing := say("these files and this state do not show how")
	if !r.scenario.HasState {
		missing = say("only the state can show how")
	}
	return say("not proven: the error says that it waits for `%s`, perhaps indirectly, and %s", s.To.Address, missing)
}

// keptPhrase words an edge that create_before_destroy has turned round.
func (r teller) keptPhrase(s Step) (result.Prose, *graph.Range) {
	why, at := r.whyLast(s.From.Change)
	user, _ := s.Dependency()
	switch {
	case s.Rule == graph.Replaces && s.From.Change.Deposed == "":
		return say("waits until its replacement exists, because %s", why), at
	case s.Rule == graph.Replaces:
		return say("waits until the current `%s` is %s, because %s", r.name(s.To.Change.Address), written(s.To.Change), why), at
	case user == s.From.Change:
		return say("waits until `%s`, which it depends on, is %s, because %s", r.name(s.To.Change.Address), written(s.To.Change), why), at
	default:
		return say("waits until `%s`, which depends on it, is %s, because %s", r.name(s.To.Change.Address), written(s.To.Change), why), at
	}
}

// whyLast says why an old object is destroyed after the changes around it, as a clause.
func (r teller) whyLast(c *Change) (result.Prose, *graph.Range) {
	sources := r.scenario.FlaggedBy(c.Block)
	switch {
	case c.Deposed != "":
		return say("it is left over from a `create_before_destroy` replacement that failed"), nil
	case c.Removed() && !r.scenario.HasState:
		return say("the state may mark it `create_before_destroy`"), nil
	case c.Removed():
		return say("the state marks it `create_before_destroy`"), nil
	case len(sources) == 0:
		return say("it is replaced with `create_before_destroy`"), nil
	case sources[0] == c.Block:
		return say("it has `create_before_destroy`"), r.scenario.Flag(c.Block)
	default:
		return say("it inherits `create_before_destroy` from `%s`, which depends on it", r.block(sources[0])), r.scenario.Flag(sources[0])
	}
}

// cause says how the engine knows of the dependency behind a step, as a clause.
func (r teller) cause(s Step) (result.Prose, *graph.Range) {
	user, used := s.Dependency()
	at := r.reference(user.Block, used.Block)
	switch {
	case user.Remembers(used.Block) && user.Moved():
		return say("the state remembers that `%s`, as `%s`, used `%s`", r.name(user.Address), r.name(user.Object.Address), r.block(used.Block)), at
	case user.Remembers(used.Block):
		return say("the state remembers that `%s` used `%s`", r.name(user.Address), r.block(used.Block)), at
	case at != nil:
		return say("the files now make `%s` depend on `%s`", r.block(user.Block), r.block(used.Block)), at
	default:
		return say("the plan has `%s` depend on `%s`", r.block(user.Block), r.block(used.Block)), nil
	}
}

// reference returns the first line on the way by which the files make one resource depend on another, or nil.
func (r teller) reference(user, used engineio.Block) *graph.Range {
	if !r.scenario.Reaches(user, used) {
		return nil
	}
	for _, edge := range knot.Path(r.scenario.Node(user), r.scenario.Node(used), (*graph.Edge).Certain) {
		if references := knot.References(edge); len(references) > 0 {
			return references[0]
		}
	}
	return r.scenario.Node(user).Range
}

// trigger returns where a resource's action_trigger names an action.
func (r teller) trigger(b engineio.Block) *graph.Range {
	block, _ := r.scenario.Declaration(b)
	if block != nil && len(block.Triggers) > 0 && len(block.Triggers[0].Actions) > 0 {
		return &block.Triggers[0].Actions[0].Range
	}
	return nil
}

// old names the object that a change takes away.
func (r teller) old(c *Change) result.Prose {
	switch {
	case c.Deposed != "":
		return say("the leftover `%s`", r.name(c.Address))
	case c.Writes():
		return say("the old `%s`", r.name(c.Address))
	default:
		return say("`%s`", r.name(c.Address))
	}
}

func fate(c *Change) string {
	if c.Forgets() {
		return "forgotten"
	}
	return "destroyed"
}

// changed is what happens to a resource instance as a whole, and written what its new half does.
func changed(c *Change) string {
	if c.Destroys() {
		return "replaced"
	}
	return written(c)
}

func written(c *Change) string {
	switch {
	case c.Op == engineio.Read:
		return "read"
	case c.Op == engineio.Create || c.Destroys():
		return "created"
	default:
		return "changed"
	}
}
