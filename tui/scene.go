package tui

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/fold"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// Past these a drawing is more maze than map, and only a neighbourhood is drawn.
const (
	mostBoxes  = 44
	mostArrows = 64
)

// fewArrows can be followed however few boxes they join.
const fewArrows = 14

// A scene is what the Graph screen draws: a level, a part of one, or a focus.
type scene struct {
	*drawing
	key  sceneKey
	view *fold.View
	// hidden counts the boxes that belong here and were left out. partial says that the rest is a neighbourhood.
	hidden  int
	partial bool
}

// viewKey is everything that the folding depends on.
type viewKey struct {
	level              string
	everyModule        bool
	values, cyclesOnly bool
	// kept is a node that gets a box although its kind is folded away.
	kept *graph.Node
}

type sceneKey struct {
	viewKey
	focus        string
	way          way
	depth        int
	screenWidth  int
	screenHeight int
}

// way is the side of a focus that is drawn.
type way int

const (
	bothWays way = iota
	upstream
	downstream
)

var directions = [][]fold.Direction{{fold.Upstream, fold.Downstream}, {fold.Upstream}, {fold.Downstream}}

// scene returns the scene for the present place. The last one stays for as long as it shows the selection,
// so that moving about in it moves nothing else.
func (m *model) scene() *scene {
	g, e := &m.at.graph, &m.explorer
	key := sceneKey{
		viewKey: viewKey{level: g.level, values: e.values, cyclesOnly: e.cyclesOnly},
		focus:   g.focus, way: g.way, depth: g.depth, screenWidth: m.width, screenHeight: m.height,
	}
	anchor := g.selected
	if g.focus != "" {
		key.level, key.everyModule, anchor = "", true, g.focus
	}
	if last := e.scene; last != nil {
		key.kept = last.key.kept
		if last.key == key && (last.indexOf(g.selected) >= 0 || m.isOpen(g.selected)) {
			return last
		}
		key.kept = nil
	}
	if n := m.doc.Graph.Lookup(anchor); n != nil && m.view(key.viewKey).BoxOf(n) == nil {
		key.kept = n
	}
	e.scene, g.panned, g.placed = m.compose(key, anchor), false, false
	return e.scene
}

// isOpen reports whether an address is that of a module whose contents are drawn, so that it has no box.
func (m *model) isOpen(path string) bool {
	module := m.doc.atlas.Module(path)
	return module != nil && (module.Holds(m.doc.atlas.Module(m.at.graph.level)) || m.explorer.inPlace[path])
}

func (m *model) view(key viewKey) *fold.View {
	e, atlas := &m.explorer, m.doc.atlas
	if e.views[key] == nil {
		opts := fold.Options{Values: key.values, Open: func(module *fold.Module) bool {
			return key.everyModule || module.Holds(atlas.Module(key.level)) || e.inPlace[module.Path]
		}}
		if key.kept != nil {
			opts.Keep = []*graph.Node{key.kept}
		}
		if key.cyclesOnly {
			opts.Only = func(n *graph.Node) bool { return atlas.CycleOf(n) > 0 }
		}
		if len(e.views) > 16 {
			clear(e.views)
		}
		e.views[key] = atlas.View(opts)
	}
	return e.views[key]
}

func (m *model) compose(key sceneKey, anchor string) *scene {
	s := &scene{key: key, view: m.view(key.viewKey)}
	level := m.doc.atlas.Module(key.level)
	inside := slices.DeleteFunc(slices.Clone(s.view.Boxes), func(b *fold.Box) bool { return !level.Holds(b.Home) })
	// A loop's first box leads the view. Where there is none, the drawing opens on the box with most to show.
	if len(inside) > 0 && len(inside[0].Cycles) == 0 {
		first := slices.Index(inside, slices.MaxFunc(inside, byInterest))
		inside[0], inside[first] = inside[first], inside[0]
	}
	centre := inside[:min(len(inside), 1)]
	if at := slices.IndexFunc(s.view.Boxes, func(b *fold.Box) bool { return b.Address() == anchor }); at >= 0 {
		centre = s.view.Boxes[at : at+1]
	}
	// About as many boxes as two panes hold.
	room := min(max(m.width*m.height/300, 9), mostBoxes)
	var p fold.Picture
	switch {
	case key.focus != "":
		reach := fold.Reach{Directions: directions[key.way], Depth: key.depth, Limit: 2000}
		near := s.view.Around(centre, reach)
		p = s.picture(level, near[:min(len(near), mostBoxes/2+room/2)])
		s.hidden = len(near) - len(p.Boxes)
	case len(inside) <= mostBoxes:
		p = s.wholeLevel(level, inside, centre, room)
		if len(p.Arrows) <= mostArrows {
			break
		}
		fallthrough
	default:
		if len(centre) > 0 && len(centre[0].Cycles) > 0 {
			centre = withOtherCycles(centre[0], inside, room/3)
		}
		near := s.view.Around(withLoops(s.view, centre, room), fold.Reach{Directions: directions[bothWays], Depth: 3, Limit: room, Within: level})
		p, s.partial, s.hidden = s.picture(level, near), true, len(inside)
		for _, b := range near {
			if level.Holds(b.Home) {
				s.hidden--
			}
		}
	}
	labels, dim := make([][]canvas.Text, len(p.Boxes)), make([]bool, len(p.Boxes))
	// Names are given as they are written in the level, or in the module of the focus.
	base := level
	if key.focus != "" {
		base = m.homeOf(key.focus)
	}
	for i, b := range p.Boxes {
		dim[i] = !level.Holds(b.Home)
		labels[i] = m.label(b, base, dim[i])
	}
	s.drawing = newDrawing(p, labels, dim, layout.Size{W: m.width - treeWidth(m.width) - 2, H: m.height - 5 - linksHeight(m.height-2)})
	return s
}

// byInterest prefers a box in a cycle, and then one that waits for much.
func byInterest(a, b *fold.Box) int {
	return cmp.Or(len(a.Cycles)-len(b.Cycles), waits(a)-waits(b))
}

func waits(b *fold.Box) int {
	if b.Node == nil {
		return len(b.Nodes)
	}
	if b.Node.Kind == graph.ModuleEnd {
		return 0
	}
	return len(b.Node.Out())
}

// wholeLevel draws all of a module, with the loops that pass through it and, if they are few, its neighbours outside.
func (s *scene) wholeLevel(level *fold.Module, inside, centre []*fold.Box, room int) fold.Picture {
	boxes := withLoops(s.view, inside, len(inside)+room)
	if len(centre) > 0 && !slices.Contains(boxes, centre[0]) {
		boxes = append(boxes, centre[0])
	}
	near := s.view.Around(inside, fold.Reach{Directions: directions[bothWays], Depth: 1})
	near = slices.DeleteFunc(near, func(b *fold.Box) bool { return slices.Contains(boxes, b) })
	if len(near) <= room/2 {
		if p := s.picture(level, slices.Concat(boxes, near)); len(p.Arrows) <= mostArrows/2 || len(near) == 0 {
			return p
		}
	}
	s.hidden = len(near)
	return s.picture(level, boxes)
}

// withOtherCycles returns a box in a cycle, and one from each further cycle among some boxes, up to a limit.
func withOtherCycles(first *fold.Box, among []*fold.Box, limit int) []*fold.Box {
	boxes := []*fold.Box{first}
	for _, b := range among {
		if len(b.Cycles) > 0 && len(boxes) < limit && !slices.ContainsFunc(boxes, func(other *fold.Box) bool { return other.Cycles[0] == b.Cycles[0] }) {
			boxes = append(boxes, b)
		}
	}
	return boxes
}

// withLoops adds to some boxes the rest of the loops that they are on, up to a limit.
func withLoops(view *fold.View, boxes []*fold.Box, limit int) []*fold.Box {
	boxes = slices.Clone(boxes)
	for i := 0; i < len(boxes); i++ {
		for _, a := range view.Arrows(boxes[i], fold.Upstream) {
			if a.Loop && len(boxes) < limit && !slices.Contains(boxes, a.To) {
				boxes = append(boxes, a.To)
			}
		}
	}
	return boxes
}

// picture joins boxes by the arrows that concern a level, and thins them if there are many more than boxes.
func (s *scene) picture(level *fold.Module, boxes []*fold.Box) fold.Picture {
	p := s.view.Picture(boxes, func(a *fold.Arrow) bool { return a.Loop || level.Holds(a.From.Home) || level.Holds(a.To.Home) })
	if len(p.Arrows) > max(len(p.Boxes)+4, fewArrows) {
		p.Thin()
	}
	return p
}

func (s *scene) indexOf(address string) int {
	return slices.IndexFunc(s.Boxes, func(b *fold.Box) bool { return b.Address() == address })
}
