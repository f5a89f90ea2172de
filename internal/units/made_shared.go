package units

import (
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Parts returns the folders among some roots that only hold files for the others, and so have nothing to plan.
func Parts(roots []Root) map[string]bool {
	parts, linked := map[string]bool{}, map[string]bool{}
	var bare []*config.Module
	for _, r := range roots {
		if r.Tree == nil {
			continue
		}
		for _, f := range r.Tree.Root.Module.Files {
			linked[f.Path] = linked[f.Path] || filepath.Dir(f.Path) != r.Tree.Root.Module.Dir
		}
		if !r.IsUnit() && makesNothing(r.Tree.Root.Module) {
			bare = append(bare, r.Tree.Root.Module)
		}
		for _, dir := range r.overlays() {
			parts[dir] = true
		}
	}
	for _, m := range bare {
		parts[m.Dir] = parts[m.Dir] || !slices.ContainsFunc(m.Files, func(f *config.File) bool { return !linked[f.Path] }) ||
			slices.ContainsFunc(roots, func(r Root) bool { return r.awaits(m) })
	}
	return parts
}

// makesNothing reports whether a module has no resource, call or output, and names no state.
func makesNothing(m *config.Module) bool {
	_, backend := backendOf(m)
	namesState := backend != nil && len(backend.Body.Attributes)+len(backend.Body.Blocks) > 0
	return len(m.Files) > 0 && !namesState && m.HasOnly(graph.Variable, graph.Local, graph.Provider, graph.Data, config.Settings)
}

// awaits reports whether a script seems to copy a folder into the root: it declares a name that the root lacks, and none that it has.
func (r Root) awaits(folder *config.Module) bool {
	if r.Tree == nil {
		return false
	}
	own := r.Tree.Root.Module
	return slices.ContainsFunc(folder.Blocks, func(b *config.Block) bool { return r.Tree.Awaits(own, b.Name) }) &&
		!slices.ContainsFunc(folder.Blocks, func(b *config.Block) bool { return b.Kind != config.Settings && own.Block(b.Name) != nil })
}

// overlays returns the folders of a unit whose files Terragrunt would copy over the modules of its source.
func (r Root) overlays() (dirs []string) {
	if r.unit == nil || r.Tree == nil || r.Tree.Root.Module.Dir == r.Home() {
		return nil
	}
	code := r.Tree.Root.Module.Dir
	for _, m := range r.Tree.Modules() {
		if dir := absolute(r.Home(), relative(code, m.Dir)); m.Dir != code && dir != m.Dir && workspace.Within(code, m.Dir) && r.unit.own.hasCode(dir) && r.unit.own.Unit(dir) == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
