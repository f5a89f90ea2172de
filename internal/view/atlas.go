// Package view makes a graph small enough to draw: modules fold into boxes, and values into the arrows.
// It decides what a picture or a matrix holds. The terminal UI and the DOT export draw what it gives them.
package view

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
)

// Module is the root or one call, with what is directly inside.
type Module struct {
	// Path is empty for the root. Name is the module's address as its caller writes it.
	Path, Name string
	Parent     *Module
	// Children are in order of path, and Nodes in that of the graph. Nodes leaves out starts and ends.
	Children []*Module
	Nodes    []*graph.Node
	// Start is the start of the call. It is nil for the root, and for an instance that only the state has.
	Start *graph.Node
	// Cycles has the numbers of the cycles with a member here or below, and Resources counts those here and below.
	Cycles    []int
	Resources int
	Unread    bool
	// Foreign is set for code that was installed or fetched, and so is not the user's to edit.
	Foreign bool

	index int
}

// Holds reports whether other is m or lies below it.
func (m *Module) Holds(other *Module) bool {
	for other != nil && other != m {
		other = other.Parent
	}
	return other == m
}

// Listed returns the module's nodes by kind and then address.
func (m *Module) Listed() []*graph.Node { return slices.SortedFunc(slices.Values(m.Nodes), byKind) }

// towards returns the module that m calls on the way down to other, or nil if other is not below m.
func (m *Module) towards(other *Module) *Module {
	for other != nil && other.Parent != m {
		other = other.Parent
	}
	return other
}

// Atlas is a root's graph with its modules, and with its cycles numbered from 1 as reports number them.
type Atlas struct {
	Graph *graph.Graph
	Root  *Module
	// Modules has the root first, and each module before those that it calls.
	Modules []*Module

	byPath    map[string]*Module
	home      []*Module    // by node ID
	cycle     []int        // by node ID
	ranks     func() []int // by node ID: its place in the order of addresses
	onLoop    []bool       // by node ID
	loops     [][]*graph.Edge
	loopNodes []*graph.Node
	waits     func() [][]wait // by node ID
	told      map[*graph.Edge]bool
	cut       [][]*graph.Edge // by the dependent's node ID
}

// New indexes a root or an estate.
func New(part result.Part) *Atlas {
	root := part.Shared()
	nodes := root.Graph.All()
	at := &Atlas{
		Graph: root.Graph, Root: &Module{Name: "root"},
		home: make([]*Module, len(nodes)), cycle: make([]int, len(nodes)),
	}
	at.Modules, at.byPath = []*Module{at.Root}, map[string]*Module{"": at.Root}
	for i, c := range root.Cycles {
		for _, member := range c.Members {
			if n := at.Graph.Lookup(member.Address); n != nil && at.cycle[n.ID()] == 0 {
				at.cycle[n.ID()] = i + 1
			}
		}
	}
	for _, n := range nodes {
		at.add(n)
	}
	switch part.(type) {
	case *result.Estate:
		at.Root.Name = "roots"
	case *result.Root:
		for _, path := range root.Unread {
			at.module(path).Unread = true
		}
	}
	for _, m := range at.Modules {
		slices.SortFunc(m.Children, func(a, b *Module) int { return cmp.Compare(a.Path, b.Path) })
		m.Foreign = len(m.Nodes) > 0 && m.Parent != nil && root.Sources.Call(root.Sources.Locate(slices.MinFunc(m.Nodes, byKind).Range)) != nil
	}
	at.ranks = sync.OnceValue(func() []int {
		ranks := make([]int, len(nodes))
		for i, n := range slices.SortedFunc(slices.Values(nodes), func(a, b *graph.Node) int { return cmp.Compare(a.Address, b.Address) }) {
			ranks[n.ID()] = i
		}
		return ranks
	})
	return at.Retold(root.Cycles)
}

// Prepare does now what the first matrix would wait for. It may run beside any other use of the atlas.
func (at *Atlas) Prepare() {
	at.ranks()
	at.waits()
}

// Retold returns a copy of the atlas with other loops and cuts. The cycles must have the same members as before.
func (at *Atlas) Retold(cycles []*result.Cycle) *Atlas {
	retold := *at
	retold.onLoop, retold.loops, retold.loopNodes = make([]bool, len(at.home)), nil, nil
	retold.told, retold.cut = map[*graph.Edge]bool{}, make([][]*graph.Edge, len(at.home))
	for _, c := range cycles {
		retold.mark(c)
	}
	retold.waits = sync.OnceValue(retold.weighAll)
	return &retold
}

func byKind(a, b *graph.Node) int {
	if a.Kind == b.Kind {
		return cmp.Compare(a.Address, b.Address)
	}
	return cmp.Or(kindOrder(a.Kind)-kindOrder(b.Kind), cmp.Compare(a.Address, b.Address))
}

func kindOrder(kind graph.NodeKind) int {
	return slices.Index([]graph.NodeKind{graph.Data, graph.Ephemeral, graph.Provider, graph.Variable, graph.Local, graph.Output}, kind)
}

func (at *Atlas) mark(c *result.Cycle) {
	cut := map[graph.Range]bool{}
	for _, reference := range c.Cut {
		cut[*reference.Place] = true
	}
	// Where the first fix changes another step than the fewest references would, that step is the one to show.
	if blamed := c.Blamed(); len(cut) > 0 && blamed != nil && blamed.Range != nil && !cut[*blamed.Range.Place] {
		cut = map[graph.Range]bool{*blamed.Range.Place: true}
	}
	if c.Set != nil {
		for _, edge := range c.Set.Edges {
			if slices.ContainsFunc(edge.Evidence, func(why graph.Evidence) bool {
				return why.Kind.Written() && why.Range != nil && cut[*why.Range]
			}) && at.Graph.Lookup(edge.Dependent.Address) == edge.Dependent {
				at.cut[edge.Dependent.ID()] = append(at.cut[edge.Dependent.ID()], edge)
			}
		}
	}
	for _, knot := range slices.Concat([]result.Knot{c.Knot}, c.MoreLoops) {
		var loop []*graph.Edge
		for _, step := range knot.Loop {
			if step.Edge != nil && at.Graph.Lookup(step.Edge.Dependent.Address) == step.Edge.Dependent {
				loop, at.loopNodes = append(loop, step.Edge), append(at.loopNodes, step.Edge.Dependent)
				at.told[step.Edge], at.onLoop[step.Edge.Dependent.ID()] = true, true
			}
		}
		at.loops = append(at.loops, loop)
	}
}

func (at *Atlas) add(n *graph.Node) {
	call := address.Call(n)
	home := at.module(cmp.Or(call, n.Module))
	at.home[n.ID()] = home
	if call == "" {
		home.Nodes = append(home.Nodes, n)
	} else if n.Kind == graph.ModuleStart {
		home.Start = n
	}
	for m := home; m != nil; m = m.Parent {
		m.Cycles = withCycle(m.Cycles, at.CycleOf(n))
		if n.Kind.IsObject() {
			m.Resources++
		}
	}
}

// module returns the module at a path, and adds it if it is new. All instances of a call are one module.
func (at *Atlas) module(path string) *Module {
	path = address.WithoutKeys(path)
	m := at.byPath[path]
	if m == nil {
		parent := at.module(address.Parent(path))
		m = &Module{Path: path, Parent: parent, Name: address.Within(parent.Path, path), index: len(at.Modules)}
		at.byPath[path], at.Modules, parent.Children = m, append(at.Modules, m), append(parent.Children, m)
	}
	return m
}

// withCycle adds a number to a sorted set. 0 is no cycle.
func withCycle(cycles []int, number int) []int {
	if i, found := slices.BinarySearch(cycles, number); number > 0 && !found {
		return slices.Insert(cycles, i, number)
	}
	return cycles
}

// Module returns the module at a path, or nil.
func (at *Atlas) Module(path string) *Module { return at.byPath[path] }

// Home returns the module in which n is drawn. That of a call's start or end is the module called.
func (at *Atlas) Home(n *graph.Node) *Module { return at.home[n.ID()] }

// CycleOf returns the number of n's cycle, or 0.
func (at *Atlas) CycleOf(n *graph.Node) int { return at.cycle[n.ID()] }

// OnLoop reports whether n is on a loop that a cycle is told by.
func (at *Atlas) OnLoop(n *graph.Node) bool { return at.onLoop[n.ID()] }

// IsCut reports whether one of an edge's references is suggested for removal.
func (at *Atlas) IsCut(e *graph.Edge) bool { return slices.Contains(at.cut[e.Dependent.ID()], e) }
