package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfknot/tfknot/internal/workspace"
)

// Disk shows the work tree as a commit has it, at the same paths, and reads a file only when it is asked for.
// What lies outside the repository has no history, and is as it is today. It is safe for concurrent use.
type Disk struct {
	top string
	// isSource tells the files that exist only if the commit has them.
	isSource func(path string) bool

	mu      sync.Mutex
	root    *node
	trees   []*tree
	trouble error
}

// Disk returns a commit's files. Any other file that is in the work tree shows too, unless isSource accepts its path.
// A submodule is at its recorded commit if that has been fetched, and is empty otherwise.
func (r Repo) Disk(commit string, isSource func(path string) bool) (*Disk, error) {
	root, err := r.open(commit)
	if err != nil {
		return nil, err
	}
	return &Disk{top: r.Top, isSource: isSource, root: root, trees: []*tree{root.tree}}, nil
}

// Close ends the processes that reading has started, and returns the first failure of Git. Reading may go on afterwards.
func (d *Disk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, t := range d.trees {
		t.close()
	}
	return d.trouble
}

// ReadFile returns a file's text.
func (d *Disk) ReadFile(path string) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	n, resolved, err := d.find(path)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return os.ReadFile(resolved)
	case n.IsDir():
		return nil, errors.New("it is a folder")
	}
	text, err := d.read(n)
	if len(text) > workspace.MaxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", workspace.MaxFileSize>>20)
	}
	return text, err
}

// ReadDir lists a folder in order of name.
func (d *Disk) ReadDir(path string) ([]fs.DirEntry, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	n, resolved, err := d.find(path)
	if err != nil {
		return nil, err
	}
	today, err := os.ReadDir(resolved)
	var committed map[string]*node
	if n != nil {
		committed, err = n.children, nil
	}
	entries := slices.DeleteFunc(today, func(e fs.DirEntry) bool {
		return committed[e.Name()] != nil || d.hides(filepath.Join(resolved, e.Name()))
	})
	for _, child := range committed {
		entries = append(entries, fs.FileInfoToDirEntry(child))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Stat follows symbolic links.
func (d *Disk) Stat(path string) (fs.FileInfo, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	n, resolved, err := d.find(path)
	if err != nil {
		return nil, err
	}
	if n == nil {
		return os.Stat(resolved)
	}
	return n, nil
}

// Resolve returns a path without symbolic links.
func (d *Disk) Resolve(path string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, resolved, err := d.find(path)
	return resolved, err
}

// Link returns the target of a symbolic link, and the empty string for anything else. The path has no other link in it.
func (d *Disk) Link(path string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch n, _ := d.walk(path); {
	case n == nil && !d.hides(path):
		return workspace.System.Link(path)
	case n != nil && n.mode == linkMode:
		target, _ := d.read(n) // after a failure nothing more is read, and Close returns it
		return string(target)
	}
	return ""
}

func (d *Disk) hides(path string) bool { return workspace.Within(d.top, path) && d.isSource(path) }

// find follows a path's links, and returns where it leads. The node is nil for what is taken from the work tree.
func (d *Disk) find(path string) (*node, string, error) {
	const maxLinks = 40
	for range maxLinks {
		n, rest := d.walk(filepath.Clean(path))
		switch {
		case n == nil && d.hides(path):
			return nil, "", fs.ErrNotExist
		case n == nil:
			resolved, err := filepath.EvalSymlinks(path)
			if err != nil || resolved == path {
				return nil, resolved, err
			}
			path = resolved
		case n.mode == linkMode:
			target, err := d.read(n)
			if err != nil {
				return nil, "", err
			}
			if path = filepath.FromSlash(string(target)); !filepath.IsAbs(path) {
				path = filepath.Join(n.tree.repo.Top, n.path, "..", path)
			}
			path = filepath.Join(path, rest)
		default:
			return n, filepath.Clean(path), nil
		}
	}
	return nil, "", errors.New("too many links")
}

// walk returns the node at a path, or the first link on the way and the rest of the path, or nil.
func (d *Disk) walk(path string) (n *node, rest string) {
	if !workspace.Within(d.top, path) {
		return nil, ""
	}
	n, rest = d.root, strings.TrimPrefix(path[len(d.top):], string(filepath.Separator))
	for n != nil && n.mode != linkMode && rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, string(filepath.Separator))
		if n = n.children[name]; n != nil && n.mode == submoduleMode && n.children == nil {
			d.openSubmodule(n)
		}
	}
	return n, rest
}

func (d *Disk) openSubmodule(n *node) {
	n.children = map[string]*node{}
	if sub := (Repo{Top: filepath.Join(n.tree.repo.Top, n.path)}); sub.has(n.object) {
		top, err := sub.open(n.object)
		if d.trouble = cmp.Or(d.trouble, err); err == nil {
			n.children, d.trees = top.children, append(d.trees, top.tree)
		}
	}
}

// read gives up after Git's first failure, so that a remote that is down is asked once.
func (d *Disk) read(n *node) (text []byte, err error) {
	if d.trouble == nil {
		text, d.trouble = n.tree.read(n.entry, func(name string) bool { return d.isSource(name) || strings.Contains(name, ".tfvars") })
	}
	return text, d.trouble
}
