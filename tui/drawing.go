package tui

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A drawing is a picture that has been laid out.
type drawing struct {
	view.Picture
	placed layout.Drawing
	labels [][]canvas.Text
	dim    []bool
	// slim boxes are one line, with no border.
	slim bool
}

// effort is what the search for a good layout may spend on one drawing: about three milliseconds.
const effort = 400

// A manner is one way to lay a picture out.
type manner struct {
	layout.Options
	slim bool
}

// manners come in order of preference.
var manners = []manner{
	{layout.Options{Narrow: true}, false},
	{layout.Options{Across: true}, false},
	{layout.Options{Narrow: true}, true},
	{layout.Options{Narrow: true, Ring: true}, true},
}

// newDrawing lays a picture out in the manner that suits a pane best.
func newDrawing(p view.Picture, names labeller, pane layout.Size) *drawing {
	arrows, looped := arrowsOf(p), slices.ContainsFunc(p.Arrows, func(a *view.Arrow) bool { return a.Cycle > 0 })
	labels := map[bool][][]canvas.Text{false: names.labels(false), true: names.labels(true)}
	sizes := map[bool][]layout.Size{}
	for slim := range labels {
		for _, lines := range labels[slim] {
			sizes[slim] = append(sizes[slim], boxSize(lines, slim))
		}
	}
	lay := func(m manner, effort int) *drawing {
		m.Width, m.Height, m.Effort = pane.W-2, pane.H, effort
		return &drawing{p, layout.Place(sizes[m.slim], arrows, m.Options), labels[m.slim], names.dim, m.slim}
	}
	var best *drawing
	var chosen manner
	for _, m := range manners {
		area := 0
		for _, size := range sizes[m.slim] {
			area += (size.W + 1) * (size.H + 2)
		}
		// Trying takes time, which a manner that stands no chance is not worth.
		if (m.Ring && !looped) || (area > pane.W*pane.H*2/3 && !m.slim) {
			continue
		}
		if d := lay(m, effort/5); best == nil || d.beats(best, pane) {
			best, chosen = d, m
		}
		if best.fits(pane) && best.placed.Crossings == 0 && (!looped || len(p.Arrows) <= len(p.Boxes)) {
			break
		}
	}
	if d := lay(chosen, effort); d.fits(pane) || !best.fits(pane) {
		return d
	}
	return best
}

func boxSize(lines []canvas.Text, slim bool) layout.Size {
	if slim {
		return layout.Size{W: lines[0].Width() + 2, H: 1}
	}
	size := layout.Size{H: len(lines) + 2}
	for _, line := range lines {
		size.W = max(size.W, line.Width()+4)
	}
	return size
}

func (d *drawing) fits(pane layout.Size) bool { return d.placed.W <= pane.W && d.placed.H <= pane.H }

// beats reports whether d is so much better than a drawing in a preferred manner that it should take its place.
func (d *drawing) beats(preferred *drawing, pane layout.Size) bool {
	if preferred.fits(pane) {
		return d.fits(pane) && 4*d.placed.Clutter < 3*preferred.placed.Clutter
	}
	return d.fits(pane) || 1.1*d.overflow(pane) < preferred.overflow(pane)
}

// plain reports whether the drawing is seen whole, is no tangle, and did not have to hide most of its arrows for that.
func (d *drawing) plain(pane layout.Size) bool {
	return d.fits(pane) && d.placed.Crossings <= 2+len(d.Boxes)/8 && d.Thinned <= len(d.Boxes)
}

// overflow minds width most. Panning sideways is much the harder to follow, as it cuts names in two.
func (d *drawing) overflow(pane layout.Size) float64 {
	x, y := max(float64(d.placed.W)/float64(max(pane.W, 1)), 1), max(float64(d.placed.H)/float64(max(pane.H, 1)), 1)
	return x * x * x * y
}

func arrowsOf(p view.Picture) []layout.Arrow {
	index := make(map[*view.Box]int, len(p.Boxes))
	for i, b := range p.Boxes {
		index[b] = i
	}
	arrows := make([]layout.Arrow, len(p.Arrows))
	for i, a := range p.Arrows {
		// The groups are the ways that an arrow can be drawn.
		arrows[i] = layout.Arrow{From: index[a.From], To: index[a.To], Group: 3 * a.Cycle}
		switch {
		case a.Cut:
			arrows[i].Group++
		case a.Cycle > 0 && a.Unsure:
			arrows[i].Group += 2
		case a.Cycle == 0 && a.Implied:
			arrows[i].Group = -1
		}
	}
	return arrows
}

// draw shows the part of the drawing that starts at corner. The selected box's arrows lie on top, and stand out.
func (d *drawing) draw(t *theme, a canvas.Area, corner layout.Point, selected int, focused bool) {
	var chosen *view.Box
	if selected >= 0 {
		chosen = d.Boxes[selected]
	}
	for i := range d.Boxes {
		d.drawBox(t, a, corner, i, i == selected, focused)
	}
	order := make([]int, len(d.Arrows))
	for i := range order {
		order[i] = i
	}
	height := func(i int) int {
		if arrow := d.Arrows[i]; arrow.From == chosen || arrow.To == chosen {
			return 1 + 2*min(arrow.Cycle, 1)
		}
		return 2 * min(d.Arrows[i].Cycle, 1)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(height(i), height(j)) })
	wires := canvas.NewWires(a)
	for _, i := range order {
		arrow := d.Arrows[i]
		pen, style := t.arrowPen(arrow)
		if height(i) == 1 {
			style = accent
		}
		trace(t, a, wires, corner, d.placed.Paths[i], pen, style)
		if !d.slim {
			d.attach(t, a, corner, i, chosen)
		}
	}
}

func (t *theme) arrowPen(arrow *view.Arrow) (*canvas.Pen, canvas.Style) {
	switch {
	case arrow.Cut:
		return t.heavyDashed, cycleStyle(arrow.Cycle)
	case arrow.Cycle > 0 && arrow.Unsure:
		return t.dashed, cycleStyle(arrow.Cycle)
	case arrow.Cycle > 0:
		return t.heavy, cycleStyle(arrow.Cycle)
	case arrow.Implied:
		return t.dashed, faint
	}
	return t.round, faint
}

// attach joins the start of an arrow to the border of its box.
func (d *drawing) attach(t *theme, a canvas.Area, corner layout.Point, arrow int, chosen *view.Box) {
	path, box := d.placed.Paths[arrow], slices.Index(d.Boxes, d.Arrows[arrow].From)
	sides := canvas.Left | canvas.Right
	out, _, _ := t.heading(path[0], path[1])
	if out&sides != 0 {
		sides = canvas.Up | canvas.Down
	}
	pen, style := d.border(t, box, d.Boxes[box] == chosen)
	if len(d.Boxes[box].Cycles) > 0 && d.Arrows[arrow].Cycle == 0 {
		pen = t.heavyToLight
	}
	a.Set(path[0].X-corner.X, path[0].Y-corner.Y, pen[sides|out], style)
}

// heading returns the sides by which a straight line leaves one cell and enters the next, and its arrowhead.
func (t *theme) heading(from, to layout.Point) (out, in canvas.Sides, head string) {
	switch {
	case to.X > from.X:
		return canvas.Right, canvas.Left, t.right
	case to.X < from.X:
		return canvas.Left, canvas.Right, t.left
	case to.Y < from.Y:
		return canvas.Up, canvas.Down, t.up
	}
	return canvas.Down, canvas.Up, t.down
}

// trace draws one arrow, from just outside one box to its head just outside the other.
func trace(t *theme, a canvas.Area, wires canvas.Wires, corner layout.Point, path []layout.Point, pen *canvas.Pen, style canvas.Style) {
	var from canvas.Sides
	at, end := path[0], path[len(path)-1]
	for _, next := range path[1:] {
		dx, dy := cmp.Compare(next.X, at.X), cmp.Compare(next.Y, at.Y)
		out, in, head := t.heading(at, next)
		for ; at != next; from = in {
			x, y := at.X-corner.X, at.Y-corner.Y
			if at = (layout.Point{X: at.X + dx, Y: at.Y + dy}); at == end {
				a.Set(x, y, head, style)
			} else if from != 0 {
				wires.Add(x, y, from|out, pen, style)
			}
		}
	}
}

func (d *drawing) border(t *theme, i int, selected bool) (*canvas.Pen, canvas.Style) {
	box := d.Boxes[i]
	pen, style := t.penFor(kindOf(box)), kindStyle(kindOf(box))
	switch {
	case len(box.Cycles) > 0 && (box.Node == nil || !view.IsRemoval(box.Node)):
		pen, style = t.heavy, cycleStyle(box.Cycles[0])
	case len(box.Cycles) > 0:
		pen, style = t.heavyDashed, cycleStyle(box.Cycles[0])
	case selected:
		style = accent
	case d.dim[i]:
		style = faint
	}
	return pen, style
}

func (d *drawing) drawBox(t *theme, a canvas.Area, corner layout.Point, i int, selected, focused bool) {
	r := d.placed.Boxes[i]
	x, y := r.X-corner.X, r.Y-corner.Y
	pen, style := d.border(t, i, selected)
	if d.slim {
		ends, text := brackets(d.Boxes[i]), d.labels[i][0]
		a.Set(x, y, ends[:1], style)
		a.Print(x+(r.W-text.Width())/2, y, text)
		if a.Set(x+r.W-1, y, ends[1:], style); selected {
			if a.Set(x-1, y, t.cursor, accent); focused {
				a.Sub(x, y, r.W, 1).Restyle(t.selected)
			}
		}
		return
	}
	a.Box(x, y, r.W, r.H, pen, style)
	line := y + (r.H-len(d.labels[i]))/2
	for j, text := range d.labels[i] {
		a.Print(x+(r.W-text.Width())/2, line+j, text)
	}
	if selected {
		if focused {
			a.Sub(x+1, y+1, r.W-2, r.H-2).Restyle(t.selected)
			style = t.selected(bold)
		}
		a.Set(x+1, line, t.cursor, style)
	}
}
