package main

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/workspace"
)

// access is what a run may reach: the machine, and the modules that are cached or can be fetched.
type access struct {
	machine *workspace.Machine
	modules *modules.Store
	// guarded is true when the run can send or publish, so that its files may be a stranger's.
	guarded bool
}

// access returns what a check of some folders may reach. Its store has answered nothing yet.
func (a *app) access(dirs []string, fetch bool) access {
	environ := os.Environ()
	granted := access{machine: workspace.NewMachine(environ), guarded: a.comments || fetch || inCI()}
	if granted.guarded {
		granted.machine = granted.machine.Guarded(a.policy(dirs, granted.machine))
	}
	granted.modules = modules.New(modules.Options{
		Environ: environ, Fetch: fetch, Hosts: a.fetchHosts, Allows: granted.machine.Grants, Attended: !a.comments && !inCI(),
	})
	return granted
}

func (granted access) applyTo(opts check.Options) check.Options {
	opts.Machine, opts.Modules, opts.Published = granted.machine, granted.modules, granted.guarded
	return opts
}

func inCI() bool { return os.Getenv("CI") != "" }

// policy says what a guarded run may read besides the repository: what flags name, installed modules and the cache.
func (a *app) policy(dirs []string, machine *workspace.Machine) workspace.Policy {
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	paths := append(slices.Clone(a.paths), modules.Folder(os.Environ()))
	for _, v := range a.vars {
		paths = append(paths, v.File)
	}
	if data := machine.Setting(workspace.DataDir); data != "" {
		for _, dir := range dirs {
			installed := config.DataDir(dir, data)
			paths = append(paths, filepath.Join(installed, "modules"), filepath.Join(installed, "environment"))
		}
	}
	return workspace.Policy{
		Folders: dirs, Paths: named(paths...), Private: named(a.state, a.plan, a.errorFile),
		Variables: a.variables, HideUntracked: inCI(), Tracked: git.Tracked,
	}
}

// inputs returns the files that flags name.
func (a *app) inputs() []string {
	files := []string{a.state, a.plan}
	for _, v := range a.vars {
		files = append(files, v.File)
	}
	return named(files...)
}

// named leaves out the paths that are empty.
func named(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (a *app) allowVariable(glob string) error {
	if _, err := path.Match(glob, ""); err != nil || glob == "" || strings.ContainsAny(glob, "=, ") {
		return errors.New("it takes one variable's name or a glob, such as 'TF_VAR_*', and no value")
	}
	a.variables = append(a.variables, glob)
	return nil
}

func (a *app) allowPath(path string) error {
	if path == "" {
		return errors.New("it takes a file or a folder")
	}
	a.paths = append(a.paths, path)
	return nil
}
