package workspace

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// gate is a Disk that answers only about what a guard allows. It follows links itself, a step at a time, and stops
// at the first step outside. So no answer depends on what is there, or on whether anything is.
type gate struct {
	disk  Disk
	guard *guard
	links Once[string, string]
}

func (g *gate) ReadFile(path string) ([]byte, error)       { return pass(g, path, g.disk.ReadFile) }
func (g *gate) ReadDir(path string) ([]fs.DirEntry, error) { return pass(g, path, g.disk.ReadDir) }
func (g *gate) Stat(path string) (fs.FileInfo, error)      { return pass(g, path, g.disk.Stat) }
func (g *gate) Resolve(path string) (string, error)        { return pass(g, path, g.disk.Resolve) }

func (g *gate) Link(path string) string {
	if !g.guard.covers(path) && !g.guard.ways[path] {
		return ""
	}
	return g.links.Get(path, func() string { return g.disk.Link(path) })
}

func pass[V any](g *gate, path string, ask func(path string) (V, error)) (V, error) {
	if err := g.admit(path); err != nil {
		var none V
		return none, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return ask(path)
}

// admit returns ErrWithheld unless a path leads to a readable area, by a way that never leaves those.
func (g *gate) admit(path string) error {
	var links []string // in the areas, so that a stranger may have made them
	place, err := Follow(path, func(step string) (string, error) {
		if g.guard.ways[step] {
			return g.Link(step), nil
		}
		if !g.guard.covers(step) {
			return "", ErrWithheld
		}
		target := g.Link(step)
		if target != "" {
			links = append(links, step)
		}
		return target, nil
	})
	if err != nil {
		return err
	}
	if !g.guard.covers(place) {
		return ErrWithheld
	}
	leavesItsPackage := func(link string) bool { return !installedTogether(link, place) }
	if slices.ContainsFunc(links, leavesItsPackage) {
		return g.guard.admitNamed(place)
	}
	return nil
}

// installedTogether reports whether a link and its target both lie among the modules that an engine has installed for a root.
func installedTogether(link, target string) bool {
	modules := filepath.FromSlash("/.terraform/modules/")
	root, _, installed := strings.Cut(link, modules)
	return installed && strings.HasPrefix(target, root+modules)
}

// Follow resolves an absolute path as the system does. linkAt gives the target of a link, and nothing for any other step.
// On an error, place is the last folder that was reached.
func Follow(path string, linkAt func(step string) (target string, err error)) (place string, err error) {
	const maxLinks = 40
	place, rest := start("", path)
	for followed := 0; len(rest) > 0; {
		name := rest[0]
		step := filepath.Join(place, name)
		rest = rest[1:]
		if name == "." || name == ".." {
			place = step
			continue
		}
		target, err := linkAt(step)
		if err != nil {
			return place, err
		}
		if target == "" {
			place = step
			continue
		}
		if followed++; followed > maxLinks {
			return place, errors.New("too many links")
		}
		var first []string
		place, first = start(place, target)
		rest = append(first, rest...)
	}
	return place, nil
}

// start splits a path into the folder at which it starts, which is from unless the path has a root, and its steps.
func start(from, path string) (dir string, names []string) {
	path = filepath.FromSlash(path)
	volume, separator := filepath.VolumeName(path), string(filepath.Separator)
	switch {
	case volume != "":
		return volume + separator, steps(path[len(volume):])
	case strings.HasPrefix(path, separator):
		return filepath.VolumeName(from) + separator, steps(path)
	}
	return from, steps(path)
}

func steps(path string) []string {
	return strings.FieldsFunc(path, func(c rune) bool { return c == filepath.Separator })
}
