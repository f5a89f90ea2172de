package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// Answer says whether one thing waits for another, and by what chain.
type Answer struct {
	From  string
	To    string
	Waits bool
	// Certain is false when the answer could change with the parts of the configuration that were not read.
	Certain bool
	// Chain is a shortest one from From to To. Reverse is one from To to From. Either may be empty.
	Chain   []result.Step
	Reverse []result.Step

	betweenRoots bool
}

// Waits finds out whether from waits for to. Both are as people type them, and may name whole modules.
func Waits(root Subject, from, to string) (*Answer, error) {
	waiting, err := address.Resolve(root.Graph, from)
	if err != nil {
		return nil, err
	}
	awaited, err := address.Resolve(root.Graph, to)
	if err != nil {
		return nil, err
	}
	a := &Answer{From: name(waiting), To: name(awaited), betweenRoots: root.IsEstate()}
	if path := chain(waiting, awaited); path != nil {
		a.Waits, a.Chain = true, root.Narrate(path)
		a.Certain = !slices.ContainsFunc(path, func(e *graph.Edge) bool { return !e.Certain() && !root.readsState(e) })
	} else {
		a.Certain = !root.MayLackEdges()
	}
	if path := chain(awaited, waiting); path != nil && a.From != a.To {
		a.Reverse = root.Narrate(path)
	}
	return a, nil
}

// Summary is the answer in a sentence.
func (a *Answer) Summary() result.Prose {
	steps := result.Count(len(a.Chain), "step")
	switch {
	case a.Waits && !a.Certain && a.betweenRoots:
		return result.Say("`%s` may wait for `%s`, in %s, by a dependency that is not certain.", a.From, a.To, steps)
	case a.Waits && !a.Certain:
		return result.Say("`%s` may wait for `%s`, in %s, through a module that was not read.", a.From, a.To, steps)
	case a.Waits && len(a.Reverse) > 0:
		return result.Say("`%s` waits for `%s`, in %s, and the other way round too.", a.From, a.To, steps)
	case a.Waits:
		return result.Say("`%s` waits for `%s`, in %s.", a.From, a.To, steps)
	}
	var caveat result.Prose
	if !a.Certain {
		caveat = ", as far as the configuration could be read"
	}
	switch {
	case len(a.Reverse) > 0:
		return result.Say("`%s` does not wait for `%s`%s. It is the other way round:", a.From, a.To, caveat)
	case a.From == a.To:
		return result.Say("`%s` does not wait for itself%s.", a.From, caveat)
	}
	return result.Say("Neither of `%s` and `%s` waits for the other%s.", a.From, a.To, caveat)
}

// Shown returns the chain that goes with the summary.
func (a *Answer) Shown() []result.Step {
	if a.Waits {
		return a.Chain
	}
	return a.Reverse
}

// name is the address of a node, or the path of a module that is given as its end and its start.
func name(nodes []*graph.Node) string {
	if len(nodes) > 1 {
		return address.Call(nodes[0])
	}
	return nodes[0].Address
}

// chain returns a shortest chain, a certain one if there is any. A module waits for what its call or anything in
// it waits for, and is waited for as soon as anything in it is.
func chain(from, to []*graph.Node) []*graph.Edge {
	target := to[len(to)-1] // of a module, the start, to which all of it leads
	starts := slices.Clone(from)
	slices.Reverse(starts)
	if from[0] == to[0] {
		starts = starts[:1]
	}
	for _, usable := range []func(*graph.Edge) bool{(*graph.Edge).Certain, nil} {
		for _, start := range starts {
			path := knot.Path(start, target, usable)
			if path == nil {
				continue
			}
			if len(to) > 1 && start != target {
				inside := func(e *graph.Edge) bool {
					return strings.HasPrefix(cmp.Or(address.Call(e.Dependency), e.Dependency.Module)+".", name(to)+".")
				}
				path = path[:slices.IndexFunc(path, inside)+1]
			}
			return path
		}
	}
	return nil
}

// Caught returns a shortest loop through n, or nothing if it is in no cycle.
func Caught(root Subject, n *graph.Node) []result.Step {
	return root.Narrate(chain([]*graph.Node{n}, []*graph.Node{n}))
}
