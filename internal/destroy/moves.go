package destroy

import (
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/moved"
	"github.com/tfknot/tfknot/internal/syntax"
)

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

// MovesOf returns the moved blocks of every module.
func MovesOf(tree *config.Tree) engineio.Moves {
	var moves engineio.Moves
	for d := range syntax.Decls(tree, config.Moved) {
		if from, to := moved.AddressIn(d.Arg("from")), moved.AddressIn(d.Arg("to")); from != "" && to != "" {
			moves = append(moves, engineio.Move{In: engineio.Module(d.Scope.Path), From: from, To: to})
		}
	}
	return moves
}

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
