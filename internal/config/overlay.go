package config

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// overlay is edited text that stands in for files on disk, by path.
type overlay map[string]*File

// Edited returns the configuration as it would be with new text in some files, given by absolute path.
// Nothing is written, and only those files are parsed again.
func (t *Tree) Edited(texts map[string][]byte) *Tree {
	edited := &Tree{Dir: t.Dir, Engine: t.Engine, cache: t.cache, inputs: t.inputs, manifest: t.manifest, overlay: overlay{}}
	edited.located, edited.Scopes = t.located, make([]*Scope, 0, len(t.Scopes))
	maps.Copy(edited.overlay, t.overlay)
	edited.modules = maps.Clone(t.modules)
	for path, text := range texts {
		var earlier *File
		folder := filepath.Dir(path)
		maps.DeleteFunc(edited.modules, func(dir string, m *Module) bool {
			i := slices.IndexFunc(m.Files, func(f *File) bool { return f.Path == path })
			if i >= 0 {
				earlier = m.Files[i]
			}
			return dir == folder || i >= 0
		})
		edited.overlay[path] = entry{filepath.Base(path), path}.parse(text, earlier)
	}
	edited.build()
	return edited
}

// holds reports whether the overlay has a file in a folder, which then need not exist on disk.
func (o overlay) holds(dir string) bool {
	for path := range o {
		if filepath.Dir(path) == dir {
			return true
		}
	}
	return false
}

// module loads a folder with the overlay's files in place of, and beside, those on disk.
func (o overlay) module(c *Cache, dir string, engine Engine) *Module {
	l := c.list(dir)
	entries := slices.Clone(l.entries)
	for path := range o {
		if filepath.Dir(path) != dir {
			continue
		}
		l.err = nil
		at, onDisk := slices.BinarySearchFunc(entries, filepath.Base(path), func(e entry, name string) int { return strings.Compare(e.name, name) })
		if !onDisk && IsConfigFile(filepath.Base(path)) {
			entries = slices.Insert(entries, at, entry{filepath.Base(path), path})
		}
	}
	return l.annotate(newModule(dir, engine, entries, func(entries []entry) []*File {
		files := make([]*File, len(entries))
		for i, e := range entries {
			if files[i] = o[e.path]; files[i] == nil {
				files[i] = c.file(e)
			}
		}
		return files
	}))
}

// Since returns the blocks of m that are new or differ in their text from those of an earlier version of it,
// and whether any declaration has gone.
func (m *Module) Since(earlier *Module) (changed []*Block, anyGone bool) {
	kept := 0
	for _, b := range m.Blocks {
		was := earlier.named[b.Name]
		if was != nil {
			kept++
		}
		if b.Name != "" && was != b && (was == nil || b.Overridden || !bytes.Equal(b.text(), was.text())) {
			changed = append(changed, b)
		}
	}
	return changed, kept < len(earlier.named)
}

func (b *Block) text() []byte { return b.Syntax.Range().SliceBytes(b.File.Text) }
