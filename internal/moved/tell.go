package moved

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// Told is one cycle with its cause, the blocks to change, and advice, best first.
type Told struct {
	Knot   result.Knot
	Cut    knot.Cut
	Advice []proposal.Fix
}

// telling is a cycle that is being told.
type telling struct {
	*Order
	set     *graph.Cycle
	sources *result.Sources
}

// Tell puts one of the order's cycles into words.
func (o *Order) Tell(set *graph.Cycle, sources *result.Sources) Told {
	t := telling{o, set, sources}
	mends := t.mends()
	told := Told{Cut: t.cut(mends), Advice: t.advice(mends)}
	loop := told.Cut.Loops[0]
	told.Knot = t.cause(loop)
	for _, edge := range loop {
		told.Knot.Loop = append(told.Knot.Loop, o.Step(edge, sources))
	}
	told.Knot.Loop[0].Guilty = true
	return told
}

// cut returns the blocks that are mended, or if none is the fewest whose removal ends the cycle.
func (t telling) cut(mends []mend) knot.Cut {
	if len(mends) == 0 {
		return knot.Find(t.set, func(e *graph.Edge) int {
			if t.move(e.Dependent).Scope.Installed {
				return -1
			}
			return 0
		}, 1)
	}
	cut := knot.Cut{Exact: len(mends) == 1, Loops: [][]*graph.Edge{knot.Path(mends[0].node, mends[0].node, nil)}}
	for _, m := range mends {
		cut.References = append(cut.References, t.move(m.node).line)
	}
	return cut
}

func (t telling) cause(loop []*graph.Edge) result.Knot {
	const refused = "Every plan fails on this, although `validate` passes."
	at := slices.IndexFunc(loop, func(e *graph.Edge) bool { return t.waitOf(e) != carriesOn })
	if at < 0 {
		start := t.move(loop[0].Dependent).from
		return result.Knot{
			Pattern: "moved-in-a-circle", Title: say("`moved` blocks lead from `%s` back to it", start),
			Explanation: say("Each of these blocks starts where another ends, so `%s` has no final address. "+refused, start),
		}
	}
	inner, outer := t.move(loop[at].Dependent), t.move(loop[at].Dependency)
	if t.waitOf(loop[at]) >= holdsStart {
		inner, outer = outer, inner
	}
	return result.Knot{
		Pattern: "moved-with-its-parent", Title: say("the moves of `%s` and `%s` wait for each other", outer.from, inner.from),
		Explanation: say("The move of `%s` also moves everything in it. A block that names something at the old address must run before that move, "+
			"and one that names something at the new address after it. Here that leaves no block to go first. "+refused, outer.from),
	}
}

// Step puts an edge of the order into words.
func (o *Order) Step(e *graph.Edge, sources *result.Sources) result.Step {
	m, other := o.move(e.Dependent), o.move(e.Dependency)
	var phrase result.Prose
	switch m.waitFor(other) {
	case takesFrom:
		phrase = say("starts inside `%s`, so it waits for the move that ends there", other.to)
	case putsInto:
		phrase = say("ends inside `%s`, so it waits for the move that ends there", other.to)
	case holdsStart:
		phrase = say("moves all of `%s`, so it waits for the move that starts inside it, at `%s`", m.from, other.from)
	case holdsEnd:
		phrase = say("moves all of `%s`, so it waits for the move that ends inside it, at `%s`", m.from, other.to)
	default:
		phrase = say("starts at `%s`, so it waits for the move that ends there", m.from)
	}
	return result.Step{
		From: e.Dependent.Address, To: e.Dependency.Address, Kind: graph.MovesAfter, Range: sources.Locate(m.line), Edge: e,
		Subject: "the move to " + m.to.String(), Phrase: phrase, Reason: say("The move to `%s` %s.", m.to, phrase),
	}
}
