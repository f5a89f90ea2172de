package tui

import (
	"cmp"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// graphPlace is where the Graph screen stands.
type graphPlace struct {
	// level is the path of the module that is drawn. selected is an address, or a module's path.
	level, selected string
	// column is the address above the matrix's cursor, or "" while that is on the diagonal.
	column string
	// file is the key of the outline's file that the cursor is on, or "". The selection is then that file's module.
	file string
	// walking gives the outline's keys to the neighbours, and near is the cursor among them.
	walking bool
	near    spot
	// trail is where the last step of a walk was taken from, or nil.
	trail *graphPlace
	// chosen is false until the reader selects something. Until then the figure does.
	chosen bool
	// focus is the node whose neighbours are drawn in place of a level, or "".
	focus string
	way   way
	depth int
	// corner is the figure's point at the pane's top left. It follows the selection unless the user has panned.
	corner         layout.Point
	placed, panned bool
}

// An explorer is what the panes of the Graph screen share: the selection, and how the graph is folded.
type explorer struct {
	*desk
	values, cyclesOnly bool
	shape              shape
	// expanded holds the modules that are open in the tree, and inPlace those that are open in their caller's drawing.
	expanded, inPlace map[string]bool
	// treeEdits and foldEdits count the changes to those two.
	treeEdits, foldEdits int
	// openFiles holds the files of outlines that the reader has opened or folded, by key. fileEdits counts its changes.
	openFiles map[string]bool
	fileEdits int
	// scene is the one last drawn.
	scene *scene
}

// mend moves on from what a reload has removed.
func (e *explorer) mend() {
	g := &e.at.graph
	for e.doc.atlas.Module(g.level) == nil {
		g.level = address.Parent(g.level)
	}
	if e.doc.Graph.Lookup(g.focus) == nil {
		g.focus = ""
	}
	if e.doc.homeOf(g.selected) == nil {
		g.selected, g.chosen = "", false
	}
	e.cyclesOnly = e.cyclesOnly && len(e.doc.cycles) > 0
}

// outlines reports whether what is drawn can be an outline. A focus cannot, nor can a repository's roots.
func (e *explorer) outlines() bool { return e.at.graph.focus == "" && !e.doc.IsEstate() }

// nextShape is the one that s leads to.
func (e *explorer) nextShape() shape {
	switch {
	case e.scene.shape == asBoxes:
		return asMatrix
	case e.scene.shape == asMatrix && e.outlines():
		return asOutline
	}
	return asBoxes
}

// reshape keeps the selection, but not the cursor's place in the figure. From a file, the new figure selects.
func (e *explorer) reshape(s shape) {
	g := &e.at.graph
	e.shape, g.chosen, g.column, g.file, g.walking = s, g.chosen && g.file == "", "", "", false
}

// choose selects something, and leaves the level alone.
func (e *explorer) choose(name string) {
	g := &e.at.graph
	g.selected, g.column, g.chosen, g.panned = name, "", true, false
	g.file, g.walking, g.near, g.trail = "", false, spot{}, nil
	e.at.spots[inWaits], e.at.spots[inNeeded] = spot{}, spot{}
	e.reveal()
}

// goTo selects something, and draws the level that it is on.
func (e *explorer) goTo(name string) {
	home := e.doc.homeOf(name)
	for home.Parent != nil && e.inPlace[home.Path] {
		home = home.Parent
	}
	e.at.graph.level, e.at.graph.focus = home.Path, ""
	e.choose(name)
}

// jumpTo shows something in the graph, from anywhere.
func (e *explorer) jumpTo(name string) {
	if e.doc.homeOf(name) == nil {
		return
	}
	e.leave()
	e.at.tab, e.at.page = graphTab, nil
	e.focusOn(inFigure)
	if n := e.doc.nodeAt(name); n != nil {
		name = cmp.Or(address.WithoutKeys(address.Call(n)), name)
		e.cyclesOnly = e.cyclesOnly && e.doc.atlas.CycleOf(n) > 0
	}
	e.goTo(name)
}

// reveal opens the tree down to the selection, and puts its cursor there.
func (e *explorer) reveal() {
	name := e.at.graph.selected
	if n := e.doc.Graph.Lookup(name); n != nil {
		name = cmp.Or(address.WithoutKeys(address.Call(n)), name)
	}
	for module := e.doc.homeOf(name); module != nil && name != ""; module = module.Parent {
		e.expand(module, true)
	}
	e.at.spots[inTree].key, e.at.spots[inTree].roaming = cmp.Or(name, rootKey), false
}

// expand opens or folds a module in the tree.
func (e *explorer) expand(module *view.Module, open bool) {
	if e.expanded[module.Path] != open {
		e.expanded[module.Path] = open
		e.treeEdits++
	}
}

// selection is what is selected as a row, for the keys that act on rows.
func (e *explorer) selection() *row {
	n := e.doc.nodeAt(e.at.graph.selected)
	return &row{node: n, place: declaredAt(n)}
}

func (e *explorer) pan(by layout.Point) {
	g := &e.at.graph
	g.corner, g.panned = layout.Point{X: g.corner.X + by.X, Y: g.corner.Y + by.Y}, true
}

func (e *explorer) descend(module *view.Module) {
	e.leave()
	g := &e.at.graph
	g.level, g.focus, g.selected, g.chosen = module.Path, "", "", false
	e.expand(module, true)
	if module.Unread {
		e.say(caution, module.Path+" was not read, so what is in it is not known.")
	}
}

func (e *explorer) rise() {
	e.leave()
	if g := e.at.graph; g.focus != "" {
		e.goTo(g.selected)
	} else {
		e.setInPlace(g.level, false)
		e.goTo(g.level)
	}
}

func (e *explorer) focusHere() {
	e.leave()
	e.choose(e.at.graph.selected)
	e.at.graph.focus = e.at.graph.selected
	e.focusOn(inFigure)
}

func (e *explorer) toggleCyclesOnly() {
	g := &e.at.graph
	if e.cyclesOnly = !e.cyclesOnly; e.cyclesOnly && len(e.doc.cyclesAt(g.selected)) == 0 {
		g.focus, g.selected, g.chosen = "", "", false
		for len(e.doc.atlas.Module(g.level).Cycles) == 0 && g.level != "" {
			g.level = address.Parent(g.level)
		}
	}
}

func (e *explorer) toggleValues() {
	g := &e.at.graph
	e.values = !e.values
	if n := e.doc.Graph.Lookup(g.selected); n != nil && n.Kind.IsValue() && !e.values {
		g.selected, g.chosen = "", false
	}
}

// inPlaceTarget returns the module that space opens or folds: the selected one, or the one that the selection is in.
func (e *explorer) inPlaceTarget() *view.Module {
	g, atlas := e.at.graph, e.doc.atlas
	module, level := cmp.Or(atlas.Module(g.selected), e.doc.homeOf(g.selected)), atlas.Module(g.level)
	if module == nil || module == level || !level.Holds(module) {
		return nil
	}
	return module
}

func (e *explorer) setInPlace(path string, open bool) {
	if e.inPlace[path] != open {
		e.inPlace[path] = open
		e.foldEdits++
	}
}

// isOpen reports whether an address is that of a module whose contents are drawn, so that it has no box.
func (e *explorer) isOpen(path string) bool {
	module := e.doc.atlas.Module(path)
	return module != nil && (module.Holds(e.doc.atlas.Module(e.at.graph.level)) || e.inPlace[path])
}
