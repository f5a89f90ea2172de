package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A neighbourhood has a box in the middle, a row above it for each thing that it waits for, and one below for each
// that needs it. Unlike a drawing, it has room for whole names and for any number of them.
type neighbourhood struct {
	list   list
	counts [2]int
	// centre and size are what the rows were made for.
	centre *view.Entry
	size   layout.Size
}

// centreKey is that of the middle row. The others' start with the sign of their side, as a box may be on both.
const centreKey = "="

var sideSigns = [2]string{view.Upstream: "^", view.Downstream: "v"}

// drawNear gives the neighbours the room that they need, and the source what is left.
func (o *outlinePane) drawNear(a canvas.Area, e *view.Entry) {
	const leastSource = 5
	n, size := &o.near, layout.Size{W: textWidth(a.W), H: a.H}
	if n.centre != e || n.size != size {
		n.centre, n.size = e, size
		n.list.rows, n.counts = o.nearRows(e, size.W, a.H*2/3)
	}
	n.list.shy, n.list.key = true, cmp.Or(n.list.key, centreKey)
	if n.list.settle(); !o.at.graph.walking && !n.list.roaming {
		n.list.offset = max(n.list.top(n.list.index)-(a.H-3)/2, 0)
	}
	var source canvas.Area
	if spare := a.H - 2 - n.list.top(len(n.list.rows)); !o.zoomed && o.focused() <= inFigure {
		if a.H >= tall {
			spare = max(spare, a.H/4)
		}
		if spare >= leastSource {
			a, source = a.Sub(0, 0, a.W, a.H-spare), a.Sub(0, a.H-spare, a.W, spare)
		}
	}
	if cycles := e.Cycles(); len(cycles) > 0 {
		o.doc.solve(o.window, cycles[0]) // its first fix decides the cut
	}
	if e.Box == nil {
		o.drawSide(&n.list, a, plain.Text(e.Heading.Name), true)
	} else {
		o.drawSide(&n.list, a, o.sideTitle(view.Upstream), true)
		o.theme.caption(a, o.sideTitle(view.Downstream))
	}
	o.source.draw(o.desk, source, o.current())
}

// nearRows returns the rows, and by direction the number of direct neighbours.
func (o *outlinePane) nearRows(e *view.Entry, width, height int) (rows []row, counts [2]int) {
	if e.Box == nil {
		return []row{{key: centreKey, lines: faint.Text("This module is open. Fold it to see what it waits for as a whole.").Wrap(width)}}, counts
	}
	const others = 5 // the frame and the box
	sides := o.Neighbours(e.Box, height-others)
	above, below := sides[view.Upstream], sides[view.Downstream]
	rows = o.fan(nil, above, view.Upstream, "", width)
	slices.Reverse(rows)
	rows = append(rows, o.centreRows(e.Box, len(above) > 0, len(below) > 0, width)...)
	return o.fan(rows, below, view.Downstream, "", width), [2]int{len(above), len(below)}
}

// sideTitle goes into the border on one side of the box.
func (o *outlinePane) sideTitle(d view.Direction) canvas.Text {
	count := o.near.counts[d]
	amount := strconv.Itoa(count) + " directly"
	switch {
	case o.cyclesOnly:
		amount = strconv.Itoa(count) + " in a cycle"
	case count == 0 && d == view.Downstream && query.LeavesRoot(o.entry().Box.Node):
		amount = "nothing in this root"
	case count == 0 && o.doc.MayLackEdges():
		amount = "no other resource that was read"
	case count == 0:
		amount = "no other resource"
	}
	return plain.Text(linkTitles[d]).Add(faint, " "+amount)
}

// centreRows are the box in the middle, with the ends of the arrows that leave it and reach it.
func (o *outlinePane) centreRows(b *view.Box, waits, needed bool, width int) []row {
	t := o.theme
	pen, style := t.penFor(kindOf(b)), accent
	if len(b.Cycles) > 0 {
		pen, style = t.heavy, cycleStyle(b.Cycles[0])
	}
	label := t.badges(b.Cycles)
	label = label.Add(bold, t.abridge(o.nearName(b), width-4-label.Width()))
	dash, side := pen[canvas.Left|canvas.Right], pen[canvas.Up|canvas.Down]
	edge := func(corner canvas.Sides, joint string, joined bool) canvas.Text {
		if !joined {
			joint = dash
		}
		return style.Text(pen[corner|canvas.Right] + dash + joint + strings.Repeat(dash, label.Width()) + pen[corner|canvas.Left])
	}
	return []row{
		{lines: []canvas.Text{edge(canvas.Down, pen[canvas.Left|canvas.Right|canvas.Up], waits)}},
		{key: centreKey, lines: []canvas.Text{style.Text(side+" ").Join(label).Add(style, " "+side)}},
		{lines: []canvas.Text{edge(canvas.Up, t.up, needed)}},
	}
}

// fan appends a row for each of some neighbours, the nearest to the box first. Upstream, they are read bottom up.
func (o *outlinePane) fan(rows []row, neighbours []*view.Neighbour, d view.Direction, indent string, width int) []row {
	t, outward := o.theme, [2]canvas.Sides{canvas.Up, canvas.Down}[d]
	rows = slices.Grow(rows, len(neighbours))
	for i, n := range neighbours {
		sides, below := canvas.Up|canvas.Down|canvas.Right, t.round[canvas.Up|canvas.Down]+"   "
		if i == len(neighbours)-1 {
			sides, below = sides&^outward, "    "
		}
		far := d.Far(n.Arrow)
		r := row{key: sideSigns[d] + far.Key(), node: far.Node, place: n.Telling().Range, lazy: func() canvas.Text {
			before, after := d.Far(neighbours[max(i-1, 0)].Arrow), d.Far(neighbours[min(i+1, len(neighbours)-1)].Arrow)
			return o.nearLine(faint.Text("  "+indent+t.round[sides]), n.Arrow, d, width, o.nearName(before), o.nearName(after))
		}}
		if far.Module != nil {
			r.node = far.Module.Start
		}
		if rows = append(rows, r); n.Beyond != nil {
			rows = o.fan(rows, n.Beyond, d, indent+below, width)
		}
	}
	return rows
}

// nearLine is a neighbour's arrow, its name and, where there is room, the line that makes the arrow.
func (o *outlinePane) nearLine(lead canvas.Text, a *view.Arrow, d view.Direction, width int, others ...string) canvas.Text {
	t, far := o.theme, d.Far(a)
	pen, style := t.arrowPen(a)
	dash := pen[canvas.Left|canvas.Right]
	lead = lead.Add(style, dash+[2]string{t.right, dash}[d]+" ").Join(t.badges(far.Cycles))
	var note canvas.Text
	switch why := a.Telling(); {
	case a.Cut:
		note = style.Text(" " + t.scissors)
	case a.Unsure:
		note = caution.Text(" ?")
	case a.Implied:
		note = faint.Text(" implied")
	case why.Kind == graph.DependsOn && far.Node != nil && lead.Width()+canvas.Width(o.nearName(far))+len(why.Kind) < width:
		note = faint.Text(" " + string(why.Kind))
	}
	name := t.abridge(o.nearName(far), width-lead.Width()-note.Width(), others...)
	return o.sheet(width).placed(lead.Add(kindStyle(kindOf(far)), name).Join(note), a.Telling().Range)
}

// nearName names a box as the level writes it.
func (o *outlinePane) nearName(b *view.Box) string {
	name := b.Address()
	if b.File != "" && b.Home != o.level {
		name = b.Key()
	}
	if !o.level.Holds(b.Home) {
		return o.theme.outside + " " + name
	}
	return address.Within(o.level.Path, name)
}

// walkActions move among the neighbours, step to one, and retrace the steps.
func (o *outlinePane) walkActions() []action {
	g, took := &o.at.graph, o.near.list.current().key
	step := func() {
		trail := new(*g)
		o.leave()
		o.put(took[1:])
		g.walking, g.trail = true, trail
	}
	stop := do(func() { g.walking, g.near = false, spot{} })
	back := bind("←", "outline", "go to the outline (also h and esc)", stop, "left", "h")
	if last := g.trail; last != nil {
		back = bind("←", "back", "step back (also h); esc goes to the outline", do(func() { *g = *last; o.reveal() }), "left", "h")
	}
	return slices.Concat(o.near.list.actions("move"),
		when(len(took) > len(centreKey), bind("→", "go there", "put this in the middle (also l and enter)", do(step), "right", "l", "enter")),
		[]action{back, bind("esc", "", "", stop, "esc", "shift+tab")})
}
