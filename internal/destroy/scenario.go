package destroy

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
)

// Scenario is one run of an engine: a configuration and the changes that it applies.
// Its methods return altered copies, and leave it as it is.
type Scenario struct {
	*Config
	// Changes are in order of address. They leave out objects that stay as they are.
	Changes []*Change
	// Whole is true when the run's every change is listed, and not only those that an error names.
	Whole bool
	// HasState is false when the state was not given, so that stored flags are unknown.
	HasState bool
	Moves    Moves
	// DestroyAll is true for a full destroy, which leaves out no edge between providers.
	// MayDestroyAll is true when the error would read the same for one.
	DestroyAll, MayDestroyAll bool
	// AskedToDestroy is true when the input shows the command for that full destroy. Without it, DestroyAll is only
	// the reading that fits the error best, which is enough to explain a loop and never enough to advise a destroy.
	AskedToDestroy bool

	invocations []engineio.Invocation
	// destroyAwaitsAction is the behaviour of Terraform before 1.16 (action-before-create-cycle).
	destroyAwaitsAction bool
	// planning is true for the graph that the engine plans with, in which nothing is destroyed yet.
	planning bool
	// state and spellings serve to recognise the names in an error.
	state     objects
	spellings map[engineio.Address]string
	// cut and added alter the configuration's graph.
	cut   map[*graph.Edge]bool
	added *graph.Edge
	// built is the graph, once it has been asked for. A copy of the scenario is told by its address, and builds its own.
	built *builder
}

type objectID struct {
	address engineio.Address
	deposed string
}

// objects is a state, by the addresses that its objects have after moves.
type objects map[objectID]*engineio.Object

// change joins a planned change with what the state has on it.
func (c *Config) change(state objects, a engineio.Address, deposed string, op engineio.Op) *Change {
	change := &Change{Address: a, Block: a.Block(), Op: op, Deposed: deposed, Object: state[objectID{a, deposed}]}
	if op == engineio.Replace {
		change.Op = c.replacement(change.Block)
	}
	current := state[objectID{a, ""}]
	if current != nil && a.Mode == engineio.Managed {
		change.stored = current.Dependencies
	}
	change.refreshed = change.Writes() || op == engineio.NoOp
	if deposed != "" && (current != nil || len(state) == 0) {
		change.refreshed, _ = c.declares(a)
	}
	return change
}

func (c *Config) replacement(b engineio.Block) engineio.Op {
	if len(c.FlaggedBy(b)) > 0 {
		return engineio.CreateThenDelete
	}
	return engineio.DeleteThenCreate
}

func (s *Scenario) sort() {
	slices.SortFunc(s.Changes, func(x, y *Change) int {
		a, b := x.Address, y.Address
		return cmp.Or(cmp.Compare(x.Block, y.Block), cmp.Compare(a.Module, b.Module),
			cmp.Compare(len(a.Key), len(b.Key)), cmp.Compare(a.Key, b.Key), cmp.Compare(x.Deposed, y.Deposed))
	})
}
