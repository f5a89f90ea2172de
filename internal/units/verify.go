package units

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// proof is what reading the edited files again has shown.
type proof struct {
	// ends is true if the cycle is gone, and no unit has gained an edge or an error, or lost a value that it uses.
	ends bool
	// remark says what else the edit touches, or may.
	remark result.Prose
}

// Edited returns the estate as it would be after changes to Terragrunt's files.
func (e *Estate) Edited(changes workspace.Changes) *Estate {
	return e.reader.edited(changes).Estate(e.sel)
}

// verify reads every unit of the repository that is made from an edited file again. removes is true if a block may have gone.
func (a *Account) verify(changes workspace.Changes, removes bool) (p proof) {
	e, edited := a.estate, a.estate.reader.edited(changes)
	units, complete := a.neighbours(changes)
	if !complete {
		p.remark = "Not every unit of the repository could be read, so check those that read the same files."
	}
	var others []string
	for _, u := range units {
		m, after := e.byDir[u.Dir], edited.Unit(u.Dir)
		if m == nil {
			m = e.reader.member(Member{Dir: u.Dir, Name: e.sel.Name(u.Dir)})
		}
		// read_terragrunt_config hands on a file's dependencies and inputs, to who knows where.
		borrows := slices.ContainsFunc(changes, func(c workspace.Change) bool {
			return slices.Contains(u.Inputs(), c.Path) && !m.includes(e.reader.document(c.Path))
		})
		lost := without(u.links, after.links)
		if (removes && borrows) || (after.unsure && !u.unsure) || len(without(after.links, u.links)) > 0 ||
			slices.ContainsFunc(lost, func(l *link) bool { return !l.shadowed && !l.disabled && !idle(m.flows(l)) }) {
			return proof{}
		}
		if len(lost) > 0 && !slices.Contains(a.Set.Members, m.node) {
			others = append(others, m.Name)
		}
	}
	if len(others) > 0 {
		p.remark = result.Sentences(p.remark, say("The same lines serve %s, where the dependency goes too.", result.Names(others, mostNames)))
	}
	p.ends = !a.remains(edited)
	return p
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
	survey := r.Find(top, nil)
	for _, name := range survey.Roots {
		if !survey.Templates[name] {
			dirs = append(dirs, filepath.Join(top, name))
		}
	}
	slices.Sort(dirs)
	complete = len(survey.Stacks) == 0
	for _, u := range mapped(slices.Compact(dirs), r.Unit) {
		if u == nil {
			continue
		}
		complete = complete && !slices.ContainsFunc(u.own.includes, func(in *include) bool { return in.scope == nil })
		if inputs := u.Inputs(); slices.ContainsFunc(changes, func(c workspace.Change) bool { return slices.Contains(inputs, c.Path) }) {
			units = append(units, u)
		}
	}
	return units, complete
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
