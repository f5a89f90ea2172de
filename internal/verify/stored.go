package verify

import (
	"maps"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/forecast"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// The engine orders destroys by the waits that the state remembers as well as by those in the files. Ending a cycle
// can leave the two against each other, which stops the plan if it destroys the objects at both ends.

// memory is what a state remembers of the edited graph's resources.
type memory struct {
	*order
	// waits has what each resource waited for when it was last applied.
	waits map[*graph.Node][]*graph.Node
}

// checkStored proves that the next plan does not end in a cycle of destroys where the edit has ended one of the files.
func (o *order) checkStored() {
	if o.root.State == nil {
		return
	}
	m := o.remember()
	suspects := m.suspects()
	possible := m.foresee(suspects, forecast.AtMost)
	if possible == nil {
		return
	}
	const named = 3
	const remedy = "first apply a version that drops the old wait and replaces nothing."
	if certain := m.foresee(suspects, forecast.AtLeast); certain != nil {
		// A plan that fails on some runs is no more use than one that always does.
		o.Stalls = true
		ends := "ends in a cycle: "
		if certain.Sometimes {
			ends = "ends in a cycle on some runs: "
		}
		o.add(LostOrder, say("The next plan destroys %s, whose order is different in the state, and so "+ends+remedy,
			result.Names(destroyed(certain), named)))
		return
	}
	o.add(Unproved, say("The state records a different order for %s, so if the plan replaces them and ends in a cycle, "+
		remedy, result.Names(destroyed(possible), named)))
}

func (o *order) remember() memory {
	m, moves := memory{order: o, waits: map[*graph.Node][]*graph.Node{}}, destroy.MovesOf(o.Tree)
	for _, object := range o.root.State.Objects {
		// A move carries an object's list along, and renames nothing in any list.
		waiter := m.resource(moves.Apply(object.Address).Block())
		if waiter == nil {
			continue
		}
		for _, block := range object.Dependencies {
			if n := m.resource(block); n != nil {
				m.waits[waiter] = append(m.waits[waiter], n)
			}
		}
	}
	return m
}

// resource returns the node of a resource that the edited files declare, or nil.
func (m memory) resource(block engineio.Block) *graph.Node {
	if n := m.now.node(string(block)); n != nil && n.Kind == graph.Resource && m.Tree.Decl(n).Block != nil {
		return n
	}
	return nil
}

// untangled returns the members of the cycles that the edit is about, and the blocks that it adds.
func (m memory) untangled() (nodes []*graph.Node) {
	cycles := slices.Clone(m.watched)
	for _, n := range m.touched {
		if cycle := m.root.CycleOf(n.Address); cycle != nil && !slices.Contains(cycles, cycle) {
			cycles = append(cycles, cycle)
		}
	}
	for _, cycle := range cycles {
		nodes = append(nodes, cycle.Members...)
	}
	for _, d := range m.Added() {
		if n := m.resource(engineio.Block(d.Address())); n != nil && len(cycles) > 0 {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// suspects returns the resources that a cycle of destroys through the edited part of the graph would be made of.
func (m memory) suspects() []*graph.Node {
	starts := m.untangled()
	found := m.onLoops(starts)
	// With create_before_destroy, one remembered wait that the files no longer have is a loop by itself.
	inheriting := m.now.reach(true, m.root.flagged()...)
	for _, n := range starts {
		if len(m.waits[n]) == 0 || (!inheriting[n] && !createsFirst(m.Tree.Decl(n))) {
			continue
		}
		for _, remembered := range m.waits[n] {
			if !inheriting[remembered] {
				found = append(found, n, remembered)
			}
		}
	}
	slices.SortFunc(found, byID)
	// What is still on a cycle of the files is judged with the edit that ends that one.
	return slices.DeleteFunc(slices.Compact(found), func(n *graph.Node) bool {
		return n.Kind != graph.Resource || m.Tree.Decl(n).Block == nil || m.now.reaches(n, n)
	})
}

// onLoops returns all that shares a loop with one of some nodes, once the remembered waits are added.
func (m memory) onLoops(starts []*graph.Node) (found []*graph.Node) {
	next := func(n *graph.Node) []*graph.Node { return slices.Concat(m.now.dependencies(n), m.waits[n]) }
	nodes := slices.Collect(knot.Along(next).From(starts...))
	numbers, out := map[*graph.Node]int{}, make([][]*graph.Node, len(nodes))
	for i, n := range nodes {
		numbers[n], out[i] = i, next(n)
	}
	isStart := make([]bool, len(nodes))
	for _, n := range starts {
		isStart[numbers[n]] = true
	}
	components := knot.Components[*graph.Node]{Out: out, Far: func(n *graph.Node) int { return numbers[n] }}
	for _, set := range components.All() {
		remembersItself := slices.Contains(m.waits[nodes[set[0]]], nodes[set[0]]) // as a move can leave it
		if (len(set) > 1 || remembersItself) && slices.ContainsFunc(set, func(i int) bool { return isStart[i] }) {
			for _, i := range set {
				found = append(found, nodes[i])
			}
		}
	}
	return found
}

// foresee returns a cycle that the next plan ends in, by what a forecast does to some resources, or nil.
func (m memory) foresee(resources []*graph.Node, leaning forecast.Leaning) *destroy.Cycle {
	if len(resources) == 0 {
		return nil
	}
	plan, ops := forecast.New(m.Tree, m.root.State, leaning), map[engineio.Address]engineio.Op{}
	for _, n := range resources {
		maps.Copy(ops, plan.Ops(m.Tree.Decl(n)))
	}
	destroys := func(op engineio.Op) bool { return op == engineio.Replace || op == engineio.Delete }
	isDeposed := func(o engineio.Object) bool { return o.Deposed != "" }
	if !slices.ContainsFunc(slices.Collect(maps.Values(ops)), destroys) &&
		!slices.ContainsFunc(m.root.State.Objects, isDeposed) {
		return nil // which spares linking the whole configuration
	}
	if cycles := destroy.Foresee(m.Tree, m.root.State, ops); len(cycles) > 0 {
		return cycles[0]
	}
	return nil
}

// destroyed returns the blocks whose objects a cycle destroys. Their keys are left out, as those come from the state.
func destroyed(cycle *destroy.Cycle) (blocks []string) {
	for _, member := range cycle.Members {
		if member.Leaves() && !slices.Contains(blocks, string(member.Change.Block)) {
			blocks = append(blocks, string(member.Change.Block))
		}
	}
	return blocks
}

// linkDeployed is Link with the root's local state. If that is unreadable, the root's own check says so.
func linkDeployed(tree *config.Tree) *Root {
	root := Link(tree)
	root.State, _ = destroy.Files{Tree: tree, Sources: result.SourcesOf(tree), Progress: func(string) {}}.State("")
	return root
}
