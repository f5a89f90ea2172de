package tui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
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

// showFixes opens a page with one fix in full, and the titles of the others to choose from.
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
	if fix.Effects != "" {
		s.gap()
		s.prose(2, result.Say("Effects: %s", fix.Effects))
	}
	s.diff(2, fix.Shown)
}

func (m *model) fixActions(r *row) []action {
	return when(r.fix != nil && len(r.fix.Changes) > 0, bind("a", "apply", "apply this fix to the files, after a question", do(func() { m.offer(r.fix) })))
}

// A question is a dialog that must be answered before any file is written.
type question struct {
	title string
	tell  func(*sheet)
	yes   func() tea.Cmd
	m     *model
}

func (m *model) offer(fix *result.Fix) {
	files := make([]string, len(fix.Changes))
	for i, change := range fix.Changes {
		files[i] = m.doc.Sources.Relative(change.Path)
	}
	m.question = &question{m: m, title: "Apply this fix?", yes: func() tea.Cmd { return m.apply(fix) }, tell: func(s *sheet) {
		s.text(0, styled(fix.Title, bold))
		s.prose(0, result.Say("This writes %s. You can undo it with u.", result.Names(files, 4)))
		if !fix.Safe {
			s.heading(caution.Text("Without a further step, an object could be replaced, duplicated or provisioned again."))
			s.prose(0, fix.Effects)
		}
	}}
}

func (m *model) questionActions() []action {
	q := m.question
	return []action{
		bind("y", "apply", "", func() tea.Cmd { m.question = nil; return q.yes() }),
		bind("n", "cancel", "", do(func() { m.question = nil }), "n", "esc", "q"),
	}
}

func (q *question) draw(t *theme, body canvas.Area) {
	width := min(body.W, 72)
	s := q.m.sheet(textWidth(width))
	q.tell(s)
	s.heading(accent.Text("y").Add(plain, " apply   ").Add(accent, "n").Add(plain, " cancel"))
	l := &list{rows: s.rows, spot: &spot{}}
	height := min(l.top(len(l.rows))+2, body.H)
	a := body.Sub((body.W-width)/2, (body.H-height)/2, width, height)
	a.Clear()
	l.draw(t, a, plain.Text(q.title), true)
}

// apply writes at once, and not in the background, so that quitting cannot come in between.
func (m *model) apply(fix *result.Fix) tea.Cmd {
	if err := fix.Changes.Write(m.ctx); err != nil {
		m.say(bad, "Nothing was written: "+err.Error())
		return nil
	}
	m.applied, m.at.page = append(m.applied, fix), nil
	m.say(good, "Applied. Press u to undo the fix.")
	return m.load()
}

func (m *model) undo() tea.Cmd {
	last := len(m.applied) - 1
	if err := m.applied[last].Changes.Reverse().Write(m.ctx); err != nil {
		m.say(bad, "Nothing was undone: "+err.Error())
		return nil
	}
	m.applied = m.applied[:last]
	m.say(plain, "Undone.")
	return m.load()
}
