package applygraph

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
)

// altered returns a copy of s with the changes that keep accepts. keep may edit its argument, which is a copy.
func (s *Scenario) altered(keep func(*Change) bool) *Scenario {
	other := *s
	other.Changes = nil
	for _, c := range s.Changes {
		if copied := *c; keep(&copied) {
			other.Changes = append(other.Changes, &copied)
		}
	}
	return &other
}

// Assuming is the run if the state marks just those removed objects as create_before_destroy that flagged accepts.
func (s *Scenario) Assuming(flagged func(*Change) bool) *Scenario {
	return s.altered(func(c *Change) bool {
		c.assumed = new(flagged(c))
		return true
	})
}

// WithoutRefresh is the run with -refresh=false, which goes by the stored dependencies alone.
func (s *Scenario) WithoutRefresh() *Scenario {
	return s.altered(func(c *Change) bool {
		if c.Object != nil && c.Address.Mode == engineio.Managed {
			c.refreshed, c.merged = false, nil
		}
		return true
	})
}

// WithFlags is the run after create_before_destroy is added to some resources, or taken from them.
func (s *Scenario) WithFlags(blocks []engineio.Block, on bool) *Scenario {
	edited := *s.Config
	edited.flagged = slices.DeleteFunc(slices.Clone(s.flagged), func(n *graph.Node) bool { return slices.Contains(blocks, engineio.Block(n.Address)) })
	for _, b := range blocks {
		if on {
			edited.flagged = append(edited.flagged, s.Node(b))
		}
	}
	other := s.altered(func(c *Change) bool {
		if op := edited.replacement(c.Block); c.Writes() && c.Destroys() && op != s.replacement(c.Block) {
			c.Op = op
		}
		return true
	})
	other.Config = &edited
	return other
}

// Settled is the run once an apply has stored the configuration's dependencies in place of the old ones.
func (s *Scenario) Settled() *Scenario {
	return s.altered(func(c *Change) bool {
		c.stored, c.merged = nil, nil
		return c.refreshed
	})
}

// AfterFlagging is the run once the earlier configuration has been applied with
// create_before_destroy on one resource, so that the state marks it and all that it used.
func (s *Scenario) AfterFlagging(flagged *Change) *Scenario {
	marked := map[engineio.Block]bool{flagged.Object.Address.Block(): true}
	for _, used := range flagged.stored {
		marked[used] = true
	}
	return s.altered(func(c *Change) bool {
		if c.Object != nil && marked[c.Object.Address.Block()] {
			object := *c.Object
			object.CreateBeforeDestroy, c.Object = true, &object
		}
		return true
	})
}

// Without is the run once some objects have been taken out of the state by hand.
func (s *Scenario) Without(gone []*Change) *Scenario {
	addresses := map[engineio.Address]bool{}
	for _, c := range gone {
		addresses[c.Address] = true
	}
	return s.altered(func(c *Change) bool { return !addresses[c.Address] })
}

// WithoutActions is the run once a resource's actions come after its change.
func (s *Scenario) WithoutActions(b engineio.Block) *Scenario {
	other := *s
	other.invocations = slices.DeleteFunc(slices.Clone(s.invocations), func(in engineio.Invocation) bool { return in.TriggeredBy.Block() == b })
	return &other
}

// WithoutEdges is the run once some references are gone from the configuration.
func (s *Scenario) WithoutEdges(edges []*graph.Edge) *Scenario {
	other := s.altered(func(c *Change) bool {
		c.merged = nil
		return true
	})
	other.cut = map[*graph.Edge]bool{}
	for _, edge := range edges {
		other.cut[edge] = true
	}
	return other
}

// WithReference is the run once a provider also reads a resource.
func (s *Scenario) WithReference(provider, resource *graph.Node) *Scenario {
	other := *s
	other.added = &graph.Edge{Dependent: provider, Dependency: resource, Evidence: []graph.Evidence{{Kind: graph.Reference}}}
	return &other
}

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
	return s.split(func(c *Change) bool {
		whole := c.Address
		whole.Key = ""
		n := s.Node(c.Block)
		if n == nil {
			n = s.Graph.Lookup(string(c.Address.Module.Unkeyed()) + " (end)")
		}
		return named[c.Address] || named[whole] || reached[n]
	})
}
