package tui

import (
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
)

// fixTitle adds the row that stands for a fix. It says how far the fix can be trusted.
func (s *sheet) fixTitle(c *result.Cycle, i int) *row {
	fix := &c.Fixes[i]
	style := good
	if !fix.Checked {
		style = accent
	} else if !fix.Safe && fix.Diff != nil {
		style = caution
	}
	title := style.Text(fmt.Sprintf("Fix %d (%s): ", i+1, report.FixLabel(*fix))).Join(styled(fix.Title, bold))
	s.add(row{key: fmt.Sprint("fix ", i), fix: fix, lines: s.hang(nil, title)})
	r := &s.rows[len(s.rows)-1]
	if len(c.Cut) > 0 {
		r.place = c.Cut[0].Place
	}
	return r
}

// showFixes opens a page with all of a cycle's fixes in full, at the chosen one.
func (m *model) showFixes(cycle *result.Cycle, chosen *result.Fix) {
	m.openPage(&page{title: "Fixes", rows: func(width int) []row {
		s := m.sheet(width)
		at := slices.IndexFunc(m.doc.Cycles, func(c *result.Cycle) bool { return c.ID == cycle.ID })
		if at < 0 {
			s.text(0, plain.Text("The files have changed, and this cycle is no longer as it was. Press esc."))
			return s.rows
		}
		c := m.doc.Cycles[at]
		for i := range c.Fixes {
			s.gap()
			s.fixTitle(c, i)
			s.fix(&c.Fixes[i])
		}
		if slices.ContainsFunc(c.Fixes, func(f result.Fix) bool { return f.Checked }) {
			s.heading(faint.Text("Checked means that tfknot built the graph again with the fix. It does not mean that a plan is empty."))
		}
		return s.rows
	}})
	for i := range cycle.Fixes {
		if &cycle.Fixes[i] == chosen && i > 0 {
			m.at.spots[pagePane] = spot{key: fmt.Sprint("fix ", i), offset: 1 << 30}
		}
	}
}

func (s *sheet) fix(fix *result.Fix) {
	s.prose(2, fix.Detail)
	s.code(4, fix.Sketch)
	s.diff(4, fix, 1)
	if fix.Effects != "" {
		s.gap()
		s.text(2, bold.Text("Effects: ").Join(styled(fix.Effects, plain)))
	}
}
