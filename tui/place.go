package tui

import "slices"

// A tab is one of the screens that the header names.
type tab int

const (
	cyclesTab tab = iota
	graphTab
	providersTab
	// rootsTab is only at the top of a repository.
	rootsTab
	tabCount
)

var tabNames = []string{"1 Cycles", "2 Graph", "3 Providers", "0 Roots"}

type pane int

const (
	inProblems pane = iota
	inStory
	inTree
	inFigure
	inWaits
	inNeeded
	inProviders
	inUsers
	inRoots
	inPage
	paneCount
)

// tabPanes lists each screen's panes in the order that the tab key visits them.
var tabPanes = [][]pane{
	cyclesTab:    {inProblems, inStory},
	graphTab:     {inTree, inFigure, inWaits, inNeeded},
	providersTab: {inProviders, inUsers},
	rootsTab:     {inRoots},
}

// A place is everything that back and forward restore. It names things by address, never by pointer.
type place struct {
	tab   tab
	focus [tabCount]pane // by tab
	spots [paneCount]spot
	graph graphPlace
	// page covers the screen while it is not nil.
	page *page
}

// A history is where the reader is, and has been.
type history struct {
	at           place
	past, future []place
	zoomed       bool
}

func newHistory() history {
	return history{at: place{focus: [tabCount]pane{inStory, inFigure, inProviders, inRoots}, graph: graphPlace{depth: 1}}}
}

// focused returns the pane that has the keys.
func (h *history) focused() pane {
	if h.at.page != nil {
		return inPage
	}
	return h.at.focus[h.at.tab]
}

func (h *history) focusOn(p pane) {
	if p != inPage {
		h.at.focus[h.at.tab] = p
	}
}

func (h *history) nextPane(direction int) {
	panes := tabPanes[h.at.tab]
	h.focusOn(panes[(slices.Index(panes, h.focused())+direction+len(panes))%len(panes)])
}

// leave remembers the present place before a jump.
func (h *history) leave() {
	if len(h.past) == 0 || h.past[len(h.past)-1] != h.at {
		h.past = append(h.past, h.at)
	}
	h.future = nil
}

func (h *history) show(t tab) {
	if h.at.tab != t || h.at.page != nil {
		h.leave()
		h.at.tab, h.at.page, h.zoomed = t, nil, false
	}
}

// showProblem shows the cycle or finding with a key.
func (h *history) showProblem(key string) {
	h.show(cyclesTab)
	h.turnTo(key)
}

// turnTo is showProblem without leaving the present screen.
func (h *history) turnTo(key string) {
	if at := &h.at.spots[inProblems]; at.key != key {
		at.key, at.roaming, h.at.spots[inStory] = key, false, spot{}
	}
}

// travel goes to the last place of one trail, and adds the present one to the other.
func (h *history) travel(from, to *[]place) {
	last := len(*from) - 1
	*to, h.at, *from = append(*to, h.at), (*from)[last], (*from)[:last]
}

func (h *history) openPage(p *page) {
	h.leave()
	p.under, p.underSpot = h.at.page, h.at.spots[inPage]
	h.at.page, h.at.spots[inPage] = p, spot{}
}

func (h *history) closePage() {
	h.leave()
	h.at.page, h.at.spots[inPage] = h.at.page.under, h.at.page.underSpot
}

// sideActions move between a sidebar and its text.
func (h *history) sideActions() []action {
	panes := tabPanes[h.at.tab]
	if h.focused() == panes[0] {
		return []action{bind("enter", "open", "go to the text (also →)", do(func() { h.focusOn(panes[1]) }), "enter", "right", "l")}
	}
	return []action{bind("←", "list", "go to the list", do(func() { h.focusOn(panes[0]) }), "left", "h", "esc")}
}
