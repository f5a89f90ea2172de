package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A window is the terminal, and what the frame that is being drawn asks of it.
type window struct {
	theme         *theme
	width, height int
	// zones are the parts that take the mouse. A later one lies on top.
	zones []zone
	// jobs is the background work that drawing has asked for.
	jobs []tea.Cmd
}

// A zone is a part of the screen that takes the mouse. Its functions may be nil.
type zone struct {
	area canvas.Area
	// press makes the zone a button.
	press func() tea.Cmd
	// click selects what is at a cell of the screen, and reports whether to open it as well.
	click func(x, y int) (open bool)
	// scroll follows the wheel, and with drags the pointer too.
	scroll func(by layout.Point)
	drags  bool
}

func (w *window) button(a canvas.Area, press func() tea.Cmd) {
	w.zones = append(w.zones, zone{area: a, press: press})
}

// background runs work in the background, and then what it returns in the foreground.
func background(work func() (then func())) tea.Cmd {
	return func() tea.Msg {
		then := work()
		return event(func(*model) tea.Cmd { then(); return nil })
	}
}

// start is background for the work that drawing asks for.
func (w *window) start(work func() (then func())) { w.jobs = append(w.jobs, background(work)) }

// onDemand holds what is too slow to work out while a frame waits. An entry of nil is on its way.
type onDemand[K comparable, T any] map[K]*T

// get returns the value for a key, or nil until work has made it in the background.
func (o onDemand[K, T]) get(w *window, key K, work func() T) *T {
	value, asked := o[key]
	if !asked {
		o[key] = nil
		w.start(func() func() {
			made := work()
			return func() { o[key] = &made }
		})
	}
	return value
}

// A desk is what the panes of one root share: its latest load, and where the reader is in it.
type desk struct {
	*window
	history
	// doc is nil until the first load ends.
	doc      *document
	unfolded map[string]bool // rows that were opened or closed, by key
	cuts     query.WhatIf
	// supposing is set while the next cuts are being worked out.
	supposing bool
	notice    canvas.Text
	// dialog has the keys while it is not nil.
	dialog dialog
	lists  map[pane]*list // as last drawn
	// jumpTo shows an address in the graph.
	jumpTo func(address string)
	// enterAt goes into one of a repository's roots, and calls arrive there once it is read. arrive may be nil.
	enterAt func(dir string, arrive func(*desk)) tea.Cmd
}

// A dialog lies over the screen.
type dialog interface {
	draw(body canvas.Area)
	actions() []action
	// typed takes a key that no action has.
	typed(tea.KeyMsg)
}

// say puts a remark above the footer, until the next key.
func (d *desk) say(style canvas.Style, text string) { d.notice = style.Text(text) }

// list makes a pane's list for this frame. moved is called when the reader takes its cursor elsewhere, and may be nil.
func (d *desk) list(p pane, rows []row, moved func()) *list {
	l := &list{rows: rows, spot: &d.at.spots[p], moved: moved}
	l.settle()
	d.lists[p] = l
	return l
}

// text is list for rows that are read from the top. It opens there, even if the cursor is then out of sight.
func (d *desk) text(p pane, rows []row) *list {
	fresh := d.at.spots[p] == spot{}
	l := d.list(p, rows, nil)
	l.roaming = l.roaming || fresh
	return l
}

// drawList draws a pane's list, and gives it the mouse there.
func (d *desk) drawList(p pane, frame canvas.Area, title canvas.Text) {
	d.lists[p].show(d.window, frame, title, d.focused() == p, func() { d.focusOn(p) })
}

// current returns the row under the cursor of the list that has the keys.
func (d *desk) current() *row {
	if l := d.lists[d.focused()]; l != nil {
		return l.current()
	}
	return &row{}
}

// wide is the width from which the source stands beside the text that it goes with, and not below.
// Under narrow, a sidebar is shown only while it has the keys.
const (
	wide   = 140
	narrow = 100
)

// splitSource parts an area into room for a list and room for the source that goes with it.
func (d *desk) splitSource(a canvas.Area) (text, source canvas.Area) {
	switch {
	case d.zoomed || a.H < 12:
		return a, canvas.Area{}
	case d.width >= wide:
		w := a.W * 45 / 100
		return a.Sub(0, 0, a.W-w, a.H), a.Sub(a.W-w, 0, w, a.H)
	}
	h := max(5, (a.H-12)/2)
	return a.Sub(0, 0, a.W, a.H-h), a.Sub(0, a.H-h, a.W, h)
}

// yieldToSource gives a source pane below a text the room that the text's rows do not fill.
func yieldToSource(text, source canvas.Area, rows []row) (canvas.Area, canvas.Area) {
	spare := text.H - 2 - (&list{rows: rows}).top(len(rows))
	if source.H == 0 || source.Y == text.Y || source.W != text.W || spare <= 0 {
		return text, source
	}
	text.H, source.Y, source.H = text.H-spare, source.Y-spare, source.H+spare
	return text, source
}

// splitSide parts an area into a sidebar and the rest. Where there is room for one only, the one with the keys has it.
func (d *desk) splitSide(a canvas.Area, side pane, width int) (sidebar, rest canvas.Area) {
	if d.zoomed || a.W < 60 {
		width = 0
		if d.focused() == side {
			width = a.W
		}
	}
	return a.Sub(0, 0, width, a.H), a.Sub(width, 0, a.W-width, a.H)
}

// splitBrowser lays out a sidebar, the text of its entry, and the source if the text has any.
func (d *desk) splitBrowser(a canvas.Area, side pane, width int, sourced bool) (sidebar, text, source canvas.Area) {
	if sourced && d.width < wide {
		a, source = d.splitSource(a)
	}
	if sidebar, text = d.splitSide(a, side, width); sourced && d.width >= wide {
		text, source = d.splitSource(text)
	}
	return sidebar, text, source
}
