package check

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/internal/workspace"
)

// changedOnly shows a commit by asking it only about the paths that differ. All else has been read of the work tree already.
type changedOnly struct {
	workspace.Disk
	now *workspace.Snapshot
	// differs has the changed paths, and above the folders that they are in.
	differs, above map[string]bool
}

// narrowed returns the snapshot for a change of which all paths are known. Through a changed link, any file may differ.
func (s *snapshot) narrowed(opts Options, paths []string) *snapshot {
	if slices.ContainsFunc(paths, func(path string) bool { return s.disk.Link(path)+workspace.System.Link(path) != "" }) {
		return s
	}
	disk := &changedOnly{Disk: s.disk, now: s.now.Files(), differs: map[string]bool{}, above: map[string]bool{}}
	for _, path := range paths {
		disk.differs[path] = true
		for dir := filepath.Dir(path); !disk.above[dir]; dir = filepath.Dir(dir) {
			disk.above[dir] = true
		}
	}
	narrow := *s
	narrow.then = s.now.On(disk)
	narrow.options(opts).reader()
	return &narrow
}

// same reports whether a path is in the work tree as the commit has it. A link that leads nowhere may have led somewhere.
func (d *changedOnly) same(path string) bool {
	if resolved, err := d.now.Resolve(path); err != nil || resolved != path || d.above[path] {
		return false
	}
	for ; !d.above[path] && path != filepath.Dir(path); path = filepath.Dir(path) {
		if d.differs[path] {
			return false
		}
	}
	return true
}

func (d *changedOnly) ReadFile(path string) ([]byte, error) {
	if d.same(path) {
		return d.now.Read(path)
	}
	return d.Disk.ReadFile(path)
}

func (d *changedOnly) ReadDir(path string) ([]fs.DirEntry, error) {
	if d.same(path) {
		return workspace.System.ReadDir(path)
	}
	return d.Disk.ReadDir(path)
}

func (d *changedOnly) Stat(path string) (fs.FileInfo, error) {
	if d.same(path) || d.absent(path) {
		return d.now.Stat(path)
	}
	return d.Disk.Stat(path)
}

// absent reports whether a path is in a folder that has not changed and does not list it.
func (d *changedOnly) absent(path string) bool {
	if !d.same(filepath.Dir(path)) {
		return false
	}
	entries, err := d.now.List(filepath.Dir(path))
	return err == nil && !slices.ContainsFunc(entries, func(e workspace.Entry) bool { return e.At == path })
}

func (d *changedOnly) Resolve(path string) (string, error) {
	if d.same(path) || d.absent(path) {
		return d.now.Resolve(path)
	}
	return d.Disk.Resolve(path)
}
