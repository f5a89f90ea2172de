package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// The graphScreen has the graph as boxes, a matrix or an outline, with a tree beside it and the selection's links below.
type graphScreen struct {
	*explorer
	composer composer
	tree     treePane
	links    linksPane
}

func newGraphScreen(d *desk) *graphScreen {
	e := &explorer{desk: d, expanded: map[string]bool{"": true}, inPlace: map[string]bool{}, openFiles: map[string]bool{}}
	return &graphScreen{explorer: e, composer: composer{explorer: e}, tree: treePane{explorer: e}, links: linksPane{explorer: e}}
}

// figureRoom is the most that a figure can have, inside its frame and above the status line.
func figureRoom(w *window) layout.Size { return layout.Size{W: w.width - 2, H: w.height - 5} }

// draw gives the figure the room that it needs first. The tree and the links have what is left, or the keys.
func (g *graphScreen) draw(a canvas.Area) {
	g.mend()
	s, focused := g.composer.compose(), g.focused()
	size, room := s.size(), figureRoom(g.window)

	height := g.linksHeight(a.H, s)
	links := a.Sub(0, a.H-height, a.W, height)
	a = a.Sub(0, 0, a.W, a.H-height)
	width := min(max(a.W/4, min(room.W-size.W-4, a.W/3), 30), 44)
	if focused == inTree {
		width = max(width, 40)
	} else if a.W < narrow || size.W > room.W-width {
		width = 0
	}
	tree, frame := g.splitSide(a.Sub(0, 0, a.W, a.H-1), inTree, width)
	g.tree.draw(tree)
	s.draw(frame, g.trail(s))
	a.Print(1, a.H-1, g.status(a.W-2))
	g.links.draw(links, g.current)
}

// linksHeight gives the links what the figure leaves, if that is of use. A matrix scrolls well, so in a tall window
// it always leaves them some.
func (g *graphScreen) linksHeight(body int, s *scene) int {
	const least, tallBody = 6, 30
	spare, listing := figureRoom(g.window).H-s.size().H, g.focused() > inFigure
	remarks := g.height - 2 - body // those above the footer take their room from the links
	switch {
	case g.zoomed && listing:
		return body
	case g.zoomed || g.focused() == inTree && body < tallBody:
		return 0
	case listing:
		return min(max(spare, body/3), body/2)
	case spare >= least:
		return min(spare-remarks, body/2)
	case spare < 0 && s.shape == asMatrix && body >= tallBody:
		return min(body/4, 14)
	}
	return 0
}

// trail is the figure's title: where it is, what it is, and what is switched on.
func (g *graphScreen) trail(s *scene) canvas.Text {
	at, t := g.at.graph, g.theme
	parts := []string{g.doc.atlas.Root.Name}
	for _, call := range address.Calls(at.level) {
		parts = append(parts, g.doc.atlas.Module(call).Name)
	}
	text := plain.Text(strings.Join(parts, t.crumb))
	if at.focus != "" {
		side := []string{"Around ", "Upstream of ", "Downstream of "}[at.way]
		text = plain.Text(side+at.focus).Add(faint, t.dot+"depth "+strconv.Itoa(at.depth))
	}
	text = text.Add(faint, t.dot+shapeNames[s.shape])
	if g.cyclesOnly {
		text = text.Add(faint, t.dot).Add(caution, "cycles only")
	}
	if g.values {
		text = text.Add(faint, t.dot+"with values")
	}
	return text
}

// status sums up the selection.
func (g *graphScreen) status(width int) canvas.Text {
	if text := g.scene.status(width); text != nil {
		return text
	}
	selected, counts := g.at.graph.selected, g.links.counts()
	name := g.theme.badges(g.doc.cyclesAt(selected)).Add(bold, selected).Join(g.verdictWords(g.doc.Graph.Lookup(selected)))
	if where := g.sheet(width).whereFitting(g.selection().place, width-name.Width()-counts.Width()-4); where != nil {
		name = name.Add(plain, "  ").Join(where)
	}
	return g.theme.spread(name, counts, width)
}

func (g *graphScreen) current() *row {
	if g.focused() == inFigure {
		return g.scene.current()
	}
	return g.desk.current()
}

func (g *graphScreen) copy(s *sheet) string {
	name := cmp.Or(strings.TrimPrefix(g.at.graph.file, "/"), g.at.graph.selected)
	s.verbatim(0, plain.Text(name))
	return name
}

func (g *graphScreen) actions() []action {
	at, above := &g.at.graph, g.focused() <= inFigure
	module, cycles, n := g.doc.atlas.Module(at.selected), g.doc.cyclesAt(at.selected), g.doc.Graph.Lookup(at.selected)
	own := g.links.actions
	switch g.focused() {
	case inFigure:
		own = g.scene.actions
	case inTree:
		own = g.tree.actions
	default:
	}
	other := g.nextShape()
	deepen := func(by int) func() { return func() { at.depth = max(at.depth+by, 1); g.choose(at.focus) } }
	focus := bind("enter", "focus", "draw what this waits for and what waits for it (also f)", do(g.focusHere), "enter", "f")
	if g.doc.IsEstate() || g.scene.shape == asOutline {
		focus = bind("f", "focus", "draw what this waits for and what waits for it", do(g.focusHere))
	}
	return slices.Concat(own(),
		when(above && module != nil && module.Parent != nil, bind("enter", "open", "draw what is in this module", do(func() { g.descend(module) }))),
		when(above && n != nil && g.doc.IsEstate(), bind("enter", "open", "go into this root", func() tea.Cmd { return g.enterAt(n.Address, nil) })),
		when(above && n != nil && at.focus != at.selected, focus),
		[]action{bind("s", shapeNames[other], "go round the outline, the boxes and the matrix", do(func() { g.reshape(other) }))},
		when(at.focus != "",
			bind("+ -", "depth", "draw more or fewer steps from the focus", do(deepen(1)), "+", "="), bind("-", "", "", do(deepen(-1))),
			bind("d", "direction", "draw both sides, upstream only, or downstream only", do(func() { at.way = (at.way + 1) % 3; g.choose(at.focus) }))),
		when(at.focus != "" || at.level != "", bind("esc", "up", "leave the focus, or go up to the calling module", do(g.rise))),
		when(g.focused() != inTree, bind("t", "tree", "go to the tree of modules and blocks", do(func() { g.focusOn(inTree) }))),
		when(g.focused() == inTree, bind("t", "graph", "go to the graph", do(func() { g.focusOn(inFigure) }))),
		when(len(g.doc.cycles) > 0, bind("c", "cycles only", "show only what is in a cycle, or all again", do(g.toggleCyclesOnly))),
		when(!g.doc.IsEstate(), bind("v", "values", "show or fold variables, locals and outputs", do(g.toggleValues))),
		when(at.focus == "" && g.inPlaceTarget() != nil, bind("space", "in place", "open this module in place, or fold it again", do(g.toggleInPlace), " ")),
		when(len(cycles) > 0, bind("g", "", "read the cycle that this is in", do(func() { g.showProblem(g.doc.cycles[cycles[0]-1].ID) }))),
	)
}

func (g *graphScreen) toggleInPlace() {
	module := g.inPlaceTarget()
	g.setInPlace(module.Path, !g.inPlace[module.Path])
	g.choose(module.Path)
	s := g.composer.compose()
	if m, listed := s.figure.(*matrixPane); listed && g.inPlace[module.Path] {
		m.showBelow(module)
	} else if at := slices.IndexFunc(s.view.Boxes, func(b *view.Box) bool { return b.Home == module }); at >= 0 && s.shape != asOutline {
		g.choose(s.view.Boxes[at].Address())
	}
}
