package knot

import "iter"

// Trails finds shortest ways from one spot to a goal, in a graph that it discovers as it goes.
// It looks at each spot once however many questions reach it, and does not recurse.
type Trails[S comparable, M any] struct {
	// Explore returns the moves out of a spot, or reports that it is a goal.
	Explore func(S) (moves []Move[S, M], goal bool)
	seen    map[S]*Trail[S, M]
}

// Move leads to a spot, by whatever its user wants to know of the step.
type Move[S comparable, M any] struct {
	To S
	By M
}

// Trail is the way from one spot to a goal.
type Trail[S comparable, M any] struct {
	spot S
	// goal is nil unless one can be reached. next is then the way on, or nil at the goal.
	goal, next *Trail[S, M]
	by         M
}

// Seen returns how many spots have been met.
func (t *Trails[S, M]) Seen() int { return len(t.seen) }

// From returns the way from a spot to the nearest goal, or nil if there is none.
func (t *Trails[S, M]) From(start S) *Trail[S, M] {
	if t.seen == nil {
		t.seen = map[S]*Trail[S, M]{}
	}
	type arrival struct {
		from *Trail[S, M]
		by   M
	}
	var fresh, leading []*Trail[S, M]
	arrivals := map[*Trail[S, M]][]arrival{}
	visit := func(spot S) *Trail[S, M] {
		if t.seen[spot] == nil {
			t.seen[spot] = &Trail[S, M]{spot: spot}
			fresh = append(fresh, t.seen[spot])
		}
		return t.seen[spot]
	}
	first := visit(start)
	for i := 0; i < len(fresh); i++ {
		here := fresh[i]
		moves, goal := t.Explore(here.spot)
		if goal {
			here.goal, leading = here, append(leading, here)
			continue
		}
		for _, m := range moves {
			to := visit(m.To)
			if to.goal != nil && len(arrivals[to]) == 0 {
				leading = append(leading, to)
			}
			arrivals[to] = append(arrivals[to], arrival{here, m.By})
		}
	}
	for i := 0; i < len(leading); i++ {
		for _, a := range arrivals[leading[i]] {
			if on := leading[i]; a.from.goal == nil {
				a.from.next, a.from.goal, a.from.by = on, on.goal, a.by
				leading = append(leading, a.from)
			}
		}
	}
	if first.goal == nil {
		return nil
	}
	return first
}

// Goal returns the spot at which the trail ends.
func (t *Trail[S, M]) Goal() S { return t.goal.spot }

// Moves yields the steps to the goal.
func (t *Trail[S, M]) Moves() iter.Seq[M] {
	return func(yield func(M) bool) {
		for at := t; at.next != nil && yield(at.by); {
			at = at.next
		}
	}
}
