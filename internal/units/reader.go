// Package units finds the roots of a repository, reads those that Terragrunt puts together, and builds and explains
// the graph that they form. It runs nothing. What it cannot know spoils only what reads it.
//
// Its rules are those of Terragrunt 1.1, and comments name the cases that show them.
package units

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/workspace"
)

// The names that Terragrunt gives its files and folders.
const (
	unitFile      = "terragrunt.hcl"
	stackFile     = "terragrunt.stack.hcl"
	valuesFile    = "terragrunt.values.hcl"
	autoFile      = "terragrunt.autoinclude.hcl"
	autoStackFile = "terragrunt.autoinclude.stack.hcl"
	stackFolder   = ".terragrunt-stack"
)

// Reader reads each file, unit and stack of one view of the disk a single time. It is safe for concurrent use.
// Its paths are absolute, with symbolic links resolved.
type Reader struct {
	opts  config.Options
	files *workspace.Snapshot
	*family

	documents workspace.Once[string, *document]
	// parsedTemplates has nil for a file that is no template.
	parsedTemplates workspace.Once[string, hclsyntax.Expression]
	units           workspace.Once[string, *Unit]
	stacks          workspace.Once[string, *stack]
	copies          workspace.Once[string, map[string][]*copied]
	nearest         workspace.Once[[2]string, string]
	surveys         workspace.Once[string, *Survey]
	indexes         workspace.Once[string, fileIndex]
	trees           workspace.Once[string, *config.Tree]
	// configs holds what read_terragrunt_config gave, by path, where that is the same for every unit.
	configs sync.Map
}

// family is what the readers of several views share.
type family struct {
	parses  workspace.Parses[string, *document]
	readers workspace.Once[*config.Cache, *Reader]
}

// For returns the reader of the files that opts.Cache sees, which must be set. r may be nil.
// Readers that come from one another parse a text once between them.
func (r *Reader) For(opts config.Options) *Reader {
	shared := &family{}
	if r != nil {
		shared = r.family
	}
	return shared.readers.Get(opts.Cache, func() *Reader {
		opts.Unit, opts.VarsShared = nil, true
		return &Reader{opts: opts, files: opts.Cache.Files(), family: shared}
	})
}

// edited returns a reader of Terragrunt's files as they would be after some changes.
func (r *Reader) edited(changes workspace.Changes) *Reader {
	return &Reader{opts: r.opts, files: r.files.With(changes.Texts()), family: r.family}
}

// Locate returns the absolute path of a folder that the user has named. That of a unit from a stack need not exist.
func (r *Reader) Locate(dir string) string {
	abs, _ := filepath.Abs(dir) // if there is no working folder, loading says so
	return r.files.Real(abs)
}

// IsFolder reports whether a path leads to a folder.
func (r *Reader) IsFolder(path string) bool {
	info, err := r.files.Stat(path)
	return err == nil && info.IsDir()
}

// outside reports whether a guarded run may not look at a path, even unasked.
func (r *Reader) outside(path string) bool {
	_, err := r.files.Resolve(path)
	return errors.Is(err, workspace.ErrWithheld)
}

// has reports whether a folder holds a name.
func (r *Reader) has(dir, name string) bool {
	entries, _ := r.files.List(dir)
	_, found := slices.BinarySearchFunc(entries, name, func(e workspace.Entry, name string) int { return strings.Compare(e.Name, name) })
	return found
}

// hasCode reports whether a folder holds configuration files.
func (r *Reader) hasCode(dir string) bool { return !r.holdsOnly(dir, nil) }

// absolute resolves a path that starts at a folder, unless it is absolute.
func absolute(from, path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(from, path)
}

// relative returns the way from one absolute path to another, with forward slashes.
func relative(from, to string) string {
	way, err := filepath.Rel(from, to)
	if err != nil {
		way = to // on another drive
	}
	return filepath.ToSlash(way)
}

// sortedSet sorts some names in place, and drops the repeats.
func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
