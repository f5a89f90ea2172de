package units

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/workspace"
)

// This file finds the paths that a root is given from outside its code: in variable files, and in Terragrunt's.

// givenPaths returns the paths among the values of a root's variables.
func (r Root) givenPaths() (found []Mention) {
	add := func(name string, value cty.Value) {
		if !r.Tree.Root.Module.Broken() && r.Tree.Root.Module.Block("var."+name) == nil {
			return
		}
		value, _ = value.UnmarkDeep()
		for _, part := range cty.DeepValues(value) {
			if !part.IsKnown() || part.IsNull() || part.Type() != cty.String {
				continue
			}
			text := part.AsString()
			if !isRelative(text) && !filepath.IsAbs(text) {
				continue
			}
			for _, path := range r.place(partial{text}) {
				switch top, at := r.Tree.Files().Top(r.Home()), filepath.FromSlash(path[0]); {
				case !workspace.Within(top, at) || at == r.Home():
				case workspace.Within(at, r.Home()): // the code goes on from there
					found = append(found, Mention{path: anything})
				default:
					found = append(found, Mention{Address: "var." + name, path: path})
				}
			}
		}
	}
	if r.unit != nil {
		inputs := r.unit.inputs()
		for _, name := range slices.Sorted(maps.Keys(inputs)) {
			add(name, inputs[name])
		}
	}
	for _, path := range r.varFiles() {
		text, _ := r.Tree.Files().Read(path) // what cannot be read or parsed names nothing
		args, _ := config.ParseVarFile(path, text)
		for _, name := range slices.Sorted(maps.Keys(args)) {
			add(name, eval.Constant(args[name].Expr))
		}
	}
	return found
}

// varFiles returns the variable files that a root was read with, and those in its folder or one below, which a command line may name.
func (r Root) varFiles() []string {
	files, paths := r.Tree.Files(), slices.Clone(r.Tree.VarFiles())
	entries, _ := files.List(r.Home())
	for _, e := range entries {
		inside := []workspace.Entry{e}
		if e.IsDir && !strings.HasPrefix(e.Name, ".") {
			inside, _ = files.List(e.At)
		}
		for _, file := range inside {
			if !file.IsDir && config.IsVarFile(file.Name) && files.AdmitNamed(file.At) == nil {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}

// computedPaths returns the files that a unit reads by a name which is not known, or rests on a default.
func (u *Unit) computedPaths() (found []Mention) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, layer := range u.own.layers() {
		certain := func(expr hclsyntax.Expression) cty.Value {
			if value := layer.evaluate(expr).Value; !value.ContainsMarked() {
				return value
			}
			return cty.DynamicVal
		}
		for _, call := range layer.fileCalls() {
			path := spell(call.Args[0], certain, layer.behind)
			if path.known() {
				continue // it is among Inputs
			}
			if path[0] != "" {
				folder, rest := filepath.Split(path[0])
				path = slices.Concat(partial{filepath.ToSlash(layer.onDisk(absolute(layer.startOf(call.Name), folder))) + "/" + rest}, path[1:])
			}
			found = append(found, Mention{path: path.orItsName(), Assumed: true})
		}
	}
	return found
}
