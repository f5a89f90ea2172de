package git

import (
	"path/filepath"
	"strings"
)

// workTree is what Git makes of today's files, by absolute path.
type workTree struct {
	// tracked has the files of the index. ignored has the untracked files that Git ignores, or their folder.
	tracked, ignored map[string]bool
}

func (r Repo) workTree() (*workTree, error) {
	list := func(flags ...string) (map[string]bool, error) {
		listed, err := run(r.offline(append([]string{"ls-files", "-z"}, flags...)...))
		paths := map[string]bool{}
		for name := range strings.FieldsFuncSeq(listed, func(c rune) bool { return c == 0 }) {
			paths[filepath.Join(r.Top, name)] = true
		}
		return paths, err
	}
	tracked, err := list("--recurse-submodules")
	if err != nil {
		return nil, err
	}
	ignored, err := list("--others", "--ignored", "--exclude-standard", "--directory")
	return &workTree{tracked: tracked, ignored: ignored}, err
}

func (w *workTree) ignores(path string) bool {
	for !w.ignored[path] && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return w.ignored[path]
}
