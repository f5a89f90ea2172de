package explain

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// loop is one closed path through a cycle, seen from one of its steps.
type loop struct {
	Config
	cycle   *graph.Cycle
	members map[*graph.Node]bool
	links   []link
	start   int
}

// from returns the same loop, seen from another step.
func (l loop) from(step int) loop {
	l.start += step
	return l
}

// link returns a step, counting from the one that the loop is seen from. -1 is the step that leads to it.
func (l loop) link(step int) link {
	n := len(l.links)
	return l.links[((l.start+step)%n+n)%n]
}

// all reports whether every step passes a test.
func (l loop) all(test func(link) bool) bool {
	return !slices.ContainsFunc(l.links, func(k link) bool { return !test(k) })
}

// dependency returns what a reference in a node's block makes that node wait for, or nil.
func dependency(n *graph.Node, ref *config.Ref) *graph.Node {
	for _, edge := range n.Out() {
		if slices.ContainsFunc(edge.Evidence, func(e graph.Evidence) bool { return e.Range == &ref.Range }) {
			return edge.Dependency
		}
	}
	return nil
}

// caught reports whether a reference in a node's block leads to a member of the cycle, and so back to the node.
func (l loop) caught(n *graph.Node, ref *config.Ref) bool { return l.members[dependency(n, ref)] }

// leads reports whether from is to, or waits for it by edges that usable accepts. to is a member of the cycle.
func (l loop) leads(from, to *graph.Node, usable func(*graph.Edge) bool) bool {
	return from == to || (l.members[from] && knot.Path(from, to, func(e *graph.Edge) bool {
		return l.members[e.Dependency] && (e.Certain() || !l.cycle.Certain) && usable(e)
	}) != nil)
}

// backOver returns the nearest step, from 0 backwards, whose dependent is not one to pass over. If all are, it is 0.
func (l loop) backOver(pass func(*graph.Node) bool) int {
	for back := 0; back > -len(l.links); back-- {
		if !pass(l.link(back).Dependent) {
			return back
		}
	}
	return 0
}

// peer returns what step 0 comes to wait for, beyond any inputs and outputs that only pass the value on.
func (l loop) peer() string {
	for i := range len(l.links) - 1 {
		if !l.link(i + 1).relays() {
			return l.link(i).toName()
		}
	}
	return l.link(0).toName()
}

// wayBack says how the loop returns from the dependency of step 0 to its dependent: ", by way of x and y".
// It leaves out names that the sentence already has, and is empty when the way is direct.
func (l loop) wayBack(told ...string) result.Prose {
	first := l.link(0)
	var things, values []string
	for i := 1; i < len(l.links)-1; i++ {
		switch n := l.link(i).Dependency; {
		case name(n) == first.fromName() || name(n) == first.toName() || slices.Contains(told, name(n)):
		case n.Kind == graph.Variable || n.Kind == graph.Output:
			if len(told) == 0 {
				values = append(values, n.Address)
			}
		default:
			things = append(things, name(n))
		}
	}
	if things = slices.Compact(things); len(things) == 0 {
		things = values
	}
	if len(things) == 0 {
		return ""
	}
	return say(", by way of %s", result.Names(things, 2))
}

// doubt words a cycle that is only possible.
func (l loop) doubt(lead match) (title, explanation result.Prose) {
	var unread []string
	for _, k := range l.links {
		if k.Kind == graph.Unread && !slices.Contains(unread, k.from.Address()) {
			unread = append(unread, k.from.Address())
		}
	}
	first := l.link(0)
	switch {
	case len(l.links) == 1:
		return lead.title, result.Sentences(lead.explanation, say("Whether it fails depends on how many instances the variables give it."))
	case len(unread) == 0:
		return lead.title, lead.explanation
	}
	return say("%s may close a loop, depending on what is inside", result.Names(unread, 2)),
		say("%s That leads back to `%s` only if the steps marked \"may\" hold inside %s, which tfknot could not read. "+
			"Modules often exchange values with no loop at all, since each input and output is tracked by itself.",
			l.step(first).Reason, first.fromName(), result.Names(unread, 2))
}

// isObject reports whether a node is something that a provider makes or reads.
func isObject(n *graph.Node) bool {
	return n.Kind == graph.Resource || n.Kind == graph.Data || n.Kind == graph.Ephemeral
}

// isValue reports whether a node only holds a value.
func isValue(n *graph.Node) bool {
	return n.Kind == graph.Local || n.Kind == graph.Variable || n.Kind == graph.Output
}
