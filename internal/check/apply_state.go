package check

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/result"
)

// stateOnce remembers the reading of a root's state.
type stateOnce struct {
	done  bool
	state *engineio.State
}

// state returns the state that was named, or else the local one that the engine would use.
// It returns nil if there is none, or if it could not be read, which it reports.
func (r *run) state() *engineio.State {
	once := &r.opts.read
	if once.done {
		return once.state
	}
	once.done = true
	path := r.opts.State
	if path == "" {
		if path = r.localState(); path == "" {
			return nil
		}
	}
	r.progress("Reading the state")
	var err error
	switch once.state, err = engineio.ReadState(path); {
	case err == nil:
	case r.opts.State != "":
		r.fail(err)
	case !errors.Is(err, engineio.ErrEmpty):
		r.warn(result.Say("The local state was not read"), result.Say("%s", strings.Replace(err.Error(), path, r.Sources.Relative(path), 1)))
	}
	return once.state
}

// localState returns the file in which the engine keeps the root's state, if that is a local one and exists.
func (r *run) localState() string {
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
	// With no such file, the workspace is the default one.
	selected, _ := os.ReadFile(filepath.Join(config.DataDir(r.Tree.Dir, r.opts.Getenv("TF_DATA_DIR")), "environment"))
	if workspace := cmp.Or(r.opts.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected))); workspace != "" && workspace != "default" {
		path = filepath.Join(workspaces, workspace, "terraform.tfstate")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Tree.Dir, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

func (r *run) warn(summary, detail result.Prose) {
	r.root.Diagnostics = append(r.root.Diagnostics, result.Diagnostic{Severity: result.Warning, Summary: summary.Plain(), Detail: detail.Plain()})
}

func (r *run) refuse(summary, detail result.Prose) {
	r.root.Diagnostics = append(r.root.Diagnostics, result.Diagnostic{Severity: result.Error, Summary: summary.Plain(), Detail: detail.Plain()})
}
