package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Snapshot is a view of users' files. It asks its disk each question once, so to see later changes, take a new one.
// Its paths are absolute. It is safe for concurrent use, and what it returns must not be changed.
type Snapshot struct {
	*answers
	// edits stand in for files on disk, by resolved path. A nil text is a deleted file.
	edits map[string][]byte
}

// answers is what the disk has said so far. The snapshots that are edited from one share it.
type answers struct {
	disk Disk
	// gate is the disk of a guarded run, and otherwise nil.
	gate *gate
	// indexed is true if a folder's listing tells all that is in it.
	indexed  bool
	texts    Once[string, Answer[[]byte]]
	listings Once[string, Answer[[]Entry]]
	resolved Once[string, Answer[string]]
	infos    Once[string, Answer[fs.FileInfo]]
	tops     Once[string, string]
	// listed has an index of each folder that has been listed in full, which answers many questions without the disk.
	listed sync.Map
}

// Entry is one name in a folder.
type Entry struct {
	Name string
	// At is the entry's own path, and Path where it leads. They differ for a symbolic link.
	At, Path string
	// IsDir is false for a link to a folder.
	IsDir bool
	// Err says why a link leads nowhere.
	Err error
}

// With returns the files as they would be with new texts, by path. A nil text deletes its file. Nothing is written.
// An edit shows through every link that leads to its file.
func (s *Snapshot) With(texts map[string][]byte) *Snapshot {
	edited := &Snapshot{answers: s.answers, edits: make(map[string][]byte, len(s.edits)+len(texts))}
	maps.Copy(edited.edits, s.edits)
	for path, text := range texts {
		edited.edits[s.Real(path)] = text
	}
	return edited
}

// Real resolves the links in as much of a path as exists on disk.
func (s *Snapshot) Real(path string) string {
	if resolved, err := s.resolve(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(s.Real(dir), filepath.Base(path))
	}
	return path
}

// edit returns what stands in for a file, if anything does.
func (s *Snapshot) edit(path string) (text []byte, edited bool) {
	if len(s.edits) > 0 {
		text, edited = s.edits[s.Real(path)]
	}
	return text, edited
}

// Edited reports whether a file has been given a new text, or deleted.
func (s *Snapshot) Edited(path string) bool {
	_, edited := s.edit(path)
	return edited
}

// adds reports whether an edit gives text to a resolved path, or to a file below it.
func (s *Snapshot) adds(resolved string) bool {
	for path, text := range s.edits {
		if text != nil && Within(resolved, path) {
			return true
		}
	}
	return false
}

// Read returns the text of a regular file of at most MaxFileSize bytes.
func (s *Snapshot) Read(path string) ([]byte, error) {
	switch text, edited := s.edit(path); {
	case !edited && s.missing(path):
		return nil, notThere(path)
	case !edited:
		return Ask(&s.texts, path, func(path string) ([]byte, error) { return readFile(s.disk, path) })
	case text == nil:
		return nil, fs.ErrNotExist
	default:
		return text, nil
	}
}

// Resolve returns the path of a file or folder without symbolic links.
func (s *Snapshot) Resolve(path string) (string, error) {
	if text, edited := s.edit(path); edited && text == nil {
		return "", fs.ErrNotExist
	}
	resolved, err := s.resolve(path)
	if err != nil && len(s.edits) > 0 && s.adds(s.Real(path)) {
		return s.Real(path), nil
	}
	return resolved, err
}

// AdmitNamed returns ErrWithheld if a guarded run keeps a path from a function, an include or an argument that names
// it. That is more than Read refuses, since the files that an engine reads unasked are often made by the job.
// Any other error means that it cannot tell.
func (s *Snapshot) AdmitNamed(path string) error {
	if s.gate == nil {
		return nil
	}
	if err := s.gate.admit(path); err != nil {
		return err
	}
	return s.gate.guard.admitNamed(s.Real(path))
}

// Top returns the top of the Git repository that holds a folder, or the empty string.
func (s *Snapshot) Top(dir string) string {
	return s.tops.Get(dir, func() string {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if parent := filepath.Dir(dir); parent != dir {
			return s.Top(parent)
		}
		return ""
	})
}

// Stat describes what a path leads to on disk, whatever the edits.
func (s *Snapshot) Stat(path string) (fs.FileInfo, error) {
	if s.missing(path) {
		return nil, notThere(path)
	}
	return Ask(&s.infos, path, s.disk.Stat)
}

// Exists reports whether a path leads to a file or folder.
func (s *Snapshot) Exists(path string) bool {
	if text, edited := s.edit(path); edited {
		return text != nil
	}
	_, err := s.Stat(path)
	return err == nil || (len(s.edits) > 0 && s.adds(s.Real(path)))
}

// Folder returns the absolute path, without symbolic links, of a folder that the user has named.
func (s *Snapshot) Folder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	info, err := s.Stat(abs)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %s", dir, Cause(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a file; name the folder that holds the configuration", dir)
	}
	return s.Resolve(abs)
}

// List returns the entries of a folder, whose path must be resolved, in order of name.
func (s *Snapshot) List(dir string) ([]Entry, error) {
	entries, err := Ask(&s.listings, dir, s.listOnDisk)
	if len(s.edits) == 0 {
		return entries, err
	}
	entries = slices.Clone(entries)
	for path, text := range s.edits {
		if text == nil || path == dir || !Within(dir, path) {
			continue
		}
		err = nil
		relative, _ := filepath.Rel(dir, path) // one is within the other
		name, _, below := strings.Cut(relative, string(filepath.Separator))
		at := filepath.Join(dir, name)
		if i, listed := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) }); !listed {
			entries = slices.Insert(entries, i, Entry{Name: name, At: at, Path: at, IsDir: below})
		}
	}
	kept := entries[:0]
	for _, e := range entries {
		if text, edited := s.edits[e.Path]; edited && text == nil {
			if e.Path == e.At {
				continue
			}
			e.Path, e.Err = e.At, fs.ErrNotExist // the link outlives its file
		}
		kept = append(kept, e)
	}
	return kept, err
}

func (s *Snapshot) listOnDisk(dir string) ([]Entry, error) {
	found, err := s.disk.ReadDir(dir)
	entries := make([]Entry, len(found))
	for i, item := range found {
		at := filepath.Join(dir, item.Name())
		e := Entry{Name: item.Name(), At: at, Path: at, IsDir: item.IsDir()}
		if item.Type()&fs.ModeSymlink != 0 {
			var target string
			if target, e.Err = s.resolve(e.Path); e.Err == nil {
				e.Path = target
			}
		}
		entries[i] = e
	}
	if err == nil && s.indexed {
		s.listed.Store(dir, newIndex(entries))
	}
	return entries, err
}
