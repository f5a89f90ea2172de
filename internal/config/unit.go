package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Unit says how to put a root together in memory, as Terragrunt does on disk: the code that its source names,
// the files of the unit's own folder over that, and then the generated ones.
type Unit struct {
	// Source is empty, a path that is absolute or starts at the unit, or a remote address. It may hold a //.
	Source string
	// Own is the folder of the unit's own files, if that is not the root's. The root's then need not exist.
	Own string
	// Generated gives the files in the order of writing. Inputs count as TF_VAR_ variables do, and come before them.
	// Either may be nil, and neither is called while the source is unread.
	Generated func() []Generated
	Inputs    func() map[string]cty.Value
	// Unread names the parts of the unit that could not be worked out. Any name may be declared in them.
	Unread []string
	// Files are the unit's terragrunt.hcl and what that includes, for reports to quote.
	Files []*File
}

// Generated is a file that is written just before the engine runs.
type Generated struct {
	Name string
	Text []byte
	// Skip is true if a file of the same name is left as it is.
	Skip bool
	// At is the block that generates it, where places in the file are shown.
	At graph.Range
	// Line is the line of At's file on which Text starts, if Text stands there line for line. It is 0 otherwise.
	Line int
}

// path returns a path that no file on disk has. It is the same in all the units for which one block gives one text.
func (g *Generated) path(name string) string {
	sum := sha256.Sum256(append(fmt.Appendln(nil, g.At, g.Line, g.Skip), g.Text...))
	return filepath.Join(filepath.Dir(g.At.File), ".terragrunt-cache", hex.EncodeToString(sum[:8]), name)
}

// rootFolder is the files that the engine finds where it runs.
type rootFolder struct {
	// dir is where relative sources start.
	dir string
	// entries are in order of name.
	entries   []workspace.Entry
	generated map[string]*Generated // by path
	// problems, withheld and skipped are as in a listing.
	problems hcl.Diagnostics
	withheld []string
	skipped  []Skip
}

// ownDir returns the folder of the root's own files.
func (t *Tree) ownDir() string {
	if t.Unit != nil && t.Unit.Own != "" {
		return t.Unit.Own
	}
	return t.Dir
}

// assemble lays the root's files over those of a unit's source, which is in the folder code unless that is empty.
func (t *Tree) assemble(code string) rootFolder {
	return t.layer(cmp.Or(code, t.ownDir()), t.ownDir(), ".")
}

// layer lays the files of own over those of dir, and over both those generated in a folder that starts at the root's.
func (t *Tree) layer(dir, own, below string) rootFolder {
	folder := rootFolder{dir: dir, generated: map[string]*Generated{}}
	byName := map[string]workspace.Entry{}
	for _, dir := range slices.Compact([]string{dir, own}) {
		entries, err := t.files.List(dir)
		if below != "." && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for _, e := range entries {
			byName[e.Name] = e
		}
		listed := list(t.files, dir)
		folder.problems, folder.withheld = append(folder.problems, listed.problems...), append(folder.withheld, listed.withheld...)
		folder.skipped = append(folder.skipped, listed.skipped...)
	}
	for _, g := range t.generatedIn(below) {
		name := filepath.Base(nativePath(g.Name))
		if _, exists := byName[name]; !exists || !g.Skip {
			path := g.path(name)
			byName[name], folder.generated[path] = workspace.Entry{Name: name, At: path, Path: path}, &g
		}
	}
	folder.entries = slices.SortedFunc(maps.Values(byName), func(a, b workspace.Entry) int { return strings.Compare(a.Name, b.Name) })
	return folder
}

// generatedIn returns the files that are generated in a folder that starts at the root's.
func (t *Tree) generatedIn(below string) []Generated {
	if t.Unit == nil || t.Unit.Generated == nil || t.Root.Unread != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Unit.Generated()), func(g Generated) bool { return filepath.Dir(nativePath(g.Name)) != below })
}

// overlaid returns the files of a called module's folder, if the unit generates some there or has its own to copy there.
func (t *Tree) overlaid(dir string) (folder rootFolder, is bool) {
	if t.Unit == nil || t.Root.Module == nil || dir == t.Root.Module.Dir || dir == t.Dir {
		return rootFolder{}, false
	}
	from := t.Root.Module.Dir
	if workspace.Within(t.ownDir(), dir) && !workspace.Within(from, dir) {
		from = t.ownDir()
	}
	below, _ := filepath.Rel(from, dir) // on another drive it is empty, and nothing is generated there
	own := dir
	if copied := filepath.Join(t.ownDir(), below); filepath.IsLocal(below) && t.files.Exists(copied) {
		own = copied
	}
	if own == dir && len(t.generatedIn(below)) == 0 {
		return rootFolder{}, false
	}
	return t.layer(dir, own, below), true
}

// unitModule loads a folder that a unit puts together.
func (t *Tree) unitModule(folder rootFolder) *Module {
	l := listing{dir: folder.dir, problems: folder.problems, withheld: folder.withheld, skipped: folder.skipped}
	for _, e := range folder.entries {
		if !e.IsDir && e.Err == nil && IsConfigFile(e.Name) {
			l.entries = append(l.entries, entry{e.Name, e.Path})
		}
	}
	m := &Module{Dir: l.dir, Engine: t.Engine, partial: t.Root.Unread != "" || len(t.Unit.Unread) > 0}
	return l.fill(m, func(entries []entry) []*File {
		files := make([]*File, len(entries))
		for i, e := range entries {
			if g := folder.generated[e.path]; g != nil {
				files[i] = t.opts.Cache.generated.Get(e.path, func() *File {
					file := parseFile(e.path, g.Text, e.isJSON(), nil)
					file.Generated = g
					return file
				})
			} else {
				files[i] = t.readAll([]entry{e})[0]
			}
		}
		return files
	})
}

// unitCode finds the folder of a unit's source. If it has none, or that cannot be read, it returns the empty string.
func (t *Tree) unitCode() string {
	if t.Unit == nil || t.Unit.Source == "" {
		return ""
	}
	source := t.Unit.Source
	t.Root.Source = source
	if !isLocal(source) && !filepath.IsAbs(source) && strings.Contains(source, "::") { // no folder has such a name
		t.Root.Unread = NotInstalled
		return t.seek(t.Root)()
	}
	dir := nativePath(strings.TrimPrefix(source, "file://"))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(t.Dir, dir)
	}
	resolved, err := t.files.Resolve(dir)
	switch {
	case err == nil:
		return resolved
	case errors.Is(err, workspace.ErrWithheld):
		t.Root.Unread = Withheld
	case isLocal(source) && errors.Is(err, fs.ErrNotExist):
		t.Root.Unread = Absent
	case isLocal(source) || filepath.IsAbs(source):
		t.Root.Unread = Unusable
		t.Diagnostics = append(t.Diagnostics, problem(hcl.Range{Filename: t.Dir}, "Cannot read the unit's source", source+": "+workspace.Cause(err)+"."))
	default:
		t.Root.Unread = NotInstalled
		return t.seek(t.Root)()
	}
	return ""
}
