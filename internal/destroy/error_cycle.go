package destroy

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
)

// orders returns the cycles of each order that the engine may take. It tries them once, for any number of errors.
func (b *builder) orders() [][]*Cycle {
	if b.tried == nil {
		b.tried = slices.Collect(b.runs)
	}
	return b.tried
}

// explain returns the cycle that an error names, with the edges that are known to join its members.
// It also returns the names that neither the configuration nor the run accounts for.
func (b *builder) explain(failure engineio.Cycle) (*Cycle, []engineio.Node) {
	named, strangers := b.resolve(failure)
	found, distance := closest(b.orders(), named)
	if found != nil && slices.ContainsFunc(strangers, engineio.Node.Hidden) {
		// The error was cut short or redacted, and the graph supplies what it left out.
		for _, m := range found.Members {
			named[m] = true
		}
	}
	outside := func(step *Step) bool { return !named[step.From] || !named[step.To] }

	cycle := &Cycle{}
	for m := range named {
		cycle.Members = append(cycle.Members, m)
	}
	slices.SortFunc(cycle.Members, byAddress)
	if found != nil {
		cycle.Steps = slices.DeleteFunc(slices.Clone(found.Steps), outside)
		cycle.Loop = shortestLoop(cycle.Steps)
		cycle.Sometimes = distance == 0 && b.HasState && spares(b.orders(), found)
	}
	if cycle.Loop == nil {
		// No order that was tried gives this cycle. An edge that the engine might have left out is no proof.
		cycle.Steps = slices.DeleteFunc(turnAll(b.steps()), func(step *Step) bool { return outside(step) || step.droppable })
		cycle.Loop = shortestLoop(cycle.Steps)
	}
	if cycle.Loop == nil {
		cycle.Steps = slices.DeleteFunc(cycle.Steps, func(step *Step) bool { return step.doubtful })
		cycle.Loop = loopWithGaps(cycle)
	}
	return cycle, strangers
}

// loopWithGaps strings the steps that are proven into a loop, with an unproven step wherever they break off.
func loopWithGaps(c *Cycle) []Step {
	const longest = 12
	if len(c.Members) == 0 {
		return nil
	}
	out, entered := map[*Member][]Step{}, map[*Member]bool{}
	for _, step := range c.Steps {
		out[step.From], entered[step.To] = append(out[step.From], *step), true
	}
	// A chain is longest from its head. Of the members with no step at all, only destroys are worth a gap.
	heads := slices.DeleteFunc(slices.Clone(c.Members), func(m *Member) bool { return entered[m] || len(out[m]) == 0 && !m.Leaves() })
	heads = append(heads, slices.DeleteFunc(slices.Clone(c.Members), func(m *Member) bool { return !m.Leaves() })...)
	first := append(heads, c.Members[0])[0]
	visited := map[*Member]bool{first: true}
	var loop []Step
	// Another instance of a block that has been told shows nothing new.
	isNew := func(m *Member) bool {
		return !visited[m] && !slices.ContainsFunc(loop, func(s Step) bool { return alike(m, s.From) || alike(m, s.To) })
	}
	at := first
	for len(loop) < longest {
		step := Step{From: at, Rule: graph.Unproven}
		if i := slices.IndexFunc(out[at], func(s Step) bool { return isNew(s.To) }); i >= 0 {
			step = out[at][i]
		} else if i := slices.IndexFunc(heads, isNew); i >= 0 {
			step.To = heads[i]
		} else {
			break
		}
		loop, at, visited[step.To] = append(loop, step), step.To, true
	}
	return append(loop, Step{From: at, To: first, Rule: graph.Unproven})
}

func alike(a, b *Member) bool {
	return a.Change != nil && b.Change != nil && a.Kind == b.Kind && a.Change.Block == b.Change.Block
}

// resolve finds the members that an error names, and returns the names that have none.
func (b *builder) resolve(failure engineio.Cycle) (named map[*Member]bool, strangers []engineio.Node) {
	named = map[*Member]bool{}
	for _, n := range failure.Members {
		if m := b.memberFor(b.restored(n)); m != nil {
			named[m] = true
		} else {
			strangers = append(strangers, n)
		}
	}
	return named, strangers
}

func (b *builder) memberFor(n engineio.Node) *Member {
	address := n.Resource.String()
	switch {
	case n.Phase == engineio.Orphan && n.NeedsState():
		return b.members[address+orphanSuffix(n.Deposed)]
	case n.NeedsState():
		address += " (" + string(n.Phase)
		if n.Deposed == "" {
			return b.members[address+")"]
		}
		if leftover := b.members[address+" deposed "+n.Deposed+")"]; leftover != nil {
			return leftover
		}
		return b.members[address+" deposed)"]
	case n.Kind == engineio.KindResource && n.Phase == engineio.Bare && b.members[address] != nil:
		return b.members[address]
	}
	if node := b.Find(n); node != nil {
		return b.blocks[node.ID()]
	}
	return nil
}

// Find returns the node of the configuration that an engine's node is or belongs to, or nil.
func (c *Config) Find(n engineio.Node) *graph.Node {
	if n.Kind == engineio.KindProvider {
		return c.provider(n.Provider)
	}
	if node := c.Graph.Lookup(n.Block()); node != nil || !strings.ContainsAny(n.Block(), "<*") {
		return node
	}
	fits := slices.DeleteFunc(slices.Clone(c.Graph.All()), func(node *graph.Node) bool { return !engineio.Resembles(n.Block(), node.Address) })
	if len(fits) != 1 {
		return nil
	}
	return fits[0]
}
