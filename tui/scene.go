package tui

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A figure is the pane that shows the graph.
type figure interface {
	// size is the room in which all of it would be seen.
	size() layout.Size
	shows(address string) bool
	// begin selects what is most worth seeing.
	begin()
	draw(frame canvas.Area, title canvas.Text)
	// status tells what the cursor is on, if that is more than the selection.
	status(width int) canvas.Text
	actions() []action
	current() *row
}

// A shape is a kind of figure. Until the reader picks one, it is boxes where they fit, a matrix
// where the level is dense, and else an outline.
type shape int

const (
	asFits shape = iota
	asBoxes
	asMatrix
	asOutline
)

var shapeNames = []string{asBoxes: "boxes", asMatrix: "matrix", asOutline: "outline"}

// A scene is what the Graph screen draws: a level, a part of one, or a focus.
type scene struct {
	figure
	shape shape
	key   sceneKey
	view  *view.View
}

// viewKey is everything that the folding depends on.
type viewKey struct {
	atlas                           *view.Atlas
	level                           string
	foldEdits                       int
	everyModule                     bool
	values, cyclesOnly, noProviders bool
	// kept is a node that gets a box although its kind is folded away.
	kept *graph.Node
}

type sceneKey struct {
	viewKey
	shape shape
	focus string
	way   way
	depth int
	room  layout.Size
}

// way is the side of a focus that is drawn.
type way int

var directions = [][]view.Direction{view.BothWays, {view.Upstream}, {view.Downstream}}

// Past these a drawing is more maze than map, and only a neighbourhood is drawn.
const (
	mostBoxes  = 44
	mostArrows = 64
	// mostPanes bounds the height of a drawing of more than fewBoxes.
	mostPanes = 2
	fewBoxes  = 20
	// mostRows is for a focus, whose modules are folded from there on.
	mostRows = 200
)

// A composer makes scenes.
type composer struct {
	*explorer
	// views and scenes are the latest few, so that going back costs nothing.
	views  map[viewKey]*view.View
	scenes map[sceneKey]*scene
}

// compose returns the scene for the present place. The last one stays for as long as it shows the selection,
// so that moving about in it moves nothing else.
func (c *composer) compose() *scene {
	g := &c.at.graph
	key := sceneKey{
		viewKey: viewKey{atlas: c.doc.atlas, level: g.level, foldEdits: c.foldEdits, values: c.values, cyclesOnly: c.cyclesOnly},
		shape:   c.shape, focus: g.focus, way: g.way, depth: g.depth, room: figureRoom(c.window),
	}
	if g.focus != "" {
		key.level, key.foldEdits, key.everyModule = "", 0, true
	}
	if key.shape == asOutline && !c.outlines() {
		key.shape = asFits
	}
	last := c.scene
	if !c.serves(last, key) {
		const mostKept = 16
		if last == nil || last.key.atlas != key.atlas || len(c.views)+len(c.scenes) > mostKept {
			c.views, c.scenes = map[viewKey]*view.View{}, map[sceneKey]*scene{}
		}
		switch {
		case c.serves(c.scenes[key], key):
		case g.focus != "":
			c.scenes[key] = c.around(key)
		default:
			c.scenes[key] = c.level(key)
		}
		c.scene = c.scenes[key]
		// A matrix that only opens or folds a module stays where it is.
		stays := last != nil && last.shape == asMatrix && c.scene.shape == asMatrix && last.key.level == key.level && last.key.focus == key.focus
		g.panned, g.placed = false, g.placed && stays
	}
	if !g.chosen && (c.scene != last || g.selected == "") {
		c.scene.begin()
		g.chosen = false
	}
	return c.scene
}

func (c *composer) serves(s *scene, key sceneKey) bool {
	g := c.at.graph
	return s != nil && s.key == key && (!g.chosen || s.shows(g.selected) || c.isOpen(g.selected))
}

// level shows a module: as boxes if they are wanted or fit, and else in rows.
func (c *composer) level(key sceneKey) *scene {
	module, anchor := c.doc.atlas.Module(key.level), ""
	if c.at.graph.chosen {
		anchor = c.at.graph.selected
	}
	// Providers add many arrows and little news, so they have boxes only where that leaves a plain picture.
	lean := key.viewKey
	lean.noProviders = !key.values
	shown, centre := c.fold(lean, anchor)
	level := shown.Level(module, centre)
	if room := mostFitting(key.room); (key.shape == asFits || key.shape == asBoxes) && len(level.Inside) <= room {
		if full, centre := c.fold(key.viewKey, anchor); len(full.Boxes) > len(shown.Boxes) && len(level.Inside) <= room/2 {
			if b := c.whole(key, full.Level(module, centre), module); b != nil && b.plain(key.room) {
				return &scene{b, asBoxes, key, full}
			}
		}
	} else if key.shape != asBoxes {
		return c.rows(key, shown, level)
	}
	b := c.whole(key, level, module)
	switch {
	case key.shape == asFits && (b == nil || !b.plain(key.room)):
		return c.rows(key, shown, level)
	case b == nil || (len(level.Inside) > fewBoxes && b.size().H > mostPanes*key.room.H):
		b = newBoxesPane(c.explorer, level.Part(max(mostFitting(key.room)*2/3, 10)), module, module, key.room)
		b.partial = true
	}
	return &scene{b, asBoxes, key, shown}
}

// rows shows a level as an outline or as a matrix.
func (c *composer) rows(key sceneKey, shown *view.View, level view.Level) *scene {
	if key.shape == asOutline || (key.shape == asFits && c.outlines() && level.Sparse()) {
		return &scene{newOutlinePane(c.explorer, level, key.room), asOutline, key, shown}
	}
	return &scene{newMatrixPane(c.explorer, level.Matrix(), c.doc.atlas.Module(key.level), 0), asMatrix, key, shown}
}

// mostFitting is more boxes than a room can hold.
func mostFitting(room layout.Size) int { return min(max(room.W*room.H/130, 6), mostBoxes) }

// whole draws all of a level, with its neighbours if that stays plain. It returns nil for a level that is too large.
func (c *composer) whole(key sceneKey, level view.Level, module *view.Module) (b *boxesPane) {
	if len(level.Inside) > mostBoxes {
		return nil
	}
	for _, p := range level.Whole(mostFitting(key.room)) {
		if len(p.Arrows) <= mostArrows {
			if b = newBoxesPane(c.explorer, p, module, module, key.room); b.plain(key.room) {
				break
			}
		}
	}
	return b
}

// around shows a focus, whose modules are folded until it fits.
func (c *composer) around(key sceneKey) *scene {
	const farTooMany = 2000
	root, home := c.doc.atlas.Root, c.doc.homeOf(key.focus)
	shown, centre := c.fold(key.viewKey, key.focus)
	near := shown.Around([]*view.Box{centre}, view.Reach{Directions: directions[key.way], Depth: key.depth, Limit: farTooMany})
	if key.shape == asBoxes || (key.shape == asFits && len(near) <= mostFitting(key.room)) {
		fitted := shown.Fit(near, view.Room{Boxes: min(mostFitting(key.room)+6*key.depth-6, mostBoxes), Open: home, Keep: centre})
		p := fitted.Picture(nil)
		p.Tidy()
		if b := newBoxesPane(c.explorer, p, root, home, key.room); key.shape == asBoxes || b.plain(key.room) {
			return &scene{b, asBoxes, key, fitted.View}
		}
	}
	fitted := shown.Fit(near, view.Room{Boxes: mostRows, Open: home, Keep: centre})
	return &scene{newMatrixPane(c.explorer, fitted.Matrix(root, fitted.Boxes), root, fitted.Hidden), asMatrix, key, fitted.View}
}

// fold returns a view, and the box that an address has in it. A node always has one.
func (c *composer) fold(key viewKey, anchor string) (*view.View, *view.Box) {
	shown := c.view(key)
	if n := c.doc.Graph.Lookup(anchor); n != nil {
		if shown.BoxOf(n) == nil {
			key.kept = n
			shown = c.view(key)
		}
		return shown, shown.BoxOf(n)
	}
	if at := slices.IndexFunc(shown.Boxes, func(b *view.Box) bool { return b.Module != nil && b.Module.Path == anchor }); at >= 0 {
		return shown, shown.Boxes[at]
	}
	return shown, nil
}

func (c *composer) view(key viewKey) *view.View {
	atlas := key.atlas
	if key == (viewKey{atlas: atlas, everyModule: true}) {
		return c.doc.opened()
	}
	if c.views[key] == nil {
		level := atlas.Module(key.level)
		opts := view.Options{Values: key.values, Open: func(module *view.Module) bool {
			return key.everyModule || module.Holds(level) || c.inPlace[module.Path]
		}}
		if key.noProviders {
			opts.Hide = []graph.NodeKind{graph.Provider}
		}
		if key.kept != nil {
			opts.Keep = []*graph.Node{key.kept}
		}
		if key.cyclesOnly {
			opts.Only = func(n *graph.Node) bool { return atlas.CycleOf(n) > 0 }
		}
		c.views[key] = atlas.View(opts)
	}
	return c.views[key]
}
