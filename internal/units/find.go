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
	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Survey is what lies in and below a folder. Its paths start at that folder, have forward slashes, and are in order.
type Survey struct {
	// Roots are the units, and the folders with configuration that are neither a unit's source nor called as a module.
	// Folders that could not be listed are among them, so that checking them says so.
	Roots []string
	// Templates are the units among them that only serve others, as an include or as the source of a stack's unit.
	Templates map[string]bool
	// Spare are the roots among them that are written for a unit to generate their providers, though no unit uses them.
	Spare []string
	// Stacks are those that could not be followed in full, and the units that Terragrunt's search passes over.
	Stacks []Stack
	// OnlyCopied are the stacks that were read only where another copies them, since they fail where they lie.
	OnlyCopied []string
	Foreign    []Foreign
}

// Stack is a stack with something to report.
type Stack struct {
	Dir string
	// Unread has the blocks whose source is remote or not known, and Gaps the other parts that were not followed.
	Unread      []string
	Gaps        []Gap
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

const unlimited = 1 << 62

func skipNone(string) bool { return false }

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
		return r.surveys.Get(top, func() *Survey { return r.Find(top, skipNone) })
	}
	w := &walk{Reader: r, top: top, skip: skip, budget: unlimited}
	w.visit(top, ".", false)
	return w.survey()
}

// Glance returns some of the folders below dir that hold code, units or stacks. It stays quick even in a home folder.
func (r *Reader) Glance(dir string) (roots []string, terragrunt bool) {
	const maxEntries, maxFolders = 50_000, 500
	w := &walk{Reader: r, top: dir, skip: skipNone, budget: maxEntries}
	w.visit(dir, ".", false)
	found := slices.Concat(slices.DeleteFunc(w.units, func(unit string) bool { return unit == dir }), w.stacks)
	if terragrunt = len(found) > 0; !terragrunt {
		w.code = slices.DeleteFunc(sortedSet(w.code), func(folder string) bool { return folder == dir })
		found = w.uncalled(w.code[:min(len(w.code), maxFolders)], nil)
	}
	for _, root := range found {
		roots = append(roots, relative(dir, root))
	}
	slices.Sort(roots)
	return roots, terragrunt
}

// IsTop reports whether a folder declares nothing, keeps no state and names no source, but has roots below it.
func (r *Reader) IsTop(dir string) bool {
	u := r.Unit(dir)
	if u != nil && (u.source != "" || len(u.links) > 0 || u.own.copiedBy != nil) {
		return false
	}
	if r.hasCode(dir) && (u != nil || !r.onlyPinsVersions(dir)) {
		return false
	}
	roots, _ := r.Glance(dir)
	return len(roots) > 0
}

// onlyPinsVersions reports whether a folder has no more than terraform blocks and keeps no state, as with a file that roots copy or link.
func (r *Reader) onlyPinsVersions(dir string) bool {
	m := r.opts.Cache.Module(dir)
	return m.HasOnly(config.Settings) && !keepsState(m) && !r.has(dir, "terraform.tfstate")
}

func (w *walk) survey() *Survey {
	survey := &Survey{Templates: map[string]bool{}, Foreign: w.foreign}
	filters := w.filters(w.top)
	onDisk := slices.Clone(w.units)
	templates := w.expand(survey, filters)
	w.units = slices.DeleteFunc(sortedSet(w.units), func(dir string) bool { return !filters.admits(relative(w.top, dir), "unit") })

	units := parallel.Map(w.units, w.Unit)
	served, needed, sources := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, u := range units {
		for _, in := range u.own.includes {
			if in.scope != nil {
				served[in.scope.Path] = true
			}
		}
		for _, dir := range append([]string{u.code()}, u.maybeCode...) {
			sources[dir] = true
		}
	}
	for _, u := range units {
		for _, l := range u.links {
			needed[l.to] = needed[l.to] || !served[u.own.Path]
		}
	}
	pieces := map[string]bool{}
	if len(w.code) > 0 {
		for _, file := range slices.Concat(parallel.Map(units, (*Unit).pieces)...) {
			pieces[file] = true
		}
	}
	for _, u := range units {
		survey.Roots = append(survey.Roots, relative(w.top, u.Dir))
		if templates[u.Dir] || (served[u.own.Path] && !needed[u.Dir] && (sources[u.Dir] || w.holdsOnly(u.Dir, pieces))) {
			survey.Templates[relative(w.top, u.Dir)] = true
		}
	}
	delete(sources, "")
	shelves := map[string]bool{}
	for dir := range sources {
		shelves[filepath.Dir(dir)] = true
	}
	for _, dir := range onDisk {
		sources[dir] = true
	}
	for _, dir := range w.uncalled(sortedSet(w.code), slices.Sorted(maps.Keys(sources))) {
		switch name := relative(w.top, dir); {
		case w.holdsOnly(dir, pieces): // root-dropped-as-pieces
		case dir != w.top && w.has(dir, unitFile+".json"):
			survey.Stacks = append(survey.Stacks, Stack{Dir: name, Gaps: []Gap{passedOver.gap(unitFile + ".json")}})
		case shelves[filepath.Dir(dir)] && lacksProviders(w.opts.Cache.Module(dir)):
			survey.Spare = append(survey.Spare, name)
			fallthrough
		default:
			survey.Roots = append(survey.Roots, name)
		}
	}
	survey.Roots = append(survey.Roots, w.unreadable...)
	slices.Sort(survey.Roots)
	return survey
}

// expand adds the units that stacks generate, and returns the folders that only serve as their sources, with the copies of those.
func (w *walk) expand(survey *Survey, filters filters) (templates map[string]bool) {
	templates = map[string]bool{}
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
			return templates
		}
		for _, c := range st.copies {
			templates[c.from] = true
		}
	}
	for _, dir := range stacks {
		st := w.stack(dir)
		if templates[dir] && w.failsInPlace(st) {
			survey.OnlyCopied = append(survey.OnlyCopied, relative(w.top, dir))
			continue // it makes sense only where another stack copies it. Terragrunt runs any other in both places.
		}
		for _, c := range st.copies {
			if !c.isStack && !w.skip(relative(w.top, c.at)) {
				w.units = append(w.units, c.at)
				templates[c.at] = templates[c.at] || c.template
			}
		}
		if len(st.unread)+len(st.gaps)+len(st.diagnostics) > 0 {
			survey.Stacks = append(survey.Stacks, st.summary(relative(w.top, dir)))
		}
	}
	return templates
}

// failsInPlace reports whether a stack, or a unit that it generates, cannot be evaluated where it lies.
func (r *Reader) failsInPlace(st *stack) bool {
	return st.valuesFail || st.diagnostics.HasErrors() || slices.ContainsFunc(st.copies, func(c *copied) bool {
		u := r.Unit(c.at)
		if u == nil {
			return false
		}
		u.consulted() // evaluates all of it
		return u.Diagnostics().HasErrors()
	})
}

func (st *stack) summary(dir string) Stack {
	return Stack{Dir: dir, Unread: st.unread, Gaps: st.gaps, Diagnostics: st.diagnostics, Files: st.files}
}

// uncalled returns the folders that no local call names, whether in one of them or in the code of units, and those with a backend.
func (w *walk) uncalled(folders, ofUnits []string) (roots []string) {
	if len(folders) == 0 {
		return nil
	}
	ofUnits = slices.DeleteFunc(ofUnits, func(dir string) bool { return !w.hasCode(dir) })
	called, reached, stateful := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, children := range parallel.Map(slices.Concat(folders, ofUnits), w.opts.Cache.LocalCalls) {
		for _, child := range children {
			called[child] = true
		}
	}
	for _, dir := range ofUnits {
		w.reach(dir, reached)
	}
	// A folder with a backend is a root, even if a test or another root calls it too.
	for _, dir := range folders {
		if called[dir] && !reached[dir] && keepsState(w.opts.Cache.Module(dir)) {
			called[dir], stateful[dir] = false, true
		}
	}
	// Folders that only call each other have no root above them, and the first then stands in for one.
	for _, standIn := range []bool{false, true} {
		for _, dir := range folders {
			if (!reached[dir] || stateful[dir]) && called[dir] == standIn {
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

// holdsOnly reports whether a folder has no code but some files.
func (r *Reader) holdsOnly(dir string, files map[string]bool) bool {
	entries, _ := r.files.List(dir)
	return !slices.ContainsFunc(entries, func(e workspace.Entry) bool { return !e.IsDir && config.IsConfigFile(e.Name) && !files[e.Path] })
}

func keepsState(m *config.Module) bool {
	_, block := backendOf(m)
	return block != nil
}

// lacksProviders reports whether a module asks for a provider by its alias, and configures none.
func lacksProviders(m *config.Module) bool {
	return len(m.Providers) == 0 && slices.ContainsFunc(m.Blocks, func(b *config.Block) bool { return b.Provider.Alias != "" })
}

// passedOver is the doubt about a unit that is written in JSON.
var passedOver = doubt{cause: "a run of its own", remedy: "Terragrunt's search passes over a unit in JSON too. Name its folder to check it."}
