package view

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/knot"
)

// Matrix has a row and a column for each box, in an order in which they can be built. Marks then lie below the
// diagonal, and a cycle is a block with its cut above. Like its view, it is not safe for concurrent use.
type Matrix struct {
	Rows []Row

	view  *View
	rowOf []int // by box, counted from 1
	cells map[int][]Cell
	// beyond remembers the boxes that a folded value comes from.
	beyond map[*graph.Node][]*Box
}

// Row is a box, or the heading of a module whose boxes follow. A heading has no marks.
type Row struct {
	Box     *Box
	Heading *Module
	// Depth counts the headings that the row is under.
	Depth int
}

// Address names the row as people do.
func (r Row) Address() string {
	if r.Box == nil {
		return r.Heading.Path
	}
	return r.Box.Address()
}

// Cycles returns the numbers of the cycles that the row has a member of.
func (r Row) Cycles() []int {
	if r.Box == nil {
		return r.Heading.Cycles
	}
	return r.Box.Cycles
}

// Cell says that a row waits for a column.
type Cell struct {
	*Arrow
	Column int
	// References are those in the row that lead to the column, directly or through folded values.
	// There are none where nobody wrote the wait.
	References []Reference
}

// Reference is one place that makes an edge.
type Reference struct {
	Edge *graph.Edge
	graph.Evidence
}

// Matrix arranges some boxes. Those in a module below level stay together, under its heading.
func (v *View) Matrix(level *Module, boxes []*Box) *Matrix {
	m := &Matrix{view: v, rowOf: make([]int, len(v.Boxes)), cells: map[int][]Cell{}, beyond: map[*graph.Node][]*Box{}}
	m.Rows = make([]Row, 0, len(boxes))
	m.arrange(&sorter{view: v, vertexOf: make([]int32, len(v.boxOf))}, level, boxes, 0)
	return m
}

func (m *Matrix) arrange(s *sorter, level *Module, boxes []*Box, depth int) {
	units, modules, at := make([][]*Box, 0, len(boxes)), make([]*Module, 0, len(boxes)), map[*Module]int{}
	for i, b := range boxes {
		if child := level.towards(b.Home); child == nil {
			units, modules = append(units, boxes[i:i+1]), append(modules, nil)
		} else if known, found := at[child]; found {
			units[known] = append(units[known], b)
		} else {
			at[child], units, modules = len(units), append(units, []*Box{b}), append(modules, child)
		}
	}
	for _, i := range s.sort(units) {
		if modules[i] == nil {
			m.Rows = append(m.Rows, Row{Box: units[i][0], Depth: depth})
			m.rowOf[units[i][0].id] = len(m.Rows)
		} else {
			m.Rows = append(m.Rows, Row{Heading: modules[i], Depth: depth})
			m.arrange(s, modules[i], units[i], depth+1)
		}
	}
}

// Cells returns a row's marks, from left to right. They are worked out on demand, as few rows are ever in sight.
func (m *Matrix) Cells(row int) []Cell {
	cells, known := m.cells[row]
	b := m.Rows[row].Box
	if known || b == nil {
		return cells
	}
	references := m.references(b)
	for _, a := range m.view.Arrows(b, Upstream) {
		if column := m.rowOf[a.To.id] - 1; column >= 0 {
			cells = append(cells, Cell{a, column, references[a.To]})
		}
	}
	slices.SortFunc(cells, func(a, b Cell) int { return a.Column - b.Column })
	m.cells[row] = cells
	return cells
}

func (m *Matrix) references(b *Box) map[*Box][]Reference {
	found := map[*Box][]Reference{}
	for _, n := range b.Nodes {
		for _, edge := range n.Out() {
			if m.view.BoxOf(edge.Dependency) == b || !isWritten(edge) {
				continue
			}
			for _, to := range m.origins(edge.Dependency) {
				for _, why := range edge.Evidence {
					if why.Kind.Written() {
						found[to] = append(found[to], Reference{edge, why})
					}
				}
			}
		}
	}
	return found
}

// origins returns the box of n, or if n is folded away those that references lead to from there.
func (m *Matrix) origins(n *graph.Node) []*Box {
	boxes, known := m.beyond[n]
	if known {
		return boxes
	}
	walk := knot.Upstream(func(e *graph.Edge) bool { return m.view.through[e.Dependent.ID()] && isWritten(e) })
	taken := map[*Box]bool{}
	for origin := range walk.From(n) {
		if b := m.view.BoxOf(origin); b != nil && !taken[b] {
			taken[b], boxes = true, append(boxes, b)
		}
	}
	m.beyond[n] = boxes
	return boxes
}

// HidesCut reports whether a suggested cut has both its ends in one row.
func (m *Matrix) HidesCut(row int) bool {
	b := m.Rows[row].Box
	if b == nil || len(b.Cycles) == 0 {
		return false
	}
	for _, n := range b.Nodes {
		if slices.ContainsFunc(m.view.atlas.cut[n.ID()], func(e *graph.Edge) bool { return m.view.BoxOf(e.Dependency) == b }) {
			return true
		}
	}
	return false
}

// FirstCut returns the row and the column of the first cycle's suggested cut among the rows, or -1 and -1.
func (m *Matrix) FirstCut() (row, column int) {
	const mostSearched = 200
	row, column = -1, -1
	first, searched := 0, 0
	for i, r := range m.Rows {
		if len(r.Cycles()) == 0 || (row >= 0 && r.Cycles()[0] >= first) || searched == mostSearched {
			continue
		}
		searched++
		for _, c := range m.Cells(i) {
			if c.Cut && (row < 0 || c.Cycle < first) {
				row, column, first = i, c.Column, c.Cycle
			}
		}
	}
	return row, column
}

// Step returns the edges that cutting a cell takes from its cycle: of a suggested cut, only those suggested.
func (m *Matrix) Step(c Cell) []*graph.Edge {
	if c.Cycle == 0 {
		return nil
	}
	at, edges := m.view.atlas, []*graph.Edge{c.Edge}
	for _, r := range c.References {
		if at.CycleOf(r.Edge.Dependent) == c.Cycle && at.CycleOf(r.Edge.Dependency) == c.Cycle && (!c.Cut || at.IsCut(r.Edge)) && !slices.Contains(edges, r.Edge) {
			edges = append(edges, r.Edge)
		}
	}
	return edges
}
