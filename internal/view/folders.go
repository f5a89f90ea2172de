package view

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// startRoots makes s a sketch of an estate.
func (s *Sketch) startRoots(estate *result.Estate) {
	s.OfRoots, s.Atlas = true, s.Atlas.byFolder()
	if top := s.Atlas.Root.Path; top != "" {
		s.Notes = append(s.Notes, "All lie in "+top+"/.")
	}
	if slices.ContainsFunc(estate.Edges, func(e result.Edge) bool { return e.Assumed }) {
		s.Notes = append(s.Notes, "Some arrows are assumed from a default or a similar name.")
	}
}

// byFolder returns the atlas of an estate with a Module for each folder that holds several roots. Its Resources count those.
func (at *Atlas) byFolder() *Atlas {
	folders := *at
	folders.Root = &Module{Name: at.Root.Name, Path: commonFolder(at.Graph.All())}
	folders.Modules, folders.home = nil, make([]*Module, len(at.home))
	folders.fill(folders.Root, at.Graph.All())
	return &folders
}

func (at *Atlas) fill(folder *Module, roots []*graph.Node) {
	folder.index, folder.Resources, at.Modules = len(at.Modules), len(roots), append(at.Modules, folder)
	below := map[string][]*graph.Node{}
	for _, n := range roots {
		first, _, _ := strings.Cut(inFolder(folder.Path, n.Address), "/")
		below[first], folder.Cycles = append(below[first], n), withCycle(folder.Cycles, at.CycleOf(n))
	}
	for _, first := range slices.Sorted(maps.Keys(below)) {
		group := below[first]
		if len(group) == 1 || len(group) == len(roots) {
			for _, n := range group {
				folder.Nodes, at.home[n.ID()] = append(folder.Nodes, n), folder
			}
			continue
		}
		child := &Module{Path: commonFolder(group), Parent: folder}
		child.Name = inFolder(folder.Path, child.Path) + "/"
		folder.Children = append(folder.Children, child)
		at.fill(child, group)
	}
}

// commonFolder returns the deepest folder that is or holds each of some roots, or the empty string.
func commonFolder(roots []*graph.Node) string {
	if len(roots) < 2 {
		return ""
	}
	shared := strings.Split(roots[0].Address, "/")
	for _, n := range roots {
		parts := strings.Split(n.Address, "/")
		same := 0
		for same < min(len(shared), len(parts)) && shared[same] == parts[same] {
			same++
		}
		shared = shared[:same]
	}
	return strings.Join(shared, "/")
}

// inFolder returns a path as it is seen from a folder. That is empty for the folder itself.
func inFolder(folder, dir string) string {
	if dir == folder {
		return ""
	}
	if folder == "" {
		return dir
	}
	return strings.TrimPrefix(dir, folder+"/")
}

// rootsIn returns the roots below a folder. It takes the folder's path, or the end of it that a picture shows if only one ends so.
func (at *Atlas) rootsIn(folder string) []*graph.Node {
	below := func(folder string) []*graph.Node {
		return slices.DeleteFunc(slices.Clone(at.Graph.All()), func(n *graph.Node) bool { return !strings.HasPrefix(n.Address, folder+"/") })
	}
	folder = path.Clean(filepath.ToSlash(folder))
	named := slices.DeleteFunc(slices.Clone(at.Modules), func(m *Module) bool { return !strings.HasSuffix(m.Path, "/"+folder) })
	roots := below(folder)
	if len(roots) == 0 && len(named) == 1 {
		return below(named[0].Path)
	}
	return roots
}

// NameOf returns a box's name inside its frame.
func (s *Sketch) NameOf(b *Box) string {
	switch {
	case !s.OfRoots:
		return b.Name()
	case b.Module != nil:
		return b.Module.Name
	case b.Address() == b.Home.Path:
		return path.Base(b.Address())
	}
	return inFolder(b.Home.Path, b.Address())
}

// roots draws an estate with some levels of folders open, or with 0 as many as stay readable. A folder with a cycle is always open.
func (s *Sketch) roots(levels int) {
	depths, deepest := map[*Module]int{}, 0
	for _, m := range s.Atlas.Modules[1:] {
		depths[m] = depths[m.Parent] + 1
		deepest = max(deepest, depths[m])
	}
	draw := func(levels int) {
		s.whole(s.view(Options{Open: func(m *Module) bool { return depths[m] < levels || len(m.Cycles) > 0 }}))
		s.gatherLoose()
	}
	if levels > 0 {
		draw(levels)
	}
	for fewer := deepest + 1; levels == 0; fewer-- {
		if draw(fewer); len(s.Boxes) <= readableRoots || fewer == 1 {
			levels = fewer
		}
	}
	if levels <= deepest {
		s.Notes = append(s.Notes, "Some folders are folded, and a loop of thin arrows between those is not a cycle. --view all opens them.")
	}
}

// gatherLoose puts the boxes of a folder that have no arrow in one list. Graphviz would set them in one long row.
func (s *Sketch) gatherLoose() {
	const fewest = 3
	joined := map[*Box]bool{}
	for _, a := range s.Arrows {
		joined[a.From], joined[a.To] = true, true
	}
	loose := map[*Module][]*Box{}
	for _, b := range s.Boxes {
		if !joined[b] && len(b.Cycles) == 0 {
			loose[b.Home] = append(loose[b.Home], b)
		}
	}
	s.Lists = map[*Box][]*Box{}
	var boxes []*Box
	for _, b := range s.Boxes {
		switch listed := loose[b.Home]; {
		case joined[b] || len(b.Cycles) > 0 || len(listed) < fewest:
			boxes = append(boxes, b)
		case b == listed[0]:
			list := &Box{File: b.Home.Path, Home: b.Home}
			boxes, s.Lists[list] = append(boxes, list), listed
		}
	}
	s.Boxes = boxes
}
