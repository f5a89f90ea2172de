package units

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
	"github.com/tfknot/tfknot/loader"
)

// Selection is the roots that an estate starts from.
type Selection struct {
	Members []Member
	// Searched are the folders in which every root was looked for. A dependency that leads elsewhere is followed.
	Searched []string
	// Here is the working folder, where ranges and the names of roots start.
	Here string
}

// Member is one root of an estate.
type Member struct {
	Dir, Name string
	// Tree is its code, if that has been loaded already.
	Tree *config.Tree
	// Template is true for a unit that only serves others. Its edges count, and its gaps and its code do not.
	Template bool
}

// Estate is some roots and the graph that they form. It is safe for concurrent use.
type Estate struct {
	Graph   *graph.Graph
	Sources *result.Sources

	reader  *Reader
	sel     Selection
	members []*member // by node ID
	byDir   map[string]*member
}

type member struct {
	Member
	node *graph.Node
	// unit is nil for a root that is not Terragrunt's.
	unit *Unit
	// links has dependency blocks first, and remote state last. unmatched are the reads of remote state that name no single root.
	links     []*link
	unmatched []*graph.Range
	// ownReads are the data sources that read the root's own state.
	ownReads []config.Decl
	// code is the graph inside the root, which only the members of cycles need.
	code func() *graph.Graph
}

// Estate builds the graph between some roots and all that they depend on.
func (r *Reader) Estate(sel Selection) *Estate {
	e := &Estate{Graph: &graph.Graph{}, reader: r, sel: sel, byDir: map[string]*member{}}
	for _, m := range parallel.Map(sel.Members, r.member) {
		e.admit(m)
	}
	for i := 0; i < len(e.members); i++ {
		for _, l := range e.members[i].links {
			if e.byDir[l.to] == nil && !e.searched(l.to) && r.Unit(l.to) != nil {
				e.admit(r.member(Member{Dir: l.to, Name: e.name(l.to)}))
			}
		}
	}
	slices.SortFunc(e.members, func(a, b *member) int { return cmp.Compare(a.Name, b.Name) })
	e.linkStates()

	files := map[*config.File]bool{}
	quoted := &config.Module{}
	for _, m := range e.members {
		m.node = e.Graph.Add(m.asNode())
		for _, f := range m.quoted() {
			if !files[f] {
				files[f], quoted.Files = true, append(quoted.Files, f)
			}
		}
	}
	e.Sources = result.NewSources(sel.Here, []*config.Module{quoted}, r.opts.Published)
	for _, m := range e.members {
		for _, l := range m.links {
			if to := e.byDir[l.to]; to != nil {
				e.Graph.Connect(m.node, to.node, graph.Evidence{Kind: l.kind, Range: l.at, Possible: l.possible || l.alone})
			}
		}
	}
	return e
}

func (e *Estate) admit(m *member) { e.members, e.byDir[m.Dir] = append(e.members, m), m }

func (r *Reader) member(given Member) *member {
	m := &member{Member: given, unit: r.Unit(given.Dir)}
	if m.unit != nil {
		m.links = slices.Clip(m.unit.links)
	}
	if m.Tree == nil && !m.Template {
		m.Tree = r.Tree(m.Dir)
	}
	m.code = sync.OnceValue(func() *graph.Graph { return codeOf(m.Tree) })
	return m
}

// codeOf returns the graph inside a root, or nil if a part of the root's own module was not read.
func codeOf(tree *config.Tree) *graph.Graph {
	if !isWhole(tree) {
		return nil
	}
	g, _ := loader.Link(tree)
	return g
}

// isWhole reports whether all of a root's own module was read. The tree may be nil.
func isWhole(tree *config.Tree) bool {
	if tree == nil || tree.TooLarge || tree.Diagnostics.HasErrors() {
		return false
	}
	return tree.Root.Unread == "" && (tree.Unit == nil || len(tree.Unit.Unread) == 0)
}

func (e *Estate) searched(dir string) bool {
	return slices.ContainsFunc(e.sel.Searched, func(top string) bool { return workspace.Within(top, dir) })
}

func (m *member) asNode() graph.Node {
	switch {
	case m.unit != nil && m.unit.own.copiedBy != nil:
		return graph.Node{Address: m.Name, Kind: graph.Unit, Range: new(config.Place(m.unit.own.copiedBy.block.DefRange()))}
	case m.unit != nil:
		return graph.Node{Address: m.Name, Kind: graph.Unit, Range: new(startOf(m.unit.own.File))}
	case m.Tree != nil && len(m.Tree.Root.Module.Files) > 0:
		return graph.Node{Address: m.Name, Kind: graph.Root, Range: new(startOf(m.Tree.Root.Module.Files[0]))}
	}
	return graph.Node{Address: m.Name, Kind: graph.Root}
}

// quoted returns the files that hold the member's node and edges.
func (m *member) quoted() (files []*config.File) {
	if m.unit != nil {
		files = m.unit.quoted()
	} else if m.Tree != nil {
		files = slices.Clip(m.Tree.Root.Module.Files[:min(len(m.Tree.Root.Module.Files), 1)])
	}
	for _, l := range m.links {
		if l.reader.Block != nil {
			files = append(files, l.reader.File)
		}
	}
	return files
}

func (e *Estate) member(n *graph.Node) *member { return e.members[e.Graph.Lookup(n.Address).ID()] }

// Dir returns the absolute path of the root behind a node.
func (e *Estate) Dir(n *graph.Node) string { return e.member(n).Dir }

// linksOf returns the lines that make an edge, the most binding first.
func (e *Estate) linksOf(edge *graph.Edge) []*link {
	to := e.member(edge.Dependency).Dir
	return slices.DeleteFunc(slices.Clone(e.member(edge.Dependent).links), func(l *link) bool { return l.to != to })
}

// Result returns the estate's units and edges. The rest is left to the caller.
func (e *Estate) Result() *result.Estate {
	b := &result.Estate{Units: make([]result.Unit, len(e.members))}
	for i, m := range e.members {
		b.Units[i] = result.Unit{Dir: m.Name, Kind: m.node.Kind}
		for _, at := range m.unmatched {
			b.Unmatched = append(b.Unmatched, result.Unmatched{From: m.Name, Range: e.Sources.Locate(at)})
		}
		for _, l := range m.links {
			if l.alone {
				continue
			}
			uses := m.uses(l)
			allUsesSeen := l.kind != graph.RemoteState || (isWhole(m.Tree) && m.Tree.IsWhole())
			edge := result.Edge{
				From: m.Name, To: e.name(l.to), Kind: l.kind, Outputs: outputsOf(uses), Ordering: len(uses) == 0 && allUsesSeen,
				Assumed: len(l.assumed) > 0 || (l.possible && l.kind != graph.RemoteState), Range: e.Sources.Locate(l.at),
			}
			if in := l.include(); in != nil {
				edge.Include = e.Sources.Locate(new(config.Place(in.block.DefRange())))
			}
			b.Edges = append(b.Edges, edge)
		}
	}
	return b
}

func (e *Estate) name(dir string) string {
	if m := e.byDir[dir]; m != nil {
		return m.Name
	}
	return relative(e.sel.Here, dir)
}

// Unsure returns the roots of which not every dependency is known.
func (e *Estate) Unsure() []string {
	var names []string
	for _, m := range e.members {
		if !m.Template && (m.Tree == nil || (m.unit != nil && m.unit.unsure) || (m.unit == nil && m.Tree.Diagnostics.HasErrors())) {
			names = append(names, m.Name)
		}
	}
	return names
}

// Assumed returns the environment variables and feature flags whose defaults have decided a dependency, in order.
func (e *Estate) Assumed() (names []string) {
	for _, m := range e.members {
		if m.unit != nil && !m.Template {
			names = append(names, m.unit.assumed...)
		}
	}
	return sortedSet(names)
}
