// Package check is the one pipeline: it loads a root, finds its cycles, explains them, tries each fix,
// and applies the provider rules. Every command and the terminal UI start here.
package check

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/pattern"
	"github.com/tfknot/tfknot/internal/providers"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/loader"
)

// Options says what to check.
type Options struct {
	config.Options
	Stateful
	// Progress, if set, is told what is being done. It may be called from several goroutines.
	Progress func(stage string)
	// Recursive makes Look and Between take the roots below a folder even if it is a root itself.
	Recursive bool

	units *units.Reader
	// surveyed is true for a root that a search has found, and everyCycle to keep the cycles that pass through no selected root.
	surveyed, everyCycle bool
}

// run is the state of checking one root.
type run struct {
	opts Options
	// unit is set for a Terragrunt unit. found and estate are set for the graph between roots, which has no tree.
	unit   *units.Unit
	found  *selected
	estate *units.Estate
	// Config has the loaded tree, and graph is its graph. The root's may be another, once a state is added.
	loop.Config
	graph    *graph.Graph
	dangling []config.Dangling
	baseline *verify.Root
	// onDisk looks for fixes to the files as they are.
	onDisk   func() *fix.Finder
	isSparse func() bool
	differ   edit.Differ
	root     *result.Root
	// baseText gives a file as the base commit has it. It is nil without a base.
	baseText   func(path string) []byte
	baseCommit string
	// narrate puts an edge of the root's graph into words.
	narrate func(*graph.Edge) result.Step
	// searches holds the search for the fixes of each cycle of the configuration, and fixes that of each other cycle.
	searches map[*result.Cycle]func(context.Context) (pattern.Account, []fix.Offer)
	fixes    map[*result.Cycle]func(context.Context) []result.Fix
	// edits holds the same for the findings that an edit may end.
	edits map[*result.Finding]providers.Editing
}

func start(dir string, opts Options) *run {
	if opts.Log != nil && opts.EngineVersion == "" {
		opts.EngineVersion = opts.Log.Since
	}
	r := &run{opts: opts, root: newRoot(dir, opts.Engine), fixes: map[*result.Cycle]func(context.Context) []result.Fix{}}
	if r.load(dir) {
		r.findCycles()
		r.addState()
		r.noteFetched()
		r.noteWithheld()
		r.addFindings()
	} else if opts.Log != nil {
		r.root.Diagnostics = append(r.root.Diagnostics, destroy.FromNames(opts.Log)...)
	}
	r.root.Verdict = verdict(r.root)
	return r
}

func newRoot(dir string, engine config.Engine) *result.Root {
	flags := []string{"--engine", string(engine)}
	if engine != config.Tofu && engine != config.Terraform {
		engine, flags = config.Terraform, nil
	}
	path, _ := filepath.Abs(dir) // if there is no working folder, loading says so
	return &result.Root{
		Dir: displayDir(dir), Engine: engine, Flags: flags, BaseDir: ".", Path: path, BasePath: path,
		Unread: []string{}, Modules: []result.Module{}, Cycles: []*result.Cycle{}, Fixed: []result.Ended{},
		Findings: []*result.Finding{}, Diagnostics: []result.Diagnostic{},
		Graph: &graph.Graph{}, Sources: result.NewSources(path, nil, true),
	}
}

// displayDir keeps the user's spelling of a folder, but makes it relative if it lies in the working folder.
func displayDir(dir string) string {
	if cwd, err := os.Getwd(); err == nil && filepath.IsAbs(dir) {
		if relative, err := filepath.Rel(cwd, dir); err == nil && filepath.IsLocal(relative) {
			dir = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(dir))
}

func (r *run) progress(stage string) {
	if r.opts.Progress != nil {
		r.opts.Progress(stage)
	}
}

// load reads the configuration and builds its graph. It reports false if there is none.
func (r *run) load(dir string) bool {
	r.progress("Reading files")
	tree, err := r.read(dir)
	if err != nil {
		r.fail(err)
		return false
	}
	root, modules := r.root, tree.Modules()
	r.Config = loop.Config{Tree: tree, Sources: result.SourcesOf(tree)}
	root.Engine, root.Path, root.Sources = tree.Engine, tree.Dir, r.Sources
	for _, m := range modules {
		root.Folders = append(root.Folders, m.Dir)
	}
	for _, v := range r.opts.Vars {
		if v.File != "" || tree.Root.Module.Block("var."+v.Name) != nil {
			root.Flags = append(root.Flags, v.Flag()...)
		}
	}
	root.BasePath = basePath(tree)
	root.BaseDir = r.Sources.Relative(root.BasePath)
	r.narrate = r.Step

	r.progress("Building the graph")
	r.graph, r.dangling = loader.Link(tree)
	root.Graph = r.graph
	r.diagnose(slices.Concat(tree.Diagnostics, undeclared(r.dangling)))
	if tree.TooLarge {
		return false
	}
	r.count()
	r.listModules()
	r.noteUnread()
	r.noteUnit()
	r.noteEngine()
	return true
}

func (r *run) count() {
	r.root.Calls = len(r.Tree.Scopes) - 1
	for _, n := range r.graph.All() {
		if n.Kind == graph.Resource || n.Kind == graph.Data || n.Kind == graph.Ephemeral {
			r.root.Resources++
		}
	}
}

// basePath returns the top of the Git repository, or else the nearest folder that holds every file that may be edited.
func basePath(tree *config.Tree) string {
	base := cmp.Or(tree.Files().Top(tree.Dir), tree.Dir)
	seen := map[*config.Module]bool{nil: true}
	for _, s := range tree.Scopes {
		if seen[s.Module] || s.Installed {
			continue
		}
		seen[s.Module] = true
		for _, f := range s.Module.Files {
			for !strings.HasPrefix(f.Path, base+string(filepath.Separator)) && base != filepath.Dir(base) {
				base = filepath.Dir(base)
			}
		}
	}
	return base
}

func verdict(root *result.Root) result.Verdict {
	switch {
	case slices.ContainsFunc(root.Diagnostics, func(d result.Diagnostic) bool { return d.Severity == result.Error }):
		return result.Failed
	case slices.ContainsFunc(root.Cycles, func(c *result.Cycle) bool { return c.Certain }):
		return result.Cyclic
	case len(root.Cycles) > 0 || len(root.Unread) > 0:
		return result.Incomplete
	default:
		return result.Acyclic
	}
}
