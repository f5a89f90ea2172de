// Package forecast works out what the next plan does to the objects of a state, without a provider.
//
// It evaluates each argument as a plan would, with this run's variables and the stored attributes of the objects that
// stay, and holds it against the state. That does not settle everything, so a forecast leans one way. It gives out
// operations and never a value, since the state holds secrets.
package forecast

import (
	"cmp"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/eval"
)

// Leaning says what a forecast makes of a change that it can neither show nor rule out.
type Leaning int

const (
	// AtMost takes it to happen, so that an object which the forecast keeps is kept.
	AtMost Leaning = iota
	// AtLeast takes it not to, so that an object which the forecast destroys is destroyed.
	AtLeast
)

// Forecast is the next plan of one configuration, worked out on demand and by one goroutine.
type Forecast struct {
	leaning   Leaning
	workspace string
	state     *engineio.State
	// stored has the current objects by block, and then by the address that each has after moves.
	stored    map[engineio.Block]map[engineio.Address]*engineio.Object
	root      *module
	evaluator eval.Evaluator
}

// New returns the forecast for a configuration, in the workspace that is selected.
func New(tree *config.Tree, state *engineio.State, leaning Leaning) *Forecast {
	f := &Forecast{leaning: leaning, state: state, stored: map[engineio.Block]map[engineio.Address]*engineio.Object{}}
	f.root, f.workspace = f.newModule(tree.Root, "", nil), destroy.Files{Tree: tree}.Workspace()
	moves := destroy.MovesOf(tree)
	for i, o := range state.Objects {
		if o.Deposed != "" {
			continue
		}
		address := moves.Apply(o.Address)
		if f.stored[address.Block()] == nil {
			f.stored[address.Block()] = map[engineio.Address]*engineio.Object{}
		}
		f.stored[address.Block()][address] = &state.Objects[i]
	}
	return f
}

// Ops returns what becomes of each instance of a resource, those that only the state has among them.
func (f *Forecast) Ops(resource config.Decl) map[engineio.Address]engineio.Op {
	ops, kept := map[engineio.Address]engineio.Op{}, map[*engineio.Object]bool{}
	modules, complete := f.modules(resource.Scope)
	for _, m := range modules {
		planned := m.resource(resource.Block)
		complete = complete && planned.known
		for _, o := range planned.objects {
			ops[o.address], kept[o.prior] = o.op, true
		}
	}
	for address, prior := range f.stored[engineio.Block(resource.Address())] {
		switch {
		case kept[prior]:
		case complete:
			ops[address] = engineio.Delete
		case f.leaning == AtMost:
			ops[address] = engineio.Replace
		}
	}
	return ops
}

// modules returns the instances of a module that are known, and whether those are all.
func (f *Forecast) modules(s *config.Scope) (instances []*module, complete bool) {
	if s.Parent == nil {
		return []*module{f.root}, true
	}
	callers, complete := f.modules(s.Parent)
	for _, caller := range callers {
		called := caller.call(s.Call)
		instances, complete = append(instances, called.modules...), complete && called.known
	}
	return instances, complete
}

// prior returns the stored object of an instance, or nil. Adding or dropping count moves the first one by itself.
func (f *Forecast) prior(at engineio.Address) *engineio.Object {
	objects := f.stored[at.Block()]
	return cmp.Or(objects[at], objects[address.Counterpart(at)])
}
