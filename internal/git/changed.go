package git

import (
	"path/filepath"
	"slices"
	"strings"
)

// Changed returns the absolute paths at which the work tree differs from a commit, in order, and apart from them
// the files that are neither tracked nor ignored. A submodule or another repository is one path.
func (r Repo) Changed(commit string) (tracked, untracked []string, err error) {
	// Unlike diff, these two write no index, and need no file that a partial clone lacks.
	staged, err := r.output("diff-index", "--cached", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", commit, "--")
	if err != nil {
		return nil, nil, err
	}
	status, err := r.output("--no-optional-locks", "status", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules=none", "-z")
	if err != nil {
		return nil, nil, err
	}
	for name := range strings.SplitSeq(staged, "\x00") {
		if name != "" {
			tracked = append(tracked, filepath.Join(r.Top, name))
		}
	}
	for entry := range strings.SplitSeq(status, "\x00") {
		switch {
		case strings.HasPrefix(entry, "?? "):
			untracked = append(untracked, filepath.Join(r.Top, entry[3:]))
		case len(entry) > 3 && entry[1] != ' ':
			tracked = append(tracked, filepath.Join(r.Top, entry[3:]))
		}
	}
	slices.Sort(tracked)
	return slices.Compact(tracked), untracked, nil
}

// Links returns the absolute paths of the symbolic links that Git tracks.
func (r Repo) Links() (links []string, err error) {
	index, err := r.output("ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(index, "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "120000 ") {
			links = append(links, filepath.Join(r.Top, name))
		}
	}
	return links, err
}
