package units

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Origins is what a root is made from: the folders of its code, and other files. Both are in order.
type Origins struct{ Folders, Files []string }

func (m *member) origins() Origins {
	o := Origins{Folders: []string{m.Dir}}
	if m.unit != nil {
		o.Folders, o.Files = []string{m.unit.ownDir()}, m.unit.Inputs()
		o.Folders = append(o.Folders, Root{m}.overlays()...)
	}
	if m.Tree != nil {
		for _, module := range m.Tree.Modules() {
			o.Folders = append(o.Folders, module.Dir)
		}
	}
	slices.Sort(o.Folders)
	o.Folders = slices.Compact(o.Folders)
	return o
}

// All returns what all the roots together are made from.
func (e *Estate) All() (all Origins) {
	seen := map[string]bool{}
	add := func(list *[]string, paths []string) {
		for _, path := range paths {
			if !seen[path] {
				seen[path], *list = true, append(*list, path)
			}
		}
	}
	for _, m := range e.members {
		o := m.origins()
		add(&all.Folders, o.Folders)
		add(&all.Files, o.Files)
	}
	slices.Sort(all.Folders)
	slices.Sort(all.Files)
	return all
}

// Engine returns the dialect in which most of the roots were read.
func (e *Estate) Engine() config.Engine {
	read := map[config.Engine]int{}
	for _, m := range e.members {
		if m.Tree != nil {
			read[m.Tree.Engine]++
		}
	}
	if read[config.Terraform] > read[config.Tofu] {
		return config.Terraform
	}
	return config.Tofu
}

// Top returns the top of the Git repository, or else the nearest folder that holds every root and what it includes.
func (e *Estate) Top() string {
	if len(e.members) == 0 {
		return e.sel.Here
	}
	top := e.members[0].Dir
	for _, m := range e.members {
		top = workspace.Common(top, m.Dir)
		if m.unit != nil {
			for _, f := range m.unit.quoted() {
				top = workspace.Common(top, f.Path)
			}
		}
	}
	return cmp.Or(e.reader.files.Top(top), top)
}
