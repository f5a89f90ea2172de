package verify

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// loss is a wait of one block for one object that the edit ends.
type loss struct {
	waiter, object config.Decl
	hop
}

// maxWaiters is the most blocks whose waits are compared for one edit in one root.
const maxWaiters = 1500

// enoughLosses is how many lost waits settle the verdict. Past it, only those are sought that could make it worse.
const enoughLosses = 500

// checkOrder proves that nothing stops waiting for what must exist first.
func (j *judge) checkOrder() {
	waiters := slices.DeleteFunc(slices.Concat(j.touched, dependents(slices.DeleteFunc(slices.Clone(j.touched), func(n *graph.Node) bool { return !j.loosens(n) }))), isJoint)
	slices.SortFunc(waiters, byID)
	if waiters = slices.Compact(waiters); len(waiters) > maxWaiters {
		j.add(Unproved, say("The edit changes the order of more blocks than tfknot compares."))
		return
	}
	linked := slices.Concat(waiters, dependents(slices.DeleteFunc(slices.Clone(waiters), func(n *graph.Node) bool { return j.root.cycleOf[n.Address] == nil })))
	for _, cycle := range j.watched {
		linked = append(linked, cycle.Members...)
	}
	w := &waits{judge: j, reached: map[string]map[*graph.Node]bool{}, needed: map[string][]string{}, instanced: map[*graph.Node]bool{}}
	w.graph, _ = j.link(linked)
	// What lies in an edited call loses the most telling waits, so it is looked at first.
	inCall := func(n *graph.Node) bool {
		return slices.ContainsFunc(j.edited, func(d config.Decl) bool {
			return d.Kind == config.Call && strings.HasPrefix(n.Address, d.Address()+".")
		})
	}
	waiters = slices.Concat(slices.DeleteFunc(slices.Clone(waiters), func(n *graph.Node) bool { return !inCall(n) }), slices.DeleteFunc(waiters, inCall))
	var asked, idle []loss
	for _, n := range waiters {
		if len(asked) > enoughLosses && len(j.echoes[n.Address]) == 0 {
			continue
		}
		for _, l := range w.losses(n) {
			switch {
			case w.wasNeeded(l):
			case l.meant || (l.asked != nil && !w.cannotPrecede(l.object.Address(), l.waiter.Address())):
				asked = append(asked, l)
			default:
				idle = append(idle, l)
			}
		}
	}
	w.tellAsked(asked)
	w.checkIdle(idle)
	for _, p := range j.parts {
		if p.left && p.Gates {
			w.checkGate(p)
		}
	}
}

// loosens reports whether a touched node hands its waits on, and has lost a reference.
func (j *judge) loosens(n *graph.Node) bool {
	if !isJoint(n) && n.Kind != graph.Data {
		return false
	}
	was, is := j.root.Tree.Decl(n), j.Tree.Decl(n)
	switch {
	case is.Block == nil || n.Kind == graph.ModuleEnd:
		return is.Block == nil
	case n.Kind == graph.ModuleStart:
		return slices.ContainsFunc([]string{"depends_on", "count", "for_each"}, func(name string) bool { return written(was, name) != written(is, name) })
	case n.Kind == graph.Variable && was.Kind == graph.Variable && was.Scope.Parent != nil:
		return written(was.Scope.CallDecl(), was.Label) != written(is.Scope.CallDecl(), is.Label) || slices.Contains(j.edited, is)
	default:
		return true
	}
}

func (w *waits) losses(n *graph.Node) []loss {
	if w.graph.Lookup(n.Address) == nil || w.Tree.Decl(n).Block == nil || !w.exists(n) {
		return nil
	}
	var losses []loss
	hops := w.hops(n)
	for _, object := range slices.SortedFunc(maps.Keys(hops), byID) {
		if !w.moved[object.Address] && !w.reaches(n.Address, object.Address) && w.exists(object) {
			losses = append(losses, loss{w.root.Tree.Decl(n), w.root.Tree.Decl(object), hops[object]})
		}
	}
	return losses
}

// exists reports whether a resource can have an instance.
func (w *waits) exists(n *graph.Node) bool {
	if _, known := w.instanced[n]; !known {
		w.instanced[n] = len(w.before.Cases(w.root.Tree.Decl(n))) > 0
	}
	return w.instanced[n]
}

// wasNeeded adds a concern if the waiter read a value from the object in a place that needs the object itself.
func (w *waits) wasNeeded(l loss) (needed bool) {
	waiter, object := l.waiter.Address(), l.object.Address()
	for _, echo := range w.echoes[waiter] {
		if echo.Read.Object.Name != object {
			continue
		}
		_, isAlias := trace.ReadOf(echo.Value)
		switch use := (trace.Mention{Read: echo.Read, Path: echo.Path, Whole: echo.Whole}).Use(l.waiter); {
		case isAlias && catalog.IsGate(l.object.Type):
			if !w.cannotPrecede(object, waiter) {
				w.add(LostOrder, say("`%s` no longer waits for `%s`, and may need it in place.", waiter, object))
			}
		case use == catalog.Need:
			w.add(Harm, say("`%s` needs `%s` to exist, and would no longer wait for it.", waiter, object))
		case use == catalog.Unknown || runsCommands(l.waiter) || runsCommands(l.object):
			w.add(LostOrder, say("`%s` no longer waits for `%s`, which it names in `%s`. A first apply fails if `%s` has to exist first.", waiter, object, echo.Path[0], object))
		default:
			w.checkRelay(l, echo.Path[0])
			w.free(say("`%s` no longer waits for `%s`, whose name is only text there.", waiter, object))
			continue
		}
		needed = true
	}
	return needed
}

// checkRelay proves that nothing waited for the object by way of a setting of the waiter.
func (w *waits) checkRelay(l loss, setting string) {
	for _, n := range dependents(w.root.nodes(l.waiter)) {
		d, object := w.root.Tree.Decl(n), l.object.Address()
		if !n.Kind.IsObject() || n.Address == object || w.reaches(n.Address, object) || w.reaches(object, n.Address) {
			continue
		}
		if catalog.IsRelay(l.waiter.Type) || slices.ContainsFunc(w.before.Cases(d), func(c trace.Case) bool {
			return slices.ContainsFunc(trace.Mentions(c.Settings()), func(m trace.Mention) bool {
				return m.Read.Object.Name == l.waiter.Address() && (len(m.Read.Path) == 0 || m.Read.Path[0] == setting) && m.Use(d) != catalog.Text
			})
		}) {
			w.add(LostOrder, say("`%s` waited for `%s` by way of `%s`, and no longer does.", n.Address, object, l.waiter.Address()))
		}
	}
}

// tellAsked names the most telling of the waits that a depends_on asked for.
func (w *waits) tellAsked(losses []loss) {
	if len(losses) == 0 {
		return
	}
	telling := func(l loss) int {
		score := 0
		if slices.Contains(w.touched, l.asked.Dependent) {
			score = 10 // the edit changes that very depends_on
		}
		for _, counts := range []bool{catalog.IsGate(l.object.Type), l.waiter.Kind == graph.Resource, w.root.cycleOf[l.waiter.Address()] != nil, w.root.cycleOf[l.object.Address()] != nil} {
			if counts {
				score++
			}
		}
		return score
	}
	first := slices.MaxFunc(losses, func(a, b loss) int { return telling(a) - telling(b) })
	lost := say("`%s` no longer waits for `%s`", first.waiter.Address(), first.object.Address())
	if len(losses) > 1 {
		from, to := config.WithoutSuffix(first.asked.Dependent.Address), config.WithoutSuffix(first.asked.Dependency.Address)
		lost = say("Some of the order that `%s` got from waiting for `%s` is lost. For one, %s", from, to, lost)
	}
	weight := LostOrder
	if len(losses) == 1 && w.cannotPrecede(first.object.Address(), first.waiter.Address()) {
		weight = Unproved
	}
	if first.meant {
		w.add(weight, say("%s. Somebody meant that `depends_on`, so make sure that what it was for still holds.", lost))
	} else {
		w.add(weight, say("%s. A `depends_on` asked for that, so check that a first apply works without it.", lost))
	}
}
