package destroy

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/moved"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Applied is an earlier version of the files. The state is taken to be what applying it leaves.
type Applied struct {
	Tree  *config.Tree
	Graph *graph.Graph
	// Forecast returns a test of whether the present files may replace a resource, given what each of their nodes was.
	Forecast func(earlier func(*graph.Node) config.Decl) func(*graph.Node) bool
}

// Since warns of the cycles that the change from an applied version ends in, if it replaces what it may.
// state may be nil. If it is not, it has the last word on what each object remembers.
func (f Files) Since(applied Applied, state *engineio.State) []*result.Finding {
	if !applied.losesOrder(f) {
		return nil
	}
	c := versions{now: newConfig(f.Tree), before: newConfig(applied.Tree), origins: map[engineio.Block]*graph.Node{}}
	c.derive()
	c.mayReplace = applied.Forecast(c.earlier)
	var findings []*result.Finding
	run := c.run(state)
	for _, cycle := range run.Cycles() {
		found := teller{scenario: run, sources: f.Sources, narrate: f.Narrate}.warning(cycle)
		if found != nil && !slices.ContainsFunc(findings, func(other *result.Finding) bool { return other.ID == found.ID }) {
			findings = append(findings, found)
		}
	}
	return findings
}

// losesOrder reports whether the state can remember anything that the files no longer say. Few changes get past it.
func (a Applied) losesOrder(now Files) bool {
	for _, old := range a.Graph.All() {
		n := now.Graph.Lookup(old.Address)
		if n == nil {
			return true
		}
		if is, was := now.Tree.Decl(n), a.Tree.Decl(old); is.Block != nil && was.Block != nil && !SameInstances(is, was) {
			return true
		}
		kept := make(map[string]bool, len(n.Out()))
		for _, edge := range n.Out() {
			kept[edge.Dependency.Address] = true
		}
		if slices.ContainsFunc(old.Out(), func(e *graph.Edge) bool { return !kept[e.Dependency.Address] }) {
			return true
		}
	}
	return !slices.Equal(MovesOf(a.Tree), MovesOf(now.Tree))
}

// versions is two versions of a configuration, and the objects that the earlier one made.
type versions struct {
	now, before *Config
	// derived has no dependencies or flags, since few objects need theirs.
	derived engineio.State
	// origins has the earlier resource whose objects each present one holds.
	origins    map[engineio.Block]*graph.Node
	mayReplace func(*graph.Node) bool
}

func (c *versions) derive() {
	movesByKey := slices.ContainsFunc(c.now.moves, func(m engineio.Move) bool { return strings.Contains(m.From, "[") })
	for _, n := range c.before.Graph.All() {
		d := c.before.Tree.Decl(n)
		if n.Kind != graph.Resource || d.Block == nil || !d.MayExist() {
			continue
		}
		addresses, known := instancesOf(d)
		for _, a := range addresses {
			moved := c.now.moves.Apply(a).Block()
			if c.origins[moved] == nil || moved == a.Block() {
				c.origins[moved] = n
			}
			if known || !movesByKey { // a made-up key would miss its move
				c.derived.Objects = append(c.derived.Objects, engineio.Object{Address: a})
			}
		}
	}
}

func (c *versions) earlier(n *graph.Node) config.Decl {
	old := c.origins[engineio.Block(n.Address)]
	if n.Kind != graph.Resource {
		old = c.before.Graph.Lookup(n.Address)
	}
	if old == nil {
		return config.Decl{}
	}
	return c.before.Tree.Decl(old)
}

// fate returns what the change does to the object that an address now names, or nothing unless it may go.
func (c *versions) fate(a engineio.Address, o *engineio.Object) engineio.Op {
	n := c.now.Node(a.Block())
	switch {
	case c.now.Unread(a.Module) != "" || c.before.Node(o.Address.Block()) == nil:
		return ""
	case n == nil && c.now.forgets(a.Block()):
		return engineio.ForgetOnly
	case n == nil:
		return engineio.Delete
	}
	addresses, known := instancesOf(c.now.Tree.Decl(n))
	_, knownBefore := instancesOf(c.before.Tree.Decl(c.before.Node(o.Address.Block())))
	switch stays := slices.Contains(addresses, a); {
	case !stays && known && (knownBefore || len(addresses) == 0):
		return engineio.Delete
	case (stays || !known) && c.mayReplace(n):
		return engineio.Replace
	}
	return ""
}

// run is the plan that replaces all that the change may, cut down to the objects that can be on a loop.
func (c *versions) run(state *engineio.State) *Scenario {
	s := &Scenario{Config: c.now, Whole: true, HasState: true}
	derived := state == nil
	if derived {
		state = &c.derived
	}
	stored, _ := c.now.index(state)
	for id, o := range stored {
		if id.deposed != "" || id.address.Mode != engineio.Managed {
			continue
		}
		if op := c.fate(id.address, o); op != "" {
			if derived {
				c.remember(o)
			}
			s.Changes = append(s.Changes, c.now.change(stored, id.address, "", op))
		}
	}
	s.sort()
	onLoop := c.atOdds(s.Changes)
	return s.altered(func(c *Change) bool { return onLoop[c.Block] })
}

// remember gives an object what the earlier files would have stored with it.
func (c *versions) remember(o *engineio.Object) {
	block := o.Address.Block()
	o.Dependencies, o.CreateBeforeDestroy = c.before.dependencies(block), len(c.before.FlaggedBy(block)) > 0
	o.Provider = (&Scenario{Config: c.before}).providerFor(&Change{Address: o.Address, Block: block})
}

// atOdds returns both ends of each remembered dependency that the files no longer have, or that a removal ends.
// Dependencies are transitive,
// so a loop needs no other resource. What an unread module could still join, or could have marked, is left out.
func (c *versions) atOdds(changes []*Change) map[engineio.Block]bool {
	var sealed []*graph.Node
	for _, n := range c.before.Graph.All() {
		if c.before.Unread(engineio.Module(n.Module)) != "" {
			sealed = append(sealed, n)
		}
	}
	mayBeMarked := knot.Reach(sealed, nil)
	leaves, written, removed := map[engineio.Block]bool{}, map[engineio.Block]bool{}, map[engineio.Block]bool{}
	for _, change := range changes {
		unsure := change.Removed() && !change.Object.CreateBeforeDestroy && mayBeMarked[c.before.Node(change.Object.Address.Block())]
		leaves[change.Block], written[change.Block] = leaves[change.Block] || !unsure, written[change.Block] || change.Writes()
		removed[change.Block] = removed[change.Block] || !change.Writes()
	}
	ends, done := map[engineio.Block]bool{}, map[[2]engineio.Block]bool{}
	for _, user := range changes {
		key := [2]engineio.Block{user.Block, user.Object.Address.Block()}
		if done[key] || !leaves[user.Block] {
			continue
		}
		done[key] = true
		var mayReach map[*graph.Node]bool
		for _, used := range user.stored {
			if !leaves[used] || !written[used] && !written[user.Block] && used != user.Block {
				continue
			}
			if n := c.now.Node(user.Block); n != nil && !removed[user.Block] && !removed[used] && used != user.Block {
				if mayReach == nil {
					mayReach = knot.Reach([]*graph.Node{n}, nil)
				}
				if mayReach[c.now.Node(used)] {
					continue
				}
			}
			ends[user.Block], ends[used] = true, true
		}
	}
	return ends
}

// forgets reports whether a removed block keeps the objects of a resource from being destroyed.
func (c *Config) forgets(b engineio.Block) bool {
	for removed := range syntax.Decls(c.Tree, config.Removed) {
		if !strings.HasPrefix(string(b)+".", removed.Scope.Address(moved.AddressIn(removed.Arg("from")))+".") {
			continue
		}
		if arg := removed.Lifecycle("destroy"); arg != nil {
			return !removed.Scope.Value(arg.Expr).RawEquals(cty.True)
		}
		return c.Tree.Engine == config.Tofu
	}
	return false
}
