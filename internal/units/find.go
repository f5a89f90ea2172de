package units

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
)

// Survey is what lies in and below a folder. Its paths start at that folder, have forward slashes, and are in order.
type Survey struct {
	// Roots are the units, and the folders with configuration that are neither a unit's source nor called as a module.
	// Folders that could not be listed are among them, so that checking them says so.
	Roots []string
	// Templates are the units among them that only serve others, as an include or as the source of a stack's unit.
	Templates map[string]bool
	// Stacks are those that could not be followed in full.
	Stacks  []Stack
	Foreign []Foreign
}

// Stack is a stack with something to report.
type Stack struct {
	Dir string
	// Unread has the blocks whose source is remote or not known, and Withheld those that a guarded run may not follow.
	Unread      []string
	Withheld    []Gap
	Diagnostics hcl.Diagnostics
	Files       []*config.File
}

// walk is what a search of the folders has come across.
type walk struct {
	*Reader
	top  string
	skip func(relative string) bool
	// budget is how many more entries may be looked at.
	budget                          int
	units, stacks, code, unreadable []string
	foreign                         []Foreign
}

func (w *walk) visit(dir, name string, hidden bool) {
	entries, err := w.files.List(dir)
	if err != nil {
		w.unreadable = append(w.unreadable, name)
	}
	for _, e := range entries {
		if w.budget--; w.budget < 0 {
			return
		}
		switch {
		case e.IsDir && slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules"}, e.Name):
		case e.IsDir:
			// Terragrunt searches hidden folders too.
			if below := path.Join(name, e.Name); !w.skip(below) {
				w.visit(e.At, below, hidden || strings.HasPrefix(e.Name, "."))
			}
		case e.Name == unitFile:
			w.units = append(w.units, dir)
		case e.Name == stackFile:
			w.stacks = append(w.stacks, dir)
		case toolOf(e.Name) != "":
			w.foreign = append(w.foreign, Foreign{toolOf(e.Name), path.Join(name, e.Name)})
		case !hidden && config.IsConfigFile(e.Name):
			w.code = append(w.code, dir)
		}
	}
}

// Find surveys a folder. It passes over links to folders, and the folders that skip accepts. skip may be nil.
func (r *Reader) Find(top string, skip func(relative string) bool) *Survey {
	if skip == nil {
		return r.surveys.Get(top, func() *Survey { return r.Find(top, func(string) bool { return false }) })
	}
	w := &walk{Reader: r, top: top, skip: skip, budget: 1 << 62}
	w.visit(top, ".", false)
	return w.survey()
}

// Glance returns some of the folders below dir that hold code, units or stacks. It stays quick even in a home folder.
func (r *Reader) Glance(dir string) (roots []string, terragrunt bool) {
	const maxEntries, maxFolders = 50_000, 500
	w := &walk{Reader: r, top: dir, skip: func(string) bool { return false }, budget: maxEntries}
	w.visit(dir, ".", false)
	found := slices.Concat(slices.DeleteFunc(w.units, func(unit string) bool { return unit == dir }), w.stacks)
	if terragrunt = len(found) > 0; !terragrunt {
		slices.Sort(w.code)
		w.code = slices.Compact(w.code)
		found = w.uncalled(w.code[:min(len(w.code), maxFolders)], nil)
	}
	for _, root := range found {
		roots = append(roots, relative(dir, root))
	}
	slices.Sort(roots)
	return roots, terragrunt
}

// IsTop reports whether a folder holds no code of its own and names no source, but has roots below it.
func (r *Reader) IsTop(dir string) bool {
	if u := r.Unit(dir); r.hasCode(dir) || (u != nil && (u.source != "" || len(u.links) > 0 || u.own.copiedBy != nil)) {
		return false
	}
	roots, _ := r.Glance(dir)
	return len(roots) > 0
}

func (w *walk) survey() *Survey {
	survey := &Survey{Templates: map[string]bool{}, Foreign: w.foreign}
	filters := w.filters(w.top)
	onDisk := slices.Clone(w.units)
	copiedFrom := w.expand(survey, filters)
	slices.Sort(w.units)
	w.units = slices.DeleteFunc(slices.Compact(w.units), func(dir string) bool { return !filters.admits(relative(w.top, dir), "unit") })

	units := mapped(w.units, w.Unit)
	served, needed, sources := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, u := range units {
		for _, in := range u.own.includes {
			if in.scope != nil {
				served[in.scope.Path] = true
			}
		}
		sources[u.code()] = true
	}
	for _, u := range units {
		for _, l := range u.links {
			needed[l.to] = needed[l.to] || !served[u.own.Path]
		}
	}
	for _, u := range units {
		survey.Roots = append(survey.Roots, relative(w.top, u.Dir))
		if copiedFrom[u.Dir] || (served[u.own.Path] && !needed[u.Dir] && (sources[u.Dir] || !w.hasCode(u.Dir))) {
			survey.Templates[relative(w.top, u.Dir)] = true
		}
	}
	for _, dir := range onDisk {
		sources[dir] = true
	}
	delete(sources, "")
	slices.Sort(w.code)
	for _, dir := range w.withoutPieces(w.uncalled(slices.Compact(w.code), slices.Sorted(maps.Keys(sources))), units) {
		if !w.has(dir, unitFile+".json") {
			survey.Roots = append(survey.Roots, relative(w.top, dir))
		}
	}
	survey.Roots = append(survey.Roots, w.unreadable...)
	slices.Sort(survey.Roots)
	return survey
}

// expand adds the units that stacks generate, and returns the folders that they copy.
func (w *walk) expand(survey *Survey, filters filters) (copiedFrom map[string]bool) {
	copiedFrom = map[string]bool{}
	stacks := slices.DeleteFunc(w.stacks, func(dir string) bool {
		generated := slices.ContainsFunc(w.copiesAbove(dir), func(c *copied) bool { return c.at == dir })
		return generated || !filters.admits(relative(w.top, dir), "stack")
	})
	blocks := 0
	for _, dir := range stacks {
		st := w.stack(dir)
		if blocks += st.blocks; blocks > maxAllCopies {
			st = refusedStack(dir, fmt.Sprintf("the stacks together generate more than %d units", maxAllCopies))
		}
		if st.tooLarge { // the others may be as large, and the search has failed anyway
			survey.Stacks = append(survey.Stacks, st.summary(relative(w.top, dir)))
			return copiedFrom
		}
		for _, c := range st.copies {
			copiedFrom[c.from] = true
		}
	}
	for _, dir := range stacks {
		if copiedFrom[dir] {
			continue // it makes sense only with the values of the stack that copies it
		}
		st := w.stack(dir)
		for _, c := range st.copies {
			if !c.isStack && !w.skip(relative(w.top, c.at)) {
				w.units = append(w.units, c.at)
			}
		}
		if len(st.unread)+len(st.withheld)+len(st.diagnostics) > 0 {
			survey.Stacks = append(survey.Stacks, st.summary(relative(w.top, dir)))
		}
	}
	return copiedFrom
}

func (st *stack) summary(dir string) Stack {
	return Stack{Dir: dir, Unread: st.unread, Withheld: st.withheld, Diagnostics: st.diagnostics, Files: st.files}
}

// uncalled returns the folders that no local call names, whether in one of them or in the code of units.
func (w *walk) uncalled(folders, ofUnits []string) (roots []string) {
	if len(folders) == 0 {
		return nil
	}
	ofUnits = slices.DeleteFunc(ofUnits, func(dir string) bool { return !w.hasCode(dir) })
	called, reached := map[string]bool{}, map[string]bool{}
	for _, children := range mapped(slices.Concat(folders, ofUnits), w.opts.Cache.LocalCalls) {
		for _, child := range children {
			called[child] = true
		}
	}
	for _, dir := range ofUnits {
		w.reach(dir, reached)
	}
	// Folders that only call each other have no root above them, and the first then stands in for one.
	for _, standIn := range []bool{false, true} {
		for _, dir := range folders {
			if !reached[dir] && called[dir] == standIn {
				roots = append(roots, dir)
				w.reach(dir, reached)
			}
		}
	}
	return roots
}

// reach marks a folder and those that it calls by a plain path, at any depth.
func (r *Reader) reach(dir string, reached map[string]bool) {
	walk := knot.Along(r.opts.Cache.LocalCalls)
	walk.Follows = func(child string) bool { return !reached[child] }
	for folder := range walk.From(dir) {
		reached[folder] = true
	}
}

// withoutPieces leaves out the folders whose code units only read, to generate files from.
func (w *walk) withoutPieces(folders []string, units []*Unit) []string {
	if len(folders) == 0 {
		return nil
	}
	pieces := map[string]bool{}
	for _, files := range mapped(units, func(u *Unit) []string { u.generated(); return u.Inputs() }) {
		for _, file := range files {
			if config.IsConfigFile(filepath.Base(file)) {
				pieces[filepath.Dir(file)] = true
			}
		}
	}
	return slices.DeleteFunc(folders, func(dir string) bool { return pieces[dir] })
}
