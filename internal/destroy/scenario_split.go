package destroy

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
)

// Split is one run's changes spread over two applies.
type Split struct {
	First, Second *Scenario
	// Deferred are the changes that the first apply leaves undone.
	Deferred []*Change
}

// Early returns an object that the first apply destroys while the state says that one
// with a deferred change uses it, and that user. A single apply would never do so.
func (p Split) Early() (destroyed, user *Change) {
	destroys := map[engineio.Block]*Change{}
	for _, c := range p.First.Changes {
		if c.Destroys() && c.Deposed == "" {
			destroys[c.Block] = c
		}
	}
	for _, c := range p.Deferred {
		for _, used := range c.stored {
			if destroys[used] != nil {
				return destroys[used], c
			}
		}
	}
	return nil, nil
}

func (s *Scenario) split(first func(*Change) bool) Split {
	rest := s.altered(func(c *Change) bool { return !first(c) })
	return Split{First: s.altered(first), Second: rest, Deferred: rest.Changes}
}

// CanHold reports whether ignore_changes would keep a change from happening.
func (s *Scenario) CanHold(c *Change) bool {
	block, scope := s.Declaration(c.Block)
	return block != nil && !scope.Installed && block.Lifecycle("replace_triggered_by") == nil &&
		c.Writes() && c.Address.Mode == engineio.Managed && c.Object != nil && !c.Object.Tainted
}

// Holding splits the run by leaving some resources unchanged in the first apply.
// That apply stores their present dependencies, so the second starts from a state that agrees with the files.
func (s *Scenario) Holding(blocks []engineio.Block) Split {
	p := s.split(func(c *Change) bool { return !slices.Contains(blocks, c.Block) || !s.CanHold(c) })
	p.Second = s.altered(func(c *Change) bool {
		c.stored, c.merged = nil, nil
		return c.Writes() && slices.ContainsFunc(blocks, func(b engineio.Block) bool { return b == c.Block || s.Reaches(c.Block, b) })
	})
	return p
}

// Target is how -target names a change: a removed object alone, else its resource in its module instance.
func (c *Change) Target() engineio.Address {
	a := c.Address
	if !c.Removed() {
		a.Key = ""
	}
	return a
}

// Targeting splits the run with -target, which takes along all that the targets reach.
func (s *Scenario) Targeting(targets []*Change) Split {
	named := map[engineio.Address]bool{}
	var starts []*graph.Node
	for _, c := range targets {
		named[c.Target()] = true
		if n := s.Node(c.Block); n != nil {
			starts = append(starts, n)
			continue
		}
		for _, n := range []*graph.Node{s.provider(s.providerFor(c)), s.Graph.Lookup(string(c.Address.Module.Unkeyed()) + " (start)")} {
			if n != nil {
				starts = append(starts, n)
			}
		}
	}
	reached := knot.Reach(starts, nil)
	targeted := func(c *Change) bool {
		whole := c.Address
		whole.Key = ""
		return named[c.Address] || named[whole]
	}
	p := s.split(func(c *Change) bool {
		return targeted(c) || reached[cmp.Or(s.Node(c.Block), s.Graph.Lookup(string(c.Address.Module.Unkeyed())+" (end)"))]
	})
	p.Second.Changes = slices.Concat(p.Second.Changes, p.First.passedOver(targeted))
	p.Second.sort()
	return p
}

// passedOver returns what a targeted run plans and then does not do, because no target waits for it:
// the other instances of a resource that is read by a literal key, and the old half of a create_before_destroy.
func (s *Scenario) passedOver(targeted func(*Change) bool) []*Change {
	w := weave(turnAll(s.build().steps()))
	var starts []*Member
	for _, out := range w {
		if len(out) > 0 && out[0].From.Change != nil && targeted(out[0].From.Change) {
			starts = append(starts, out[0].From)
		}
	}
	written, destroyed := map[*Change]bool{}, map[*Change]bool{}
	for m := range w.walk().Reach(starts...) {
		for _, done := range append([]*Member{m}, m.siblings...) {
			written[done.Change] = written[done.Change] || !done.Leaves()
			destroyed[done.Change] = destroyed[done.Change] || done.Leaves()
		}
	}
	var left []*Change
	for _, c := range s.Changes {
		switch {
		case targeted(c):
		case !written[c] && !destroyed[c]:
			left = append(left, c)
		case c.Op == engineio.CreateThenDelete && !destroyed[c]:
			left = append(left, &Change{Address: c.Address, Block: c.Block, Op: engineio.Delete, Deposed: "new", Object: c.Object, refreshed: true})
		}
	}
	return left
}
