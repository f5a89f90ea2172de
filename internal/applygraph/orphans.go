package applygraph

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
)

// Planning returns the run that only plans the removal of what has left a module. It comes before
// any change is known, so the state alone decides its cycles, and they leave no plan behind.
func (c *Config) Planning(state *engineio.State) *Scenario {
	s := &Scenario{Config: c, Whole: true, HasState: true, planning: true}
	for i := range state.Objects {
		o := &state.Objects[i]
		a := c.moves.Apply(o.Address)
		if a.Mode == engineio.Managed && a.Module != "" && c.Node(a.Block()) == nil && c.Unread(a.Module) == "" {
			s.Changes = append(s.Changes, &Change{Address: a, Block: a.Block(), Op: engineio.Delete, Deposed: o.Deposed, Object: o})
		}
	}
	s.sort()
	return s
}

// addOrphans makes each removed resource a part of its module (orphan-in-module-cycle).
func (b *builder) addOrphans() {
	for _, c := range b.Changes {
		orphan := b.newMember(c, graph.Orphan, orphanSuffix(c.Deposed))
		b.allDestroys = append(b.allDestroys, orphan)
		if start, end := b.members[orphan.Module+" (start)"], b.members[orphan.Module+" (end)"]; start != nil && end != nil {
			b.fixed = append(b.fixed, Step{From: orphan, To: start, Rule: graph.Inside}, Step{From: end, To: orphan, Rule: graph.Contains})
		}
	}
}

func orphanSuffix(deposed string) string {
	if deposed != "" {
		return " (orphan deposed " + deposed + ")"
	}
	return " (orphan)"
}
