package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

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
