package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A row is one entry of a list: some lines, and what the keys act on while the cursor is there.
type row struct {
	// key names the row across reloads. A row without one is only read, and the cursor skips it.
	key   string
	lines []canvas.Text
	// lazy makes the row's one line on demand. Lists of thousands use it in place of lines.
	lazy func() canvas.Text

	node  *graph.Node
	place *graph.Range
	// edges is the step of a loop that the row tells.
	edges []*graph.Edge
	fix   *result.Fix
	// open is what enter does, and opens how the footer names it.
	open  func() tea.Cmd
	opens string
}

func (r *row) actions() []action {
	return when(r.open != nil, bind("enter", r.opens, r.opens, r.open, "enter", " "))
}

func (r *row) height() int { return max(len(r.lines), 1) }

func (r *row) line(i int) canvas.Text {
	switch {
	case r.lazy != nil:
		return r.lazy()
	case i < len(r.lines):
		return r.lines[i]
	}
	return nil
}

// A spot is where a list stands. It outlives the rows, so that a reload or a step back finds the same place.
type spot struct {
	key    string
	index  int // stands in for key when that row has gone
	offset int // the first line shown
	// roaming is set while the reader scrolls freely, and the cursor may be out of sight.
	roaming bool
}

// A list is rows with a cursor, seen through a pane.
type list struct {
	rows []row
	*spot
	// area is where the list was last drawn.
	area canvas.Area
	// head stays above the rows. It may be nil.
	head canvas.Text
	// shy hides the cursor while another pane has the keys.
	shy bool
	// pinned is the key of a row that stays at the foot of the pane until it is scrolled to.
	pinned string
	// moved is called when the reader takes the cursor elsewhere. It may be nil.
	moved func()
}

// steer makes a change for the reader, and lets the panes that depend on the cursor follow.
func (l *list) steer(change func()) {
	before := l.key
	if change(); l.key != before && l.moved != nil {
		l.moved()
	}
}

// actions move the cursor. A list that has not been drawn has none.
func (l *list) actions(hint string) []action {
	if l == nil {
		return nil
	}
	then := func(change func()) func() tea.Cmd { return do(func() { l.steer(change) }) }
	const far = 1 << 30
	page := max(l.area.H-2, 1)
	return []action{
		bind("↑↓", hint, "move (also k and j)", then(func() { l.move(1) }), "down", "j"),
		bind("up", "", "", then(func() { l.move(-1) }), "up", "k"),
		bind("pgup pgdn", "", "move by a page (also ctrl+u and ctrl+d)", then(func() { l.scroll(page) }), "pgdown", "ctrl+d", "ctrl+f"),
		bind("pgup", "", "", then(func() { l.scroll(-page) }), "pgup", "ctrl+u", "ctrl+b"),
		bind("home end", "", "go to the top or the bottom (also G)", then(func() { l.scroll(far) }), "end", "G"),
		bind("home", "", "", then(func() { l.scroll(-far) })),
	}
}

// settle puts the cursor on the row with its key, or else on the nearest that it can rest on.
func (l *list) settle() {
	if l.key != "" && l.index < len(l.rows) && l.rows[l.index].key == l.key {
		return
	}
	if at := slices.IndexFunc(l.rows, func(r row) bool { return r.key != "" && r.key == l.key }); at >= 0 {
		l.index = at
		return
	}
	l.key = ""
	from := min(l.index, len(l.rows)-1)
	if !l.land(l.nextFrom(from-1, 1)) {
		l.land(l.nextFrom(from+1, -1))
	}
}

// current returns the cursor's row, or an empty one.
func (l *list) current() *row {
	if l.settle(); l.key == "" {
		return &row{}
	}
	return &l.rows[l.index]
}

// nextFrom returns the next row in a direction that the cursor can rest on, or -1.
func (l *list) nextFrom(index, direction int) int {
	for i := index + direction; i >= 0 && i < len(l.rows); i += direction {
		if l.rows[i].key != "" {
			return i
		}
	}
	return -1
}

func (l *list) land(index int) bool {
	if index >= 0 {
		l.index, l.key, l.roaming = index, l.rows[index].key, false
	}
	return index >= 0
}

// top returns the number of lines before a row.
func (l *list) top(index int) int {
	lines := 0
	for i := range l.rows[:index] {
		lines += l.rows[i].height()
	}
	return lines
}

// move takes the cursor to the next row. Where that would skip text unseen, it scrolls instead.
func (l *list) move(direction int) {
	l.settle()
	next := l.nextFrom(l.index, direction)
	if next >= 0 {
		if top := l.top(next); l.area.H == 0 || (top < l.offset+l.area.H+3 && top+l.rows[next].height() > l.offset-3) {
			l.land(next)
			return
		}
	}
	l.scroll(2 * direction)
}

// scroll moves the view by some lines, and takes the cursor along if it can rest on a row in sight.
func (l *list) scroll(lines int) {
	l.settle()
	before := l.offset
	l.offset = max(min(l.offset+lines, l.top(len(l.rows))-l.area.H), 0)
	var inSight []int
	for i, y := 0, -l.offset; i < len(l.rows) && y < l.area.H; i, y = i+1, y+l.rows[i].height() {
		if l.rows[i].key != "" && y >= 0 {
			inSight = append(inSight, i)
		}
	}
	if len(inSight) > 0 {
		first, last := inSight[0], inSight[len(inSight)-1]
		switch atEnd := l.offset != before+lines; {
		case atEnd && lines < 0:
			l.land(first)
		case atEnd:
			l.land(last)
		default:
			l.land(max(min(l.index, last), first))
		}
	}
	l.roaming = true
}

// click moves the cursor to the row on a line of the screen, and reports whether it was there already.
func (l *list) click(y int) (again bool) {
	y += l.offset - l.area.Y
	for i := range l.rows {
		if y -= l.rows[i].height(); y < 0 {
			if l.rows[i].key == "" {
				return false
			}
			again = i == l.index
			l.land(i)
			return again
		}
	}
	return false
}

// show draws the list, and gives it the mouse there. A click calls focus, which gives it the keys.
func (l *list) show(w *window, frame canvas.Area, title canvas.Text, focused bool, focus func()) {
	l.draw(w.theme, frame, title, focused)
	w.zones = append(w.zones, zone{
		area:   l.area,
		scroll: func(by layout.Point) { l.steer(func() { l.scroll(by.Y) }) },
		click: func(_, y int) (again bool) {
			l.steer(func() { again = l.click(y) && focused })
			focus()
			return again
		},
	})
}

// draw fills a pane. The first column is the cursor's, and the frame's right edge shows how far the list goes on.
func (l *list) draw(t *theme, frame canvas.Area, title canvas.Text, focused bool) {
	a := t.frame(frame, title, focused)
	if l.head != nil {
		a.Print(1, 0, l.head)
		a = a.Sub(0, 1, a.W, a.H-1)
	}
	a = l.drawPinned(t, a)
	l.area = a
	total := l.top(len(l.rows))
	if r := l.current(); l.key != "" && !l.roaming {
		top, ahead := l.top(l.index), 1
		if l.nextFrom(l.index, -1) < 0 {
			l.offset, ahead = 0, 0
		}
		l.offset = min(max(l.offset, top+r.height()+ahead-a.H), top-min(a.H/4, 1))
	}
	l.offset = max(min(l.offset, total-a.H), 0)
	for i, y := 0, -l.offset; i < len(l.rows) && y < a.H; i++ {
		r := &l.rows[i]
		for line := max(-y, 0); line < min(r.height(), a.H-y); line++ {
			a.Print(1, y+line, r.line(line))
		}
		if i == l.index && l.key != "" && (focused || !l.shy) {
			for line := range r.height() {
				a.Set(0, y+line, t.bar, accent)
			}
			if focused {
				a.Sub(1, y, a.W-1, 1).Restyle(t.selected)
			}
		}
		y += r.height()
	}
	if total > a.H && a.H > 0 {
		size := max(a.H*a.H/total, 1)
		for y := range size {
			frame.Set(frame.W-1, 1+y+l.offset*(a.H-size)/(total-a.H), t.heavy[canvas.Up|canvas.Down], faint)
		}
	}
}

// drawPinned draws the pinned row if it lies below the pane, and returns the room that is left for the rest.
func (l *list) drawPinned(t *theme, a canvas.Area) canvas.Area {
	const mostLines = 2
	at := slices.IndexFunc(l.rows, func(r row) bool { return r.key == l.pinned })
	if l.pinned == "" || at < 0 || a.H < 4*mostLines || (l.index >= at && !l.roaming) {
		return a
	}
	r := &l.rows[at]
	height := min(r.height(), mostLines)
	if l.top(at)+height <= l.offset+a.H {
		return a
	}
	for x := 1; x < a.W-1; x++ {
		a.Set(x, a.H-height-1, t.dashed[canvas.Left|canvas.Right], faint)
	}
	for i := range height {
		line := r.line(i)
		if i == height-1 && height < r.height() {
			line = line.Add(plain, " ").Join(r.line(i+1)).Fit(a.W-2, t.ellipsis)
		}
		a.Print(1, a.H-height+i, line)
	}
	return a.Sub(0, 0, a.W, a.H-height-1)
}

// textWidth is the room for a row's text in a pane of some width: the frame, the cursor and a margin take the rest.
func textWidth(pane int) int { return max(pane-4, 8) }
