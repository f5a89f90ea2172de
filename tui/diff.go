package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A hunk is one changed stretch of a file. Each line starts with +, - or a space.
type hunk struct {
	file  string
	start int
	lines []string
}

// hunks reads a unified diff, and names its files from the root as the loop does.
func hunks(root *result.Root, diff string) []hunk {
	var all []hunk
	var file string
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case strings.HasPrefix(line, "--- ") && i+2 < len(lines) && strings.HasPrefix(lines[i+2], "@@"):
			i++
			file = strings.TrimSpace(strings.TrimPrefix(lines[i], "+++ "))
			if name, ok := strings.CutPrefix(file, "b/"); ok {
				file = root.Sources.Relative(filepath.Join(root.BasePath, name))
			}
		case strings.HasPrefix(line, "@@"):
			h := hunk{file: file}
			_, _ = fmt.Sscanf(line, "@@ -%d", &h.start)
			all = append(all, h)
		case len(all) > 0 && line != "" && line[0] != '\\':
			all[len(all)-1].lines = append(all[len(all)-1].lines, line)
		}
	}
	return all
}

var diffStyles = map[byte]canvas.Style{'+': {Fg: green}, '-': {Fg: red}, ' ': faint}

// diff adds a fix's changes, each under its place, with at most context unchanged lines on either side.
func (s *sheet) diff(indent int, fix *result.Fix, context int) {
	changed := func(line string) bool { return line[0] != ' ' }
	for _, h := range hunks(s.m.doc.Root, fix.Shown) {
		first, end := slices.IndexFunc(h.lines, changed), len(h.lines)
		for end > 0 && !changed(h.lines[end-1]) {
			end--
		}
		s.gap()
		s.verbatim(indent, bold.Text(fmt.Sprintf("%s:%d", h.file, max(h.start+first, 1))))
		for _, line := range h.lines[max(first-context, 0):min(end+context, len(h.lines))] {
			s.verbatim(indent, diffStyles[line[0]].Text(line))
		}
	}
}
