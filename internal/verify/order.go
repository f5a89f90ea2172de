package verify

import (
	"iter"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
	"github.com/tfknot/tfknot/internal/workspace"
)

// The files do not show which waits are needed, so every pair of objects that waited for each other is compared.
// A pair can only go with one of the direct waits on its way. So this file finds the direct waits that an edit ends,
// and then looks at all that lies above and below each.

// order compares what waits for what, before and after an edit.
type order struct {
	*judge
	now *editedGraph
	// These remember the answers of exists and isGate.
	instanced, gates workspace.Once[*graph.Node, bool]
	// lost are the pairs that are gone, although the other order is not forced.
	lost []loss
	// contradicted has the nodes whose depends_on has been told to ask for an order that cannot hold.
	contradicted map[*graph.Node]bool
	// compared counts the pairs that have been looked at.
	compared int
}

// loss is a pair of the root's graph that has lost its order.
type loss struct {
	waiter, object *graph.Node
	// from and cut are the direct wait that it ran through.
	from *graph.Node
	cut  wait
}

const (
	// maxWaiters is the most blocks whose waits are compared for one edit in one root, and maxPairs the most pairs.
	maxWaiters = 1500
	maxPairs   = 50_000
	// maxKept is the most lost pairs that are worth keeping with a depends_on each.
	maxKept = 40
)

// checkOrder accounts for every order that is gone.
func (j *judge) checkOrder() {
	o := &order{judge: j, now: j.editedGraph(), contradicted: map[*graph.Node]bool{}}
	waiters := o.loosened()
	o.checkAsked(waiters)
	for i, n := range waiters {
		if o.isSettled() && len(j.echoes[n.Address]) == 0 {
			continue // only an object that is needed could make it worse
		}
		if i > maxWaiters || o.compared > maxPairs {
			j.add(Unproved, say("The edit changes the order of more blocks than tfknot compares."))
			break
		}
		o.checkWaiter(n)
	}
	o.tellLost()
	for _, p := range j.parts {
		if p.left && p.Gates {
			o.checkGate(p)
		}
	}
	o.checkCreateBeforeDestroy()
	o.checkStored()
}

// isSettled reports whether more is lost than could be kept.
func (o *order) isSettled() bool { return len(o.lost) > maxKept }

// checkAsked is a short cut for the depends_on of a large call. It takes no tracing to see that most of that is lost.
func (o *order) checkAsked(waiters []*graph.Node) {
	for _, n := range waiters {
		if n.Kind != graph.Resource || !o.now.has(n) {
			continue
		}
		for _, start := range o.callsAround(o.root.Tree.Decl(n)) {
			if !slices.Contains(o.now.changed, start) {
				continue
			}
			for _, w := range o.stated(start, false) {
				if w.on.Kind != graph.Resource || !o.now.has(w.on) || !o.isUnordered(n, w.on) || !o.exists(n) || !o.exists(w.on) {
					continue
				}
				if o.lost = append(o.lost, loss{waiter: n, object: w.on, from: n, cut: w}); o.isSettled() {
					return
				}
			}
		}
	}
	o.lost = nil // the full comparison finds them again
}

func (o *order) isUnordered(a, b *graph.Node) bool {
	return a != b && !o.now.reaches(a, b) && !o.now.reaches(b, a)
}

// loosened returns the blocks that may have lost a direct wait: those that have lost an edge, and their readers.
func (o *order) loosened() []*graph.Node {
	var joints, found []*graph.Node
	for _, n := range o.now.changed {
		if o.isStop(n) {
			found = append(found, n)
		}
		if isJoint(n) {
			joints = append(joints, n)
		}
	}
	found = append(found, o.waitersOf(joints...)...)
	slices.SortFunc(found, byID)
	return slices.Compact(found)
}

// waitersOf returns the objects, providers and conditions that wait for some nodes with only joints between.
func (o *order) waitersOf(nodes ...*graph.Node) []*graph.Node {
	return slices.DeleteFunc(dependents(nodes), func(n *graph.Node) bool { return !o.isStop(n) })
}

func (o *order) checkWaiter(n *graph.Node) {
	isLost := func(on *graph.Node) bool { return on != n && o.now.has(on) && !o.now.reaches(n, on) }
	lost := slices.DeleteFunc(o.nearest(n.Out()), func(on *graph.Node) bool { return !isLost(on) })
	if len(lost) == 0 || !o.now.has(n) || !o.exists(n) {
		return
	}
	meant := o.meantWaits(n)
	for _, on := range lost {
		at := slices.IndexFunc(meant, func(w wait) bool { return w.on == on })
		switch {
		case !o.exists(on):
		case at >= 0 && o.hasCondition(on) && (!o.isGate(on) || o.doesWithout(n, on)):
		case at >= 0:
			o.checkCut(n, meant[at])
		case o.isSuspect(n, on) && !o.now.reaches(on, n):
			o.lost = append(o.lost, loss{waiter: n, object: on, from: n, cut: wait{on: on, why: byAccident}})
		}
	}
}

// checkCut accounts for a meant wait that is gone, and for every pair that ran through it.
func (o *order) checkCut(from *graph.Node, cut wait) {
	if cut.why == byValue && o.movedWithSetting(from, cut) {
		return
	}
	if o.now.reaches(cut.on, from) {
		o.checkTurned(from, cut)
	} else if cut.why == byValue {
		o.checkNeed(from, cut)
	}
	if o.isSettled() {
		return
	}
	below := o.below(cut.on, from)
	if len(below) == 0 {
		return
	}
	for waiter := range o.above(from, cut.on) {
		if waiter == cut.on || !o.acts(waiter) || !o.exists(waiter) {
			continue
		}
		for _, object := range below {
			o.compared++
			if o.isUnordered(waiter, object) {
				o.lost = append(o.lost, loss{waiter: waiter, object: object, from: from, cut: cut})
			}
		}
		if o.isSettled() {
			return
		}
	}
}

// above returns a block, and what was meant to wait for it up to the first that is off the loop through end.
// Whatever waits for one of those keeps the order that this one keeps.
func (o *order) above(start, end *graph.Node) iter.Seq[*graph.Node] {
	walk := knot.Along(func(n *graph.Node) []*graph.Node {
		if n == end || (o.acts(n) && !o.now.reaches(end, n)) {
			return nil
		}
		return slices.DeleteFunc(o.waitersOf(n), func(waiter *graph.Node) bool {
			return !o.now.has(waiter) || !slices.ContainsFunc(o.meantWaits(waiter), func(w wait) bool { return w.on == n })
		})
	})
	return walk.From(start)
}

// below is above in the other direction.
func (o *order) below(start, end *graph.Node) []*graph.Node {
	walk := knot.Along(func(n *graph.Node) (next []*graph.Node) {
		if n == end || (o.isAwaited(n) && !o.now.reaches(n, end)) {
			return nil
		}
		for _, w := range o.meantWaits(n) {
			if o.now.has(w.on) {
				next = append(next, w.on)
			}
		}
		return next
	})
	return slices.DeleteFunc(slices.Collect(walk.From(start)), func(n *graph.Node) bool { return n == end || !o.isAwaited(n) || !o.exists(n) })
}

// checkTurned accounts for a direct wait that now runs the other way.
func (o *order) checkTurned(from *graph.Node, cut wait) {
	waiter, object := o.root.Tree.Decl(from), o.root.Tree.Decl(cut.on)
	switch {
	case cut.why == byDependsOn:
		if !o.contradicted[cut.asker] {
			o.add(Unproved, say("`%s` no longer waits for `%s`, as %s asked. The rest of the loop needs the opposite order, "+
				"so make sure that this is the one to give up.", from.Address, cut.on.Address, dependsOnOf(cut.asker, from)))
		}
		o.contradicted[cut.asker] = true
	case o.isGate(cut.on) && isJoint(cut.on):
		o.add(LostOrder, say("The condition of `%s` is no longer checked before `%s` is applied.", cut.on.Address, from.Address))
	case o.checkNeed(from, cut), cut.on.Kind == graph.Provider: // providers are compared by their settings
	case o.isGate(cut.on) || len(cut.mentions) == 0:
		o.add(LostOrder, say("`%s` no longer waits for `%s`, and may need it to exist first.", from.Address, cut.on.Address))
	default:
		for _, m := range cut.mentions {
			if m.Use(waiter) != catalog.Text || runsCommands(waiter) {
				o.doubtUse(waiter, object, m)
				return
			}
		}
		o.free(say("`%s` no longer waits for `%s`, since it only uses the name as text.", from.Address, cut.on.Address))
	}
}

// checkNeed refuses an edit after which a block still names an object that has to exist, and reports whether it did.
func (o *order) checkNeed(from *graph.Node, cut wait) bool {
	waiter := o.root.Tree.Decl(from)
	needs := slices.ContainsFunc(o.echoes[from.Address], func(echo trace.Echo) bool {
		_, isAlias := trace.ReadOf(echo.Value) // it then names another object, which the gate only handed on
		mention := trace.Mention{Read: echo.Read, Path: echo.Path, Whole: echo.Whole}
		return echo.Read.Object.Name == cut.on.Address && !isAlias && mention.Use(waiter) == catalog.Need
	})
	if needs {
		o.add(Harm, say("`%s` needs `%s` to exist, and would no longer wait for it.", from.Address, cut.on.Address))
	}
	return needs
}

func (o *order) doubtUse(waiter, object config.Decl, m trace.Mention) {
	if len(o.echoes[waiter.Address()]) == 0 && o.Weight() >= Unproved {
		return // it no longer names the object, and the change of value has been told
	}
	place := say("its instances")
	if len(m.Path) > 0 {
		place = say("`%s`", m.Path[0])
	}
	o.add(LostOrder, say("`%s` no longer waits for `%s`, which it names in %s. If `%s` has to exist first, an apply from scratch can fail.",
		waiter.Address(), object.Address(), place, object.Address()))
}

// movedWithSetting reports whether all of a wait came from settings that are now resources which wait for both ends.
func (o *order) movedWithSetting(from *graph.Node, cut wait) bool {
	parent := o.root.Tree.Decl(from)
	for _, m := range cut.mentions {
		if len(m.Path) == 0 || (!o.hasMoved(parent, m.Path[0]) && (m.Path[0] != "provisioner" || !o.movedCommands(from, cut.on))) {
			return false
		}
	}
	return len(cut.mentions) > 0
}

// movedCommands reports whether a block's provisioners are now a new resource's, which waits for both ends.
// That they run anew has been told.
func (o *order) movedCommands(from, on *graph.Node) bool {
	if o.Weight() == Proved || runsCommands(o.Tree.Decl(from)) {
		return false
	}
	return slices.ContainsFunc(o.added(graph.Resource), func(d config.Decl) bool {
		hook := o.now.node(d.Address())
		return runsCommands(d) && o.now.reaches(hook, from) && o.now.reaches(hook, on)
	})
}

// tellLost names the most telling of the lost pairs, and lists those that a depends_on could keep.
func (o *order) tellLost() {
	if len(o.lost) == 0 || o.Weight() == Harm {
		return
	}
	telling := func(l loss) (score int) {
		for _, counts := range []bool{l.cut.why == byDependsOn, o.isGate(l.object), l.waiter.Kind == graph.Resource} {
			if score *= 2; counts {
				score++
			}
		}
		return score
	}
	l := slices.MaxFunc(o.lost, func(a, b loss) int { return telling(a) - telling(b) })
	lost := say("`%s` no longer waits for `%s`", l.waiter.Address, l.object.Address)
	switch {
	case l.cut.why == byDependsOn:
		lost = say("%s, as it did through %s", lost, dependsOnOf(l.cut.asker, l.waiter))
	case l.waiter != l.from:
		lost = say("%s, as it did by way of `%s`", lost, l.from.Address)
	case l.object != l.cut.on:
		lost = say("%s, as it did by way of `%s`", lost, l.cut.on.Address)
	}
	o.add(LostOrder, say("%s. If it needs that, an apply from scratch can fail.", lost))
	if !o.isSettled() {
		o.Lost = o.fewest()
	}
}

func dependsOnOf(asker, waiter *graph.Node) result.Prose {
	if asker == waiter {
		return say("its `depends_on`")
	}
	return say("the `depends_on` of `%s`", config.WithoutSuffix(asker.Address))
}

// fewest returns the lost pairs that the others follow from.
func (o *order) fewest() (waits []Wait) {
	waitsFor := func(a, b *graph.Node) bool { return a == b || o.now.reaches(a, b) }
	for i, l := range o.lost {
		implied := false
		for k, other := range o.lost {
			same := other.waiter == l.waiter && other.object == l.object
			if (!same || k < i) && waitsFor(l.waiter, other.waiter) && waitsFor(other.object, l.object) {
				implied = true
			}
		}
		if !implied {
			waits = append(waits, Wait{Waiter: l.waiter, Object: l.object})
		}
	}
	return waits
}
