package verify

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Repository knows the other roots that an edit can reach. It is safe for concurrent use.
type Repository struct {
	Reader *units.Reader
	Top    string
	// IsSparse reports whether the work tree may lack some of the repository's folders.
	IsSparse func() bool
	// OtherEngine reads the root as the other engine does. It returns nil if it cannot.
	OtherEngine func() *config.Tree
	// Name spells a folder for people.
	Name func(dir string) string

	// made are the edits that count as written already.
	made   workspace.Changes
	edited workspace.Once[*config.Tree, *config.Tree]
	roots  workspace.Once[*config.Tree, *Root]
	runs   workspace.Once[string, []moduleRun]
}

// Edited returns the repository as it would be after some changes.
func (r *Repository) Edited(changes workspace.Changes) *Repository {
	return &Repository{
		Reader: r.Reader, Top: r.Top, IsSparse: r.IsSparse, OtherEngine: r.OtherEngine, Name: r.Name,
		made: r.made.Then(changes),
	}
}

// current returns a tree, which may be nil, with the edits that have been made.
func (r *Repository) current(tree *config.Tree) *config.Tree {
	if tree == nil || len(r.made) == 0 {
		return tree
	}
	return r.edited.Get(tree, func() *config.Tree { return tree.Edited(r.made.Texts()) })
}

// Others returns the roots, but for one, that read any of some files, and whether all could be searched.
func (r *Repository) Others(except *config.Tree, files []string) (trees []*config.Tree, complete bool) {
	trees, complete = r.Reader.Reading(r.Top, files, except.Dir)
	for i := range trees {
		trees[i] = r.current(trees[i])
	}
	return trees, complete && !r.IsSparse()
}

// maxRoots is the most other roots in which one edit is compared.
const maxRoots = 60

// Judge compares the configuration before and after a trial's edit, in every root that reads an edited file.
func (r *Repository) Judge(t *Trial) *Verdict {
	v := t.judge()
	if v.Weight() == Harm {
		return v
	}
	v.checkUnread(t)
	v.checkComments(t.Changes)
	r.checkTestsElsewhere(t, v)
	r.noteCallers(t, v)
	files := slices.Sorted(maps.Keys(t.Changes.Texts()))
	trees, complete := r.Others(t.Tree, files)
	for _, dir := range standalone(t) {
		if tree := r.current(r.Reader.Tree(dir)); tree != nil && !slices.ContainsFunc(trees, func(known *config.Tree) bool { return known.Dir == dir }) {
			trees = append(trees, tree)
		}
	}
	if len(trees) > maxRoots {
		v.add(Unproved, say("The edited files are read by %d other roots, of which tfknot compared %d. Plan each of them.", len(trees), maxRoots))
		trees = trees[:maxRoots]
	}
	if !complete && slices.ContainsFunc(files, func(file string) bool { return filepath.Dir(file) != t.Tree.Dir }) {
		v.add(Unproved, say("The edit is in shared code, and tfknot could not read every root of the repository. Plan each root that calls it."))
	}
	if hasTofuFiles(t.Tree, files) {
		if other := r.current(r.OtherEngine()); other != nil && faults(other) == 0 {
			r.judgeOther(t, other, other.Engine.Title(), v)
		}
	}
	var names []string
	for _, tree := range trees {
		if v.Shared = true; loads(tree) {
			names = append(names, r.Name(tree.Dir))
		}
		r.judgeOther(t, tree, r.Name(tree.Dir), v)
	}
	if len(names) > 0 {
		v.note(say("The same files are read by %s, where tfknot checked the edit too.", result.Names(names, 3)))
	}
	return v
}

// checkUnread objects if a part of a trial's root that tfknot has not read could bear on the edit.
func (v *Verdict) checkUnread(t *Trial) {
	if slices.ContainsFunc(t.Tree.Modules(), func(m *config.Module) bool { return len(m.Withheld) > 0 }) {
		v.add(Unproved, say("A linked file was not read, and may override or read what the edit changes."))
	} else if t.Tree.HasSkipped() || t.mayMeetCopies() {
		v.add(Unproved, say("A part of the configuration is not there or not understood, and may read what the edit changes."))
	}
}

// mayMeetCopies reports whether files that a script copies into a module could read what an edit changes, or clash with it.
func (t *Trial) mayMeetCopies() bool {
	copies, known := t.root.Tree.Bystanders()
	if !known || len(copies) == 0 {
		return !known
	}
	return slices.ContainsFunc(slices.Concat(t.edited, t.gone), func(d config.Decl) bool {
		return d.Kind == graph.Variable || d.Kind == graph.Provider ||
			slices.ContainsFunc(copies, func(b *config.Block) bool { return b.Name == d.Name })
	})
}

func loads(tree *config.Tree) bool { return !tree.TooLarge && faults(tree) == 0 }

func (r *Repository) judgeOther(t *Trial, tree *config.Tree, name string, v *Verdict) {
	if !loads(tree) {
		v.add(Unproved, say("`%s` reads the edited files too, but does not load, so the edit is not checked there. Run a plan in it.", name))
		return
	}
	root := r.roots.Get(tree, func() *Root { return linkDeployed(tree) })
	other := root.Try(t.Changes)
	if other == nil {
		v.add(Harm, say("The edit breaks `%s`, which reads the same files.", name))
		return
	}
	there := other.judge()
	there.checkUnread(other)
	v.Stalls = v.Stalls || there.Stalls
	for _, c := range there.concerns {
		if !slices.ContainsFunc(v.concerns, func(own concern) bool { return own == c }) {
			v.add(c.weight, say("In `%s`: %s", name, c.why))
		}
	}
}

// standalone returns the folders of edited modules, and of their callers, that are used by themselves too:
// they have tests or the marks of a root, or the root is an example inside them, so that they may be published.
func standalone(t *Trial) []string {
	var dirs []string
	for _, d := range slices.Concat(t.edited, t.gone) {
		for s := d.Scope; s.Parent != nil; s = s.Parent {
			if dir := s.Module.Dir; !slices.Contains(dirs, dir) && t.root.Tree.Files().Exists(dir) &&
				(workspace.Within(dir, t.Tree.Dir) || isExample(t.Tree.Dir) || len(testFiles(t.Tree, dir)) > 0 || isRun(s)) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// isRun reports whether a called module looks as if it is run as a root too.
func isRun(s *config.Scope) bool { return len(s.Module.Providers) > 0 || isDeployed(s) }

// isDeployed reports whether a module has what only a root is given: values, a state, a lock file or a backend.
func isDeployed(s *config.Scope) bool {
	entries, _ := s.Tree.Files().List(s.Module.Dir) // it was listed when it was loaded
	return slices.ContainsFunc(entries, func(e workspace.Entry) bool {
		return strings.Contains(e.Name, ".tfvars") || strings.Contains(e.Name, ".tfstate") || e.Name == ".terraform.lock.hcl"
	}) || slices.ContainsFunc(s.Module.OfKind(config.Settings), func(b *config.Block) bool {
		return len(config.Nested(b.Body, "backend"))+len(config.Nested(b.Body, "cloud")) > 0
	})
}

// hasTofuFiles reports whether the folder of any of some files is read otherwise by OpenTofu than by Terraform.
func hasTofuFiles(tree *config.Tree, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		entries, _ := tree.Files().List(filepath.Dir(file)) // a new folder has none
		return slices.ContainsFunc(entries, func(e workspace.Entry) bool { return strings.Contains(e.Name, ".tofu") && config.IsConfigFile(e.Name) })
	})
}

func isExample(dir string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(dir)), "example")
}

// noteCallers says which calls an edit of a module reaches.
func (r *Repository) noteCallers(t *Trial, v *Verdict) {
	calls := map[string][]string{}
	for _, d := range t.edited {
		if dir := d.Scope.Module.Dir; d.Scope.Parent != nil && !slices.Contains(calls[dir], d.Scope.Path) {
			calls[dir] = append(calls[dir], d.Scope.Path)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(calls)) {
		if len(calls[dir]) > 1 {
			v.Shared = true
			v.note(say("The change in `%s` applies to %s.", r.Name(dir), result.Names(calls[dir], 4)))
		}
	}
}
