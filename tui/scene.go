package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/fold"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// Past these a drawing is more maze than map, and only a neighbourhood is drawn.
const (
	mostBoxes  = 44
	mostArrows = 64
)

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
	if len(p.Arrows) > len(p.Boxes)+4 {
		p.Thin()
	}
	return p
}

// label returns the lines in a box. A long address is broken at its dots, as boxes have more room down than across.
func (m *model) label(b *fold.Box, level *fold.Module, dim bool) []canvas.Text {
	style, name := kindStyle(graph.ModuleStart), address.Within(level.Path, b.Address())
	if b.Node != nil {
		style = kindStyle(b.Node.Kind)
		if address.Call(b.Node) == level.Path && level.Parent != nil {
			name = b.Name()
		}
	}
	if dim {
		style = faint
	}
	var lines []canvas.Text
	for _, part := range breakAddress(name, min(max(m.width/4, 24), 36)) {
		lines = append(lines, style.Text(part).Shorten(44, m.theme.ellipsis))
	}
	if !level.Holds(b.Home) {
		lines[0] = faint.Text(m.theme.outside + " ").Join(lines[0])
	}
	lines[0] = m.theme.badges(b.Cycles).Join(lines[0])
	switch last := &lines[len(lines)-1]; {
	case b.Module != nil && b.Module.Unread:
		*last = last.Add(caution, " unread")
	case b.Module != nil:
		*last = last.Add(faint, fmt.Sprintf(" %d %s", b.Module.Resources, m.theme.closed))
	}
	return lines
}

// breakAddress parts a name that is wider than width into its module path, its type and its own name.
func breakAddress(name string, width int) []string {
	calls := address.Calls(name)
	if len(calls) > 0 && !strings.HasPrefix(name[len(calls[len(calls)-1]):], ".") {
		calls = calls[:len(calls)-1] // the name is a module's own
	}
	switch head, _, _ := strings.Cut(name, "["); {
	case canvas.Width(name) <= width:
	case len(calls) > 0:
		path := calls[len(calls)-1]
		return append([]string{path + "."}, breakAddress(address.Within(path, name), max(width, len(path)))...)
	case !strings.HasPrefix(name, "module.") && strings.Contains(head, "."):
		at := strings.LastIndexByte(head, '.') + 1
		return []string{name[:at], name[at:]}
	}
	return []string{name}
}

func (s *scene) indexOf(address string) int {
	return slices.IndexFunc(s.Boxes, func(b *fold.Box) bool { return b.Address() == address })
}

// caption says what the scene leaves out, or else how to read it.
func (s *scene) caption(t *theme, width int) canvas.Text {
	var text canvas.Text
	switch {
	case s.partial:
		text = caution.Text(fmt.Sprintf("%d more are in the tree only", s.hidden))
	case s.hidden > 0 && s.key.focus != "":
		text = caution.Text(fmt.Sprintf("%d or more are not drawn", s.hidden))
	case s.hidden > 0:
		text = faint.Text(fmt.Sprintf("%d neighbours outside not drawn", s.hidden))
	}
	var notes []string
	if s.Thinned > 0 {
		notes = append(notes, result.Plural(s.Thinned, "shortcut hidden", "shortcuts hidden"))
	}
	for _, note := range append(notes, "an arrow points at what is waited for") {
		if text == nil {
			text = faint.Text(note)
		} else if longer := text.Add(faint, t.dot+note); longer.Width() <= width {
			text = longer
		}
	}
	return text
}

// legend explains the drawing, for the help.
func (s *sheet) legend() {
	t := s.m.theme
	line := func(pen *canvas.Pen, style canvas.Style, box bool, meaning string) {
		dash := pen[canvas.Left|canvas.Right]
		sample := dash + dash + dash + t.right
		if box {
			sample = pen[canvas.Down|canvas.Right] + dash + dash + pen[canvas.Down|canvas.Left]
		}
		s.add(row{lines: s.hang(style.Text("  "+sample+spaces(7)), plain.Text(meaning))})
	}
	s.heading(bold.Text("The drawing"))
	line(t.square, plain, true, "a resource")
	line(t.dashed, kindStyle(graph.Data), true, "a data source, variable, local or output")
	line(t.round, kindStyle(graph.Provider), true, "a provider configuration")
	line(t.double, kindStyle(graph.ModuleStart), true, "a module, with the number of resources in it")
	s.add(row{lines: s.hang(faint.Text("  "+t.outside+spaces(10)), plain.Text("outside this module"))})
	line(t.heavy, cycleStyle(1), true, "in the cycle with that number")
	line(t.heavyDashed, cycleStyle(1), true, "the destroying of an object, in a cycle")
	line(t.round, faint, false, "waits for, directly or through values")
	line(t.dashed, faint, false, "waits for its provider or its module's call")
	line(t.heavy, cycleStyle(1), false, "part of a cycle; a loop of thin lines between modules is none")
	line(t.dashed, cycleStyle(1), false, "part of a cycle, but not proven")
	line(t.heavyDashed, cycleStyle(1), false, "the suggested cut")
	s.text(2, faint.Text("A shortcut is an arrow for which a longer way leads to the same box. The lists below the drawing have them all."))
}
