package workspace

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ErrWithheld is the answer about a path that a guarded run may not read, whether or not anything is there.
var ErrWithheld = errors.New("a guarded run does not read it without --allow-path")

// Policy says what a guarded run may see. Its paths may be relative.
type Policy struct {
	// Folders are those to check. The repository of each is readable, or without one the folder and the working folder.
	Folders []string
	// Paths are readable too, with all that is below them.
	Paths []string
	// Private are files that Machine.Open may read, and no function, include or link.
	Private []string
	// Variables are globs of the environment variables that a configuration may read.
	Variables []string
	// HideUntracked keeps functions, includes and links from the files that Git does not track.
	HideUntracked bool
	// Tracked lists the files that Git tracks below the top of a repository, by relative paths with slashes.
	Tracked func(top string) ([]string, error)
}

// guard is a Policy with its paths worked out.
type guard struct {
	Policy
	// files is the disk without the guard.
	files *Snapshot
	// repositories and open are the readable areas, without links in their paths. No file in open counts as untracked.
	repositories, open []string
	private            []string
	// ways has the folders and links that lead to an area. They may be passed, but not read.
	ways map[string]bool
	// tracked has, for the top of a repository, the files that Git tracks and the folders that hold any.
	tracked Once[string, Answer[map[string]bool]]
}

func newGuard(policy Policy) *guard {
	g := &guard{Policy: policy, files: NewMachine(nil).Snapshot(System), ways: map[string]bool{}}
	for _, dir := range policy.Folders {
		place, _ := g.approach(dir)
		if top := g.files.Top(place); top != "" {
			g.repositories = append(g.repositories, top)
			continue
		}
		here, _ := g.approach(".")
		g.open = append(g.open, place, here)
	}
	for _, named := range policy.Paths {
		if place, arrived := g.approach(named); arrived {
			g.open = append(g.open, place)
		}
	}
	for _, named := range policy.Private {
		if place, arrived := g.approach(named); arrived {
			g.private = append(g.private, place)
		}
	}
	return g
}

// approach follows a path that the user has named, and records the way. It stops before a link that Git tracks, since
// a stranger may have turned a named folder or file into one. place is as far as it came.
func (g *guard) approach(named string) (place string, arrived bool) {
	abs, err := filepath.Abs(named)
	if err != nil {
		return "", false
	}
	place, err = Follow(abs, func(step string) (string, error) {
		target := System.Link(step)
		if top := g.files.Top(filepath.Dir(step)); target != "" && top != "" {
			if tracked, err := g.tracks(top, step); tracked || err != nil {
				return "", ErrWithheld
			}
		}
		g.ways[step] = true
		return target, nil
	})
	return place, err == nil
}

func (g *guard) grants(variable string) bool {
	return slices.ContainsFunc(g.Variables, func(glob string) bool {
		matches, _ := path.Match(glob, variable) // a bad glob matches nothing
		return matches
	})
}

// covers reports whether a path without links lies in a readable area.
func (g *guard) covers(path string) bool {
	return areaOf(g.open, path) != "" || areaOf(g.repositories, path) != "" || slices.Contains(g.private, path)
}

// areaOf returns the first area that holds a path outside any .git, or the empty string.
func areaOf(areas []string, path string) string {
	for _, area := range areas {
		if area != "" && Within(area, path) && !slices.ContainsFunc(steps(path[len(area):]), isGitFolder) {
			return area
		}
	}
	return ""
}

// isGitFolder ignores case, as some file systems do.
func isGitFolder(name string) bool { return strings.EqualFold(name, ".git") }

// admitNamed returns ErrWithheld for a covered path that is not for a function, an include or a link to lead to:
// a private file, or one that the job has put there.
func (g *guard) admitNamed(path string) error {
	top := areaOf(g.repositories, path)
	_, err := os.Lstat(path)
	switch exists := err == nil; {
	case slices.Contains(g.private, path):
		return ErrWithheld
	case !g.HideUntracked || top == "" || !exists || areaOf(g.open, path) != "":
		return nil
	}
	tracked, err := g.tracks(top, path)
	if err == nil && !tracked {
		return ErrWithheld
	}
	return err
}

func (g *guard) tracks(top, path string) (bool, error) {
	tracked, err := Ask(&g.tracked, top, func(top string) (map[string]bool, error) {
		names, err := g.Tracked(top)
		tracked := map[string]bool{top: true}
		for _, name := range names {
			for at := filepath.Join(top, name); !tracked[at]; at = filepath.Dir(at) {
				tracked[at] = true
			}
		}
		return tracked, err
	})
	return tracked[path], err
}
