package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/result"
)

// addCycles adds the cycles of the configuration's graph, each explained. Twins come after all the others.
func (r *root) addCycles(sets []*graph.Cycle) {
	groups := byLines(slices.DeleteFunc(sets, r.ignored))
	if len(groups) > 0 {
		r.opts.progress("Explaining cycles")
	}
	families := parallel.Map(groups, r.explain)
	r.families = map[*result.Cycle]*fix.Family{}
	var twins []*result.Cycle
	for _, family := range families {
		r.result.Cycles, twins = append(r.result.Cycles, family.Cycles[0]), append(twins, family.Cycles[1:]...)
		for _, cycle := range family.Cycles {
			r.families[cycle] = family
		}
	}
	r.result.Cycles = append(r.result.Cycles, twins...)
}

func (r *root) explain(sets []*graph.Cycle) *fix.Family {
	family, sources := &fix.Family{}, r.result.Sources
	for i, set := range sets {
		account := pattern.Explain(loop.Config{Tree: r.tree, Sources: sources}, set)
		cycle := newCycle(sources, set, result.Config, account.Knots, account.Cut)
		if i > 0 {
			cycle.TwinOf = family.Cycles[0]
		}
		family.Cycles, family.Accounts = append(family.Cycles, cycle), append(family.Accounts, account)
	}
	family.Cycles[0].Twins = family.Cycles[1:]
	return family
}

// ignored reports whether a comment on one of its members silences a cycle. A certain one cannot be silenced.
func (r *root) ignored(set *graph.Cycle) bool {
	return !set.Certain && slices.ContainsFunc(set.Members, func(n *graph.Node) bool {
		d := r.tree.Decl(n)
		return d.Block != nil && d.Ignores("possible-cycle")
	})
}

// newCycle returns a cycle with no fixes. knots is not empty.
func newCycle(sources *result.Sources, set *graph.Cycle, stage result.Stage, knots []result.Knot, cut knot.Cut) *result.Cycle {
	cycle := &result.Cycle{
		ID: set.ID, Stage: stage, Certain: set.Certain, Set: set, Members: make([]result.Member, len(set.Members)),
		Knot: knots[0], MoreLoops: knots[1:], Cut: sources.LocateAll(cut.References), CutExact: cut.Exact,
	}
	for i, n := range set.Members {
		cycle.Members[i] = result.Member{Address: n.Address, Kind: n.Kind, Source: n.Source, Range: sources.Locate(n.Range)}
	}
	return cycle
}

// linesOf identifies a cycle by the references that make it. It is empty if nobody wrote any.
func linesOf(cycle *graph.Cycle) string {
	places := map[string]bool{}
	for _, edge := range cycle.Edges {
		for _, why := range edge.Evidence {
			if why.Kind.Written() && why.Range != nil {
				places[fmt.Sprintln(why.Range.File, why.Range.Byte, cycle.Certain)] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(places)), "")
}

// byLines groups the cycles that the same lines make, and keeps their order.
func byLines(cycles []*graph.Cycle) [][]*graph.Cycle {
	const largest = 10_000 // edges; no larger cycle is worth comparing
	var groups [][]*graph.Cycle
	at := map[string]int{}
	for _, cycle := range cycles {
		key := cycle.ID
		if len(cycle.Edges) <= largest {
			key = fmt.Sprint(len(cycle.Members), len(cycle.Edges), linesOf(cycle))
		}
		if _, known := at[key]; !known {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], cycle)
	}
	return groups
}
