package tui

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A boxesPane shows the graph as boxes and arrows.
type boxesPane struct {
	*explorer
	*drawing
	// partial says that the drawing is a neighbourhood in a level that is too large.
	partial bool
	area    canvas.Area
}

// newBoxesPane dims the boxes outside a level, and gives names as they are written in the module base.
func newBoxesPane(e *explorer, p view.Picture, level, base *view.Module, room layout.Size) *boxesPane {
	dim := make([]bool, len(p.Boxes))
	for i, b := range p.Boxes {
		dim[i] = !level.Holds(b.Home)
	}
	return &boxesPane{explorer: e, drawing: newDrawing(p, labeller{e.desk, base, p.Boxes, dim}, room)}
}

func (b *boxesPane) size() layout.Size { return layout.Size{W: b.placed.W, H: b.placed.H} }

func (b *boxesPane) indexOf(address string) int {
	return slices.IndexFunc(b.Boxes, func(box *view.Box) bool { return box.Address() == address })
}

func (b *boxesPane) shows(address string) bool { return b.indexOf(address) >= 0 }

func (b *boxesPane) begin() {
	if len(b.Boxes) > 0 {
		b.choose(b.Boxes[0].Address())
	}
}

func (b *boxesPane) draw(frame canvas.Area, title canvas.Text) {
	a := b.theme.frame(frame, title, b.focused() == inFigure)
	g, selected := &b.at.graph, b.indexOf(b.at.graph.selected)
	if a.W != b.area.W {
		g.placed = false
	}
	if b.area = a; selected >= 0 && !g.panned && a.H > 0 {
		if !g.placed {
			g.corner, g.placed = b.centred(selected, a), true
		}
		g.corner = b.follow(g.corner, selected, a)
	}
	g.corner = b.confine(g.corner, a)
	b.drawing.draw(b.theme, a, g.corner, selected, b.focused() == inFigure)
	if len(b.Boxes) == 0 {
		a.Print(1, 0, faint.Text(b.doc.inWhatWasRead("Nothing to draw here")))
	}
	for _, arrow := range b.Arrows {
		if arrow.Cycle > 0 {
			b.doc.solve(b.window, arrow.Cycle)
		}
	}
	b.theme.caption(frame.Sub(0, 0, frame.W-2, frame.H), b.caption(frame.W-6))
	b.theme.drawEdges(frame, g.corner, b.size())
	b.zones = append(b.zones, zone{area: a, click: b.click, scroll: b.pan, drags: true})
}

// click selects the box at a cell of the screen, and reports whether it was selected already.
func (b *boxesPane) click(x, y int) (again bool) {
	g := &b.at.graph
	if at := b.boxAt(layout.Point{X: x - b.area.X + g.corner.X, Y: y - b.area.Y + g.corner.Y}); at >= 0 {
		again = g.selected == b.Boxes[at].Address() && b.focused() == inFigure
		b.choose(b.Boxes[at].Address())
		g.panned = true // so that the box stays under the pointer for a second click
	}
	b.focusOn(inFigure)
	return again
}

// caption says what the drawing leaves out, and how to read it.
func (b *boxesPane) caption(width int) canvas.Text {
	var notes []canvas.Text
	switch {
	case b.Hidden > 0 && (b.partial || b.at.graph.focus != ""):
		notes = append(notes, caution.Text(result.Plural(b.Hidden, "more is", "more are")+" in the matrix (s)"))
	case b.Folded > 0:
		notes = append(notes, caution.Text(result.Plural(b.Folded, "module is", "modules are")+" folded to fit"))
	case b.Hidden > 0:
		notes = append(notes, faint.Text(result.Count(b.Hidden, "neighbour")+" outside not drawn"))
	}
	sample := func(pen *canvas.Pen) string { return strings.Repeat(pen[canvas.Left|canvas.Right], 2) + b.theme.right }
	notes = append(notes, faint.Text("A "+sample(b.theme.round)+" B: A waits for B"))
	if slices.ContainsFunc(b.Arrows, func(a *view.Arrow) bool { return a.Cut }) {
		notes = append(notes, faint.Text(sample(b.theme.heavyDashed)+" cut here"))
	}
	if b.Thinned > 0 {
		notes = append(notes, faint.Text(result.Plural(b.Thinned, "redundant arrow hidden", "redundant arrows hidden")))
	}
	return b.theme.notes(notes, width)
}

func (b *boxesPane) status(int) canvas.Text { return nil }

func (b *boxesPane) current() *row { return b.selection() }

func (b *boxesPane) actions() []action {
	move := func(dx, dy int) func() {
		return func() {
			switch at := b.indexOf(b.at.graph.selected); {
			case at < 0:
				b.begin()
			case b.toward(at, dx, dy) != at:
				b.choose(b.Boxes[b.toward(at, dx, dy)].Address())
			case dx < 0:
				b.focusOn(inTree)
			}
		}
	}
	return append([]action{
		bind("←↑↓→", "move", "move to the next box that way (also h, j, k and l)", do(move(0, 1)), "down", "j"),
		bind("up", "", "", do(move(0, -1)), "up", "k"),
		bind("left", "", "", do(move(-1, 0)), "left", "h"),
		bind("right", "", "", do(move(1, 0)), "right", "l"),
	}, panActions(b.explorer, b.area)...)
}

// panActions move a figure under its pane. The page keys count for a pane that has no other use for them.
func panActions(e *explorer, pane canvas.Area) []action {
	pan := func(dx, dy int) func() {
		return func() { e.pan(layout.Point{X: dx * max(pane.W/3, 1), Y: dy * max(pane.H/3, 1)}) }
	}
	return []action{
		bind("H J K L", "", "pan (also shift and an arrow)", do(pan(0, 1)), "J", "shift+down", "pgdown"),
		bind("K", "", "", do(pan(0, -1)), "K", "shift+up", "pgup"),
		bind("H", "", "", do(pan(-1, 0)), "H", "shift+left"),
		bind("L", "", "", do(pan(1, 0)), "L", "shift+right"),
	}
}
