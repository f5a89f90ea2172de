package engineio

import (
	"slices"
	"strings"
)

// Move is a moved block, with its addresses as written.
type Move struct {
	// In is the module that holds the block, with no keys.
	In       Module
	From, To string
}

// Moves tells where moved blocks take the objects of a state.
type Moves []Move

// Apply follows every move of the object at a, through chains, and returns where it ends up.
func (moves Moves) Apply(a Address) Address {
	// The engines refuse moves that form a loop, so each block applies at most once.
	used := make([]bool, len(moves))
	text := a.String()
	for again := true; again; {
		again = false
		for i, move := range moves {
			if used[i] || !strings.Contains(text, move.From) {
				continue
			}
			if to, ok := move.apply(a); ok {
				a, text, used[i], again = to, to.String(), true, true
			}
		}
	}
	return a
}

func (m Move) apply(a Address) (Address, bool) {
	calls, in := a.Module.Calls(), m.In.Calls()
	if len(calls) < len(in) || !slices.EqualFunc(calls[:len(in)], in, func(x, y Call) bool { return x.Name == y.Name }) {
		return a, false
	}
	var holder Module
	for _, call := range calls[:len(in)] {
		holder = holder.Child(call)
	}
	rest, ok := strings.CutPrefix(a.String(), holder.Prefix()+m.From)
	// With no key on either side, a move takes all instances along. With one, it takes a single instance.
	whole := !strings.HasSuffix(m.From, "]") && !strings.HasSuffix(m.To, "]")
	if !ok || rest != "" && rest[0] != '.' && (!whole || rest[0] != '[') {
		return a, false
	}
	return parseAddress(holder.Prefix() + m.To + rest)
}
