package view

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
)

// Sparse reports whether the level's matrix would be mostly blank, or too large for any window.
func (l Level) Sparse() bool {
	const mostRows, cellsPerMark = 100, 10
	if len(l.Inside) > mostRows {
		return true
	}
	marks := 0
	for _, b := range l.Inside {
		for _, a := range l.view.Arrows(b, Upstream) {
			if l.module.Holds(a.To.Home) {
				marks++
			}
		}
	}
	return marks*cellsPerMark < len(l.Inside)*(len(l.Inside)-1)
}

// Outline lists a level by file and by module. Like its view, it is not safe for concurrent use.
type Outline struct {
	// Entries are those of the level's own module.
	Entries []*Entry
	// Files counts the files, with those of the modules that are open.
	Files int

	view *View
	// files is the view with the blocks of each listed file in one box.
	files *View
	// blocks has the entries of nodes, by ID, and byKey the rest.
	blocks []Entry
	byKey  map[string]*Entry
}

// Entry is a block, a folded module, a file with its blocks, or an open module with its files.
type Entry struct {
	Row
	// Parent is nil at the top.
	Parent  *Entry
	Entries []*Entry
}

// IsFile reports whether the entry is the heading of a file's blocks.
func (e *Entry) IsFile() bool { return e.Box != nil && e.Box.File != "" }

// Key is unique in an outline.
func (e *Entry) Key() string {
	if e.Box == nil {
		return e.Heading.Path
	}
	return e.Box.Key()
}

// Key is the box's address, or for a file one that tells it from its namesakes in other modules.
func (b *Box) Key() string {
	if b.File != "" {
		return b.Home.Path + "/" + b.File
	}
	return b.Address()
}

// Outline has files in order of name, with their blocks as they are written, and then the modules.
func (l Level) Outline() *Outline {
	v := l.view
	o := &Outline{view: v, blocks: make([]Entry, len(v.boxOf)), byKey: map[string]*Entry{}}
	o.files = &View{atlas: v.atlas, boxOf: slices.Clone(v.boxOf), through: v.through}
	byHome := map[*Module][]*Box{}
	for _, b := range l.Inside {
		byHome[b.Home] = append(byHome[b.Home], b)
	}
	o.Entries = o.list(l.module, byHome, 0)
	return o
}

func (o *Outline) list(m *Module, byHome map[*Module][]*Box, depth int) (entries []*Entry) {
	var loose []*Entry
	byFile, folded := map[string][]*Box{}, map[*Module]*Box{}
	for _, b := range byHome[m] {
		switch {
		case b.Module != nil:
			folded[b.Module] = b
		case b.Node.Range == nil || address.Call(b.Node) != "":
			loose = append(loose, o.add(Row{Box: b, Depth: depth}, nil))
		default:
			byFile[b.Node.Range.File] = append(byFile[b.Node.Range.File], b)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		entries = append(entries, o.file(&Box{File: filepath.Base(file), Home: m}, byFile[file], depth))
	}
	for _, child := range m.Children {
		if b := folded[child]; b != nil {
			entries = append(entries, o.add(Row{Box: b, Depth: depth}, nil))
		} else if inside := o.list(child, byHome, depth+1); inside != nil {
			entries = append(entries, o.add(Row{Heading: child, Depth: depth}, inside))
		}
	}
	slices.SortFunc(loose, func(a, b *Entry) int { return cmp.Compare(a.Key(), b.Key()) })
	return append(entries, loose...)
}

func (o *Outline) file(file *Box, blocks []*Box, depth int) *Entry {
	slices.SortFunc(blocks, func(a, b *Box) int { return cmp.Or(a.Node.Range.Byte-b.Node.Range.Byte, a.id-b.id) })
	entries := make([]*Entry, len(blocks))
	file.Nodes = make([]*graph.Node, 0, len(blocks))
	for i, b := range blocks {
		entries[i] = o.add(Row{Box: b, Depth: depth + 1}, nil)
		file.Nodes, file.Cycles = append(file.Nodes, b.Node), withCycle(file.Cycles, o.view.atlas.CycleOf(b.Node))
		o.files.boxOf[b.Node.ID()] = file
	}
	o.Files++
	return o.add(Row{Box: file, Depth: depth}, entries)
}

func (o *Outline) add(r Row, inside []*Entry) *Entry {
	if r.Box != nil && r.Box.Node != nil {
		o.blocks[r.Box.Node.ID()].Row = r
		return &o.blocks[r.Box.Node.ID()]
	}
	e := &Entry{Row: r, Entries: inside}
	for _, child := range inside {
		child.Parent = e
	}
	o.byKey[e.Key()] = e
	return e
}

// Find returns the entry with a key, or nil.
func (o *Outline) Find(key string) *Entry {
	if n := o.view.atlas.Graph.Lookup(key); n != nil && o.blocks[n.ID()].Box != nil {
		return &o.blocks[n.ID()]
	}
	return o.byKey[key]
}

// Neighbour is a box that an arrow leads to, with those that lie beyond it in the same direction.
type Neighbour struct {
	*Arrow
	Beyond []*Neighbour
}

// Neighbours returns all that is one arrow from a box, by direction. A file's neighbours are files and modules.
// Further rings are added for as long as all of a ring fits in some rows. Each box is listed once on a side.
func (o *Outline) Neighbours(centre *Box, rows int) (sides [2][]*Neighbour) {
	const mostRings = 3
	var roots [2]Neighbour
	var rings [2][]*Neighbour
	seen := [2]map[*Box]bool{{centre: true}, {centre: true}}
	for ring := range mostRings {
		for _, d := range BothWays {
			if ring == 0 {
				roots[d].Beyond = o.beyond(centre, centre, d, seen[d])
				rings[d], rows = roots[d].Beyond, rows-len(roots[d].Beyond)
				continue
			}
			var next []*Neighbour
			for _, near := range rings[d] {
				if len(next) <= rows {
					near.Beyond = o.beyond(centre, d.Far(near.Arrow), d, seen[d])
					next = append(next, near.Beyond...)
				}
			}
			if len(next) > rows {
				for _, near := range rings[d] {
					near.Beyond = nil
				}
				next = nil
			}
			rings[d], rows = next, rows-len(next)
		}
	}
	return [2][]*Neighbour{roots[Upstream].Beyond, roots[Downstream].Beyond}
}

func (o *Outline) beyond(centre, b *Box, d Direction, seen map[*Box]bool) (found []*Neighbour) {
	var arrows []*Arrow
	switch {
	case b != centre && (b.Node == nil || centre.File != ""): // what lies beyond a file or a module may be on another lane
	case b.File != "":
		arrows = o.files.Arrows(b, d)
	default:
		arrows = o.view.Arrows(b, d)
	}
	for _, a := range arrows {
		if far := d.Far(a); !seen[far] {
			seen[far], found = true, append(found, &Neighbour{Arrow: a})
		}
	}
	return found
}
