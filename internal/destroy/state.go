package destroy

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// State reads the state in a file, or with no path the local one that the engine would use.
// It returns nil if there is none, or with a diagnostic if it could not be read.
func (r Files) State(named string) (*engineio.State, []result.Diagnostic) {
	path := named
	if path == "" {
		if path = r.localState(); path == "" {
			return nil, nil
		}
	}
	r.Progress("Reading the state")
	state, err := engineio.ReadState(r.Tree.Machine(), path)
	switch {
	case err != nil && named != "":
		return nil, []result.Diagnostic{diagnostic(result.Error, say("%s", err), "")}
	case err != nil && !errors.Is(err, engineio.ErrEmpty):
		cause := strings.Replace(err.Error(), path, r.Sources.Relative(path), 1)
		return nil, []result.Diagnostic{diagnostic(result.Warning, "The local state was not read", say("%s", cause))}
	}
	return state, nil
}

// localState returns the file in which the engine keeps the root's state, if that is a local one and exists.
func (r Files) localState() string {
	if r.Tree.Root.Unread != "" { // all that a state has would look removed from a unit whose source was not read
		return ""
	}
	path, workspaces := "terraform.tfstate", "terraform.tfstate.d"
	for _, settings := range r.Tree.Root.Module.OfKind(config.Settings) {
		if len(config.Nested(settings.Body, "cloud")) > 0 {
			return ""
		}
		for _, backend := range config.Nested(settings.Body, "backend") {
			if len(backend.Labels) != 1 || backend.Labels[0] != "local" {
				return ""
			}
			for name, setting := range map[string]*string{"path": &path, "workspace_dir": &workspaces} {
				if arg := backend.Body.Attributes[name]; arg != nil {
					var known bool
					if *setting, known = eval.String(r.Tree.Root.Value(arg.Expr)); !known {
						return ""
					}
				}
			}
		}
	}
	if selected := r.Workspace(); selected != "default" {
		path = filepath.Join(workspaces, selected, "terraform.tfstate")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Tree.Dir, path)
	}
	path = filepath.Clean(path)
	files := r.Tree.Files()
	// A state is seldom tracked. But a backend can name any file, and the reader's error would tell of its text.
	if filepath.Ext(path) != ".tfstate" && files.AdmitNamed(path) != nil {
		return ""
	}
	if info, err := files.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

// Workspace returns the name of the workspace that the engine would use.
func (r Files) Workspace() string {
	machine := r.Tree.Machine()
	data := config.DataDir(r.Tree.Dir, machine.Setting(workspace.DataDir))
	selected, _ := r.Tree.Files().Read(filepath.Join(data, "environment")) // with no such file, it is the default one
	return cmp.Or(machine.Setting(workspace.EngineWorkspace), strings.TrimSpace(string(selected)), "default")
}
