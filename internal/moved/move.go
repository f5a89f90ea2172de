package moved

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// move is a moved block at one place in the tree.
type move struct {
	config.Decl
	from, to place
	// depth counts the calls that lead to the block.
	depth int
	// line is the address in its from. It stands for the block as the evidence of all that the block waits for.
	line *graph.Range
}

// movesOf returns the moved blocks of every module, less those whose addresses the engines would not accept.
func movesOf(tree *config.Tree) (moves []*move) {
	for d := range syntax.Decls(tree, config.Moved) {
		from, to := placeIn(d.Arg("from")), placeIn(d.Arg("to"))
		if from == nil || to == nil || from.last().isCall() != to.last().isCall() {
			continue
		}
		// With no key on either side, a move takes all instances along. With one, it takes a single instance.
		if from.last().key == "" && to.last().key == "" {
			from[len(from)-1].key, to[len(to)-1].key = anyKey, anyKey
		}
		in := placeOf(d.Scope)
		moves = append(moves, &move{
			Decl: d, from: slices.Concat(in, from), to: slices.Concat(in, to),
			depth: len(in), line: new(config.Place(d.Arg("from").Expr.Range())),
		})
	}
	return moves
}

// wait is a reason for which the engines make one move after another.
type wait int

const (
	noWait wait = iota
	// carriesOn starts where the other ends.
	carriesOn
	// takesFrom and putsInto have an end inside what the other brings.
	takesFrom
	putsInto
	// holdsStart and holdsEnd take away something that the other has an end inside.
	holdsStart
	holdsEnd
)

// waitFor is the engines' rule. testdata/verdicts.tsv has what they make of each part of it.
func (m *move) waitFor(other *move) wait {
	switch {
	case m == other:
		return noWait
	case m.from.meets(other.to):
		return carriesOn
	case m.depth < other.depth && m.onlyRekeysCalls():
		return noWait // every block in the called module would be inside both of its ends
	case m.from.within(other.to):
		return takesFrom
	case m.to.within(other.to):
		return putsInto
	case other.from.within(m.from):
		return holdsStart
	case other.to.within(m.from):
		return holdsEnd
	}
	return noWait
}

// onlyRekeysCalls reports whether m takes an instance of a call to another instance of the same call.
func (m *move) onlyRekeysCalls() bool {
	return m.from.last().isCall() && !m.from.isWhole() && slices.EqualFunc(m.from, m.to, func(a, b part) bool { return a.name == b.name })
}
