package view

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
)

// Options choose what a view folds.
type Options struct {
	// Open reports whether a module's contents are drawn. A module that is not open is one box.
	Open func(*Module) bool
	// Values gives boxes to variables, locals and outputs, which otherwise fold into the arrows.
	Values bool
	// Hide folds the nodes of some kinds into the arrows as well, except for those in a cycle.
	Hide []graph.NodeKind
	// Keep lists nodes that get a box in an open module, whatever they are.
	Keep []*graph.Node
	// Only leaves out the nodes that it does not accept. It may be nil.
	Only func(*graph.Node) bool
	// ByFile puts an open module's own blocks in one box for each file, except for those on a loop.
	ByFile bool
}

// Box is one node, a folded module, or the blocks of one file.
type Box struct {
	// Node is set for a box of one node, Module for a folded module, and File, a base name, for a file.
	Node   *graph.Node
	Module *Module
	File   string
	// Home is the module in which the box is drawn.
	Home *Module
	// Cycles holds the numbers of the cycles that the box has a member of, in order.
	Cycles []int
	// Nodes is what the box stands for.
	Nodes []*graph.Node

	id     int // its place in the view's boxes
	arrows [2][]*Arrow
	traced [2]bool
}

// Address names the box as people do. That of a node or a module is unique.
func (b *Box) Address() string {
	switch {
	case b.Node != nil:
		return b.Node.Address
	case b.Module != nil:
		return b.Module.Path
	}
	return b.File
}

// Name is the box's address inside its home.
func (b *Box) Name() string {
	if b.Node != nil && address.Call(b.Node) != "" {
		return address.Within(b.Node.Module, b.Node.Address)
	}
	return address.Within(b.Home.Path, b.Address())
}

// Size counts the resources in a folded module. In a focus that is only those nearby, as in "3 of 40".
func (b *Box) Size() string {
	count := 0
	for _, n := range b.Nodes {
		if n.Kind.IsObject() {
			count++
		}
	}
	if count < b.Module.Resources {
		return fmt.Sprintf("%d of %d", count, b.Module.Resources)
	}
	return strconv.Itoa(count)
}

// View is a graph folded into boxes. Arrows are traced on demand, since a large graph has too many to draw anyway.
// A View is not safe for concurrent use.
type View struct {
	// Boxes come in the order of the graph, with the loops' boxes first.
	Boxes []*Box

	atlas   *Atlas
	boxOf   []*Box // by node ID
	through []bool // by node ID: folded into the arrows
}

// View folds the graph.
func (at *Atlas) View(opts Options) *View {
	nodes := at.Graph.All()
	v := &View{atlas: at, boxOf: make([]*Box, len(nodes)), through: make([]bool, len(nodes))}
	folded := at.foldedInto(opts.Open)
	keep := at.mustKeep(folded, opts.Keep)
	modules, files := map[*Module]*Box{}, map[string]*Box{}
	all := slices.Concat(at.loopNodes, nodes)
	for i, n := range all {
		home := at.Home(n)
		if v.boxOf[n.ID()] != nil || (opts.Only != nil && !opts.Only(n) && !keep[n]) {
			continue
		}
		var box *Box
		switch m := folded[home.index]; {
		case m != nil:
			if box = modules[m]; box == nil {
				box = &Box{Module: m, Home: m.Parent}
				modules[m] = box
			}
		case at.passedOver(n, opts) && !keep[n]:
			v.through[n.ID()] = true
			continue
		case opts.ByFile && n.Range != nil && !at.OnLoop(n) && address.Call(n) == "":
			name := filepath.Base(n.Range.File)
			if box = files[home.Path+"/"+name]; box == nil {
				box = &Box{File: name, Home: home}
				files[home.Path+"/"+name] = box
			}
		default:
			box = &Box{Node: n, Home: home}
		}
		if len(box.Nodes) == 0 {
			box.id, v.Boxes, box.Nodes = len(v.Boxes), append(v.Boxes, box), all[i:i+1:i+1]
		} else {
			box.Nodes = append(box.Nodes, n)
		}
		v.boxOf[n.ID()], box.Cycles = box, withCycle(box.Cycles, at.CycleOf(n))
	}
	return v
}

// foldedInto returns, by module index, the outermost closed module around each, or nil for an open one.
func (at *Atlas) foldedInto(open func(*Module) bool) []*Module {
	folded := make([]*Module, len(at.Modules))
	for _, m := range at.Modules[1:] {
		if folded[m.index] = folded[m.Parent.index]; folded[m.index] == nil && !open(m) {
			folded[m.index] = m
		}
	}
	return folded
}

// mustKeep adds to the given nodes the values of each loop that would vanish if they were folded.
func (at *Atlas) mustKeep(folded []*Module, given []*graph.Node) map[*graph.Node]bool {
	keep := map[*graph.Node]bool{}
	for _, n := range given {
		keep[n] = true
	}
	for _, loop := range at.loops {
		boxes, modules := 0, map[*Module]bool{}
		for _, edge := range loop {
			if m := folded[at.Home(edge.Dependent).index]; m != nil {
				modules[m] = true
			} else if !edge.Dependent.Kind.IsValue() {
				boxes++
			}
		}
		for _, edge := range loop {
			keep[edge.Dependent] = keep[edge.Dependent] || boxes+len(modules) < 2
		}
	}
	return keep
}

// passedOver reports whether n folds into the arrows.
func (at *Atlas) passedOver(n *graph.Node, opts Options) bool {
	hidden := slices.Contains(opts.Hide, n.Kind)
	return (n.Kind.IsValue() && !opts.Values) || (hidden && at.CycleOf(n) == 0) || at.isIdle(n)
}

// isIdle reports whether n is bookkeeping that tells nothing: a provider that has no block, or a start or end
// of a call with no reference of its own.
func (at *Atlas) isIdle(n *graph.Node) bool {
	switch {
	case at.OnLoop(n):
		return false
	case n.Kind == graph.ModuleStart:
		return !slices.ContainsFunc(n.Out(), isWritten)
	case n.Kind == graph.ModuleEnd:
		return !slices.ContainsFunc(n.In(), isWritten)
	}
	return n.Kind == graph.Provider && n.Range == nil
}

// IsRemoval reports whether n takes an object away, or out of the state.
func IsRemoval(n *graph.Node) bool {
	return n.Kind == graph.Destroy || n.Kind == graph.Forget || n.Kind == graph.Orphan
}

func isWritten(e *graph.Edge) bool {
	return slices.ContainsFunc(e.Evidence, func(why graph.Evidence) bool { return why.Kind.Written() })
}

func isImplied(e *graph.Edge) bool {
	return !slices.ContainsFunc(e.Evidence, func(why graph.Evidence) bool {
		return why.Kind != graph.Inside && why.Kind != graph.Contains && why.Kind != graph.UsesProvider
	})
}

// BoxOf returns the box that holds n, or nil.
func (v *View) BoxOf(n *graph.Node) *Box { return v.boxOf[n.ID()] }
