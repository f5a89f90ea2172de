package tui

import (
	"strings"

	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// diff adds a unified diff, with each file's name in place of its headers.
func (s *sheet) diff(indent int, diff string) {
	lines := strings.Split(strings.TrimRight(diff, "\n"), "\n")
	for i, line := range lines {
		switch {
		case line == "":
		case strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
		case strings.HasPrefix(line, "+++ ") && i > 0 && strings.HasPrefix(lines[i-1], "--- "):
			s.gap()
			s.verbatim(indent, bold.Text(strings.TrimSpace(strings.Replace(line[4:], "b/", "", 1))))
		case line[0] == '+':
			s.verbatim(indent, canvas.Style{Fg: green}.Text(line))
		case line[0] == '-':
			s.verbatim(indent, canvas.Style{Fg: red}.Text(line))
		case line[0] == ' ':
			s.verbatim(indent, plain.Text(line))
		case line[0] == '@':
			s.verbatim(indent, faint.Text(line))
		}
	}
}
