package check

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/loader"
)

// reading is the first stage of a root's analysis: it loads the files, links them, and says what could not be read.
type reading struct {
	opts Options
	root *result.Root
	// unit is nil unless Terragrunt puts the root together.
	unit     *units.Unit
	tree     *config.Tree
	graph    *graph.Graph
	dangling []config.Dangling
}

// newCommon returns the start of a folder's result, with nothing read yet.
func newCommon(dir string, engine config.Engine) result.Common {
	flags := []string{"--engine", string(engine)}
	if engine != config.Tofu && engine != config.Terraform {
		engine, flags = config.Terraform, nil
	}
	path, _ := filepath.Abs(dir) // if there is no working folder, loading says so
	return result.Common{
		Dir: displayDir(dir), Engine: engine, Flags: flags, BaseDir: ".", Path: path, BasePath: path,
		Graph: &graph.Graph{}, Sources: result.NewSources(path, nil, true),
	}
}

func newRoot(dir string, engine config.Engine) *result.Root {
	return &result.Root{Common: newCommon(dir, engine)}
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

// load reads the configuration and builds its graph. It reports false if there is none.
func (r *reading) load(dir string) bool {
	r.opts.progress("Reading files")
	tree, err := r.read(dir)
	if err != nil {
		r.fail(err)
		return false
	}
	root, modules := r.root, tree.Modules()
	r.tree = tree
	root.Engine, root.Path, root.Sources = tree.Engine, tree.Dir, result.SourcesOf(tree)
	for _, m := range modules {
		root.Folders = append(root.Folders, m.Dir)
	}
	for _, v := range r.opts.Vars {
		if v.File != "" || tree.Root.Module.Block("var."+v.Name) != nil {
			root.Flags = append(root.Flags, v.Flag()...)
		}
	}
	root.BasePath = basePath(tree)
	root.BaseDir = r.root.Sources.Relative(root.BasePath)

	r.opts.progress("Building the graph")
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
	r.noteRootsBelow()
	r.noteEngine()
	return true
}

func (r *reading) count() {
	r.root.Calls = len(r.tree.Scopes) - 1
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
