package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/fold"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// graphPlace is where the Graph screen stands.
type graphPlace struct {
	// level is the path of the module that is drawn. selected is an address, or a module's path.
	level, selected string
	// chosen is false until something is selected, and the first box then is.
	chosen bool
	// focus is the node whose neighbours are drawn in place of a level, or "".
	focus string
	way   way
	depth int
	// corner is the drawing's point at the pane's top left. It follows the selection unless the user has panned.
	corner         layout.Point
	placed, panned bool
	paneWidth      int
}

// An explorer holds the Graph screen's settings, and what it has worked out for the present load.
type explorer struct {
	values, cyclesOnly bool
	// expanded holds the modules that are open in the tree, and inPlace those that are open in their caller's drawing.
	expanded, inPlace map[string]bool

	views   map[viewKey]*fold.View
	scene   *scene
	tree    []row
	treeKey treeKey
	area    canvas.Area
}

func newExplorer() explorer {
	return explorer{expanded: map[string]bool{"": true}, inPlace: map[string]bool{}, views: map[viewKey]*fold.View{}}
}

func (e *explorer) forget() {
	e.scene, e.treeKey = nil, treeKey{}
	clear(e.views)
}

func treeWidth(screen int) int { return min(max(screen/4, 22), 44) }

// linksHeight is the room below the drawing that a tall window always gives to the selection's links.
func linksHeight(body int) int {
	if body < 30 {
		return 0
	}
	return min(body/4, 12)
}

func (m *model) drawGraph(a canvas.Area) {
	m.mendGraphPlace()
	g, s := &m.at.graph, m.scene()
	if !g.chosen && len(s.Boxes) > 0 {
		m.choose(s.Boxes[0].Address())
	}
	focused, height := m.focused(), linksHeight(a.H)
	switch {
	case m.zoomed && focused > drawingPane:
		height = a.H
	case m.zoomed:
		height = 0
	case height == 0 && focused != drawingPane:
		height = a.H / 3
	}
	m.drawLinks(a.Sub(0, a.H-height, a.W, height), s)
	if a = a.Sub(0, 0, a.W, a.H-height); height == 0 {
		a.Print(1, a.H-1, m.status(a.W-2))
		a = a.Sub(0, 0, a.W, a.H-1)
	}
	width := treeWidth(a.W)
	if focused == treePane {
		width = max(width, 38)
	}
	tree, frame := m.splitSide(a, treePane, width)
	m.drawTree(tree)

	pane := m.theme.frame(frame, m.trail(), focused == drawingPane)
	if pane.W != g.paneWidth {
		g.paneWidth, g.placed = pane.W, false
	}
	m.explorer.area = pane
	selected := s.indexOf(g.selected)
	if selected >= 0 && !g.panned && pane.H > 0 {
		if !g.placed {
			g.corner, g.placed = s.centred(selected, pane), true
		}
		g.corner = s.follow(g.corner, selected, pane)
	}
	g.corner = s.confine(g.corner, pane)
	s.draw(m.theme, pane, g.corner, selected, focused == drawingPane)
	if len(s.Boxes) == 0 {
		pane.Print(1, 0, faint.Text("Nothing to draw here."))
	}
	m.theme.caption(frame.Sub(0, 0, frame.W-2, frame.H), s.caption(m.theme, frame.W-6))
	s.drawEdges(m.theme, frame, g.corner)
}

// mendGraphPlace moves on from what a reload has removed.
func (m *model) mendGraphPlace() {
	g := &m.at.graph
	for m.doc.atlas.Module(g.level) == nil {
		g.level = address.Parent(g.level)
	}
	if m.doc.Graph.Lookup(g.focus) == nil {
		g.focus = ""
	}
	if m.homeOf(g.selected) == nil {
		g.selected, g.chosen = "", false
	}
	if len(m.doc.Cycles) == 0 {
		m.explorer.cyclesOnly = false
	}
}

// nodeAt returns the node at an address, or for a module's path the start of its call. It may be nil.
func (m *model) nodeAt(name string) *graph.Node {
	if module := m.doc.atlas.Module(name); module != nil {
		return module.Start
	}
	return m.doc.Graph.Lookup(name)
}

// homeOf returns the module in whose drawing an address has its box, or nil for an unknown one.
func (m *model) homeOf(name string) *fold.Module {
	if module := m.doc.atlas.Module(name); module != nil {
		return cmp.Or(module.Parent, module)
	}
	if n := m.doc.Graph.Lookup(name); n != nil {
		return m.doc.atlas.Home(n)
	}
	return nil
}

// choose selects something, and leaves the level alone.
func (m *model) choose(name string) {
	g := &m.at.graph
	g.selected, g.chosen, g.panned = name, true, false
	m.at.spots[waitsPane], m.at.spots[neededPane] = spot{}, spot{}
	m.reveal()
}

// goTo selects something, and draws the level that it is on.
func (m *model) goTo(name string) {
	home := m.homeOf(name)
	for home.Parent != nil && m.explorer.inPlace[home.Path] {
		home = home.Parent
	}
	m.at.graph.level, m.at.graph.focus = home.Path, ""
	m.choose(name)
}

// jumpTo shows something in the graph, from anywhere.
func (m *model) jumpTo(name string) {
	if m.homeOf(name) == nil {
		return
	}
	m.leave()
	m.at.screen, m.at.page = graphScreen, nil
	m.focusOn(drawingPane)
	n := m.nodeAt(name)
	if n != nil {
		name = cmp.Or(address.WithoutKeys(address.Call(n)), name)
		m.explorer.cyclesOnly = m.explorer.cyclesOnly && m.doc.atlas.CycleOf(n) > 0
	}
	m.goTo(name)
}

// selectionRow is the selection as a row, for the keys that act on rows.
func (m *model) selectionRow() *row {
	r := &row{node: m.nodeAt(m.at.graph.selected)}
	if r.node != nil {
		r.place = r.node.Range
	}
	return r
}

// selectedCycles returns the numbers of the cycles that the selection is in.
func (m *model) selectedCycles() []int {
	if module := m.doc.atlas.Module(m.at.graph.selected); module != nil {
		return module.Cycles
	}
	if n := m.doc.Graph.Lookup(m.at.graph.selected); n != nil && m.doc.atlas.CycleOf(n) > 0 {
		return []int{m.doc.atlas.CycleOf(n)}
	}
	return nil
}

// trail is the drawing's title: where it is, and what is switched on.
func (m *model) trail() canvas.Text {
	g := m.at.graph
	parts := []string{"root"}
	for _, call := range address.Calls(g.level) {
		parts = append(parts, m.doc.atlas.Module(call).Name())
	}
	text := plain.Text(strings.Join(parts, m.theme.crumb))
	if g.focus != "" {
		side := []string{"Around ", "Upstream of ", "Downstream of "}[g.way]
		text = plain.Text(side+g.focus).Add(faint, m.theme.dot+"depth "+strconv.Itoa(g.depth))
	}
	if m.explorer.cyclesOnly {
		text = text.Add(faint, m.theme.dot).Add(caution, "cycles only")
	}
	if m.explorer.values {
		text = text.Add(faint, m.theme.dot+"with values")
	}
	return text
}

// status sums up the selection where there is no room for its links.
func (m *model) status(width int) canvas.Text {
	name := m.theme.badges(m.selectedCycles()).Add(bold, m.at.graph.selected)
	counts := faint.Text(fmt.Sprintf("waits for %d%sneeded by %d", len(m.lists[waitsPane].rows), m.theme.dot, len(m.lists[neededPane].rows)))
	if where := m.sheet(width).where(m.selectionRow().place); name.Width()+where.Width()+counts.Width()+4 <= width {
		name = name.Add(plain, "  ").Join(where)
	}
	return m.theme.spread(name, counts, width)
}

// drawLinks lists what the selection waits for and what waits for it, whether or not the drawing has room for them.
func (m *model) drawLinks(a canvas.Area, s *scene) {
	var source canvas.Area
	if m.width >= wide {
		a, source = a.Sub(0, 0, a.W*2/3, a.H), a.Sub(a.W*2/3, 0, a.W-a.W*2/3, a.H)
	}
	halves := []canvas.Area{a.Sub(0, 0, a.W/2, a.H), a.Sub(a.W/2, 0, a.W-a.W/2, a.H)}
	for d, p := range []pane{waitsPane, neededPane} {
		direction, sheet := fold.Direction(d), m.sheet(textWidth(halves[d].W))
		if at := s.indexOf(m.at.graph.selected); at >= 0 {
			for _, arrow := range s.view.Arrows(s.Boxes[at], direction) {
				sheet.arrow(arrow, direction.Far(arrow))
			}
		}
		title := plain.Text([]string{"Waits for", "Needed by"}[d]).Add(faint, " "+strconv.Itoa(len(sheet.rows)))
		l := m.list(p, sheet.rows)
		l.shy = true
		l.draw(m.theme, halves[d], title, m.focused() == p)
	}
	shown := m.selectionRow()
	if m.focused() > drawingPane {
		shown = m.current()
	}
	m.drawSource(source, shown)
}

func (s *sheet) arrow(arrow *fold.Arrow, far *fold.Box) {
	m, name := s.m, far.Address()
	text := plain.Text(address.Within(m.at.graph.level, name))
	if arrow.Implied {
		text = faint.Text(text.String())
	}
	if arrow.Cycle > 0 {
		text = m.theme.badges([]int{arrow.Cycle}).Join(text)
	}
	r := s.link(name, text, m.nodeAt(name), arrow.Edge.Evidence[0].Range)
	r.opens, r.open = "go there", do(func() {
		if m.leave(); m.scene().indexOf(name) >= 0 {
			m.choose(name)
		} else {
			m.goTo(name)
		}
	})
}

func (m *model) pan(dx, dy int) {
	g := &m.at.graph
	g.corner, g.panned = layout.Point{X: g.corner.X + dx, Y: g.corner.Y + dy}, true
}

// clickDrawing selects the box at a cell of the screen, and reports whether it was selected already.
func (m *model) clickDrawing(x, y int) (again bool) {
	s, g, pane := m.scene(), &m.at.graph, m.explorer.area
	if at := s.boxAt(layout.Point{X: x - pane.X + g.corner.X, Y: y - pane.Y + g.corner.Y}); at >= 0 {
		again = g.selected == s.Boxes[at].Address() && m.focused() == drawingPane
		m.choose(s.Boxes[at].Address())
		g.panned = true // so that the box stays under the pointer for a second click
	}
	m.focusOn(drawingPane)
	return again
}

func (m *model) graphActions(r *row) []action {
	g := &m.at.graph
	module, cycles := m.doc.atlas.Module(g.selected), m.selectedCycles()
	isNode := m.doc.Graph.Lookup(g.selected) != nil
	var moves []action
	switch m.focused() {
	case drawingPane:
		moves = m.drawingActions()
	case treePane:
		moves = append(m.listActions("move"), m.treeActions()...)
	default:
		moves = slices.Concat(m.listActions("move"), when(r.open != nil, bind("enter", r.opens, "select this", r.open)), []action{
			bind("←→", "", "go to the other list", do(func() { m.focusOn(waitsPane + neededPane - m.focused()) }), "left", "right", "h", "l"),
			bind("esc", "", "go to the drawing", do(func() { m.focusOn(drawingPane) })),
		})
	}
	deepen := func(by int) func() { return func() { g.depth = max(g.depth+by, 1); m.choose(g.focus) } }
	return slices.Concat(moves,
		when(m.focused() <= drawingPane && module != nil && module.Parent != nil, bind("enter", "open", "draw what is in this module", do(func() { m.enter(module) }))),
		when(m.focused() <= drawingPane && isNode && g.focus != g.selected, bind("enter", "focus", "draw what this waits for and what waits for it (also f)", do(m.focusHere), "enter", "f")),
		when(g.focus != "",
			bind("+ -", "depth", "draw more or fewer steps from the focus", do(deepen(1)), "+", "="), bind("-", "", "", do(deepen(-1))),
			bind("d", "direction", "draw both sides, upstream only, or downstream only", do(func() { g.way = (g.way + 1) % 3; m.choose(g.focus) }))),
		when(g.focus != "" || g.level != "", bind("esc", "up", "leave the focus, or go up to the calling module", do(m.rise))),
		when(len(m.doc.Cycles) > 0, bind("c", "cycles only", "show only what is in a cycle, or all again", do(m.toggleCyclesOnly))),
		[]action{bind("v", "values", "show or fold variables, locals and outputs", do(m.toggleValues))},
		when(g.focus == "" && m.inPlaceTarget() != nil, bind("space", "", "open this module in place, or fold it again", do(m.toggleInPlace), " ")),
		when(len(cycles) > 0, bind("g", "", "read the cycle that this is in", do(func() { m.showProblem(m.doc.Cycles[cycles[0]-1].ID) }))),
	)
}

func (m *model) drawingActions() []action {
	move := func(dx, dy int) func() {
		return func() {
			s := m.scene()
			switch at := s.indexOf(m.at.graph.selected); {
			case at >= 0 && s.toward(at, dx, dy) != at:
				m.choose(s.Boxes[s.toward(at, dx, dy)].Address())
			case at < 0 && len(s.Boxes) > 0:
				m.choose(s.Boxes[0].Address())
			case dx < 0:
				m.focusOn(treePane)
			}
		}
	}
	pan := func(dx, dy int) func() {
		return func() { m.pan(dx*max(m.explorer.area.W/3, 1), dy*max(m.explorer.area.H/3, 1)) }
	}
	return []action{
		bind("←↑↓→", "move", "move to the next box that way (also h, j, k and l)", do(move(0, 1)), "down", "j"),
		bind("up", "", "", do(move(0, -1)), "up", "k"),
		bind("left", "", "", do(move(-1, 0)), "left", "h"),
		bind("right", "", "", do(move(1, 0)), "right", "l"),
		bind("H J K L", "", "pan (also shift and an arrow)", do(pan(0, 1)), "J", "shift+down", "pgdown"),
		bind("K", "", "", do(pan(0, -1)), "K", "shift+up", "pgup"),
		bind("H", "", "", do(pan(-1, 0)), "H", "shift+left"),
		bind("L", "", "", do(pan(1, 0)), "L", "shift+right"),
	}
}

func (m *model) enter(module *fold.Module) {
	m.leave()
	g := &m.at.graph
	g.level, g.focus, g.selected, g.chosen = module.Path, "", "", false
	m.explorer.expand(module, true)
	if module.Unread {
		m.say(caution, module.Path+" is not installed, so what is in it is not known.")
	}
}

func (m *model) rise() {
	m.leave()
	if g := m.at.graph; g.focus != "" {
		m.goTo(g.selected)
	} else {
		delete(m.explorer.inPlace, g.level)
		m.goTo(g.level)
	}
}

func (m *model) focusHere() {
	m.leave()
	m.at.graph.focus = m.at.graph.selected
	m.focusOn(drawingPane)
}

func (m *model) toggleCyclesOnly() {
	g := &m.at.graph
	if m.explorer.cyclesOnly = !m.explorer.cyclesOnly; m.explorer.cyclesOnly && len(m.selectedCycles()) == 0 {
		g.focus, g.selected, g.chosen = "", "", false
		for len(m.doc.atlas.Module(g.level).Cycles) == 0 && g.level != "" {
			g.level = address.Parent(g.level)
		}
	}
}

func (m *model) toggleValues() {
	g := &m.at.graph
	m.explorer.values = !m.explorer.values
	if n := m.doc.Graph.Lookup(g.selected); n != nil && fold.IsValue(n) && !m.explorer.values {
		g.selected, g.chosen = "", false
	}
}

// inPlaceTarget returns the module that space opens or folds: the selected one, or the one that the selection is in.
func (m *model) inPlaceTarget() *fold.Module {
	g, atlas := m.at.graph, m.doc.atlas
	module, level := cmp.Or(atlas.Module(g.selected), m.homeOf(g.selected)), atlas.Module(g.level)
	if module == nil || module == level || !level.Holds(module) {
		return nil
	}
	return module
}

func (m *model) toggleInPlace() {
	e, module := &m.explorer, m.inPlaceTarget()
	e.inPlace[module.Path] = !e.inPlace[module.Path]
	e.forget()
	m.choose(module.Path)
	boxes := m.scene().view.Boxes
	if at := slices.IndexFunc(boxes, func(b *fold.Box) bool { return b.Home == module }); at >= 0 {
		m.choose(boxes[at].Address())
	}
}
