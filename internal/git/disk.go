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
	"syscall"

	"github.com/tfknot/tfknot/internal/workspace"
)

// Disk shows the work tree as a checkout of a commit would leave it, and reads a file only when it is asked for.
// What lies outside the repository has no history, and is as it is today. It is safe for concurrent use.
type Disk struct {
	top   string
	rules Rules
	// today is worked out when a file is first met that the commit lacks.
	today func() (*workTree, error)

	mu      sync.Mutex
	root    *node
	trees   []*tree
	trouble error
}

// Rules say how the caller's files are treated.
type Rules struct {
	// Keeps reports whether an untracked file or folder is the machine's, and shows beside the commit's files.
	// ignored is true if Git ignores it.
	Keeps func(path string, ignored bool) bool
	// Likely tells by their names the files that a partial clone should fetch together.
	Likely func(name string) bool
}

// Disk returns a commit's files. Of the work tree it shows only the untracked files that the rules keep.
// A submodule is at its recorded commit if that has been fetched, and is empty otherwise.
func (r Repo) Disk(commit string, rules Rules) (*Disk, error) {
	root, err := r.open(commit)
	if err != nil {
		return nil, err
	}
	return &Disk{top: r.Top, rules: rules, today: sync.OnceValues(r.workTree), root: root, trees: []*tree{root.tree}}, nil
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
	return n.tree.lineEnds().apply(n.path, text), err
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
	if n != nil && !n.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: resolved, Err: syscall.ENOTDIR}
	} else if n != nil {
		committed, err = n.children, nil
	}
	entries := slices.DeleteFunc(today, func(e fs.DirEntry) bool {
		return committed[e.Name()] != nil || e.Name() == ".git" || d.hides(filepath.Join(resolved, e.Name()))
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
	target, _ := d.link(path) // after a failure nothing more is read, and Close returns it
	return target
}

func (d *Disk) link(path string) (string, error) {
	switch n := d.walk(path); {
	case n != nil && n.mode == linkMode:
		target, err := d.read(n)
		return string(target), err
	case n != nil || workspace.Within(path, d.top):
		return "", nil
	}
	if target := workspace.System.Link(path); target != "" && !d.hides(path) {
		return target, nil
	}
	return "", nil
}

// hides reports whether a path of the work tree, which the commit lacks, is kept out of sight.
func (d *Disk) hides(path string) bool {
	if !workspace.Within(d.top, path) {
		return false
	}
	today, err := d.today()
	if err != nil {
		d.trouble = cmp.Or(d.trouble, err)
		return true
	}
	return today.tracked[path] || !d.rules.Keeps(path, today.ignores(path))
}

// find follows a path's links, and returns where it leads. The node is nil for what is taken from the work tree.
func (d *Disk) find(path string) (*node, string, error) {
	resolved, err := workspace.Follow(path, d.link)
	if err != nil {
		return nil, "", err
	}
	if n := d.walk(resolved); n != nil {
		return n, resolved, nil
	}
	if _, err := os.Lstat(resolved); err != nil && !workspace.Within(d.top, resolved) {
		return nil, "", err
	} else if err != nil || d.hides(resolved) {
		return nil, "", &fs.PathError{Op: "lstat", Path: resolved, Err: syscall.ENOENT}
	}
	return nil, resolved, nil
}

// walk returns the node at a path that passes through no link, or nil.
func (d *Disk) walk(path string) *node {
	if !workspace.Within(d.top, path) {
		return nil
	}
	n, rest := d.root, strings.TrimPrefix(path[len(d.top):], string(filepath.Separator))
	for n != nil && rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, string(filepath.Separator))
		if n = n.children[name]; n != nil && n.mode == submoduleMode && n.children == nil {
			d.openSubmodule(n)
		}
	}
	return n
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
		text, d.trouble = n.tree.read(n.entry, d.rules.Likely)
	}
	return text, d.trouble
}
