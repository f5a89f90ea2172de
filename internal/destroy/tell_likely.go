package destroy

import (
	"iter"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

// With no state, the files seldom prove a whole loop. Its members still give the cause away, since a destroy waits
// for a change only through a provider, an action or create_before_destroy.

// likely returns the cause that the members point to. It is unproven where a state was read and does not bear the error out.
func (a account) likely() pattern {
	has := func(fits func(*Member) bool) bool { return slices.ContainsFunc(a.cycle.Members, fits) }
	leaving := blocksOf(a.leaving())
	switch {
	case a.pattern != unproven || a.scenario.HasState || len(leaving) == 0:
		return a.pattern
	case has(func(m *Member) bool { return m.Kind == graph.Orphan }):
		return orphanInModule
	case len(a.scenario.invocations) > 0:
		return actionBeforeChange
	case has(func(m *Member) bool { return m.Kind == graph.Provider }):
		return providerOfDestroy
	case has(func(m *Member) bool { return !m.Leaves() }) && !a.contradictsFiles():
		return mixedOrder
	case len(leaving) == 1:
		return movedIntoOwn
	default:
		return reversed
	}
}

// contradictsFiles reports whether mixed settings are not enough to explain a loop. Either all objects go last, or the
// one that goes last would have to remember using one that now depends on it.
func (a account) contradictsFiles() bool {
	late, others := a.sides()
	lateBlocks := blocksOf(late)
	return len(others) == 0 || slices.ContainsFunc(blocksOf(others), func(user engineio.Block) bool {
		return slices.ContainsFunc(lateBlocks, func(used engineio.Block) bool { return a.scenario.Reaches(user, used) })
	})
}

// leaving returns the changes whose old object is a member, in order of address.
func (a account) leaving() (changes []*Change) {
	for _, m := range a.cycle.Members {
		if m.Leaves() {
			changes = append(changes, m.Change)
		}
	}
	return changes
}

// sides splits what leaves into the objects that are known to go last, and the others.
func (a account) sides() (late, others []*Change) {
	for _, c := range a.leaving() {
		if is, _ := c.DestroyedLast(); is {
			late = append(late, c)
		} else {
			others = append(others, c)
		}
	}
	return late, others
}

// tellLikely words the likely cause. It has no title where there is none.
func (a account) tellLikely() (title, text result.Prose) {
	leaving := a.leaving()
	switch a.likely() {
	case orphanInModule:
		return say("removing %s probably waits for the module that it was in", changeNames(leaving)), say("Likely cause: %s", orphanCause)
	case actionBeforeChange:
		return say("destroying %s probably waits for an action", changeNames(leaving)), say("Likely cause: %s", actionCause)
	case providerOfDestroy:
		provider := a.cycle.Members[slices.IndexFunc(a.cycle.Members, func(m *Member) bool { return m.Kind == graph.Provider })]
		return say("a destroy probably needs `%s`, which waits for a change", provider.Address), say("Likely cause: %s", providerCause)
	case mixedOrder:
		return a.tellLikelyMixed()
	case movedIntoOwn:
		block := leaving[0].Block
		return say("the state probably makes `%s` depend on itself", block),
			say("Likely cause: a `moved` block or `state mv` put an object into `%s`, which it depended on. The dependency moves with it, "+
				"so it must be destroyed before itself. Apply the moves first, and the replacement afterwards.", block)
	case reversed:
		return a.tellLikelyReversed()
	default:
		return "", ""
	}
}

func (a account) tellLikelyMixed() (title, text result.Prose) {
	clash := "An object is destroyed before what it uses, so the two orders clash. Apply the removals and the replacements in separate runs."
	title = say("`create_before_destroy` probably holds for only some of the objects that are destroyed")
	late, others := a.sides()
	if len(blocksOf(a.leaving())) > 2 {
		clash += " A dependency may have changed direction too."
	}
	removed := slices.DeleteFunc(slices.Clone(others), func(c *Change) bool { return !c.Removed() })
	switch {
	case len(late) > 0:
		why, _ := a.whyLast(late[0])
		return title, say("Likely cause: %s is destroyed last, because %s. The state remembers that it used %s, without `create_before_destroy`. "+clash,
			a.old(late[0]), why, oneOf(others))
	case len(removed) > 0:
		return title, say("Likely cause: the state still marks %s as `create_before_destroy`, so it is destroyed last, but what it used is destroyed first. "+clash,
			oneOf(removed))
	default:
		return title, say("Likely cause: `create_before_destroy` has one object destroyed last, and something that it used is destroyed first. " + clash)
	}
}

func oneOf(changes []*Change) result.Prose {
	if len(changes) == 1 {
		return changeNames(changes)
	}
	return say("at least one of %s", changeNames(changes))
}

func (a account) tellLikelyReversed() (title, text result.Prose) {
	cure := "The engine follows both, so no object can be destroyed first. Apply the new order before the replacement or destroy."
	blocks := blocksOf(a.leaving())
	title = say("a dependency between %s has probably changed direction", blockNames(blocks))
	if late, _ := a.sides(); len(late) > 0 {
		cure += " Mixed `create_before_destroy` settings may add to it."
	}
	for _, user := range blocks {
		if i := slices.IndexFunc(blocks, func(used engineio.Block) bool { return a.scenario.Reaches(user, used) }); i >= 0 {
			return title, say("Likely cause: the files make `%s` depend on `%s`, and the state remembers an order that leads back, "+
				"from before a reversed reference or a `moved` block. "+cure, user, blocks[i])
		}
	}
	return title, say("Likely cause: the files now order these objects differently from the state, after a reversed reference or a `moved` block. " + cure)
}

// likelyKinds lists the remedies for the likely cause that need neither a state nor an edit.
func (a account) likelyKinds() []iter.Seq[remedy] {
	late, others := a.sides()
	// Beside a replacement of each kind, a removed object could be on either side.
	oneReading := len(late) == 0 || len(blocksOf(late)) == 1 && !slices.ContainsFunc(others, (*Change).Writes) || len(blocksOf(a.leaving())) == 2
	switch likely := a.likely(); {
	case likely == reversed && !slices.ContainsFunc(a.cycle.Members, func(m *Member) bool { return !m.Leaves() }):
		return []iter.Seq[remedy]{unrehearsed(a.noRefresh)}
	case likely == mixedOrder && oneReading:
		supposing := a
		supposing.scenario = a.supposeMixed()
		for _, cycle := range supposing.scenario.Cycles() {
			if supposed := supposing.account(cycle); cycle.Overlaps(a.cycle) && supposed.pattern == mixedOrder {
				return []iter.Seq[remedy]{supposed.target}
			}
		}
	}
	return nil
}

// unrehearsed takes the runs from some remedies, where those would need the state.
func unrehearsed(variants iter.Seq[remedy]) iter.Seq[remedy] {
	return func(yield func(remedy) bool) {
		for r := range variants {
			if r.runs = nil; !yield(r) {
				return
			}
		}
	}
}

// supposeMixed is the run if each object that goes last used all the others. Where none is known to go last, the removed ones do.
func (a account) supposeMixed() *Scenario {
	late, others := a.sides()
	removedGoLast := len(late) == 0
	if removedGoLast {
		others = slices.DeleteFunc(others, (*Change).Removed)
	}
	used := blocksOf(others)
	return a.scenario.altered(func(c *Change) bool {
		c.assumed = &removedGoLast
		if is, _ := c.DestroyedLast(); is {
			c.stored = used
		}
		return true
	})
}
