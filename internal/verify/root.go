// Package verify judges an edit by comparing the configuration before and after it, in every root that reads an edited file.
// It does not know what made the edit. What it cannot prove needs care, and what it knows to do harm it refuses.
package verify

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/workspace"
	"github.com/tfknot/tfknot/loader"
)

// Root is a configuration that edits are held against. It is safe for concurrent use.
type Root struct {
	Tree  *config.Tree
	Graph *graph.Graph
	// State is what is deployed, or nil. It is set before the root is used.
	State *engineio.State

	// cycleOf gives each member's cycle, by address.
	cycleOf  map[string]*graph.Cycle
	dangling map[danglingName]bool
	// depths gives, by a node's ID, the longest chain that it waits for. No node waits for a deeper one.
	depths func() []int
	// flagged gives the resources that set create_before_destroy.
	flagged func() []*graph.Node
	// These are the same for every edit, and costly.
	workedOut workspace.Once[config.Decl, workedOut]
	meant     workspace.Once[*graph.Node, []wait]
}

// danglingName identifies a name that leads nowhere, wherever its line moves.
type danglingName struct{ scope, module, name string }

func nameOf(d config.Dangling) danglingName {
	return danglingName{d.In.Scope.Path, d.Module.Dir, d.Name}
}

// NewRoot takes a configuration with what linking it gave.
func NewRoot(tree *config.Tree, g *graph.Graph, cycles []*graph.Cycle, dangling []config.Dangling) *Root {
	r := &Root{Tree: tree, Graph: g, cycleOf: map[string]*graph.Cycle{}, dangling: map[danglingName]bool{}}
	for _, cycle := range cycles {
		for _, n := range cycle.Members {
			r.cycleOf[n.Address] = cycle
		}
	}
	for _, d := range dangling {
		r.dangling[nameOf(d)] = true
	}
	r.depths = sync.OnceValue(func() []int { return depths(g) })
	r.flagged = sync.OnceValue(r.creatingFirst)
	return r
}

// Link builds the graph of a configuration, and returns both as a Root.
func Link(tree *config.Tree) *Root {
	g, dangling := loader.Link(tree)
	return NewRoot(tree, g, g.Cycles(), dangling)
}

// CycleOf returns the cycle that the node with an address is in, or nil.
func (r *Root) CycleOf(address string) *graph.Cycle { return r.cycleOf[address] }

// nodes returns the nodes that a block has in the root's graph. A call has its start, its end and its inputs.
func (r *Root) nodes(d config.Decl) []*graph.Node {
	addresses := []string{d.Address()}
	switch d.Kind {
	case config.Call:
		addresses = []string{d.Address() + config.StartSuffix, d.Address() + config.EndSuffix}
		if called := r.Tree.Scope(d.Address()); called != nil && called.Module != nil {
			for _, b := range called.Module.OfKind(graph.Variable) {
				addresses = append(addresses, called.Address(b.Name))
			}
		}
	case config.Import:
		if to := d.Arg("to"); to != nil {
			addresses = []string{config.Address(to.Expr)}
		}
	}
	var nodes []*graph.Node
	for _, address := range addresses {
		if n := r.Graph.Lookup(address); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// counterpart returns the block that has the same address in another tree. Its Block is nil if there is none.
// An import has no address, and goes by its target.
func counterpart(tree *config.Tree, d config.Decl) config.Decl {
	if d.Kind != config.Import {
		return syntax.DeclAt(tree, d.Scope.Path, d.Name)
	}
	if s := tree.Scope(d.Scope.Path); s != nil && s.Module != nil {
		for _, b := range s.Module.Imports {
			if other := (config.Decl{Scope: s, Block: b}); written(other, "to") == written(d, "to") {
				return other
			}
		}
	}
	return config.Decl{}
}

// written returns the source of an argument without its spaces, or nothing if the block lacks it.
func written(d config.Decl, name string) string {
	if arg := d.Arg(name); arg != nil {
		return strings.Join(strings.Fields(syntax.ArgSource(d, arg)), "")
	}
	return ""
}

// isJoint reports whether a node only hands on values and waits.
func isJoint(n *graph.Node) bool {
	return n.Kind.IsValue() || n.Kind == graph.ModuleStart || n.Kind == graph.ModuleEnd
}

// dependents returns all that waits for some nodes with nothing but joints between, in the order of the graph.
func dependents(starts []*graph.Node) []*graph.Node {
	walk := knot.Downstream(nil)
	walk.Passes = isJoint
	return slices.SortedFunc(walk.Beyond(starts...), byID)
}

func byID(a, b *graph.Node) int { return cmp.Compare(a.ID(), b.ID()) }

var say = result.Say
