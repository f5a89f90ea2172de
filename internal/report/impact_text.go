package report

import (
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
)

func (t *impactTable) text() *page {
	p := newPage(t.Terminal)
	p.paragraph("", plain, t.Summary())
	p.gap()
	if changes := t.changeRows(changeRows); len(changes) > 0 {
		p.line(p.paint(bold, "The change"))
		t.write(p, changes)
		if p.gap(); !t.Empty() {
			p.line(p.paint(bold, t.reachHeading()))
		}
	}
	t.write(p, t.treeRows(screenRows))
	p.spaced(faint, t.notes()...)
	return p
}

// columns are the widths of a table's names and notes. whole is the table's own, or 0 if nothing may be shortened.
type columns struct{ names, notes, whole int }

// indent is the room before a name, which holds a module's sign.
func (r impactRow) indent() int { return 2*r.depth + 4 }

// measure gives the names the room that the other columns leave, or half of a terminal if that is more.
func (t *impactTable) measure(rows []impactRow, ellipsis string) (c columns) {
	places := 0
	for _, r := range rows {
		if r.name != "" {
			c.names = max(c.names, r.indent()+ansi.StringWidth(r.name))
		}
		if r.name != "" && !r.module {
			ways := t.places(r, ellipsis)
			c.notes, places = max(c.notes, ansi.StringWidth(r.note)), max(places, ansi.StringWidth(ways[len(ways)-1]))
		}
	}
	if t.Width > 0 && !t.All {
		c.whole, c.notes = t.Width, min(c.notes, t.Width/4)
		c.names = min(c.names, max(t.Width-c.notes-places-4, t.Width/2))
	}
	return c
}

// places returns the ways to end a row, the fullest first.
func (t *impactTable) places(r impactRow, ellipsis string) []string {
	if r.place == nil {
		return []string{""}
	}
	full := result.Clean(t.root.Sources.Locate(r.place).String())
	ways := view.Paths(full, ellipsis)
	if folder, file := path.Split(full); folder != "" && r.cause == "" {
		ways = append(ways, ellipsis+"/"+file) // the row says which module it is in
	}
	return ways
}

// write aligns rows in three columns. In a terminal it shortens what would not fit on a line.
func (t *impactTable) write(p *page, rows []impactRow) {
	ellipsis, names := p.glyph("…", "..."), list(rows, func(r impactRow) string { return result.Clean(r.name) })
	c := t.measure(rows, ellipsis)
	pad := func(text string, width int) string {
		return strings.Repeat(" ", max(width-ansi.StringWidth(text), 0)+2)
	}
	for i, r := range rows {
		lead, sign, note, nameInk, noteInk := strings.Repeat(" ", r.indent()-2), "  ", result.Clean(r.note), plain, plain
		switch {
		case r.name == "":
			p.line(lead, sign, p.paint(faint, note))
			continue
		case r.closed:
			sign, nameInk = p.glyph("▸ ", "+ "), bold
		case r.module:
			nameInk = bold
		case r.waits:
			noteInk = faint
		}
		before := ", " + r.cause
		if r.cause == "" {
			if !r.module {
				note = ansi.Truncate(note, c.notes, ellipsis)
			}
			before = pad(note, c.notes)
		}
		name := view.Abridge(names[i], c.names-r.indent(), ellipsis, names...)
		line := lead + sign + p.paint(nameInk, name) + pad(name, c.names-r.indent()) + p.paint(noteInk, note)
		ways, room := t.places(r, ellipsis), c.whole-ansi.StringWidth(line+before)
		switch at := slices.IndexFunc(ways, func(way string) bool { return c.whole == 0 || ansi.StringWidth(way) <= room }); {
		case at >= 0:
			p.line(line, p.paint(faint, strings.TrimRight(before+ways[at], " ")))
		case r.cause != "":
			p.line(line)
			p.line(lead, "    ", p.paint(faint, r.cause+ways[len(ways)-1]))
		default:
			last := ways[len(ways)-1]
			p.line(line, before, p.paint(faint, ansi.TruncateLeft(last, ansi.StringWidth(last+ellipsis)-room, ellipsis)))
		}
	}
}
