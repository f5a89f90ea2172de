package tui

import (
	"slices"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

var diffStyles = map[byte]canvas.Style{'+': {Fg: green}, '-': {Fg: red}, ' ': faint}

// diff adds a fix's changes, each under its place, with at most context unchanged lines on either side.
func (s *sheet) diff(indent int, fix *result.Fix, context int) {
	changed := func(line string) bool { return line[0] != ' ' }
	for _, h := range fix.Hunks {
		first, end := slices.IndexFunc(h.Lines, changed), len(h.Lines)
		for end > 0 && !changed(h.Lines[end-1]) {
			end--
		}
		s.gap()
		at := result.Range{File: s.doc.Sources.Relative(h.Path), Line: max(h.Start+first, 1)}
		s.verbatim(indent, bold.Text(at.String()))
		for _, line := range h.Lines[max(first-context, 0):min(end+context, len(h.Lines))] {
			s.verbatim(indent, diffStyles[line[0]].Text(line))
		}
	}
}
