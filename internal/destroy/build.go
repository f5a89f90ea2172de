package destroy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

// builder makes the edges of one scenario.
type builder struct {
	*Scenario
	// blocks has a member for each node of the configuration, by ID.
	blocks      []*Member
	members     map[string]*Member
	changed     map[engineio.Block]*blockMembers
	allWriters  []*Member
	allDestroys []*Member
	configured  map[engineio.Block][]engineio.Block
	used        map[*Change][]*blockMembers

	// fixed edges come first. ordered has each destroy's edges, which the engine adds in random order.
	fixed   []Step
	ordered [][]Step
	// droppable counts the edges that have a serial.
	droppable int32
	tried     [][]*Cycle
}

// blockMembers is the members that stand for the changes of one block.
type blockMembers struct {
	block             engineio.Block
	writers, destroys []*Member
}

func (b *builder) of(block engineio.Block) blockMembers {
	return *cmp.Or(b.changed[block], &blockMembers{})
}

func (s *Scenario) newBuilder() *builder {
	b := &builder{
		Scenario: s, members: map[string]*Member{},
		changed: map[engineio.Block]*blockMembers{}, used: map[*Change][]*blockMembers{},
		configured: map[engineio.Block][]engineio.Block{},
	}
	for _, n := range s.Graph.All() {
		m := &Member{Node: graph.Node{Address: n.Address, Kind: n.Kind, Module: n.Module, Source: n.Source, Range: n.Range}, Declared: n, id: n.ID()}
		b.blocks, b.members[n.Address] = append(b.blocks, m), m
	}
	return b
}

// build follows the engines' order. Edges are not yet dropped or turned round: that depends on the run.
func (s *Scenario) build() *builder {
	if s.built != nil && s.built.Scenario == s {
		return s.built
	}
	b := s.newBuilder()
	s.built = b
	if s.planning {
		b.addOrphans()
		b.connectReferences()
		b.connectProviders()
		return b
	}
	b.addChanges()
	b.connectReferences()
	b.connectActions()
	b.connectProviders()
	b.connectWritersToDestroys()
	b.orderDestroys()
	return b
}

func (b *builder) steps() []*Step {
	all := make([]*Step, 0, 2*len(b.fixed))
	for _, steps := range append([][]Step{b.fixed}, b.ordered...) {
		for i := range steps {
			all = append(all, &steps[i])
		}
	}
	return all
}

func (b *builder) newMember(c *Change, kind graph.NodeKind, suffix string) *Member {
	m := &Member{Change: c, Declared: b.Node(c.Block), id: int64(len(b.members))}
	m.Address, m.Kind, m.Module = c.Address.String()+suffix, kind, string(c.Address.Module.Unkeyed())
	if m.Declared != nil {
		m.Range = m.Declared.Range
	}
	// A resource's only instance has the address of its block, and the same edges, so the two are one member.
	if block := b.members[m.Address]; block != nil {
		block.Change = c
		return block
	}
	b.members[m.Address] = m
	return m
}

// leavingSuffix names the node that takes an object out of the state. The key that a
// replaced object gets is new on every run, so it is left out.
func leavingSuffix(c *Change) string {
	verb := " (destroy"
	if c.Forgets() {
		verb = " (forget"
	}
	switch {
	case c.Deposed != "":
		return verb + " deposed " + c.Deposed + ")"
	case c.Op == engineio.CreateThenDelete:
		return verb + " deposed)"
	}
	return verb + ")"
}

func (b *builder) addChanges() {
	type halves struct{ writer, destroy *Member }
	alike := map[likeness][]halves{}
	likenessOf := b.likenesses()
	for _, c := range b.Changes {
		var h halves
		if c.Writes() || c.Op == engineio.NoOp {
			h.writer = b.newMember(c, graph.Instance, "")
		}
		if c.Destroys() {
			h.destroy = b.newMember(c, graph.Destroy, leavingSuffix(c))
		} else if c.Forgets() && b.Tree.Engine != config.Tofu { // forget-cycle
			h.destroy = b.newMember(c, graph.Forget, leavingSuffix(c))
		}

		// Edges join every instance of one resource to every instance of another. Two of a kind
		// show each loop that a thousand would, so the rest only follow the second into its cycle.
		key := likenessOf(c)
		if kept := alike[key]; len(kept) == 2 {
			kept[1].writer.addSibling(h.writer)
			kept[1].destroy.addSibling(h.destroy)
			continue
		}
		alike[key] = append(alike[key], h)
		of := cmp.Or(b.changed[c.Block], &blockMembers{block: c.Block})
		b.changed[c.Block] = of
		if h.writer != nil {
			of.writers, b.allWriters = append(of.writers, h.writer), append(b.allWriters, h.writer)
		}
		if h.destroy != nil {
			of.destroys, b.allDestroys = append(of.destroys, h.destroy), append(b.allDestroys, h.destroy)
		}
	}
}

// edgesOf returns the edges of a configuration's node that hold in this run.
func (s *Scenario) edgesOf(n *graph.Node) []*graph.Edge {
	edges := slices.DeleteFunc(slices.Clone(n.Out()), func(e *graph.Edge) bool {
		// While applying, an import is done, and an action is ordered by its invocations.
		return s.cut[e] || e.Dependency == n || !slices.ContainsFunc(e.Evidence, func(why graph.Evidence) bool {
			return !why.Possible && (s.planning || why.Kind != graph.Import && why.Kind != graph.Trigger && why.Kind != graph.Invokes)
		})
	})
	if s.added != nil && s.added.Dependent == n {
		edges = append(edges, s.added)
	}
	return edges
}

// connectReferences gives each writer the edges of its block, and lets a reference wait for writers too.
func (b *builder) connectReferences() {
	for _, block := range b.blocks {
		waiting := []*Member{block}
		for _, writer := range b.of(engineio.Block(block.Address)).writers {
			if writer == block {
				continue
			}
			waiting = append(waiting, writer)
			if b.Tree.Engine != config.Tofu || !strings.Contains(string(writer.Change.Address.Module), "[") {
				b.fixed = append(b.fixed, Step{From: writer, To: block, Rule: graph.InstanceOf})
			}
		}
		for _, edge := range b.edgesOf(block.Declared) {
			targets, doubtful := b.targets(edge)
			for _, from := range waiting {
				for _, to := range targets {
					if from == block || to == b.blocks[edge.Dependency.ID()] || !apart(from, to) {
						b.fixed = append(b.fixed, Step{From: from, To: to, Edge: edge, doubtful: doubtful})
					}
				}
			}
		}
	}
}

// targets returns what an edge waits for: the block and its writers. A reference with a
// literal key waits for that instance alone, provided that the instance is written.
func (b *builder) targets(edge *graph.Edge) (targets []*Member, doubtful bool) {
	block := b.blocks[edge.Dependency.ID()]
	writers := b.of(engineio.Block(block.Address)).writers
	if len(writers) == 0 || writers[0] == block {
		return []*Member{block}, false
	}
	doubtful = !b.Whole
	narrow := true
	for _, why := range edge.Evidence {
		var key engineio.Key
		if why.Range != nil && why.Kind.Written() {
			key = b.keys[*why.Range]
		}
		before := len(targets)
		for _, writer := range writers {
			if key != "" && writer.Change.Address.Key == key {
				targets = append(targets, writer)
			}
		}
		narrow, doubtful = narrow && len(targets) > before, doubtful && key != ""
	}
	if narrow {
		return targets, false
	}
	return append([]*Member{block}, writers...), doubtful
}

// apart reports whether two instances lie in different instances of one module (module-instances-apart-acyclic).
func apart(a, b *Member) bool {
	return a.Module == b.Module && a.Change.Address.Module != b.Change.Address.Module
}

func (b *builder) connectActions() {
	for _, in := range b.invocations {
		action := b.members[string(in.Action.Block())]
		if action == nil || !in.Before {
			continue
		}
		waiting := b.of(in.TriggeredBy.Block()).writers
		if b.destroyAwaitsAction {
			waiting = slices.Concat(waiting, b.of(in.TriggeredBy.Block()).destroys)
		}
		for _, m := range waiting {
			if m.Change.Address == in.TriggeredBy {
				b.fixed = append(b.fixed, Step{From: m, To: action, Rule: graph.BeforeAction})
			}
		}
	}
}
