package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pkg/xattr"
	"github.com/rogpeppe/go-internal/robustio"
)

// draftPath is where a file's new text waits to be renamed. No engine reads a file of such a name.
// It is the same each time, so that the next write takes away one that a kill has left.
func (c Change) draftPath() string {
	sum := sha256.Sum256([]byte(filepath.Base(c.Path)))
	return filepath.Join(filepath.Dir(c.Path), fmt.Sprintf(".tfknot-%x.tmp", sum[:8]))
}

func (s Changes) draft(between func()) error {
	for _, change := range s {
		if err := change.draft(); err != nil {
			return change.failure(err)
		}
		between()
	}
	return nil
}

func (c Change) draft() error {
	if c.After == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if c.Before != nil {
		mode = 0o600 // until it has that of the file
	}
	_ = os.Remove(c.draftPath()) // if it stays, it is reported next, and not followed
	f, err := os.OpenFile(c.draftPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = f.Write(c.After); err == nil && c.Before != nil {
		err = inherit(f, c.Path)
	}
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// inherit gives a draft the mode of the file that it replaces, and as far as the user may, the owner
// and the extended attributes, which on Linux hold the access list.
func inherit(draft *os.File, path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	keepOwner(draft, info)
	names, _ := xattr.List(path) // not every file system has them
	for _, name := range names {
		if value, err := xattr.Get(path, name); err == nil {
			_ = xattr.FSet(draft, name, value)
		}
	}
	if own, err := draft.Stat(); err == nil && own.Mode() == info.Mode() {
		return nil // a file system without modes may refuse to set one
	}
	return draft.Chmod(info.Mode())
}

// install moves a draft into place. For a deleted file it removes that, and its folder too if that is then empty.
func (c Change) install() error {
	if c.After == nil {
		if err := os.Remove(c.Path); err != nil {
			return c.failure(err)
		}
		removeIfEmpty(filepath.Dir(c.Path))
		return nil
	}
	if err := robustio.Rename(c.draftPath(), c.Path); err != nil {
		return c.failure(err)
	}
	// Some file systems keep a new name with the file, and others with its folder.
	flush(c.Path, os.O_WRONLY)
	flush(filepath.Dir(c.Path), os.O_RDONLY)
	return nil
}

// flush asks for a rename to outlast a loss of power. Where that cannot be had, the file is still whole.
func flush(path string, access int) {
	if f, err := os.OpenFile(path, access, 0); err == nil {
		_, _ = f.Sync(), f.Close()
	}
}

// discardDrafts removes the drafts that were not installed, and the folders that were made for them.
func (s Changes) discardDrafts() {
	for _, change := range s {
		if os.Remove(change.draftPath()) == nil {
			removeIfEmpty(filepath.Dir(change.Path))
		}
	}
}

func removeIfEmpty(dir string) { _ = os.Remove(dir) } // it fails while the folder holds anything
