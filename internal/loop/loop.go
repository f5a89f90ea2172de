// Package loop is a closed path through a cycle, with the source behind each step and the words for it.
// Package pattern says why a loop is there, and package fix ends it.
package loop

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// Config is a loaded configuration to tell loops in.
type Config struct {
	Tree    *config.Tree
	Sources *result.Sources
}

// Loops returns some closed paths through a cycle, each seen from its first edge.
func (c Config) Loops(cycle *graph.Cycle, paths [][]*graph.Edge) []Loop {
	members := make(map[*graph.Node]bool, len(cycle.Members))
	for _, n := range cycle.Members {
		members[n] = true
	}
	loops := make([]Loop, len(paths))
	for i, edges := range paths {
		loops[i] = Loop{Config: c, Cycle: cycle, Members: members}
		for _, edge := range edges {
			loops[i].Links = append(loops[i].Links, c.Link(edge))
		}
	}
	return loops
}

// Loop is one closed path through a cycle, seen from one of its steps.
type Loop struct {
	Config
	Cycle   *graph.Cycle
	Members map[*graph.Node]bool
	Links   []Link
	start   int
}

// From returns the same loop, seen from another step.
func (l Loop) From(step int) Loop {
	l.start += step
	return l
}

// At returns a step, counting from the one that the loop is seen from. -1 is the step that leads to it.
func (l Loop) At(step int) Link {
	n := len(l.Links)
	return l.Links[((l.start+step)%n+n)%n]
}

// All reports whether every step passes a test.
func (l Loop) All(test func(Link) bool) bool {
	return !slices.ContainsFunc(l.Links, func(k Link) bool { return !test(k) })
}

// RestsOn reports whether some step is there only because of one kind of edge, such as a depends_on.
func (l Loop) RestsOn(kind graph.EdgeKind) bool {
	return slices.ContainsFunc(l.Links, func(k Link) bool { return k.Only(kind) })
}

// Dependency returns what a reference in a node's block makes that node wait for, or nil.
func Dependency(n *graph.Node, ref *config.Ref) *graph.Node {
	for _, edge := range n.Out() {
		if slices.ContainsFunc(edge.Evidence, func(e graph.Evidence) bool { return e.Range == &ref.Range }) {
			return edge.Dependency
		}
	}
	return nil
}

// Caught reports whether a reference in a node's block leads to a member of the cycle, and so back to the node.
func (l Loop) Caught(n *graph.Node, ref *config.Ref) bool { return l.Members[Dependency(n, ref)] }

// Leads reports whether from is to, or waits for it by edges that usable accepts. to is a member of the cycle.
func (l Loop) Leads(from, to *graph.Node, usable func(*graph.Edge) bool) bool {
	return from == to || (l.Members[from] && knot.Path(from, to, func(e *graph.Edge) bool {
		return l.Members[e.Dependency] && (e.Certain() || !l.Cycle.Certain) && usable(e)
	}) != nil)
}

// BackOver returns the nearest step, from 0 backwards, whose dependent is not one to pass over. If all are, it is 0.
func (l Loop) BackOver(pass func(*graph.Node) bool) int {
	for back := 0; back > -len(l.Links); back-- {
		if !pass(l.At(back).Dependent) {
			return back
		}
	}
	return 0
}

// Peer returns what step 0 comes to wait for, beyond any inputs and outputs that only pass the value on.
func (l Loop) Peer() string {
	for i := range len(l.Links) - 1 {
		if !l.At(i + 1).Relays() {
			return l.At(i).ToName()
		}
	}
	return l.At(0).ToName()
}

// WayBack says how the loop returns from the dependency of step 0 to its dependent: ", by way of x and y".
// It leaves out names that the sentence already has, and is empty when the way is direct.
func (l Loop) WayBack(told ...string) result.Prose {
	first := l.At(0)
	var things, values []string
	for i := 1; i < len(l.Links)-1; i++ {
		switch n := l.At(i).Dependency; {
		case Name(n) == first.FromName() || Name(n) == first.ToName() || slices.Contains(told, Name(n)):
		case n.Kind == graph.Variable || n.Kind == graph.Output:
			if len(told) == 0 {
				values = append(values, n.Address)
			}
		default:
			things = append(things, Name(n))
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

// Verb picks the word for one thing or for many.
func Verb(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

// Capital starts a sentence with a phrase that starts with "the" or with a name, which keeps its case.
func Capital(phrase result.Prose) result.Prose {
	if rest, found := strings.CutPrefix(string(phrase), "the"); found {
		return result.Prose("The" + rest)
	}
	return phrase
}
