package moved

import "github.com/tfknot/tfknot/internal/engineio"

// index holds moves by the places of their ends, so that thousands of them need not all be compared with each other.
type index struct {
	// ending are the moves with an end right here.
	ending []*move
	below  map[string]map[engineio.Key]*index
}

func (x *index) add(p place, m *move) {
	for _, each := range p {
		if x.below == nil {
			x.below = map[string]map[engineio.Key]*index{}
		}
		if x.below[each.name] == nil {
			x.below[each.name] = map[engineio.Key]*index{}
		}
		if x.below[each.name][each.key] == nil {
			x.below[each.name][each.key] = &index{}
		}
		x = x.below[each.name][each.key]
	}
	x.ending = append(x.ending, m)
}

// around adds to found, in no order, the moves with an end that p starts with.
func (x *index) around(p place, found []*move) []*move {
	if x == nil {
		return found
	}
	if found = append(found, x.ending...); len(p) == 0 {
		return found
	}
	keys := x.below[p[0].name]
	if p[0].key != anyKey {
		return keys[anyKey].around(p[1:], keys[p[0].key].around(p[1:], found))
	}
	for _, next := range keys {
		found = next.around(p[1:], found)
	}
	return found
}
