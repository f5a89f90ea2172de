package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfknot/tfknot/internal/workspace"
)

// absent says why the folder of a local call is not there. A submodule, a script or init may supply it, so it is no error.
func (t *Tree) absent(s *Scope, dir string) Reason {
	if holder, folder := t.installedAt(dir); holder != nil {
		s.holder, s.folder = holder, folder
		return NotInstalled
	}
	above, name := filepath.Dir(dir), filepath.Base(dir)
	for !t.files.Exists(above) && above != filepath.Dir(above) {
		above, name = filepath.Dir(above), filepath.Base(above)
	}
	entries, err := t.files.List(t.files.Real(above))
	if err == nil && len(entries) == 0 {
		return Empty
	}
	for _, e := range entries {
		meant := filepath.Join(above, e.Name, strings.TrimPrefix(dir, filepath.Join(above, name)))
		if !isSlip(name, e.Name) || !t.files.Exists(meant) || list(t.files, t.files.Real(meant)).empty() {
			continue
		}
		if source, err := filepath.Rel(s.Parent.Module.Dir, meant); err == nil && source != "." {
			if source = filepath.ToSlash(source); !isLocal(source) {
				source = "./" + source
			}
			t.Diagnostics = append(t.Diagnostics, OfKind("misspelt folder",
				Warning(s.Call.Arg("source").Expr.Range(), "The folder of "+s.Call.Name+" is not there", fmt.Sprintf("Did you mean %q?", source))))
			break
		}
	}
	return Absent
}

// isSlip reports whether a word looks like a misspelling of another.
func isSlip(written, meant string) bool {
	return levenshtein.Distance(strings.ToLower(written), strings.ToLower(meant), nil) <= min(len(meant)/3, 2)
}

// installedAt returns the root's call whose package the engine installs around a folder, and the folder's path in that.
// People call ./.terraform/modules/NAME/FOLDER to download a large package only once.
func (t *Tree) installedAt(dir string) (holder *Scope, folder string) {
	if !workspace.Within(t.installFolder(), dir) {
		return nil, ""
	}
	relative, _ := filepath.Rel(t.installFolder(), dir) // one is within the other
	label, folder, _ := strings.Cut(filepath.ToSlash(relative), "/")
	call := t.Root.Module.Block("module." + label)
	if call == nil || call.Arg("source") == nil {
		return nil, ""
	}
	source, known := t.Root.text(call.Arg("source").Expr)
	if !known || isLocal(source) {
		return nil, ""
	}
	return &Scope{Tree: t, Parent: t.Root, Call: call, Source: source}, "./" + folder
}

// onlyHolds reports whether a call is there for other calls to use its package, whose top then need hold no configuration.
func (t *Tree) onlyHolds(s *Scope) bool {
	return s.Parent == t.Root && len(s.Call.Inputs()) == 0 && slices.ContainsFunc(t.Root.Module.Calls, func(call *Block) bool {
		if call.Arg("source") == nil {
			return false
		}
		source, _ := t.Root.text(call.Arg("source").Expr)
		holder, _ := t.installedAt(localDir(t.Root.Module, source))
		return holder != nil && holder.Call == s.Call
	})
}

// installFolder returns where the engine puts the root's modules, unless it is told otherwise.
func (t *Tree) installFolder() string {
	return filepath.Join(DataDir(t.Root.Module.Dir, ""), "modules")
}
