package config

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/internal/workspace"
)

// Edited returns the configuration as it would be with new text in some files, given by absolute path.
// A nil text deletes its file. Nothing is written. Those files are parsed again from their first changed block on.
func (t *Tree) Edited(texts map[string][]byte) *Tree { return t.edited(texts, false) }

// Drafted is Edited at the cost of the changed blocks alone, for looking at the outcome of an edit.
// Every other block stays the same value, with the place that it had. Ranges can be read in their File's Text,
// but that is not the text of the edited file: to edit further between blocks, call Edited.
func (t *Tree) Drafted(texts map[string][]byte) *Tree { return t.edited(texts, true) }

// Files returns the files as t sees them, with its edits.
func (t *Tree) Files() *workspace.Snapshot { return t.files }

// Reads reports whether a new text for a file, which need not exist yet, could change t.
func (t *Tree) Reads(path string) bool {
	path = t.files.Real(path)
	for dir, m := range t.modules {
		if t.takes(dir, m, path) {
			return true
		}
	}
	return slices.Contains(t.inputs.files, path)
}

// takes reports whether a resolved path is, or would be, one of the files of the module that was loaded for dir.
func (t *Tree) takes(dir string, m *Module, path string) bool {
	if dir == t.Dir {
		dir = t.ownDir()
	}
	folder := filepath.Dir(path)
	return folder == dir || folder == m.Dir || slices.ContainsFunc(m.Files, func(f *File) bool { return f.Path == path })
}

func (t *Tree) edited(texts map[string][]byte, draft bool) *Tree {
	edited := &Tree{
		Dir: t.Dir, Engine: t.Engine, Unit: t.Unit, TofuOnly: t.TofuOnly, Scopes: make([]*Scope, 0, len(t.Scopes)),
		setting: t.setting, files: t.files.With(texts), inputs: t.inputs, modules: maps.Clone(t.modules),
		edits: &edits{draft: draft, files: map[entry]*File{}, earlier: t.modules},
	}
	if t.edits != nil {
		maps.Copy(edited.edits.files, t.edits.files)
	}
	if !draft {
		maps.DeleteFunc(edited.modules, func(_ string, m *Module) bool { return slices.ContainsFunc(m.Files, (*File).isDraft) })
	}
	for path := range texts {
		path = t.files.Real(path)
		maps.DeleteFunc(edited.modules, func(dir string, m *Module) bool { return t.takes(dir, m, path) })
		if !IsConfigFile(filepath.Base(path)) {
			edited.inputs = nil // it may be a variable file
		}
	}
	edited.build()
	return edited
}

// edits holds the parses of a tree's edited files. They are kept out of the cache, which they would only crowd.
type edits struct {
	draft bool
	files map[entry]*File
	// earlier holds the modules of the tree that was edited.
	earlier map[string]*Module
}

// editedModule puts a folder together as t sees it.
func (t *Tree) editedModule(dir string) *Module {
	l := list(t.files, dir)
	if earlier := t.edits.earlier[dir]; earlier != nil && t.edits.draft && len(l.problems) == 0 {
		entries := visible(l.entries, t.Engine)
		if m := earlier.drafted(entries, t.readAll(entries)); m != nil {
			return m
		}
	}
	return l.fill(&Module{Dir: dir, Engine: t.Engine}, t.readAll)
}

// readAll parses files as t sees them.
func (t *Tree) readAll(entries []entry) []*File {
	if t.edits == nil {
		return t.opts.Cache.readAll(entries)
	}
	files := make([]*File, len(entries))
	for i, e := range entries {
		if t.files.Edited(e.path) {
			files[i] = t.editedFile(e)
		} else {
			files[i] = t.opts.Cache.file(e)
		}
	}
	return files
}

func (t *Tree) editedFile(e entry) *File {
	text, _ := t.files.Read(e.path) // a deleted file is not listed
	f := t.edits.files[e]
	if f == nil || (f.isDraft() && !t.edits.draft) {
		f = t.opts.Cache.file(e)
	}
	switch {
	case f.Text != nil && bytes.Equal(f.Content(), text):
	case t.edits.draft && !f.JSON && len(f.diagnostics)+len(f.skipped) == 0:
		f = f.drafted(text)
	default:
		f = parseFile(e.path, text, e.isJSON(), f)
	}
	t.edits.files[e] = f
	return f
}
