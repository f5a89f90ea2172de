package modules

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

var (
	errLocalFromFetched = errors.New("a fetched module may not call a repository on this machine")
	errLocalWithheld    = errors.New("it is on this machine, outside what may be read; to allow it, name it in --allow-path")
	errLocalBorrows     = errors.New("it is a repository on this machine that refers to another, which is not followed")
)

// localPath returns the folder of a file:// address.
func localPath(u *url.URL) string {
	for _, path := range []string{u.Host + u.Path, strings.TrimPrefix(u.Path, "/")} {
		if filepath.VolumeName(path) != "" { // Windows has both file://C:/ and file:///C:/
			return filepath.Clean(path)
		}
	}
	return filepath.Clean(u.Path)
}

func fileURL(path string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
}

// admit decides on a source on this machine by its text, before either the cache or the path is touched.
func (s *Store) admit(src source, r Request) error {
	switch {
	case src.kind != fromGit || src.url.Scheme != "file":
		return nil
	case r.Fetched:
		return errLocalFromFetched
	case s.opts.Allows != nil && !s.opts.Allows(localPath(src.url)):
		return errLocalWithheld
	default:
		return nil
	}
}

// ownGitFolder returns the address of the very folder that holds a local repository's objects.
// A pull request can bring a bare repository along, so one that leads elsewhere is refused.
func ownGitFolder(u *url.URL) (*url.URL, error) {
	dir := localPath(u)
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		dir = filepath.Join(dir, ".git")
	}
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return errors.New("there is no repository that can be read at that path")
		case path == filepath.Join(dir, "hooks") && d.IsDir():
			return fs.SkipDir // they are often links, and are not run
		case path == dir && !d.IsDir(), d.Type()&fs.ModeSymlink != 0:
			return errLocalBorrows
		case strings.EqualFold(path, filepath.Join(dir, "commondir")),
			strings.EqualFold(path, filepath.Join(dir, "objects", "info", "alternates")):
			return errLocalBorrows
		default:
			return nil
		}
	})
	return fileURL(dir), err
}
