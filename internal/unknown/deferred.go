package unknown

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// DeferredRead is a data source whose read is put off until the apply, and which resources take values from.
type DeferredRead struct {
	Data config.Decl
	// Deferral has the depends_on entry as Ref, the data source or call that holds it as In, and what it names as Target.
	// In a plan, Ref may also be a plain reference to a resource, or nil for a data source with a condition.
	trace.Deferral
	// Users are the addresses of the resources that take a value which is then unknown, the one in the chain first.
	// Replaces are those of them that this is known to replace.
	Users, Replaces []string

	// chain leads from the first user to what is pending, or may be.
	chain []result.Step
	// pending is the change that the read waits for in a plan. It is nil without one.
	pending *engineio.Change
	// others counts what else defers the read in a plan, and without one the other reads that the depends_on defers.
	others int
	// harm is the worst that is known to come of it, without a plan.
	harm harm
}

// ID returns the ID of the read's finding.
func (d DeferredRead) ID() string { return result.FindingID(Deferred, d.Data.Address()) }

func isDependsOn(wait *trace.Deferral) bool {
	return wait != nil && wait.Ref != nil && wait.Ref.Kind == graph.DependsOn
}

// deferredReads returns each wanted entry of a depends_on that can defer a read which a resource uses, once for each read.
func (r Root) deferredReads(wanted func(data config.Decl, wait trace.Deferral) bool) (found []DeferredRead) {
	var nodes []*graph.Node
	for _, n := range r.Graph.All() {
		if n.Kind != graph.Data {
			continue
		}
		data := r.Tree.Decl(n)
		for _, wait := range trace.Deferrals(data) {
			if !isDependsOn(&wait) || data.InCheck || !wanted(data, wait) || !data.MayExist() {
				continue
			}
			if path, end := r.awaited(wait, r.canBePending); end != nil {
				chain := r.tellWait(n.Address, wait, path, loop.Name(end))
				found, nodes = append(found, DeferredRead{Data: data, Deferral: wait, chain: chain}), append(nodes, n)
			}
		}
	}
	uses := r.usesOf(nodes)
	for i := range found {
		found[i].usedBy(uses[found[i].Data])
	}
	return slices.DeleteFunc(found, func(d DeferredRead) bool { return d.Users == nil })
}

// canBePending reports whether a node is a resource with instances, or a call that was not read and so is taken to hold one.
func (r Root) canBePending(n *graph.Node) bool {
	d := r.Tree.Decl(n)
	return (n.Kind == graph.Resource || (n.Kind == graph.ModuleEnd && d.Scope.Child(d.Label).Module == nil)) && d.MayExist()
}

// harm is what an unknown argument does to its object.
type harm int

const (
	updates harm = iota
	mayReplace
	replaces
)

func harmOf(resourceType, argument string) harm {
	switch {
	case slices.Contains(catalog.Replacing(resourceType), argument):
		return replaces
	case catalog.UpdatesInPlace(resourceType, argument):
		return updates
	default:
		return mayReplace
	}
}

// use is an argument of a resource that is unknown while a read is put off.
type use struct {
	resource string
	harm     harm
	tell     func() []result.Step
}

func (d *DeferredRead) usedBy(uses []use) {
	if len(uses) == 0 {
		return
	}
	worst := slices.MaxFunc(uses, func(a, b use) int { return int(a.harm - b.harm) })
	d.harm = worst.harm
	d.chain, d.Users, d.Replaces = append(worst.tell(), d.chain...), []string{worst.resource}, []string{}
	for _, u := range uses {
		if d.Users = with(d.Users, u.resource); u.harm == replaces {
			d.Replaces = with(d.Replaces, u.resource)
		}
	}
}

func with(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}

// usesOf returns the uses of some data sources, and maybe of others.
func (r Root) usesOf(data []*graph.Node) map[config.Decl][]use {
	uses, tracer := map[config.Decl][]use{}, trace.Given(r.Tree)
	readers := knot.Downstream(func(e *graph.Edge) bool { return e.Dependency.Kind != graph.Resource })
	for n := range readers.Beyond(data...) {
		if n.Kind != graph.Resource {
			continue
		}
		d := r.Tree.Decl(n)
		for _, object := range instancesOf(tracer, d) {
			for _, name := range object.settings.Term().Keys {
				start := object.setting(engineio.Path{name})
				if start == nil || name == "provisioner" || name == "connection" || trace.Ignores(d.Block, name) {
					continue
				}
				for _, w := range throughReads(start) {
					read, _ := trace.PartOf(w.end())
					uses[read.Object.Decl] = append(uses[read.Object.Decl], use{n.Address, harmOf(d.Type, name), func() []result.Step {
						return r.tellWay(n.Address, say("would know its `%s` only after apply", name), w, read.Object.Decl.Address())
					}})
				}
			}
		}
	}
	return uses
}

// throughReads continues a way to each result of a data source that it needs, also through the arguments of others.
func throughReads(start way) (found []way) {
	seen := map[trace.ID]bool{}
	for queue := start.onward(); len(queue) > 0 && len(seen) < maxDoubts; queue = queue[1:] {
		w := queue[0]
		read, isRead := trace.PartOf(w.end())
		if !isRead || read.Object.Decl.Kind != graph.Data || seen[w.end().ID()] {
			continue
		}
		seen[w.end().ID()] = true
		needs := read.Object.Env().Arguments()
		if written, isSet := read.Written(); isSet { // which stays known while the read is put off
			needs = []*trace.Value{written}
		} else {
			found = append(found, w)
		}
		for _, need := range needs {
			queue = append(queue, append(slices.Clip(w), need).onward()...)
		}
	}
	return found
}
