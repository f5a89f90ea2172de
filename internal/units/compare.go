package units

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Difference is what reading Terragrunt's files again after an edit has shown.
type Difference struct {
	// Broken is true if a unit has gained an edge or an error, or lost a value that it uses.
	Broken bool
	// Remains is true if some of the cycle's members still wait for each other.
	Remains bool
	// Bystanders are the units outside the cycle that lose a dependency.
	Bystanders []string
	// Incomplete is true if not every unit could be looked at.
	Incomplete bool
}

// Edited returns the estate as it would be after changes to Terragrunt's files.
func (e *Estate) Edited(changes workspace.Changes) *Estate {
	return e.reader.edited(changes).Estate(e.sel)
}

// Compare reads every unit of the repository that is made from an edited file again.
func (a *Account) Compare(changes workspace.Changes) (found Difference) {
	e, edited := a.estate, a.estate.reader.edited(changes)
	units, complete := a.neighbours(changes)
	found.Incomplete = !complete
	for _, u := range units {
		m, after := e.byDir[u.Dir], edited.Unit(u.Dir)
		if m == nil {
			m = e.reader.member(Member{Dir: u.Dir, Name: e.name(u.Dir)})
		}
		// read_terragrunt_config hands on a file's dependencies and inputs, to who knows where.
		losesBorrowed := slices.ContainsFunc(changes, func(c workspace.Change) bool {
			was := e.reader.document(c.Path)
			return slices.Contains(u.Inputs(), c.Path) && !m.includes(was) && edited.document(c.Path).entries() < was.entries()
		})
		lost := without(u.links, after.links)
		losesValue := slices.ContainsFunc(lost, func(l *link) bool { return !l.shadowed && !l.disabled && !idle(m.flows(l)) })
		gains := len(without(after.links, u.links)) > 0 || (after.unsure && !u.unsure)
		if losesBorrowed || losesValue || gains || slices.ContainsFunc(lost, after.lacksMock) {
			return Difference{Broken: true}
		}
		if len(lost) > 0 && !slices.Contains(a.Set.Members, m.node) {
			found.Bystanders = append(found.Bystanders, m.Name)
		}
	}
	found.Remains = a.remains(edited)
	return found
}

// lacksMock reports whether a unit still reads something of a dependency that is off, and the mocks do not have it.
func (u *Unit) lacksMock(l *link) bool {
	if l.kind != graph.Dependency || l.shadowed || l.disabled {
		return false
	}
	return slices.ContainsFunc(u.uses(label(l.block)), func(read use) bool {
		return read.output != "" && !leadsInto(argument(l.block, "mock_outputs"), read.steps)
	})
}

// entries counts the dependencies that a file writes out, whether or not they are enabled.
func (d *document) entries() int {
	count := len(d.blocks("dependency"))
	for _, block := range d.blocks("dependencies") {
		if paths, written := argument(block, "paths").(*hclsyntax.TupleConsExpr); written {
			count += len(paths.Exprs)
		}
	}
	return count
}

// Touched returns the names of the roots that are made from any edited file.
func (a *Account) Touched(changes workspace.Changes) (names []string) {
	units, _ := a.neighbours(changes)
	for _, u := range units {
		names = append(names, a.estate.name(u.Dir))
	}
	return names
}

// neighbours returns the units that are made from any of some files, and whether all could be looked for.
func (a *Account) neighbours(changes workspace.Changes) (units []*Unit, complete bool) {
	r := a.estate.reader
	top := a.estate.Dir(a.Set.Members[0])
	var dirs []string
	for _, n := range a.Set.Members {
		dirs = append(dirs, a.estate.Dir(n))
	}
	for _, change := range changes {
		top = workspace.Common(top, filepath.Dir(change.Path))
	}
	top = cmp.Or(r.files.Top(top), workspace.Common(top, dirs...))
	all, members := r.indexes.Get(top, func() fileIndex { return r.indexBelow(top) }), r.index(dirs)
	for _, change := range changes {
		units = slices.Concat(units, all.units[change.Path], members.units[change.Path])
	}
	slices.SortFunc(units, func(a, b *Unit) int { return cmp.Compare(a.Dir, b.Dir) })
	return slices.Compact(units), all.complete && members.complete
}

// fileIndex gives the units that are made from each file. It is complete if every unit and include could be read.
type fileIndex struct {
	units    map[string][]*Unit
	complete bool
}

func (r *Reader) indexBelow(top string) fileIndex {
	survey := r.Find(top, nil)
	var dirs []string
	for _, name := range survey.Roots {
		if !survey.Templates[name] {
			dirs = append(dirs, filepath.Join(top, name))
		}
	}
	index := r.index(dirs)
	index.complete = index.complete && len(survey.Stacks) == 0
	return index
}

func (r *Reader) index(dirs []string) fileIndex {
	index := fileIndex{units: map[string][]*Unit{}, complete: true}
	for _, u := range parallel.Map(dirs, r.Unit) {
		if u == nil {
			continue
		}
		if slices.ContainsFunc(u.own.includes, func(in *include) bool { return in.scope == nil }) {
			index.complete = false
		}
		for _, file := range u.Inputs() {
			index.units[file] = append(index.units[file], u)
		}
	}
	return index
}

// without returns the links that have no counterpart among some others.
func without(links, others []*link) []*link {
	return slices.DeleteFunc(slices.Clone(links), func(l *link) bool {
		return slices.ContainsFunc(others, func(o *link) bool { return o.to == l.to && o.kind == l.kind && label(o.block) == label(l.block) })
	})
}

// remains reports whether any of the cycle's members still wait for each other, as a reader of the edited files sees them.
func (a *Account) remains(edited *Reader) bool {
	g := &graph.Graph{}
	for _, n := range a.Set.Members {
		g.Add(graph.Node{Address: a.estate.Dir(n)})
	}
	for _, n := range g.All() {
		for _, l := range edited.Unit(n.Address).links {
			if to := g.Lookup(l.to); to != nil && !l.alone && !l.possible {
				g.Connect(n, to, graph.Evidence{Kind: l.kind})
			}
		}
	}
	return len(g.Cycles()) > 0
}

// isGenerated reports whether a file lies where a stack puts its copies.
func isGenerated(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), stackFolder)
}
