package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A matrixPane shows the graph as a table in which a row waits for its columns. Its cursor is on a row's own place
// on the diagonal, or on one of its marks.
type matrixPane struct {
	*explorer
	grid
}

func newMatrixPane(e *explorer, m *view.Matrix, level *view.Module, hidden int) *matrixPane {
	return &matrixPane{e, newGrid(m, level, hidden)}
}

func (m *matrixPane) indexOf(address string) int {
	return slices.IndexFunc(m.Rows, func(r view.Row) bool { return r.Address() == address })
}

func (m *matrixPane) shows(address string) bool { return m.indexOf(address) >= 0 }

// cursor returns the selected row, or -1, and the mark that the cursor is on, or nil.
func (m *matrixPane) cursor() (int, *view.Cell) {
	at := m.indexOf(m.at.graph.selected)
	if at < 0 {
		return at, nil
	}
	cells := m.Cells(at)
	if i := slices.IndexFunc(cells, func(c view.Cell) bool { return c.To.Address() == m.at.graph.column }); i >= 0 {
		return at, &cells[i]
	}
	return at, nil
}

// put takes the cursor to a row and a column.
func (m *matrixPane) put(at, column int) {
	if name := m.Rows[at].Address(); name != m.at.graph.selected {
		m.choose(name)
	}
	g := &m.at.graph
	if g.column, g.chosen, g.panned = "", true, false; column != at {
		g.column = m.Rows[column].Address()
	}
}

// begin goes to the first cut, or else to the first row in a cycle.
func (m *matrixPane) begin() {
	if len(m.Rows) == 0 {
		return
	}
	if at, column := m.FirstCut(); at >= 0 {
		m.put(at, column)
		return
	}
	at := max(slices.IndexFunc(m.Rows, func(r view.Row) bool { return len(r.Cycles()) > 0 }), 0)
	m.put(at, at)
}

// showBelow scrolls an open module's heading to the top left, to make room for what is in it.
func (m *matrixPane) showBelow(module *view.Module) {
	at, g := m.indexOf(module.Path), &m.at.graph
	g.corner, g.placed = layout.Point{X: at * m.pitch, Y: at}, true
}

func (m *matrixPane) draw(frame canvas.Area, title canvas.Text) {
	g, a := &m.at.graph, m.theme.frame(frame, title, m.focused() == inFigure)
	at, cell := m.cursor()
	cursor := layout.Point{X: at, Y: at}
	if cell != nil {
		cursor.X = cell.Column
	}
	if m.fit(a); at >= 0 && !g.panned && m.body.H > 0 {
		g.corner, g.placed = m.follow(g.corner, cursor, !g.placed), true
	}
	g.corner = m.confine(g.corner)
	painter := gridPainter{desk: m.desk, grid: &m.grid, corner: g.corner, cursor: cursor, focused: m.focused() == inFigure}
	if painter.draw(); len(m.Rows) == 0 {
		a.Print(1, 0, faint.Text(m.doc.inWhatWasRead("Nothing to draw here")))
	}
	m.theme.caption(frame.Sub(0, 0, frame.W-2, frame.H), m.theme.notes(painter.legend(), frame.W-6))
	m.theme.drawEdges(frame, g.corner, layout.Size{W: len(m.Rows)*m.pitch + a.W - m.body.W/m.pitch*m.pitch, H: len(m.Rows) + 1})
	m.zones = append(m.zones, zone{area: a, click: m.click, scroll: m.pan, drags: true})
}

// click selects the row or the mark at a cell of the screen, and reports whether the cursor was there already.
// A column's number leads to its row.
func (m *matrixPane) click(x, y int) (again bool) {
	before, had := m.at.graph, m.focused() == inFigure
	m.focusOn(inFigure)
	at, column := y-m.body.Y+before.corner.Y, (x-m.body.X)/m.pitch+before.corner.X/m.pitch
	if y < m.body.Y && x >= m.body.X {
		at = column
	} else if y < m.body.Y {
		return false
	}
	if at >= len(m.Rows) {
		return false
	}
	if x < m.body.X || !slices.ContainsFunc(m.Cells(at), func(c view.Cell) bool { return c.Column == column }) {
		column = at
	}
	m.put(at, column)
	g := &m.at.graph
	g.panned = y >= m.body.Y // so that the cell stays under the pointer for a second click
	return had && g.panned && g.selected == before.selected && g.column == before.column
}

// status tells a mark in words.
func (m *matrixPane) status(width int) canvas.Text {
	at, cell := m.cursor()
	if cell == nil {
		return nil
	}
	why := cell.Telling()
	how := ": " + string(why.Kind)
	switch {
	case len(cell.References) == 0 && !why.Kind.Written():
		how = ": implied"
	case why.Kind == graph.Reference || (len(cell.References) > 1 && !cell.Cut):
		how = ": " + result.Count(max(len(cell.References), 1), "reference")
	}
	const verb = " waits for "
	tail := plain.Text(how)
	if why.Range != nil {
		tail = tail.Add(faint, ", ").Join(m.sheet(width).whereIn(why.Range, width/3))
	}
	from, to := address.Within(m.level.Path, m.Rows[at].Address()), address.Within(m.level.Path, cell.To.Address())
	room := width - tail.Width() - len(verb)
	if canvas.Width(from+to) > room {
		from = m.theme.abridge(from, max(room/2, room-canvas.Width(to)), to)
	}
	return bold.Text(from).Add(plain, verb).Add(bold, m.theme.abridge(to, room-canvas.Width(from), from)).Join(tail)
}

func (m *matrixPane) current() *row {
	r := m.selection()
	if _, cell := m.cursor(); cell != nil {
		r.place = cmp.Or(cell.Telling().Range, r.place)
	}
	return r
}

func (m *matrixPane) actions() []action {
	at, cell := m.cursor()
	down := func(rows int) func() {
		return func() {
			if to := max(min(at+rows, len(m.Rows)-1), 0); len(m.Rows) > 0 {
				m.put(to, to)
			}
		}
	}
	across := func(by int) func() {
		return func() {
			if at < 0 {
				return
			}
			stops, here := []int{at}, at
			for _, c := range m.Cells(at) {
				stops = append(stops, c.Column)
			}
			if slices.Sort(stops); cell != nil {
				here = cell.Column
			}
			m.put(at, stops[max(min(slices.Index(stops, here)+by, len(stops)-1), 0)])
		}
	}
	page := max(m.body.H-1, 1)
	actions := []action{
		bind("←↑↓→", "move", "move to another row, or to this row's next mark (also h, j, k and l)", do(down(1)), "down", "j"),
		bind("up", "", "", do(down(-1)), "up", "k"),
		bind("left", "", "", do(across(-1)), "left", "h"),
		bind("right", "", "", do(across(1)), "right", "l"),
		bind("pgup pgdn", "", "move by a page; home and end go all the way", do(down(page)), "pgdown", "ctrl+d", "ctrl+f"),
		bind("pgup", "", "", do(down(-page)), "pgup", "ctrl+u", "ctrl+b"),
		bind("end", "", "", do(down(len(m.Rows))), "end", "G"),
		bind("home", "", "", do(down(-len(m.Rows)))),
	}
	var step []*graph.Edge
	var cycle *result.Cycle
	if cell != nil {
		if step = m.Step(*cell); step != nil {
			cycle = m.doc.cycles[cell.Cycle-1]
		}
		actions = append(actions,
			bind("enter", "lines", "list the references behind this mark", do(func() { m.openPage(referencesPage(m.doc, *cell)) })),
			bind("o", "", "go to the row of this column", do(func() { m.leave(); m.put(cell.Column, cell.Column) })))
	}
	return slices.Concat(actions, panActions(m.explorer, m.body), cutActions(m.desk, cycle, step, query.WhatIf.Toggle))
}

// referencesPage lists the references behind a mark, each with its line.
func referencesPage(doc *document, cell view.Cell) *page {
	return &page{title: "References", sourced: true, tell: func(s *sheet) {
		if s.doc != doc {
			s.text(0, plain.Text("The files have changed. Press esc."))
			return
		}
		from, to := cell.From.Address(), cell.To.Address()
		if len(cell.References) == 0 {
			s.prose(0, result.Say("`%s` waits for `%s`, though no line of its own says so.", from, to))
			s.gap()
			s.steps("implied", doc.Narrate([]*graph.Edge{cell.Edge}), accent)
			return
		}
		s.prose(0, result.Say("`%s` waits for `%s`, through %s.", from, to, result.Count(len(cell.References), "reference")))
		s.gap()
		for i, r := range cell.References {
			s.reference(fmt.Sprint("reference ", i), r.Range).node = r.Edge.Dependent
		}
	}}
}
