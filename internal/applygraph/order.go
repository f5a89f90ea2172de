package applygraph

import (
	"math/rand/v2"
	"slices"

	"github.com/tfknot/tfknot/internal/config"
)

const (
	// maxOrders is how many of the engine's random orders are tried. A cycle that
	// strikes one run in fifty is then missed less than once in a hundred.
	maxOrders = 256
	minOrders = 8
	// orderBudget bounds the edges visited over all orders, so that a large plan tries fewer.
	orderBudget = 50_000_000
)

// runs returns the cycles of each run that was tried: one run, unless the engine's order matters.
//
// The engine adds each destroy's edges in random order, and leaves out an edge between two providers
// if it closes a loop at that moment. An edge that it keeps may be turned into a loop by a later one
// (provider-cluster-replaced-flaky-cycle).
func (b *builder) runs() [][]*Cycle {
	all := b.steps()
	worst := ofChanges(cyclesOf(turnAll(all)))
	var suspects []Step
	for _, cycle := range worst {
		suspects = append(suspects, cycle.Steps...)
	}
	if !slices.ContainsFunc(suspects, func(s Step) bool { return s.droppable }) {
		return [][]*Cycle{worst}
	}

	r := newRace(b, all)
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // the same input must give the same report
	order := slices.Clone(b.ordered)
	var runs [][]*Cycle
	for len(runs) < minOrders || len(runs) < maxOrders && r.visited+len(runs)*(len(all)+100*len(suspects)) < orderBudget {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		dropped := r.run(order)
		kept := slices.DeleteFunc(slices.Clone(suspects), func(s Step) bool {
			return s.droppable && (dropped[[2]*Member{s.From, s.To}] && !s.Reversed || dropped[[2]*Member{s.To, s.From}] && s.Reversed)
		})
		runs = append(runs, ofChanges(cyclesOf(kept)))
	}
	return runs
}

func turnAll(steps []Step) []Step {
	result := make([]Step, 0, len(steps))
	for _, step := range steps {
		if step, known := turned(step); known {
			result = append(result, step)
		}
	}
	return result
}

// race replays the adding of edges. Only an edge within a cycle of the full graph can close a loop,
// so only those are followed.
type race struct {
	// anyLoop is OpenTofu's test: it leaves the edge out if the graph has a loop anywhere.
	anyLoop bool
	// index numbers the members of those cycles from 1, and knot says which cycle each is in.
	index map[*Member]int
	knot  []int
	// fixed lists, by index, what a member waits for before any destroy is ordered.
	fixed     [][]int
	fixedLoop bool

	// seen[i] equals search once a search has been to member i.
	seen            []int
	search, visited int
}

func newRace(b *builder, all []Step) *race {
	r := &race{anyLoop: b.Tree.Engine == config.Tofu, index: map[*Member]int{}, knot: []int{0}}
	for i, cycle := range cyclesOf(all) {
		for _, m := range cycle.Members {
			r.index[m], r.knot = len(r.knot), append(r.knot, i+1)
		}
	}
	r.fixed, r.seen = make([][]int, len(r.knot)), make([]int, len(r.knot))
	for _, step := range b.fixed {
		if from, to, ok := r.ends(step); ok {
			r.fixed[from] = append(r.fixed[from], to)
		}
	}
	r.fixedLoop = r.anyLoop && r.hasLoop(r.fixed)
	return r
}

func (r *race) ends(s Step) (from, to int, contested bool) {
	from, to = r.index[s.From], r.index[s.To]
	return from, to, from != 0 && r.knot[from] == r.knot[to]
}

// run returns the edges that the engine leaves out when it takes the destroys in this order.
func (r *race) run(order [][]Step) map[[2]*Member]bool {
	out := make([][]int, len(r.fixed))
	for i, targets := range r.fixed {
		out[i] = slices.Clip(targets)
	}
	dropped := map[[2]*Member]bool{}
	looped := r.fixedLoop
	for _, steps := range order {
		for _, step := range steps {
			from, to, contested := r.ends(step)
			closes := contested && !looped && (step.droppable || r.anyLoop) && r.reaches(out, []int{to}, from)
			if step.droppable && (closes || looped) {
				dropped[[2]*Member{step.From, step.To}] = true
				if step.repeats && contested {
					out[from] = slices.DeleteFunc(slices.Clone(out[from]), func(other int) bool { return other == to })
					looped = looped && r.hasLoop(out)
				}
				continue
			}
			looped = looped || closes
			if contested {
				out[from] = append(out[from], to)
			}
		}
	}
	return dropped
}

func (r *race) hasLoop(out [][]int) bool {
	for i, next := range out {
		if r.reaches(out, next, i) {
			return true
		}
	}
	return false
}

func (r *race) reaches(out [][]int, from []int, to int) bool {
	r.search++
	for stack := slices.Clone(from); len(stack) > 0; {
		at := stack[len(stack)-1]
		if at == to {
			return true
		}
		stack, r.visited = stack[:len(stack)-1], r.visited+len(out[at])
		for _, next := range out[at] {
			if r.seen[next] != r.search {
				r.seen[next], stack = r.search, append(stack, next)
			}
		}
	}
	return false
}
