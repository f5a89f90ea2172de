package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/workspace"
	"github.com/tfknot/tfknot/loader"
)

// Trial is a root with an edit applied in memory. Everything in it loads, no name newly leads nowhere, and no cycle is new.
type Trial struct {
	Tree    *config.Tree
	Changes workspace.Changes

	root    *Root
	watched []*graph.Cycle
	left    map[*graph.Cycle][]*graph.Cycle
	// edited are the blocks that are new or differ, at every place where their module is called. gone are in the root's tree.
	edited, gone []config.Decl
	// touched are the nodes of all those in the root's graph.
	touched []*graph.Node
	// linked is the graph of the edited blocks, of what read those that are gone, and of the watched cycles.
	linked *graph.Graph
	// shallowest is the least depth at which the graph can have changed.
	shallowest int
	// own is the verdict in this root alone, once there is one.
	own *Verdict
}

// Try applies an edit, and looks at what it leaves of some cycles. It returns nil if the edit breaks anything.
// The trial's tree is a draft, which can be edited further only inside its blocks.
func (r *Root) Try(changes workspace.Changes, watched ...*graph.Cycle) *Trial {
	return r.try(r.Tree.Drafted(changes.Texts()), changes, watched)
}

// Exact returns the same trial, with a tree that can be edited further.
func (t *Trial) Exact() *Trial {
	return t.root.try(t.root.Tree.Edited(t.Changes.Texts()), t.Changes, t.watched)
}

// Left returns what remains of one of the watched cycles.
func (t *Trial) Left(cycle *graph.Cycle) []*graph.Cycle { return t.left[cycle] }

// try links only what the edit can have touched. A new cycle needs a new edge, and a new edge starts or ends
// at a block that is new or edited, or lies inside a call that is.
func (r *Root) try(tree *config.Tree, changes workspace.Changes, watched []*graph.Cycle) *Trial {
	if faults(tree) > faults(r.Tree) {
		return nil
	}
	t := &Trial{Tree: tree, Changes: changes, root: r, watched: watched, shallowest: math.MaxInt}
	t.findEdited()
	if slices.ContainsFunc(t.edited, t.losesProvider) {
		return nil
	}
	var members []*graph.Node
	for _, cycle := range watched {
		members = append(members, cycle.Members...)
	}
	for _, d := range t.gone {
		for _, n := range r.nodes(d) {
			for _, edge := range n.In() {
				members = append(members, edge.Dependent)
			}
		}
	}
	for _, n := range slices.Concat(t.touched, members) {
		t.shallowest = min(t.shallowest, r.depths()[n.ID()])
	}
	g, dangling := t.link(members)
	t.linked = g
	if slices.ContainsFunc(dangling, func(d config.Dangling) bool { return !r.dangling[nameOf(d)] }) || !t.sort(g) {
		return nil
	}
	return t
}

func faults(tree *config.Tree) int { return len(tree.Diagnostics.Errs()) }

func (t *Trial) findEdited() {
	type difference struct{ changed, gone []*config.Block }
	differences := map[*config.Module]difference{}
	for _, s := range t.Tree.Scopes {
		was := t.root.Tree.Scope(s.Path)
		var d difference
		switch {
		case s.Module == nil || (was != nil && was.Module == s.Module):
			continue
		case was == nil || was.Module == nil:
			d.changed = s.Module.Blocks
		default:
			var known bool
			if d, known = differences[s.Module]; !known {
				d.changed, d.gone = s.Module.Changes(was.Module)
				differences[s.Module] = d
			}
		}
		for _, b := range d.changed {
			t.edited = append(t.edited, config.Decl{Scope: s, Block: b})
		}
		for _, b := range d.gone {
			t.gone = append(t.gone, config.Decl{Scope: was, Block: b})
		}
	}
	for _, s := range t.root.Tree.Scopes {
		for i := 0; s.Module != nil && t.Tree.Scope(s.Path) == nil && i < len(s.Module.Blocks); i++ {
			t.gone = append(t.gone, config.Decl{Scope: s, Block: s.Module.Blocks[i]})
		}
	}
	for _, d := range slices.Concat(t.edited, t.gone) {
		t.touched = append(t.touched, t.root.nodes(d)...)
	}
}

// link builds the graph of the edited blocks and of some nodes of the root's graph.
func (t *Trial) link(nodes []*graph.Node) (*graph.Graph, []config.Dangling) {
	blocks := slices.Clone(t.edited)
	for _, n := range nodes {
		if d := t.Tree.Decl(n); d.Block != nil {
			blocks = append(blocks, d)
		}
	}
	for _, d := range slices.Concat(t.edited, t.gone) {
		if s := t.Tree.Scope(d.Scope.Path); d.Kind == graph.Variable && s != nil && s.Parent != nil {
			blocks = append(blocks, s.CallDecl())
		}
	}
	return loader.LinkAround(t.Tree, blocks, func(n *graph.Node) bool { return t.settled(n.Address) != nil })
}

// settled returns the root's node with an address, if nothing that it waits for has changed.
func (t *Trial) settled(address string) *graph.Node {
	if n := t.root.Graph.Lookup(address); n != nil && t.root.depths()[n.ID()] < t.shallowest {
		return n
	}
	return nil
}

// sort files the cycles of the edited graph under the cycle that each is the remains of. It reports false if any is new.
// A possible one can have been hidden behind a certain one, and so counts only where such a one is watched.
func (t *Trial) sort(edited *graph.Graph) bool {
	t.left = map[*graph.Cycle][]*graph.Cycle{}
	for _, found := range edited.Cycles() {
		if !found.Certain && (len(t.watched) == 0 || t.watched[0].Certain) {
			continue
		}
		var origin *graph.Cycle
		grew := false
		for _, n := range found.Members {
			was := t.root.cycleOf[n.Address]
			if t.root.Graph.Lookup(n.Address) != nil && (was == nil || (origin != nil && origin != was)) {
				return false
			}
			origin, grew = cmp.Or(was, origin), grew || was == nil
		}
		// A block that the edit added may be caught in what remains of a watched cycle, but no other cycle may grow.
		if origin == nil || (grew && !slices.Contains(t.watched, origin)) {
			return false
		}
		t.left[origin] = append(t.left[origin], found)
	}
	return true
}

// losesProvider reports whether an edited block asks for a provider configuration that is not there, and did not before.
func (t *Trial) losesProvider(d config.Decl) bool {
	missing := func(d config.Decl) bool {
		_, found := d.Scope.Provider(d.Provider)
		return (d.UsesProvider() && !found) || slices.ContainsFunc(d.Passes, func(pass config.Pass) bool {
			_, found := d.Scope.Provider(pass.Outer)
			return !found
		})
	}
	was := counterpart(t.root.Tree, d)
	return missing(d) && (was.Block == nil || !missing(was))
}
