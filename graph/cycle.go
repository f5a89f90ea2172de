package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"
)

// Cycle is a set of nodes that all wait for each other: what an engine prints as one error.
// It has a single member when a block names itself.
type Cycle struct {
	// ID depends on the members' addresses alone, so it survives moved lines and renamed files.
	ID string
	// Members are in order of address.
	Members []*Node
	// Edges are those between members, in order of their ends' addresses.
	Edges []*Edge
	// Certain is false when the cycle needs an edge that may not exist.
	Certain bool
}

// Cycles returns the certain cycles and then the possible ones, each group in order of address.
// A possible cycle that overlaps a certain one is left out: it shows once that one is fixed.
func (g *Graph) Cycles() []*Cycle {
	caught := g.caught()
	certain := view{g, caught, true}.cycles()
	taken := map[*Node]bool{}
	for _, cycle := range certain {
		for _, member := range cycle.Members {
			taken[member] = true
		}
	}
	if !slices.ContainsFunc(g.nodes, func(n *Node) bool { return caught[n.id] && !allCertain(n.out) }) {
		return certain
	}
	possible := slices.DeleteFunc(view{g, caught, false}.cycles(), func(c *Cycle) bool {
		return slices.ContainsFunc(c.Members, func(n *Node) bool { return taken[n] })
	})
	return append(certain, possible...)
}

func allCertain(edges []*Edge) bool {
	return !slices.ContainsFunc(edges, func(e *Edge) bool { return !e.Certain() })
}

// caught marks, by ID, the nodes that could never be scheduled. Only they can be in a cycle,
// and they are usually few, so this spares the costlier search most of the graph.
func (g *Graph) caught() []bool {
	caught := make([]bool, len(g.nodes))
	waits := make([]int, len(g.nodes))
	var ready []*Node
	for i, n := range g.nodes {
		if waits[i] = len(n.out); waits[i] == 0 {
			ready = append(ready, n)
		}
	}
	for i := 0; i < len(ready); i++ {
		for _, edge := range ready[i].in {
			if waits[edge.Dependent.id]--; waits[edge.Dependent.id] == 0 {
				ready = append(ready, edge.Dependent)
			}
		}
	}
	for i := range caught {
		caught[i] = waits[i] > 0
	}
	return caught
}

// view is the part of a graph that is searched for cycles.
type view struct {
	*Graph
	nodes       []bool
	certainOnly bool
}

func (v view) shows(e *Edge) bool {
	return v.nodes[e.Dependency.id] && (!v.certainOnly || e.Certain())
}

func (v view) Nodes() gonum.Nodes {
	return listed(v.All(), func(n *Node) *Node {
		if !v.nodes[n.id] {
			return nil
		}
		return n
	})
}

func (v view) From(id int64) gonum.Nodes {
	return listed(v.All()[id].out, func(e *Edge) *Node {
		if !v.shows(e) {
			return nil
		}
		return e.Dependency
	})
}

func (v view) cycles() []*Cycle {
	var cycles []*Cycle
	component := make([]int, len(v.nodes))
	for i, set := range topo.TarjanSCC(v) {
		members := make([]*Node, len(set))
		for j, n := range set {
			members[j] = v.All()[n.ID()]
			component[n.ID()] = i + 1
		}
		slices.SortFunc(members, byAddress)
		var edges []*Edge
		for _, member := range members {
			first := len(edges)
			for _, edge := range member.out {
				if component[edge.Dependency.id] == i+1 && v.shows(edge) {
					edges = append(edges, edge)
				}
			}
			slices.SortFunc(edges[first:], func(a, b *Edge) int { return byAddress(a.Dependency, b.Dependency) })
		}
		if len(edges) > 0 {
			cycles = append(cycles, &Cycle{ID: identify(members), Members: members, Edges: edges, Certain: v.certainOnly})
		}
	}
	slices.SortFunc(cycles, func(a, b *Cycle) int { return byAddress(a.Members[0], b.Members[0]) })
	return cycles
}

func byAddress(a, b *Node) int { return cmp.Compare(a.Address, b.Address) }

func identify(members []*Node) string {
	var text []byte
	for _, member := range members {
		text = append(append(text, member.Address...), '\n')
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4])
}
