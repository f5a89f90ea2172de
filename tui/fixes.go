package tui

import (
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

const firstFixKey = "fix 0"

// fixTitle adds the row that stands for one of a cycle's fixes.
func (s *sheet) fixTitle(c *result.Cycle, i int) *row {
	r := s.fixRow(&c.Fixes[i], i)
	if len(c.Cut) > 0 {
		r.place = c.Cut[0].Place
	}
	return r
}

// fixRow adds the row that stands for the fix at an index.
func (s *sheet) fixRow(fix *result.Fix, i int) *row {
	return s.add(row{key: fmt.Sprint("fix ", i), fix: fix, lines: s.fixLines(fix, i)})
}

// fixLines name the fix at an index, and say how far it can be trusted.
func (s *sheet) fixLines(fix *result.Fix, i int) []canvas.Text {
	style := good
	if !fix.Checked {
		style = accent
	} else if story.NeedsCare(*fix) {
		style = caution
	}
	title := style.Text(fmt.Sprintf("Fix %d (%s): ", i+1, story.FixLabel(*fix))).Join(styled(fix.Title, bold))
	return s.hang(nil, title)
}

// awaitFixes asks for the fixes of the cycle with a number, and says so until they are there.
func (s *sheet) awaitFixes(number int) {
	if !s.copying && !s.doc.solve(s.window, number) {
		s.working()
	}
}

func (s *sheet) working() {
	s.gap()
	s.add(row{key: firstFixKey, lines: []canvas.Text{faint.Text("Working out the fixes" + s.theme.ellipsis)}})
}

// showFixes opens a page with all of a cycle's fixes in full, at the chosen one.
func showFixes(h *history, id string, chosen int) {
	h.openPage(&page{title: "Fixes", tell: func(s *sheet) {
		at := slices.IndexFunc(s.doc.cycles, func(c *result.Cycle) bool { return c.ID == id })
		if at < 0 {
			s.text(0, plain.Text("The files have changed, and this cycle is no longer as it was. Press esc."))
			return
		}
		c := s.doc.cycles[at]
		s.awaitFixes(at + 1)
		for i := range c.Fixes {
			s.gap()
			s.fixTitle(c, i)
			s.fix(&c.Fixes[i])
		}
		if len(s.rows) == 0 {
			s.text(0, plain.Text("No fix was found."))
		}
		if slices.ContainsFunc(c.Fixes, func(f result.Fix) bool { return f.Checked }) {
			s.heading(faint.Text("Checked means that tfknot built the graph again with the fix. It does not mean that a plan is empty."))
		}
	}})
	if chosen > 0 {
		h.at.spots[inPage] = spot{key: fmt.Sprint("fix ", chosen), offset: 1 << 30}
	}
}

func (s *sheet) fix(fix *result.Fix) {
	for _, paragraph := range story.FixParagraphs(story.InFull(*fix)) {
		s.prose(2, paragraph)
	}
	s.code(4, fix.Sketch)
	s.diff(4, fix, 1)
}

// caution says why an edit needs care, if it does. That goes before its diff.
func (s *sheet) caution(fix *result.Fix) {
	if story.NeedsCare(*fix) {
		s.text(0, bold.Text("Effects: ").Join(styled(story.InFull(*fix).Effects, plain)))
		s.gap()
	}
}
