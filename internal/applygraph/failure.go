package applygraph

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
)

// maxGuesses bounds how often the graph is rebuilt to tell replacements from removals.
const maxGuesses = 48

// OfChanges reports whether an error is about a run's changes, and not about the configuration alone.
func OfChanges(failure engineio.Cycle) bool {
	return slices.ContainsFunc(failure.Members, func(n engineio.Node) bool { return n.NeedsState() || n.Phase == engineio.Before })
}

// FromError works out the run that ended in the errors of a log. state may be nil.
func (c *Config) FromError(log *engineio.Log, state *engineio.State) *Scenario {
	index, moved := c.index(state)
	s := &Scenario{Config: c, Whole: log.WholePlan, HasState: state != nil, MovesPending: moved, state: index, destroyAwaitsAction: true}
	failures := slices.DeleteFunc(slices.Clone(log.Cycles), func(f engineio.Cycle) bool { return !OfChanges(f) })
	var members []engineio.Node
	for _, failure := range failures {
		for _, n := range failure.Members {
			members = append(members, s.restored(n))
		}
	}
	s.planning = slices.ContainsFunc(members, func(n engineio.Node) bool { return n.Phase == engineio.Orphan })

	ops := map[objectID]engineio.Op{}
	if !s.planning {
		for _, planned := range log.Changes {
			ops[objectID{planned.Address, planned.Deposed}] = planned.Op
		}
	}
	unsure := s.readMembers(members, ops)
	for id, op := range ops {
		change := c.change(index, id.address, id.deposed, op)
		change.Unsure = unsure[id]
		s.Changes = append(s.Changes, change)
	}
	s.sort()
	if s.planning || state == nil || log.WholePlan {
		return s
	}
	return s.bestGuess(failures, members)
}

// readMembers adds to ops what the names in an error give away. It returns the destroys that could be of either kind.
func (s *Scenario) readMembers(members []engineio.Node, ops map[objectID]engineio.Op) (unsure map[objectID]bool) {
	written := map[engineio.Address]bool{}
	for _, n := range members {
		if n.Kind == engineio.KindTrigger {
			s.invocations = append(s.invocations, engineio.Invocation{Action: n.Resource, TriggeredBy: n.TriggeredBy, Before: n.Phase == engineio.Before})
		} else if s.isWriter(n) {
			written[n.Resource] = true
		}
	}
	unsure = map[objectID]bool{}
	for _, n := range members {
		if !n.NeedsState() {
			continue
		}
		id := objectID{n.Resource, ""}
		declared, known := s.declares(n.Resource)
		switch {
		case n.Phase == engineio.Orphan:
			ops[objectID{n.Resource, n.Deposed}] = engineio.Delete
		case n.Phase == engineio.Forget:
			ops[objectID{n.Resource, n.Deposed}] = engineio.ForgetOnly
		case n.Deposed != "" && s.isLeftover(n, ops):
			ops[objectID{n.Resource, n.Deposed}] = engineio.Delete
			if ops[id] == engineio.Delete && declared {
				delete(ops, id) // `plan -json` names a deposed object without its key
			}
		case n.Deposed != "":
			ops[id] = engineio.CreateThenDelete
		case ops[id] == engineio.Delete:
		case written[n.Resource] || ops[id] == engineio.Replace || declared && known:
			ops[id] = engineio.DeleteThenCreate
		default:
			ops[id], unsure[id] = engineio.Delete, declared
		}
	}
	for a := range written {
		if id := (objectID{a, ""}); ops[id] == "" {
			ops[id] = s.writing(a)
		}
	}
	return unsure
}

// writing is the operation of an instance that an error names with no suffix, and with no destroy.
func (s *Scenario) writing(a engineio.Address) engineio.Op {
	o := s.state[objectID{a, ""}]
	switch {
	case a.Mode == engineio.Data:
		return engineio.Read
	case s.HasState && o == nil:
		return engineio.Create
	}
	return engineio.Update
}

func (s *Scenario) isWriter(n engineio.Node) bool {
	a := n.Resource
	if n.Kind != engineio.KindResource || n.Phase != engineio.Bare || a.Mode != engineio.Managed && a.Mode != engineio.Data {
		return false
	}
	declared, _ := s.declares(a)
	return declared || a.Key != "" && s.Node(a.Block()) != nil
}

// isLeftover tells a deposed object that an earlier apply left from one that this run would depose.
func (s *Scenario) isLeftover(n engineio.Node, ops map[objectID]engineio.Op) bool {
	if id := (objectID{n.Resource, n.Deposed}); s.HasState || ops[id] != "" {
		return s.state[id] != nil || ops[id] != ""
	}
	return s.Unread(n.Resource.Module) == "" && len(s.FlaggedBy(n.Resource.Block())) == 0
}

// restored gives a redacted or wrapped name its true spelling, if exactly one object in the state fits it.
func (s *Scenario) restored(n engineio.Node) engineio.Node {
	name := n.Resource.String()
	if n.Kind != engineio.KindResource || !strings.ContainsAny(name, `<*"`) || s.state[objectID{n.Resource, ""}] != nil {
		return n
	}
	if !n.NeedsState() && !strings.ContainsAny(name, "<*") {
		return n
	}
	if s.spellings == nil {
		s.spellings = map[engineio.Address]string{}
		for id := range s.state {
			s.spellings[id.address] = id.address.String()
		}
	}
	var fits []engineio.Address
	for address, text := range s.spellings {
		if n.Phase == engineio.Expand {
			address.Module, address.Key = address.Module.Unkeyed(), ""
			text = address.String()
		}
		if engineio.Resembles(name, text) && !slices.Contains(fits, address) {
			if fits = append(fits, address); len(fits) > 1 {
				return n
			}
		}
	}
	if len(fits) == 1 {
		n.Resource = fits[0]
	}
	return n
}

// bestGuess settles what the names leave open by trying each reading, and keeping the
// one whose cycles come closest to the engine's. It starts from the one that assumes least.
func (s *Scenario) bestGuess(failures []engineio.Cycle, members []engineio.Node) *Scenario {
	best, misses := s, s.misses(failures)
	try := func(other *Scenario) {
		if n := other.misses(failures); n < misses {
			best, misses = other, n
		}
	}
	guesses := []func(*Change) bool{func(*Change) bool { return true }}
	var perInstance []func(*Change) bool
	for i, c := range s.Changes {
		if !c.Unsure {
			continue
		}
		if i == 0 || s.Changes[i-1].Block != c.Block || !s.Changes[i-1].Unsure {
			guesses = append(guesses, func(other *Change) bool { return other.Block == c.Block })
		}
		perInstance = append(perInstance, func(other *Change) bool { return other.Address == c.Address })
	}
	guesses = append(guesses, perInstance...)
	for _, picks := range guesses[:min(len(guesses), maxGuesses)] {
		if misses == 0 || len(perInstance) == 0 {
			break
		}
		try(best.altered(func(c *Change) bool {
			// With create_before_destroy, a replacement would have been named as deposed.
			if c.Unsure && picks(c) && s.replacement(c.Block) == engineio.DeleteThenCreate {
				if c.refreshed = !c.refreshed; c.refreshed {
					c.Op = engineio.DeleteThenCreate
				} else {
					c.Op = engineio.Delete
				}
			}
			return true
		}))
	}
	if !slices.ContainsFunc(members, func(n engineio.Node) bool { return !n.NeedsState() }) && !slices.ContainsFunc(s.Changes, isDeposing) {
		best.MayDestroyAll = slices.ContainsFunc(best.Changes, (*Change).Writes)
		flagged := slices.ContainsFunc(best.Changes, func(c *Change) bool { return c.Writes() && s.replacement(c.Block) != c.Op })
		if flagged {
			misses++
		}
		if misses > 0 {
			try(s.destroyingAll())
		}
	}
	return best
}

func isDeposing(c *Change) bool { return c.Op == engineio.CreateThenDelete }

func (s *Scenario) destroyingAll() *Scenario {
	all := s.altered(func(c *Change) bool {
		c.Op, c.Unsure = engineio.Delete, false
		c.refreshed, _ = s.declares(c.Address)
		return true
	})
	all.DestroyAll, all.MayDestroyAll = true, true
	return all
}

// misses counts the members by which the scenario's cycles differ from the engine's.
func (s *Scenario) misses(failures []engineio.Cycle) int {
	b := s.build()
	runs := b.runs()
	total := 0
	for _, failure := range failures {
		if !failure.Self {
			named, _ := b.resolve(failure)
			_, distance := closest(runs, named)
			total += distance
		}
	}
	return total
}

// closest returns the cycle of any run that differs least from a set of members, and by how many.
func closest(runs [][]*Cycle, named map[*Member]bool) (best *Cycle, distance int) {
	distance = 2 * len(named) // no cycle at all is worse than one with a few members more
	for _, cycle := range slices.Concat(runs...) {
		shared := 0
		for _, m := range cycle.Members {
			if named[m] {
				shared++
			}
		}
		if d := 2*(len(named)-shared) + min(len(cycle.Members)-shared, 1); d < distance {
			best, distance = cycle, d
		}
	}
	return best, distance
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

// Explain returns the cycle that an error names, with the edges that are known to join its members.
// It also returns the names that neither the configuration nor the run accounts for.
func (s *Scenario) Explain(failure engineio.Cycle) (*Cycle, []engineio.Node) {
	b := s.build()
	runs := b.runs()
	named, strangers := b.resolve(failure)
	found, distance := closest(runs, named)
	if found != nil && slices.ContainsFunc(strangers, engineio.Node.Hidden) {
		// The error was cut short or redacted, and the graph supplies what it left out.
		for _, m := range found.Members {
			named[m] = true
		}
	}
	outside := func(step Step) bool { return !named[step.From] || !named[step.To] }

	cycle := &Cycle{}
	for m := range named {
		cycle.Members = append(cycle.Members, m)
	}
	slices.SortFunc(cycle.Members, byAddress)
	if found != nil {
		cycle.Steps = slices.DeleteFunc(slices.Clone(found.Steps), outside)
		cycle.Loop = shortestLoop(cycle.Steps)
		cycle.Sometimes = distance == 0 && s.HasState && spares(runs, found)
	}
	if cycle.Loop == nil {
		// No order that was tried gives this cycle. An edge that the engine might have left out is no proof.
		cycle.Steps = slices.DeleteFunc(turnAll(b.steps()), func(step Step) bool { return outside(step) || step.droppable })
		cycle.Loop = shortestLoop(cycle.Steps)
	}
	if cycle.Loop == nil {
		cycle.Steps = slices.DeleteFunc(cycle.Steps, func(step Step) bool { return step.doubtful })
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
		out[step.From], entered[step.To] = append(out[step.From], step), true
	}
	// A chain is longest from its head. Of the members with no step at all, only destroys are worth a gap.
	heads := slices.DeleteFunc(slices.Clone(c.Members), func(m *Member) bool { return entered[m] || len(out[m]) == 0 && !m.Leaves() })
	heads = append(heads, slices.DeleteFunc(slices.Clone(c.Members), func(m *Member) bool { return !m.Leaves() })...)
	first := append(heads, c.Members[0])[0]
	visited := map[*Member]bool{first: true}
	var loop []Step
	at := first
	for len(loop) < longest {
		step := Step{From: at, Rule: graph.Unproven}
		if i := slices.IndexFunc(out[at], func(s Step) bool { return !visited[s.To] }); i >= 0 {
			step = out[at][i]
		} else if i := slices.IndexFunc(heads, func(m *Member) bool { return !visited[m] }); i >= 0 {
			step.To = heads[i]
		} else {
			break
		}
		loop, at, visited[step.To] = append(loop, step), step.To, true
	}
	return append(loop, Step{From: at, To: first, Rule: graph.Unproven})
}
