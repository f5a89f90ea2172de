package applygraph

import (
	"cmp"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
)

// Change is what one run does to one object.
type Change struct {
	Address engineio.Address
	Block   engineio.Block
	// Op is never engineio.Replace: the order is worked out.
	Op engineio.Op
	// Deposed is the key of an object that an earlier apply left behind.
	Deposed string
	// Object is what the state has on the object, under its address before any move.
	// It is nil for a new object, and when there is no state.
	Object *engineio.Object
	// Unsure is true when only the object's destroy is known, and it could be replaced or removed.
	Unsure bool

	// stored is the list of dependencies that the engine consults. For a deposed object
	// that is its successor's list, and not its own.
	stored []engineio.Block
	// merged is that list after refresh, where a plan shows it.
	merged []engineio.Block
	// refreshed is true if refresh adds the configuration's dependencies to the stored ones.
	refreshed bool
	// assumed stands in for the stored create_before_destroy flag when there is no state. It may be nil.
	assumed *bool
}

// Writes reports whether the change creates, updates or reads an object.
func (c *Change) Writes() bool {
	return c.Op != engineio.Delete && c.Op != engineio.ForgetOnly && c.Op != engineio.NoOp
}

// Destroys reports whether the change destroys an object.
func (c *Change) Destroys() bool {
	return c.Op == engineio.Delete || c.Op == engineio.DeleteThenCreate || c.Op == engineio.CreateThenDelete
}

// Forgets reports whether the change drops an object from the state and leaves it in place.
func (c *Change) Forgets() bool {
	return c.Op == engineio.ForgetOnly || c.Op == engineio.CreateThenForget || c.Op == engineio.ForgetThenCreate
}

// Removed reports whether the object is destroyed because it has left the configuration.
func (c *Change) Removed() bool { return c.Op == engineio.Delete && c.Deposed == "" }

// Moved reports whether the state has the object under another address.
func (c *Change) Moved() bool { return c.Object != nil && c.Object.Address != c.Address }

// Remembers reports whether the state says that the object used b.
func (c *Change) Remembers(b engineio.Block) bool { return slices.Contains(c.stored, b) }

// DestroyedLast reports whether the old object is create_before_destroy, and whether that is known.
func (c *Change) DestroyedLast() (last, known bool) {
	switch {
	case c.Forgets():
		return false, true
	case c.Deposed != "" || c.Op == engineio.CreateThenDelete:
		return true, true
	case c.Removed() && c.assumed != nil:
		return *c.assumed, true
	case c.Removed():
		return c.Object != nil && c.Object.CreateBeforeDestroy, c.Object != nil
	}
	return false, true
}

// Moves says which moves a run has to record. The engines refuse -target until they are.
type Moves int

// The kinds, each harder than the last.
const (
	NoMoves Moves = iota
	// MovesPending are done after one apply.
	MovesPending
	// MovesChained take two: a moved block, and then the move that adding or dropping count implies.
	MovesChained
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
}

type objectID struct {
	address engineio.Address
	deposed string
}

// objects is a state, by the addresses that its objects have after moves.
type objects map[objectID]*engineio.Object

func (c *Config) index(state *engineio.State) (index objects, moves Moves) {
	if state == nil {
		return objects{}, NoMoves
	}
	index = make(objects, len(state.Objects))
	for i := range state.Objects {
		o := &state.Objects[i]
		address := c.moves.Apply(o.Address)
		if address == o.Address {
			address = c.impliedMove(address)
		} else if c.impliedMove(address) != address {
			moves = MovesChained
		}
		if _, taken := index[objectID{address, o.Deposed}]; !taken || address == o.Address {
			index[objectID{address, o.Deposed}] = o
		}
		if address != o.Address {
			moves = max(moves, MovesPending)
		}
	}
	return index, moves
}

// impliedMove follows the move between a.b and a.b[0] that the engines make when count is added or dropped.
func (c *Config) impliedMove(a engineio.Address) engineio.Address {
	first := engineio.IntKey(0)
	if a.Key != "" && a.Key != first {
		return a
	}
	if block, _ := c.Declaration(a.Block()); block != nil {
		if repeat := block.Repeat(); repeat == nil {
			a.Key = ""
		} else if repeat.Name == "count" {
			a.Key = first
		}
	}
	return a
}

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

// FromPlan returns the run that applies a plan. state may be nil.
func (c *Config) FromPlan(plan *engineio.Plan, state *engineio.State) *Scenario {
	s := &Scenario{Config: c, Whole: !plan.Errored, HasState: state != nil, invocations: plan.Invocations}
	if v, err := version.NewVersion(plan.Version); err == nil {
		s.destroyAwaitsAction = v.Core().LessThan(version.Must(version.NewVersion("1.16")))
	}
	prior := objects{}
	for i, o := range plan.Prior.Objects {
		prior[objectID{o.Address, o.Deposed}] = &plan.Prior.Objects[i]
	}
	// The plan knows of moves in modules that tfknot cannot read. That of a full destroy names none.
	var stored objects
	stored, s.Moves = c.index(state)
	before := objects{}
	if state != nil {
		for i, o := range state.Objects {
			before[objectID{o.Address, o.Deposed}] = &state.Objects[i]
		}
	}
	for _, planned := range plan.Changes {
		id := objectID{planned.Address, planned.Deposed}
		if planned.Previous != planned.Address && state != nil {
			stored[id] = cmp.Or(before[objectID{planned.Previous, planned.Deposed}], before[id], stored[objectID{planned.Previous, planned.Deposed}], stored[id])
		} else if unkeyed := id; stored[id] == nil && id.address.Key == engineio.IntKey(0) {
			unkeyed.address.Key = "" // count was added to something that also moved
			stored[id] = stored[unkeyed]
		}
		if planned.Previous != planned.Address {
			s.Moves = max(s.Moves, MovesPending)
		}
	}
	for _, planned := range plan.Changes {
		if planned.Op == engineio.NoOp && (planned.Deposed != "" || !c.hasConditions(planned.Address.Block())) {
			continue
		}
		change := c.change(stored, planned.Address, planned.Deposed, planned.Op)
		if current := prior[objectID{planned.Address, ""}]; current != nil && planned.Address.Mode == engineio.Managed {
			change.merged = append([]engineio.Block{}, current.Dependencies...)
			if change.Object == nil {
				// What the configuration does not account for, the state must have held.
				change.stored = slices.DeleteFunc(slices.Clone(change.merged), func(b engineio.Block) bool {
					return change.Writes() && c.Reaches(change.Block, b)
				})
			}
		} else if planned.Op == engineio.Create {
			change.stored, change.Object = nil, nil // refresh found it gone
		}
		s.Changes = append(s.Changes, change)
	}
	s.sort()
	return s
}

func (s *Scenario) sort() {
	slices.SortFunc(s.Changes, func(x, y *Change) int {
		a, b := x.Address, y.Address
		return cmp.Or(cmp.Compare(x.Block, y.Block), cmp.Compare(a.Module, b.Module),
			cmp.Compare(len(a.Key), len(b.Key)), cmp.Compare(a.Key, b.Key), cmp.Compare(x.Deposed, y.Deposed))
	})
}
