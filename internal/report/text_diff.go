package report

import (
	"fmt"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// diff writes the changed lines of an edit under the names of their files, with the line on each side of a change.
func (p *page) diff(sources *result.Sources, hunks []result.Hunk) {
	const maxRows = 80
	var rows []string
	for i, h := range hunks {
		if i == 0 || h.Path != hunks[i-1].Path {
			rows = append(rows, p.paint(bold, result.Clean(sources.Relative(h.Path))))
		} else {
			rows = append(rows, p.paint(faint, "  ..."))
		}
		rows = append(rows, p.hunk(h.Lines)...)
	}
	if len(rows) > maxRows+5 {
		rows = append(rows[:maxRows], p.paint(faint, fmt.Sprintf("  ... %d more lines", len(rows)-maxRows)))
	}
	for _, row := range rows {
		p.line(codeIndent, row)
	}
}

// hunk returns the rows of one hunk's lines.
func (p *page) hunk(lines []string) []string {
	changed := func(i int) bool { return i >= 0 && i < len(lines) && !strings.HasPrefix(lines[i], " ") }
	var rows []string
	skipped := false
	for i, line := range lines {
		bridges := (changed(i-1) || changed(i-2)) && (changed(i+1) || changed(i+2))
		if beside := (changed(i-1) || changed(i+1)) && strings.TrimSpace(line) != ""; !changed(i) && !bridges && !beside {
			skipped = len(rows) > 0
			continue
		}
		if skipped {
			rows, skipped = append(rows, p.paint(faint, "  ...")), false
		}
		color := map[byte]ink{'+': green, '-': red, ' ': faint}[line[0]]
		rows = append(rows, p.paint(color, strings.TrimRight(line[:1]+" "+line[1:], " ")))
	}
	return rows
}
