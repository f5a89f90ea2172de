package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// diff writes the changed lines of a unified diff under the names of their files, with the line on each side of a change.
func (p *page) diff(root *result.Root, indent, diff string) {
	const maxRows = 80
	var rows []string
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for start := 0; start < len(lines); {
		end := start + 1
		switch {
		case startsFile(lines[start:]):
			rows, end = append(rows, p.paint(bold, diffFile(root, lines[end]))), end+1
		default:
			for end < len(lines) && !strings.HasPrefix(lines[end], "@@") && !startsFile(lines[end:]) {
				end++
			}
			if !strings.HasPrefix(lines[start-1], "+++ ") {
				rows = append(rows, p.paint(faint, "  ..."))
			}
			rows = append(rows, p.hunk(lines[start+1:end])...)
		}
		start = end
	}
	if len(rows) > maxRows+5 {
		rows = append(rows[:maxRows], p.paint(faint, fmt.Sprintf("  ... %d more lines", len(rows)-maxRows)))
	}
	for _, row := range rows {
		p.line(indent, row)
	}
}

func startsFile(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@")
}

// diffFile returns the file of a +++ line as the loop names it, which is from the root.
func diffFile(root *result.Root, header string) string {
	name, plain := strings.CutPrefix(strings.TrimSpace(header), "+++ b/")
	if !plain {
		return header[len("+++ "):]
	}
	return root.Sources.Relative(filepath.Join(root.BasePath, name))
}

// hunk returns the rows of one hunk's lines.
func (p *page) hunk(lines []string) []string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(line, `\`) })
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
