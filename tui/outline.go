package tui

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// An outlinePane lists a level by file and module, beside the neighbours of what the cursor is on.
type outlinePane struct {
	*explorer
	*view.Outline
	level *view.Module
	// first is in a cycle if any box is. It is nil in an empty level.
	first *view.Box
	room  layout.Size
	// roomy opens files until the reader says otherwise, as their names alone would leave the pane blank.
	roomy bool

	// entries is the outline as last drawn. Its rows are kept until its width or the open files change.
	entries      list
	width, edits int
	near         neighbourhood
	source       sourcePane
}

func newOutlinePane(e *explorer, level view.Level, room layout.Size) *outlinePane {
	o := &outlinePane{explorer: e, Outline: level.Outline(), level: e.doc.atlas.Module(e.at.graph.level), room: room}
	if o.roomy = len(o.Entries) < room.H*2/3; len(level.Inside) > 0 {
		o.first = level.Inside[0]
	}
	o.entries.spot, o.near.list.spot = &e.at.spots[inFigure], &e.at.graph.near
	o.entries.moved = func() { o.put(o.entries.key) }
	return o
}

func (o *outlinePane) size() layout.Size { return o.room }

func (o *outlinePane) shows(address string) bool { return o.Find(address) != nil }

// entry returns what the cursor is on, or nil if the outline is empty.
func (o *outlinePane) entry() *view.Entry {
	if e := cmp.Or(o.Find(o.at.graph.file), o.Find(o.at.graph.selected)); e != nil || len(o.Entries) == 0 {
		return e
	}
	return o.Entries[0]
}

// put takes the cursor to the entry with a key, or to a block outside the level.
func (o *outlinePane) put(key string) {
	switch e := o.Find(key); {
	case e == nil:
		o.shape = asOutline // so that a walk can go on there
		o.goTo(key)
	case e.IsFile():
		o.choose(e.Box.Home.Path)
		o.at.graph.file = key
	default:
		o.choose(key)
	}
}

// begin goes to a cycle, or else to the busiest block of the first files, so that the outline opens at its top.
func (o *outlinePane) begin() {
	if o.first == nil {
		return
	}
	e := o.Find(o.first.Key())
	if len(e.Cycles()) == 0 {
		e = o.busiest(o.Entries[:min(len(o.Entries), max(o.room.H/4, 1))])
	}
	o.put(e.Key())
}

// busiest returns the block with most edges near the top of some files, or else the first entry.
func (o *outlinePane) busiest(entries []*view.Entry) *view.Entry {
	best, most, room := entries[0], -1, o.room.H*2/3
	for _, file := range entries {
		if room--; !file.IsFile() {
			continue
		}
		for _, e := range file.Entries[:max(min(len(file.Entries), room), 0)] {
			if edges := len(e.Box.Node.In()) + len(e.Box.Node.Out()); edges > most {
				best, most = e, edges
			}
		}
		if o.unfolds(file) {
			room -= len(file.Entries)
		}
	}
	return best
}

// unfolds reports whether what is in an entry is listed.
func (o *outlinePane) unfolds(e *view.Entry) bool {
	if open, said := o.openFiles[e.Key()]; said {
		return open
	}
	return e.Heading != nil || (e.IsFile() && o.roomy)
}

// unfold opens or folds a file or a module.
func (o *outlinePane) unfold(e *view.Entry, open bool) {
	if o.at.graph.chosen = true; e.IsFile() {
		o.openFiles[e.Key()] = open
		o.fileEdits++
	} else {
		o.setInPlace(e.Key(), open)
	}
}

func (o *outlinePane) draw(frame canvas.Area, title canvas.Text) {
	g, e := &o.at.graph, o.entry()
	if e != nil && e.Key() != cmp.Or(g.file, g.selected) && o.focused() == inFigure {
		o.put(e.Key()) // the selection has no row, as when it is the level itself
	}
	g.walking = g.walking && e != nil && e.Box != nil
	width := min(frame.W*2/5+2, 60)
	if o.zoomed || frame.W < 60 {
		if width = frame.W; g.walking {
			width = 0
		}
	}
	left, right := frame.Sub(0, 0, width, frame.H), frame.Sub(width, 0, frame.W-width, frame.H)
	if e != nil && e.Parent != nil && !o.unfolds(e.Parent) {
		o.unfold(e.Parent, true)
	}
	if o.width != textWidth(left.W) || o.edits != o.fileEdits {
		o.width, o.edits = textWidth(left.W), o.fileEdits
		o.entries.rows = o.rows(o.entries.rows[:0], o.Entries)
	}
	if e != nil && o.entries.key != e.Key() {
		o.entries.key, o.entries.roaming = e.Key(), false
		if at := slices.IndexFunc(o.entries.rows, func(r row) bool { return r.key == e.Key() }); at < o.entries.offset-1 || at > o.entries.offset+left.H-2 {
			o.entries.offset = max(at-left.H/2, 0)
		}
	}
	o.drawSide(&o.entries, left, title, false)
	if left.W > 0 {
		o.theme.caption(left, faint.Text(o.amount()))
	}
	if e == nil {
		left.Print(2, 1, faint.Text(o.doc.inWhatWasRead("Nothing to draw here")))
		return
	}
	o.drawNear(right, e)
}

// drawSide draws the outline or the neighbours, and gives that side the mouse.
func (o *outlinePane) drawSide(l *list, frame canvas.Area, title canvas.Text, walking bool) {
	g := &o.at.graph
	l.show(o.window, frame, title, o.focused() == inFigure && g.walking == walking, func() {
		o.focusOn(inFigure)
		g.walking, g.chosen = walking, true
	})
}

func (o *outlinePane) amount() string {
	if o.cyclesOnly {
		return "only what is in a cycle"
	}
	return result.Count(o.level.Resources, "resource")
}

func (o *outlinePane) rows(rows []row, entries []*view.Entry) []row {
	rows = slices.Grow(rows, len(entries))
	for i, e := range entries {
		rows = append(rows, row{key: e.Key(), lazy: func() canvas.Text {
			return o.line(e, entries[max(i-1, 0)], entries[min(i+1, len(entries)-1)])
		}})
		if e.Entries != nil && o.unfolds(e) {
			rows = o.rows(rows, e.Entries)
		}
	}
	return rows
}

// line keeps the words that tell an entry's name from those before and after it.
func (o *outlinePane) line(e, before, after *view.Entry) canvas.Text {
	t := o.theme
	sign, style, aside := t.closed+" ", kindStyle(graph.ModuleStart), t.badges(e.Cycles())
	if o.unfolds(e) {
		sign = t.open + " "
	}
	switch module := moduleOf(e); {
	case e.IsFile():
		style, aside = bold, aside.Add(faint, strconv.Itoa(len(e.Entries)))
	case module == nil:
		sign, style = "  ", kindStyle(e.Box.Node.Kind)
	case module.Unread:
		aside = aside.Add(caution, "?")
	default:
		aside = aside.Add(faint, strconv.Itoa(module.Resources))
	}
	lead := faint.Text(spaces(e.Depth) + sign)
	name := t.abridge(entryName(e), o.width-lead.Width()-aside.Width()-min(aside.Width(), 1), entryName(before), entryName(after))
	return treeLine(t, lead, style.Text(name), aside, o.width)
}

// moduleOf returns the module that an entry is, open or folded, or nil.
func moduleOf(e *view.Entry) *view.Module {
	if e.Box == nil {
		return e.Heading
	}
	return e.Box.Module
}

func entryName(e *view.Entry) string {
	if e.Box == nil {
		return e.Heading.Name
	}
	return e.Box.Name()
}

// status tells a file, which is no selection.
func (o *outlinePane) status(width int) canvas.Text {
	e := o.entry()
	if e == nil || !e.IsFile() {
		return nil
	}
	name := bold.Text(o.doc.Sources.Locate(e.Box.Nodes[0].Range).File)
	return o.theme.spread(o.theme.badges(e.Cycles()).Join(name), faint.Text(result.Count(len(e.Entries), "block")), width)
}

func (o *outlinePane) current() *row {
	switch e := o.entry(); {
	case o.at.graph.walking && o.near.list.current().key != centreKey:
		return o.near.list.current()
	case e != nil && e.IsFile():
		return &row{place: e.Box.Nodes[0].Range}
	}
	return o.selection()
}

func (o *outlinePane) actions() []action {
	g, e := &o.at.graph, o.entry()
	if e == nil {
		return nil
	}
	if g.walking {
		return o.walkActions()
	}
	open, folds := o.unfolds(e), e.Box == nil || e.Box.Node == nil
	walk := do(func() { g.walking, g.chosen = true, true })
	out := func() {
		if open {
			o.unfold(e, false)
		} else if e.Parent != nil {
			o.put(e.Parent.Key())
		}
	}
	hint := "unfold"
	if open {
		hint = "fold"
	}
	return slices.Concat(o.entries.actions("move"),
		when(e.IsFile(), bind("enter", hint, "list this file's blocks, or fold them (also space)", do(func() { o.unfold(e, !open) }), "enter", " ")),
		when(e.IsFile() && !open, bind("right", "", "", do(func() { o.unfold(e, true) }), "right", "l")),
		when(!folds, bind("enter", "", "", walk)),
		when(e.Box != nil, bind("→", "neighbours", "go to the neighbours, to walk along the arrows (also l and tab)", walk, "right", "l", "tab")),
		[]action{bind("←", "", "fold this, or go to the file or module that it is in (also h)", do(out), "left", "h")},
	)
}
