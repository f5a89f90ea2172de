package git

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/tfknot/tfknot/internal/workspace"
)

// tree is one commit of one repository.
type tree struct {
	repo    Repo
	entries []entry
	// promised holds what a partial clone has yet to fetch from remote, and fetched says that it has begun.
	promised map[string]bool
	remote   string
	fetched  bool
	lineEnds func() lineEnds
	// blobs is nil while no process runs.
	blobs *blobs
}

// node is a file, link or folder of a tree.
type node struct {
	entry
	tree *tree
	// children is nil for a submodule that has not been opened.
	children map[string]*node
}

// open lists a commit, and returns its top folder.
func (r Repo) open(commit string) (*node, error) {
	entries, err := r.entries(commit)
	if err != nil {
		return nil, err
	}
	t := &tree{repo: r, entries: entries}
	t.lineEnds = sync.OnceValue(func() lineEnds { return r.lineEnds(commit, entries) })
	t.promised, t.remote = r.promised(commit)
	folders := map[string]*node{".": {entry: entry{mode: folderMode, path: "."}, tree: t, children: map[string]*node{}}}
	for _, e := range entries {
		n := &node{entry: e, tree: t}
		if e.mode == folderMode {
			n.children, folders[e.path] = map[string]*node{}, n
		}
		if parent := folders[path.Dir(e.path)]; parent != nil {
			parent.children[n.Name()] = n
		}
	}
	return folders["."], nil
}

// read returns a file's text, or just over the most that the workspace takes. wanted tells the files that are likely to be read next.
func (t *tree) read(e entry, wanted func(name string) bool) (text []byte, err error) {
	if t.promised[e.object] {
		if err := t.repo.fetch(t.remote, t.batch(e, wanted)); err != nil {
			return nil, fmt.Errorf("this partial clone lacks %q, and could not fetch it: %w", e.path, err)
		}
	}
	if t.blobs == nil {
		if t.blobs, err = t.repo.blobs(); err != nil {
			t.blobs = nil
			return nil, err
		}
	}
	return t.blobs.read(e, workspace.MaxFileSize+1)
}

// batch returns what to fetch together with a file: its folder, and the first time all else that a checked-out root
// is likely to read. That is what has changed in the folders that are checked out, and what has been deleted.
func (t *tree) batch(with entry, wanted func(name string) bool) (objects []string) {
	var head map[string]bool
	if !t.fetched {
		head, _ = t.repo.Files("HEAD") // without it, less is fetched at once
	}
	t.fetched = true
	likely := func(e entry) bool {
		if len(head) == 0 {
			return false
		}
		_, err := os.Lstat(filepath.Join(t.repo.Top, e.path))
		return err == nil || !head[e.path]
	}
	for _, e := range t.entries {
		worth := e.mode == linkMode || wanted(path.Base(e.path))
		if t.promised[e.object] && (e == with || worth && (path.Dir(e.path) == path.Dir(with.path) || likely(e))) {
			objects = append(objects, e.object)
			delete(t.promised, e.object)
		}
	}
	return objects
}

func (t *tree) close() {
	if t.blobs != nil {
		t.blobs.close()
		t.blobs = nil
	}
}

// A node is its own fs.FileInfo. Its size is left out, since a partial clone would have to fetch it.

func (n *node) Name() string       { return path.Base(n.path) }
func (n *node) Size() int64        { return 0 }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.Mode().IsDir() }
func (n *node) Sys() any           { return nil }

func (n *node) Mode() fs.FileMode {
	switch n.mode {
	case folderMode, submoduleMode:
		return fs.ModeDir
	case linkMode:
		return fs.ModeSymlink
	default:
		return 0
	}
}
