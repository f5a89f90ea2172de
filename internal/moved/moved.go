// Package moved finds the cycles among moved blocks, tells them and gives advice.
//
// The engines order these blocks in a graph of their own, which no reference has a part in. Only a plan looks at it.
package moved

import (
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

var say = result.Say

// Order is the graph in which the moved blocks of a root wait for each other.
type Order struct {
	graph graph.Graph
	// moves go with the graph's nodes, by ID.
	moves []*move
}

// OrderOf returns the order of all the moved blocks in a tree.
func OrderOf(tree *config.Tree) *Order { return order(movesOf(tree)) }

// Cycles returns the sets of blocks that all wait for each other. Each is certain.
func (o *Order) Cycles() []*graph.Cycle { return o.graph.Cycles() }

func order(moves []*move) *Order {
	o, ends := &Order{moves: moves}, &index{}
	nodes, copies := map[*move]*graph.Node{}, map[string]int{}
	for _, m := range moves {
		address := fmt.Sprintf("moved %s -> %s", m.from, m.to)
		if copies[address]++; copies[address] > 1 {
			address += fmt.Sprintf(" (%d)", copies[address])
		}
		nodes[m] = o.graph.Add(graph.Node{Address: address, Kind: graph.Moved, Module: m.Scope.Path, Range: &m.Range})
		ends.add(m.from, m)
		ends.add(m.to, m)
	}
	connect := func(m, other *move) {
		if m.waitFor(other) != noWait && !o.graph.HasEdgeFromTo(nodes[m].ID(), nodes[other].ID()) {
			o.graph.Connect(nodes[m], nodes[other], graph.Evidence{Kind: graph.MovesAfter, Range: m.line})
		}
	}
	for _, m := range moves {
		near := ends.around(m.to, ends.around(m.from, nil))
		slices.SortFunc(near, func(a, b *move) int { return int(nodes[a].ID() - nodes[b].ID()) })
		for _, other := range slices.Compact(near) {
			connect(m, other)
			connect(other, m)
		}
	}
	return o
}

func (o *Order) move(n *graph.Node) *move { return o.moves[n.ID()] }

func (o *Order) waitOf(e *graph.Edge) wait { return o.move(e.Dependent).waitFor(o.move(e.Dependency)) }
