package units

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
)

// flow is what becomes of a value that one root takes from another.
type flow struct {
	use
	// reached is all in the root's code that waits for the value. It is nil if the value could not be followed.
	reached map[*graph.Node]bool
}

// flows follows each value that some links bring into the root.
func (m *member) flows(links ...*link) (flows []flow) {
	for _, l := range links {
		for _, use := range m.uses(l) {
			f := flow{use: use}
			if entries, followed := m.entries(use); followed {
				f.reached = knot.Downstream(nil).Reach(entries...)
				for _, n := range entries {
					f.reached[n] = true
				}
			}
			flows = append(flows, f)
		}
	}
	return flows
}

// entries returns the nodes at which a value comes into the root's code, and whether that is known.
func (m *member) entries(u use) (nodes []*graph.Node, known bool) {
	switch code := m.code(); {
	case code == nil:
	case u.node != "":
		nodes, known = []*graph.Node{code.Lookup(u.node)}, code.Lookup(u.node) != nil
	case u.input != nil:
		nodes, known = []*graph.Node{code.Lookup("var." + u.input.name)}, true
	case u.generate != nil:
		for _, b := range m.Tree.Root.Module.Blocks {
			if made := b.File.Generated; made != nil && made.At == config.Place(u.generate.DefRange()) && holdsPlaceholder(b) {
				if b.Kind == config.Call || b.Kind == config.Settings {
					return nil, false
				}
				nodes, known = append(nodes, code.Lookup(b.Name)), true
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *graph.Node) bool { return n == nil }), known
}

func holdsPlaceholder(b *config.Block) bool {
	r := b.Syntax.Range()
	if b.Kind == graph.Local {
		r = b.Arg(b.Label).SrcRange
	}
	return strings.Contains(b.File.Source(r), placeholder)
}

func followed(flows []flow) bool {
	return !slices.ContainsFunc(flows, func(f flow) bool { return f.reached == nil })
}

// idle reports whether no object and no output is made from any of some values.
func idle(flows []flow) bool {
	return followed(flows) && len(reachedBy(flows, func(n *graph.Node) bool {
		return n.Module != "" || !slices.Contains([]graph.NodeKind{graph.Variable, graph.Local, graph.Provider}, n.Kind)
	})) == 0
}

// reachedBy returns the addresses that wait for any of some values and that wanted accepts, in order.
func reachedBy(flows []flow, wanted func(*graph.Node) bool) (addresses []string) {
	for _, f := range flows {
		for n := range f.reached {
			if wanted(n) {
				addresses = append(addresses, n.Address)
			}
		}
	}
	return sortedSet(addresses)
}

// objects returns the resources that wait for some values. A module that was not read stands for those in it.
func (m *member) objects(flows []flow) []string {
	addresses := reachedBy(flows, func(n *graph.Node) bool {
		call := m.Tree.Scope(strings.TrimSuffix(n.Address, config.EndSuffix))
		return n.Kind == graph.Resource || (n.Kind == graph.ModuleEnd && call != nil && call.Module == nil)
	})
	for i, address := range addresses {
		addresses[i] = strings.TrimSuffix(address, config.EndSuffix)
	}
	return addresses
}

// outputs returns the names of the root's outputs that are made from some values.
func outputs(flows []flow) []string {
	names := reachedBy(flows, func(n *graph.Node) bool { return n.Kind == graph.Output && n.Module == "" })
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, "output.")
	}
	return names
}

// takes reports whether a use reads any of some outputs.
func (u use) takes(outputs []string) bool {
	return slices.Contains(outputs, u.output) || (u.output == "" && len(outputs) > 0)
}

// constant reports whether the value of one of the root's outputs is known from its files alone.
// Null is none, and nor is what reads an object, even while a switch leaves that out.
func (m *member) constant(output string) bool {
	if m.code() == nil {
		return false
	}
	b := m.Tree.Root.Module.Block("output." + output)
	if b == nil || b.Arg("value") == nil {
		return false
	}
	if value := m.Tree.Root.Value(b.Arg("value").Expr); !value.IsWhollyKnown() || value.IsNull() {
		return false
	}
	givesValue := func(e *graph.Edge) bool {
		return slices.ContainsFunc(e.Evidence, func(why graph.Evidence) bool { return why.Kind != graph.DependsOn })
	}
	for n := range knot.Reach([]*graph.Node{m.code().Lookup(b.Name)}, givesValue) {
		if within := m.Tree.Scope(n.Module); n.Kind.IsObject() || (within != nil && within.Module == nil) {
			return false
		}
	}
	return true
}

// feeding returns a value for each of some steps round a loop, each made from the next and the last from the first.
// It returns nil if the values do not come round. flows has those of each of the loop's edges.
func feeding(flows [][]flow) (chain []flow) {
	g := &graph.Graph{}
	var all []flow
	first := make([]int, len(flows))
	for i, some := range flows {
		first[i] = len(all)
		for _, f := range some {
			g.Add(graph.Node{Address: strconv.Itoa(len(all))})
			all = append(all, f)
		}
	}
	for i, some := range flows {
		next := (i + 1) % len(flows)
		for k, source := range flows[next] {
			made := outputs([]flow{source})
			for j, f := range some {
				if f.takes(made) {
					g.Connect(g.All()[first[i]+j], g.All()[first[next]+k], graph.Evidence{Kind: graph.Reference})
				}
			}
		}
	}
	for _, start := range g.All()[:len(flows[0])] {
		for _, edge := range knot.Path(start, start, nil) {
			chain = append(chain, all[edge.Dependent.ID()])
		}
		if chain != nil {
			break
		}
	}
	return chain
}

// between returns the resources on the ways from a value to one of the root's outputs.
func (m *member) between(source flow, output string) []string {
	end := m.code().Lookup("output." + output)
	if end == nil {
		return nil
	}
	upstream := knot.Reach([]*graph.Node{end}, nil)
	return reachedBy([]flow{source}, func(n *graph.Node) bool { return upstream[n] && n.Kind == graph.Resource })
}
