package query

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
	"github.com/tfknot/tfknot/loader"
)

// This file finds the roots that may read a changed file although nothing says that they do.

// guess lists the roots that a changed file could touch, and names it as a gap if it was not placed.
func (c *comparison) guess(path string) {
	name := filepath.Base(path)
	searched := c.Searched(filepath.Dir(path))
	var suspects []*touch
	unplaced, isBackend := false, !c.read[path] && strings.Contains(path[len(c.Top):], "backend") && c.setsBackend(path)
	switch {
	case config.IsVarFile(name) && (c.loaded[path] || !isBackend):
		c.guessVariables(path, searched)
		return
	case config.IsConfigFile(name):
		suspects, unplaced = c.mayLoad(path), !c.loaded[path]
	case c.isAside(path):
		suspects = c.where(func(t *touch) bool {
			return slices.ContainsFunc(c.vague[t], func(m units.Mention) bool { return m.Names(path) })
		})
	case strings.HasSuffix(name, ".tfbackend") || isBackend:
		if suspects, unplaced = c.namedBy(path), true; len(suspects) == 0 {
			suspects = c.where(func(t *touch) bool { return t.Backend() != "" })
		}
	case filepath.Ext(name) == ".hcl":
		suspects, unplaced = c.where(func(t *touch) bool { return t.IsUnit() && t.Blind() && !c.inAnother(t, path) }), !c.read[path]
		if unplaced {
			suspects = append(suspects, c.around(path)...)
		}
	default:
		suspects = c.mayRead(path)
	}
	matters := unplaced && searched
	for _, t := range suspects {
		c.changeAt(t, path, 0, true)
		t.whole, matters = true, matters || t.stage.Assumed
	}
	if matters {
		c.gap(path)
	}
}

// setsBackend reports whether a file could hold a backend's settings. A variable file does if it names a store.
func (c *comparison) setsBackend(path string) bool {
	if !config.IsVarFile(path) {
		return slices.Contains([]string{".hcl", ".conf", ".config"}, filepath.Ext(path))
	}
	names := c.varFile(path).names
	return slices.ContainsFunc([]string{"bucket", "key", "prefix", "storage_account_name"}, func(name string) bool { return slices.Contains(names, name) }) &&
		!slices.ContainsFunc(c.touches, func(t *touch) bool {
			return t.Tree != nil && !slices.ContainsFunc(names, func(name string) bool { return t.Tree.Root.Module.Block("var."+name) == nil })
		})
}

func (c *comparison) gap(path string) {
	c.gaps.AddGap(result.Gap{
		Reason: "changed, and it is not known which roots read it", Remedy: "Any root that it might touch is listed.",
		Names: []string{c.Result.Sources.Relative(path)},
	})
}

func (c *comparison) where(test func(*touch) bool) []*touch {
	return slices.DeleteFunc(slices.Clone(c.touches), func(t *touch) bool { return t.Template || !test(t) })
}

// isAside reports whether a file is for people or for other tools, so that only a root which names it reads it.
func (c *comparison) isAside(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	hasEnd := func(end string) bool { return strings.HasSuffix(name, end) }
	return strings.Contains(filepath.ToSlash(path[len(c.Top):]), "/.") ||
		slices.Contains([]string{"readme", "license", "codeowners", "changelog", "notice"}, strings.TrimSuffix(name, filepath.Ext(name))) ||
		slices.ContainsFunc([]string{".md", ".rst", ".adoc", ".tftest.hcl", ".tofutest.hcl", ".tfmock.hcl", ".pkr.hcl", ".example", ".tfstate", ".tfstate.backup"}, hasEnd)
}

// around returns the roots with code in the nearest folder above a path that has any.
func (c *comparison) around(path string) []*touch {
	for dir := filepath.Dir(path); workspace.Within(c.Top, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if roots := c.folders[dir]; len(roots) > 0 {
			return roots
		}
	}
	return nil
}

// inAnother reports whether a path lies among the code of other roots only.
func (c *comparison) inAnother(t *touch, path string) bool {
	owners := c.around(path)
	return len(owners) > 0 && !slices.Contains(owners, t) && !workspace.Within(filepath.Dir(path), t.Dir)
}

// mayRead returns the roots that may read a file that is not code: by a name that is not known, or since it lies among theirs.
func (c *comparison) mayRead(path string) (suspects []*touch) {
	if !c.read[path] {
		suspects = slices.Clone(c.around(path))
	}
	return append(suspects, c.where(func(t *touch) bool {
		for _, m := range c.vague[t] {
			if m.Names(path) || (m.Covers(path) && !c.inAnother(t, path)) {
				return true
			}
		}
		return t.Partial() && workspace.Within(filepath.Dir(path), t.Dir) && slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(path))
	})...)
}

// mayLoad returns the roots that may have a configuration file as a module, or be given it by a script.
func (c *comparison) mayLoad(path string) []*touch {
	dir := filepath.Dir(path)
	if slices.ContainsFunc(c.folders[dir], func(t *touch) bool { return t.Home() == dir && t.Backend() != "" && t.IsUnit() }) {
		return nil
	}
	keepsState := slices.ContainsFunc(c.folders[dir], func(t *touch) bool { return t.Dir == dir && t.Backend() != "" })
	folder := filepath.ToSlash(strings.TrimPrefix(dir[len(c.Top):], string(filepath.Separator)))
	var standalone *config.Module
	for _, t := range c.folders[dir] {
		if t.Dir == dir && t.Tree != nil && !t.IsUnit() {
			standalone = t.Tree.Root.Module
		}
	}
	return c.where(func(t *touch) bool {
		if slices.Contains(c.folders[dir], t) {
			return false
		}
		return (t.Blind() && !keepsState) || t.Calls(folder) || (standalone != nil && c.lacks(t, standalone))
	})
}

// lacks reports whether a root uses a name that it does not declare, and that another folder does.
func (c *comparison) lacks(t *touch, other *config.Module) bool {
	if t.Tree == nil || t.Tree.TooLarge || t.IsUnit() {
		return false
	}
	names, linked := c.undeclared[t]
	if !linked {
		_, dangling := loader.Link(t.Tree)
		for _, d := range dangling {
			if d.Module == t.Tree.Root.Module {
				names = append(names, d.Name)
			}
		}
		c.undeclared[t] = names
	}
	return slices.ContainsFunc(names, func(name string) bool { return other.Block(name) != nil })
}

// guessElsewhere lists the roots that read a state which no root here keeps, if a file may belong to a root that was not looked for.
func (c *comparison) guessElsewhere(path string) {
	if c.Everywhere || len(c.Result.Unmatched) == 0 || (c.isAside(path) && filepath.Base(path) != lockFile) || !c.amongCode(path) ||
		slices.ContainsFunc(c.around(path), func(t *touch) bool { return t.Backend() != "" && workspace.Within(t.Home(), path) }) {
		return
	}
	for _, t := range c.where(func(t *touch) bool {
		return slices.ContainsFunc(c.Result.Unmatched, func(read result.Unmatched) bool { return read.From == t.Name })
	}) {
		c.changeAt(t, path, 0, true)
		if t.whole = true; t.stage.Assumed {
			c.gap(path)
		}
	}
}

// amongCode reports whether a file is configuration, or lies in or below a folder that has some.
func (c *comparison) amongCode(path string) bool {
	isCode := func(name string) bool {
		return config.IsConfigFile(name) || filepath.Ext(name) == ".hcl" || strings.Contains(name, ".tfvars")
	}
	for dir := filepath.Dir(path); dir != c.Top && workspace.Within(c.Top, dir); dir = filepath.Dir(dir) {
		if entries, _ := c.Now.List(dir); slices.ContainsFunc(entries, func(e workspace.Entry) bool { return isCode(e.Name) }) {
			return true
		}
	}
	return isCode(filepath.Base(path))
}

// sharedNames are those of files that are likely to serve more than the root of the same name.
var sharedNames = []string{"all", "base", "common", "default", "defaults", "global", "globals", "shared"}

// namedBy returns the roots that a file lies in, and those whose folder has the name of the file or of its folder.
func (c *comparison) namedBy(path string) []*touch {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	around := c.around(path)
	return c.where(func(t *touch) bool {
		if t.Tree != nil && !t.IsUnit() && !slices.ContainsFunc(t.Tree.Root.Module.Blocks, func(b *config.Block) bool { return b.Kind != graph.Variable }) {
			return false // declarations that others link to
		}
		name := filepath.Base(t.Dir)
		return (slices.Contains(around, t) && workspace.Within(t.Home(), path)) || name == stem || name == filepath.Base(filepath.Dir(path))
	})
}

// varFile is what a change did to a variable file.
type varFile struct {
	parsed bool
	// names are all that it sets or did set. changed has the line of each that differs, which is 0 for one that is gone.
	names   []string
	changed map[string]int
}

func (c *comparison) varFile(path string) *varFile {
	if file := c.varFiles[path]; file != nil {
		return file
	}
	was, is := c.texts(path)
	if bytes.Equal(was, is) { // a file that Git does not hold is seen on both sides
		was = nil
	}
	old, wasParsed := config.ParseVarFile(path, was)
	args, isParsed := config.ParseVarFile(path, is)
	file := &varFile{parsed: (wasParsed || len(was) == 0) && (isParsed || len(is) == 0), changed: map[string]int{}}
	file.names = sortedSet(slices.Concat(sortedKeys(old), sortedKeys(args)))
	for _, name := range file.names {
		switch a, b := args[name], old[name]; {
		case a == nil:
			file.changed[name] = 0
		case b == nil || !sameCode(a.Expr.Range().SliceBytes(is), b.Expr.Range().SliceBytes(was)):
			file.changed[name] = a.NameRange.Start.Line
		}
	}
	c.varFiles[path] = file
	return file
}

// owns reports whether a file lies in a root's folder, and no other root does.
func (c *comparison) owns(t *touch, path string) bool {
	return workspace.Within(t.Home(), path) && !slices.ContainsFunc(c.touches, func(other *touch) bool {
		return other != t && workspace.Within(t.Home(), other.Dir) && (other.IsUnit() || other.Backend() != "" || t.Backend() == "")
	})
}

// guessVariables places a variable file that some command line must name. It can touch only the roots that declare
// a variable which differs. In the folder of one of those it is that root's. If it is named after one, others must fit it as well.
func (c *comparison) guessVariables(path string, searched bool) {
	file := c.varFile(path)
	changed := sortedKeys(file.changed)
	for _, link := range c.Aliases[path] {
		for _, t := range c.namedBy(link) {
			if config.IsVarFile(link) && !isAutomatic(filepath.Base(link)) {
				c.changeAt(t, path, 0, false)
				t.whole = true
			}
		}
	}
	if c.loaded[path] {
		return
	}
	declared := func(t *touch, names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return t.Tree != nil && !t.Tree.Root.Module.Broken() && t.Tree.Root.Module.Block("var."+name) == nil
		})
	}
	named, fit := c.namedBy(path), len(file.names)
	for _, t := range named {
		fit = min(fit, len(declared(t, file.names)))
	}
	// A file that many roots get may have the name of one of them.
	if stem, _, _ := strings.Cut(filepath.Base(path), "."); len(named) == 0 || 2*fit <= len(file.names) || slices.Contains(sharedNames, stem) {
		fit = 0
	}
	owned := fit > 0 && slices.ContainsFunc(named, func(t *touch) bool { return c.owns(t, path) })
	suspects := c.where(func(t *touch) bool {
		isNamed := slices.Contains(named, t)
		if !file.parsed {
			return isNamed || len(named) == 0
		}
		return isNamed || (!owned && len(declared(t, changed)) > 0 && len(declared(t, file.names)) >= fit)
	})
	for _, t := range suspects {
		line := 0
		for _, name := range declared(t, changed) {
			if t.startVariable(name); line == 0 {
				line = file.changed[name]
			}
		}
		if t.whole = t.whole || !file.parsed; len(declared(t, changed)) == len(changed) {
			line = 0
		}
		c.changeAt(t, path, line, !slices.Contains(named, t))
	}
	inside := len(suspects) == 1 && workspace.Within(suspects[0].Home(), path)
	if !inside && (searched || len(suspects) > 0) {
		c.gap(path)
	}
}
