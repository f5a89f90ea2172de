package units

import (
	"cmp"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Origins is what a root is made from: the folders of its code, and other files. Both are in order.
type Origins struct{ Folders, Files []string }

// Origins returns what the root is made from.
func (r Root) Origins() Origins {
	o := Origins{Folders: append(r.overlays(), r.Home())}
	if r.unit != nil {
		o.Files = r.unit.Inputs()
	}
	if r.Tree != nil {
		for _, module := range r.Tree.Modules() {
			o.Folders = append(o.Folders, module.Dir)
		}
	}
	o.Folders = sortedSet(o.Folders)
	return o
}

// All returns what all the roots together are made from.
func (e *Estate) All() (all Origins) {
	for _, r := range e.Roots() {
		o := r.Origins()
		all.Folders, all.Files = append(all.Folders, o.Folders...), append(all.Files, o.Files...)
	}
	return Origins{sortedSet(all.Folders), sortedSet(all.Files)}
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
