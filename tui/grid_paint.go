package tui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// A gridPainter draws one frame of a grid.
type gridPainter struct {
	*desk
	*grid
	corner layout.Point
	// cursor is a column and a row of the matrix.
	cursor  layout.Point
	focused bool
	// These say what has been drawn, and so needs explaining.
	cut, supposed, back, implied bool
}

func (p *gridPainter) first() int { return p.corner.X / p.pitch }

// cell returns the part of a line of the screen that a column has, which is empty if that is out of sight.
func (p *gridPainter) cell(line canvas.Area, column int) canvas.Area {
	if column < p.first() || column >= p.first()+p.columns() {
		return canvas.Area{}
	}
	return line.Sub((column-p.first())*p.pitch, 0, p.pitch, 1)
}

func printRight(a canvas.Area, text canvas.Text) { a.Print(a.W-text.Width(), 0, text) }

func (p *gridPainter) draw() {
	for column := p.first(); column < min(p.first()+p.columns(), len(p.Rows)); column++ {
		style := faint
		if cycles := p.caught(p.Rows[column]); len(cycles) > 0 {
			style = cycleStyle(cycles[0])
		}
		if column == p.cursor.X {
			style = p.theme.selected(bold)
		}
		printRight(p.cell(p.heads, column), style.Text(strconv.Itoa(column+1)))
	}
	rows := p.Rows[min(p.corner.Y, len(p.Rows)):min(p.corner.Y+p.body.H, len(p.Rows))]
	names := make([]string, len(rows))
	for y, r := range rows {
		names[y] = p.doc.short(p.name(r))
	}
	for y, r := range rows {
		p.drawName(p.names.Row(y), p.corner.Y+y, names)
		p.drawMarks(p.body.Row(y), p.corner.Y+y)
		for _, number := range r.Cycles()[:min(len(r.Cycles()), 3)] {
			p.doc.solve(p.window, number)
		}
	}
}

// caught returns the cycles of a row, but for one that the supposed cuts would free it from.
func (p *gridPainter) caught(r view.Row) []int {
	if p.cuts.Cycle == nil || r.Box == nil {
		return r.Cycles()
	}
	return slices.DeleteFunc(slices.Clone(r.Cycles()), func(number int) bool {
		return p.cuts.IsOf(p.doc.cycles[number-1]) && !slices.ContainsFunc(r.Box.Nodes, func(n *graph.Node) bool { return p.cuts.Caught[n.Address] })
	})
}

func (p *gridPainter) drawName(a canvas.Area, at int, inSight []string) {
	t, r := p.theme, p.Rows[at]
	style, sign, aside := kindStyle(graph.ModuleStart), t.closed, canvas.Text(nil)
	switch {
	case r.Box == nil:
		sign = t.open
	case !p.level.Holds(r.Box.Home):
		style, sign = faint, t.outside
	case r.Box.Node != nil:
		style, sign, aside = kindStyle(r.Box.Node.Kind), " ", p.verdictSign(r.Box.Node)
	case r.Box.Module.Unread:
		aside = caution.Text(" ?")
	}
	if cycles := p.caught(r); len(cycles) > 0 {
		a.Print(1, 0, cycleStyle(cycles[0]).Text(t.number(cycles[0])))
	} else if len(r.Cycles()) > 0 {
		a.Print(1, 0, good.Text(t.tick))
	}
	number := faint
	if at == p.cursor.X {
		number = accent
	}
	x := a.Print(signsWidth, 0, number.Text(fmt.Sprintf("%*d ", p.digits, at+1)).Add(faint, spaces(min(r.Depth, a.W/4))+sign+" "))
	a.Print(x, 0, style.Text(t.abridge(p.doc.short(p.name(r)), a.W-x-aside.Width(), inSight...)).Join(aside))
	if at == p.cursor.Y {
		if a.Set(0, 0, t.bar, accent); p.focused {
			a.Sub(signsWidth, 0, a.W, 1).Restyle(t.selected)
		}
	}
}

func (p *gridPainter) drawMarks(line canvas.Area, at int) {
	t, r, cells := p.theme, p.Rows[at], p.Cells(at)
	for column := p.first(); column < min(p.first()+p.columns(), len(p.Rows)); column++ {
		if at == p.cursor.Y || column == p.cursor.X {
			printRight(p.cell(line, column), canvas.Style{Fg: blue}.Text(t.guide))
		}
	}
	cycles, diagonal := p.caught(r), faint.Text(t.diagonal)
	if len(cycles) > 0 {
		if p.drawBlock(line, cycles[0], t.heavy); p.HidesCut(at) {
			diagonal, p.cut = cycleStyle(cycles[0]).Text(t.scissors), true
		}
	} else if number := p.blockAround(at); number > 0 && !p.cuts.IsOf(p.doc.cycles[number-1]) {
		p.drawBlock(line, number, t.dashed)
	}
	for _, c := range cells {
		if c.Cut && len(cycles) > 0 {
			p.drawLeader(line, at, c)
		}
	}
	printRight(p.cell(line, at), diagonal)
	for _, c := range cells {
		if a := p.cell(line, c.Column); a.W > 0 {
			printRight(a, p.mark(at, c, cycles))
		}
	}
	if len(cells) > 0 && cells[0].Column < p.first() {
		line.Set(0, 0, t.left, faint)
	}
	if len(cells) > 0 && cells[len(cells)-1].Column >= p.first()+p.columns() {
		line.Set(line.W-1, 0, t.right, faint)
	}
	if a := p.cell(line, p.cursor.X); at == p.cursor.Y && p.focused {
		a.Restyle(t.selected)
	}
}

// drawBlock draws the sides of a cycle's block on one line.
func (p *gridPainter) drawBlock(line canvas.Area, number int, pen *canvas.Pen) {
	block, side, style := p.blocks[number], pen[canvas.Up|canvas.Down], canvas.Style{Fg: cycleStyle(number).Fg}
	p.cell(line, block[0]).Set(0, 0, side, style)
	if last := p.cell(line, block[1]); last.W > 0 {
		line.Set(last.X-line.X+p.pitch, 0, side, style)
	}
}

// drawLeader leads the eye from the diagonal to a cut.
func (p *gridPainter) drawLeader(line canvas.Area, at int, c view.Cell) {
	for column := max(at+1, p.first()); column <= min(c.Column, p.first()+p.columns()); column++ {
		for x := range p.pitch {
			p.cell(line, column).Set(x, 0, p.theme.leader, cycleStyle(c.Cycle))
		}
	}
}

// mark is the count of a cell's references, or its sign. cycles are those that its row is caught in.
func (p *gridPainter) mark(at int, c view.Cell, cycles []int) canvas.Text {
	t, style, text := p.theme, plain, strconv.Itoa(len(c.References))
	caught := slices.Contains(cycles, c.Cycle)
	if caught {
		style = cycleStyle(c.Cycle)
	}
	if len(c.References) == 0 {
		if text, p.implied = t.implied, true; !caught {
			style = faint
		}
	}
	switch {
	case p.cuts.Cycle != nil && slices.ContainsFunc(p.Step(c), p.cuts.Has):
		p.supposed = true
		return caution.Text(t.cut)
	case c.Cut && caught:
		p.cut, style.Reverse = true, true
		return style.Text(" " + t.scissors + " ")
	case c.Column > at && (!c.Loop || !caught):
		if p.back = true; len(text) > p.pitch-2 && len(c.References) > 0 {
			text = "+"
		}
		return canvas.Style{Fg: style.Fg}.Text("(" + text + ")")
	case len(text) >= p.pitch && len(c.References) > 0:
		text = "++"
	}
	return style.Text(text)
}

// legend explains what has been drawn, the most needed first.
func (p *gridPainter) legend() []canvas.Text {
	var notes []canvas.Text
	for _, note := range []struct {
		shown bool
		text  canvas.Text
	}{
		{p.hidden > 0, caution.Text(fmt.Sprintf("%d or more are not listed", p.hidden))},
		{true, faint.Text("a row waits for its columns")},
		{p.supposed, faint.Text(p.theme.cut + " as if cut")},
		{p.cut, faint.Text(p.theme.scissors + " cut here")},
		{p.back, faint.Text("(n) not a cycle by itself")},
		{p.implied, faint.Text(p.theme.implied + " implied")},
		{true, faint.Text("a number counts references")},
	} {
		if note.shown {
			notes = append(notes, note.text)
		}
	}
	return notes
}
