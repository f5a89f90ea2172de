// Package workspace is the one door to users' files and environment, and holds the guard on both.
//
// A Machine gives environment variables and snapshots, without what a guarded run withholds. A Snapshot reads files
// within limits, from a Disk, with any unsaved edits laid over it. Parses keeps what was made of them from one snapshot
// to the next. Changes writes them.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// MaxFileSize is the most bytes of one file that are read.
const MaxFileSize = 16 << 20

// IsConfigFile reports whether either engine would read a file of this name.
func IsConfigFile(name string) bool {
	ext := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return (ext == ".tf" || ext == ".tofu") && !strings.HasPrefix(name, ".")
}

// Disk is where files come from: the file system, or a stand-in such as a Git commit. Its paths are absolute.
type Disk interface {
	ReadFile(path string) ([]byte, error)
	// ReadDir lists a folder in order of name.
	ReadDir(path string) ([]fs.DirEntry, error)
	// Stat follows symbolic links.
	Stat(path string) (fs.FileInfo, error)
	// Resolve returns a path without symbolic links.
	Resolve(path string) (string, error)
	// Link returns the target of a symbolic link, and the empty string for anything else.
	Link(path string) string
}

// System is the Disk of the operating system.
var System Disk = system{}

type system struct{}

func (system) ReadFile(path string) ([]byte, error)       { return os.ReadFile(path) }
func (system) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (system) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (system) Resolve(path string) (string, error)        { return filepath.EvalSymlinks(path) }

func (system) Link(path string) string {
	target, _ := os.Readlink(path) // it fails for all that is no link
	return target
}

// readFile reads a regular file within the limit. Opening a named pipe would wait forever.
func readFile(disk Disk, path string) ([]byte, error) {
	info, err := disk.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxFileSize>>20)
	}
	return disk.ReadFile(path)
}

// Cause returns an error's text without the path, for a message that gives the path by itself.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return strings.TrimPrefix(err.Error(), "EvalSymlinks: ")
}

// Within reports whether a path is dir or lies below it. Both must be clean.
func Within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || os.IsPathSeparator(rest[0]) || dir == filepath.Dir(dir))
}

// Common returns the nearest folder that is or holds each of some absolute paths.
func Common(dir string, others ...string) string {
	for _, other := range others {
		for !Within(dir, other) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}
