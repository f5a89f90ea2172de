package tui

import "slices"

type screen int

const (
	cyclesScreen screen = iota
	graphScreen
	providersScreen
)

var screenNames = []string{"Cycles", "Graph", "Providers"}

type pane int

const (
	problemsPane pane = iota
	storyPane
	treePane
	drawingPane
	waitsPane
	neededPane
	providersPane
	usersPane
	pagePane
	paneCount
)

// screenPanes lists each screen's panes in the order that tab visits them.
var screenPanes = [][]pane{
	cyclesScreen:    {problemsPane, storyPane},
	graphScreen:     {treePane, drawingPane, waitsPane, neededPane},
	providersScreen: {providersPane, usersPane},
}

// A place is everything that back and forward restore. It names things by address, never by pointer.
type place struct {
	screen screen
	focus  [3]pane // by screen
	spots  [paneCount]spot
	graph  graphPlace
	// page covers the screen while it is not nil.
	page *page
}

// A page is an answer that covers the screen: a chain, the fixes, the help.
type page struct {
	title string
	// rows is called for each frame, so that a page follows reloads and resizes.
	rows func(width int) []row
	// sourced gives the page a source pane.
	sourced bool
	// under and underSpot are where closing it leads.
	under     *page
	underSpot spot
}

func firstPlace() place {
	return place{focus: [3]pane{storyPane, drawingPane, providersPane}, graph: graphPlace{depth: 1}}
}

// focused returns the pane that has the keys.
func (m *model) focused() pane {
	if m.at.page != nil {
		return pagePane
	}
	return m.at.focus[m.at.screen]
}

func (m *model) focusOn(p pane) {
	if p != pagePane {
		m.at.focus[m.at.screen] = p
	}
}

func (m *model) nextPane(direction int) {
	panes := screenPanes[m.at.screen]
	m.focusOn(panes[(slices.Index(panes, m.focused())+direction+len(panes))%len(panes)])
}

// leave remembers the present place before a jump.
func (m *model) leave() {
	if len(m.past) == 0 || m.past[len(m.past)-1] != m.at {
		m.past = append(m.past, m.at)
	}
	m.future = nil
}

func (m *model) show(s screen) {
	if m.at.screen != s || m.at.page != nil {
		m.leave()
		m.at.screen, m.at.page, m.zoomed = s, nil, false
	}
}

// travel goes to the last place of one trail, and adds the present one to the other.
func (m *model) travel(from, to *[]place) {
	last := len(*from) - 1
	*to, m.at, *from = append(*to, m.at), (*from)[last], (*from)[:last]
	m.reveal()
}

func (m *model) openPage(p *page) {
	m.leave()
	p.under, p.underSpot = m.at.page, m.at.spots[pagePane]
	m.at.page, m.at.spots[pagePane] = p, spot{}
}

func (m *model) closePage() {
	m.leave()
	m.at.page, m.at.spots[pagePane] = m.at.page.under, m.at.page.underSpot
}

// list makes a pane's list for this frame.
func (m *model) list(p pane, rows []row) *list {
	l := &list{rows: rows, spot: &m.at.spots[p]}
	l.settle()
	m.lists[p] = l
	return l
}

// current returns the row that keys act on. In the drawing, that is the selection's row of the tree.
func (m *model) current() *row {
	p := m.focused()
	if p == drawingPane {
		return m.selectionRow()
	}
	if l := m.lists[p]; l != nil {
		return l.current()
	}
	return &row{}
}
