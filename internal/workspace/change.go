package workspace

import (
	"cmp"
	"slices"
)

// Change is one file before and after. Before is nil for a new file, and After for a deleted one.
type Change struct {
	Path          string
	Before, After []byte
}

// Changes belong together, in order of path.
type Changes []Change

// Then returns the set that does s and then next.
func (s Changes) Then(next Changes) Changes {
	both := slices.Clone(s)
	for _, change := range next {
		if i, found := slices.BinarySearchFunc(both, change.Path, func(c Change, path string) int { return cmp.Compare(c.Path, path) }); found {
			both[i].After = change.After
		} else {
			both = slices.Insert(both, i, change)
		}
	}
	return both
}

// Reverse returns the set that undoes s.
func (s Changes) Reverse() Changes {
	undo := make(Changes, len(s))
	for i, change := range s {
		undo[i] = Change{change.Path, change.After, change.Before}
	}
	return undo
}

// Texts returns the new text of each file, by path.
func (s Changes) Texts() map[string][]byte {
	texts := make(map[string][]byte, len(s))
	for _, change := range s {
		texts[change.Path] = change.After
	}
	return texts
}

func (s Changes) paths() (paths []string) {
	for _, change := range s {
		paths = append(paths, change.Path)
	}
	return paths
}
