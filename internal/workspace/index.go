package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// index is a folder's listing, for looking up names. In a repository of thousands of roots, most of what is asked of
// the disk is whether an optional file is there, and where a path that has no link in it leads.
type index struct {
	entries []Entry
	// folded has, in lower case, the names that are not.
	folded map[string]bool
}

func newIndex(entries []Entry) *index {
	x := &index{entries: entries}
	for _, e := range entries {
		if lower := strings.ToLower(e.Name); lower != e.Name {
			if x.folded == nil {
				x.folded = map[string]bool{}
			}
			x.folded[lower] = true
		}
	}
	return x
}

// lookUp returns the entry at a path if its folder has been listed, or else whether it is certain that there is none.
func (a *answers) lookUp(path string) (entry *Entry, missing bool) {
	dir, name := filepath.Split(path)
	dir = strings.TrimSuffix(dir, string(filepath.Separator))
	stored, _ := a.listed.Load(dir)
	x, listed := stored.(*index)
	if !listed {
		return nil, len(dir) < len(path) && name != ".." && a.missing(dir)
	}
	if i, found := slices.BinarySearchFunc(x.entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) }); found {
		return &x.entries[i], false
	}
	// A file system may know a name in another case, Unicode form or short form.
	return nil, !x.folded[name] && !strings.HasSuffix(name, ".") && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// Arrived says that a folder may have been made since those above it were listed, as one that has been fetched is.
func (s *Snapshot) Arrived(dir string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		s.listed.Delete(filepath.Dir(dir))
	}
}

func (a *answers) missing(path string) bool {
	_, missing := a.lookUp(path)
	return missing
}

// resolve is the disk's Resolve. The folders that have been listed have no link in their paths.
func (a *answers) resolve(path string) (string, error) {
	switch entry, missing := a.lookUp(path); {
	case missing:
		return "", notThere(path)
	case entry != nil && entry.Err == nil:
		return entry.Path, nil
	}
	return Ask(&a.resolved, path, a.disk.Resolve)
}

func notThere(path string) error { return &fs.PathError{Op: "stat", Path: path, Err: syscall.ENOENT} }
