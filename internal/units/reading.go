package units

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/parallel"
)

// Tree returns the loaded root or unit in a folder, or nil if there is nothing to load.
func (r *Reader) Tree(dir string) *config.Tree {
	return r.trees.Get(dir, func() *config.Tree {
		opts := r.opts
		if u := r.Unit(dir); u != nil {
			opts = u.Options(opts)
		}
		tree, _ := config.Load(dir, opts) // the root's own check says why
		return tree
	})
}

// Reading returns the roots and units at or below top whose code holds any of some files, which need not exist yet.
// It loads only those that may. complete is false if a part of the repository could not be searched.
func (r *Reader) Reading(top string, files []string, except string) (trees []*config.Tree, complete bool) {
	survey := r.Find(top, nil)
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[r.files.Real(file)], wanted[filepath.Dir(r.files.Real(file))] = true, true
	}
	complete = len(survey.Stacks) == 0
	mayRead := map[string]bool{}
	var candidates []string
	for _, name := range survey.Roots {
		dir := filepath.Join(top, name)
		if survey.Templates[name] || dir == except {
			continue
		}
		_, err := r.files.List(dir)
		starts := []string{dir}
		if u := r.Unit(dir); u != nil {
			starts, err = []string{u.ownDir(), u.code()}, nil
			complete = complete && !slices.ContainsFunc(u.Gaps(), func(g Gap) bool { return g.code && u.source == "" })
		}
		complete = complete && err == nil
		if slices.ContainsFunc(starts, func(start string) bool { return start != "" && r.mayRead(start, wanted, mayRead) }) {
			candidates = append(candidates, dir)
		}
	}
	return slices.DeleteFunc(parallel.Map(candidates, r.Tree), func(tree *config.Tree) bool {
		return tree == nil || !slices.ContainsFunc(files, tree.Reads)
	}), complete
}

// mayRead reports whether the module in a folder, or one that it calls, may hold a wanted file. known remembers the answers.
func (r *Reader) mayRead(dir string, wanted, known map[string]bool) bool {
	if answer, asked := known[dir]; asked || wanted[dir] {
		return answer || wanted[dir]
	}
	known[dir] = true // for a module that calls itself
	m := r.opts.Cache.Module(dir)
	known[dir] = slices.ContainsFunc(m.Files, func(f *config.File) bool { return wanted[f.Path] }) ||
		slices.ContainsFunc(m.Calls, computedSource) ||
		slices.ContainsFunc(r.opts.Cache.LocalCalls(dir), func(child string) bool { return r.mayRead(child, wanted, known) })
	return known[dir]
}

func computedSource(call *config.Block) bool {
	arg := call.Arg("source")
	return arg != nil && len(hclsyntax.Variables(arg.Expr)) > 0
}
