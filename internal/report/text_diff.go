package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/result"
)

// diff writes the changed lines of an edit, each run of them with its place. A long one ends in the command that shows it all.
func (p *page) diff(sources *result.Sources, hunks []result.Hunk, command string) {
	const maxRows, slack = 20, 4
	var rows []string
	for _, h := range hunks {
		rows = append(rows, p.hunk(result.Clean(sources.Relative(h.Path)), h)...)
	}
	shown := len(rows)
	if shown > maxRows+slack {
		shown = maxRows
	}
	for _, row := range rows[:shown] {
		p.line(codeIndent, row)
	}
	if shown < len(rows) {
		p.line(codeIndent, p.paint(faint, fmt.Sprintf("... %d more lines: %s", len(rows)-shown, result.Clean(command))))
	}
}

// hunk returns the rows of one hunk. An unchanged line is kept only where it stands alone between two changes.
func (p *page) hunk(file string, h result.Hunk) (rows []string) {
	const widest = 200
	changed := func(i int) bool { return i >= 0 && i < len(h.Lines) && !strings.HasPrefix(h.Lines[i], " ") }
	number, placed := h.Start, false
	for i, line := range h.Lines {
		switch {
		case strings.TrimSpace(line[1:]) == "":
		case changed(i) || changed(i-1) && changed(i+1):
			color := map[byte]ink{'+': green, '-': red, ' ': faint}[line[0]]
			row := p.paint(color, ansi.Truncate(p.spelled(line[:1]+" "+line[1:]), widest, "..."))
			if placed {
				rows = append(rows, row)
			} else {
				rows, placed = append(rows, p.placed(row, fmt.Sprintf("%s:%d", file, max(number, 1)))...), true
			}
		default:
			placed = false
		}
		if line[0] != '+' {
			number++
		}
	}
	return rows
}

// placed returns a row of a diff with its place at the right edge, which is above it if both do not fit.
func (p *page) placed(row, place string) []string {
	room := p.Width - len(codeIndent) - ansi.StringWidth(place)
	if gap := room - ansi.StringWidth(row); gap >= 2 {
		return []string{row + strings.Repeat(" ", gap) + p.paint(faint, place)}
	}
	return []string{strings.Repeat(" ", max(room, 0)) + p.paint(faint, place), row}
}
