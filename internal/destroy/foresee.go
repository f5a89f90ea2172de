package destroy

import (
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

// Foresee returns the cycles of a run that nobody has planned yet, which does some things to some instances.
// The run also destroys the deposed objects of those instances.
func Foresee(tree *config.Tree, state *engineio.State, ops map[engineio.Address]engineio.Op) []*Cycle {
	c := newConfig(tree)
	s := &Scenario{Config: c, Whole: true, HasState: true}
	stored, _ := c.index(state)
	for address, op := range ops {
		if op != engineio.NoOp {
			s.Changes = append(s.Changes, c.change(stored, address, "", op))
		}
	}
	for id := range stored {
		if id.deposed != "" && ops[id.address] != "" {
			s.Changes = append(s.Changes, c.change(stored, id.address, id.deposed, engineio.Delete))
		}
	}
	s.sort()
	return s.Cycles()
}
