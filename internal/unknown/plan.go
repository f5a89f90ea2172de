package unknown

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// Plan is a saved plan beside the files that it was made from. The plan says what is unknown or replaced, and the files
// say what that is made from. It is for one goroutine.
type Plan struct {
	Root
	saved  *engineio.Plan
	tracer *trace.Tracer
	// changes has what is planned for the instances of each block, by its address. Deposed objects are left out.
	changes map[string][]*engineio.Change
	// blockless are the pending changes of objects whose block was removed or not read.
	blockless []*engineio.Change
	events    map[eventKey]*event
	// instances has the traced instances of each block, so that their arguments are worked out once.
	instances map[config.Decl][]instance
}

// instance is an object as the tracer has it, with its arguments.
type instance struct {
	*trace.Term
	settings *trace.Value
}

// NewPlan sets a plan beside its files.
func NewPlan(root Root, saved *engineio.Plan) *Plan {
	p := &Plan{
		Root: root, saved: saved, tracer: trace.Given(root.Tree),
		changes: map[string][]*engineio.Change{}, events: map[eventKey]*event{}, instances: map[config.Decl][]instance{},
	}
	for i := range saved.Changes {
		if c := &saved.Changes[i]; c.Deposed == "" {
			p.changes[string(c.Address.Block())] = append(p.changes[string(c.Address.Block())], c)
			if isPending(c) && p.declOf(c.Address).Block == nil {
				p.blockless = append(p.blockless, c)
			}
		}
	}
	for _, b := range root.Tree.Root.Module.OfKind(graph.Variable) {
		value, _ := root.Tree.Root.Value(syntax.Variable(b.Label)).UnmarkDeep()
		if value.IsWhollyKnown() && !saved.WasGiven(b.Label, value) {
			p.tracer = trace.New(root.Tree) // the plan may have taken other branches than these values do
			break
		}
	}
	return p
}

// declOf returns the block of an object. Its Block is nil if the files lack it, or its module was not read.
func (p *Plan) declOf(a engineio.Address) config.Decl {
	return syntax.DeclAt(p.Tree, string(a.Module.Unkeyed()), a.Local())
}

// keyring gives the keys in a plan for those that the tracer has left open.
type keyring map[trace.ID]engineio.Key

// fit returns the ring with the open keys of a traced instance added, or false if an address is of another instance.
func (ring keyring) fit(instance *trace.Term, a engineio.Address) (keyring, bool) {
	var keys []engineio.Key
	for _, call := range a.Module.Calls() {
		keys = append(keys, call.Key)
	}
	keys = slices.DeleteFunc(append(keys, a.Key), func(key engineio.Key) bool { return key == "" })
	if len(keys) != len(instance.Args) {
		return nil, false
	}
	found := keyring{}
	for i, traced := range instance.Args {
		wanted := ring[traced.ID()]
		if t := traced.Term(); t.Op == trace.Const {
			wanted = engineio.KeyFor(t.Literal)
		}
		if wanted != "" && wanted != keys[i] {
			return nil, false
		}
		found[traced.ID()] = keys[i]
	}
	return found, true
}

// instancesOf returns an object as the tracer has it. There are several where that rests on an open condition.
func (p *Plan) instancesOf(d config.Decl, a engineio.Address) (found []instance, ring keyring) {
	if _, traced := p.instances[d]; !traced {
		p.instances[d] = instancesOf(p.tracer, d)
	}
	for _, candidate := range p.instances[d] {
		if keys, fits := (keyring{}).fit(candidate.Term, a); fits {
			if found = append(found, candidate); ring == nil {
				ring = keys
			}
		}
	}
	return found, ring
}

func instancesOf(tracer *trace.Tracer, d config.Decl) (all []instance) {
	for _, c := range tracer.Cases(d) {
		all = append(all, instance{c.Object().Term(), c.Settings()})
	}
	return all
}

// isPending reports whether a change makes the data sources that wait for its object wait until the apply.
func isPending(c *engineio.Change) bool {
	return c.Address.Mode == engineio.Managed && c.Op != engineio.NoOp
}

func overlapsAny(paths []engineio.Path, path engineio.Path) bool {
	return slices.ContainsFunc(paths, path.Overlaps)
}
