package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// firstEdit returns the best of a cycle's fixes that can be applied, or nil.
func firstEdit(c *result.Cycle) *result.Fix {
	if at := slices.IndexFunc(c.Fixes, func(fix result.Fix) bool { return len(fix.Changes) > 0 }); at >= 0 {
		return &c.Fixes[at]
	}
	return nil
}

func (m *model) fixActions(fix *result.Fix) []action {
	return when(fix != nil && len(fix.Changes) > 0,
		bind("a", "apply", "apply the selected fix, or else the best one; it asks first", do(func() { m.offer(fix) })))
}

// A question is a dialog that must be answered before any file is written.
type question struct {
	title string
	tell  func(*sheet)
	yes   func() tea.Cmd
	list  list
}

func (m *model) offer(fix *result.Fix) {
	files := make([]string, len(fix.Changes))
	for i, change := range fix.Changes {
		files[i] = m.doc.Sources.Relative(change.Path)
	}
	m.question = &question{list: list{spot: &spot{}}, title: "Apply this fix?", yes: func() tea.Cmd { return m.apply(fix) }, tell: func(s *sheet) {
		s.text(0, styled(fix.Title, bold))
		s.prose(0, result.Say("This writes %s. You can undo it with u.", result.Names(files, 4)))
		if !fix.Safe {
			s.heading(caution.Text("Without a further step, an object could be replaced, duplicated or provisioned again."))
			s.prose(0, fix.Effects)
		}
		s.diff(0, fix, 1)
	}}
}

func (m *model) questionActions() []action {
	q := m.question
	return []action{
		bind("y", "apply", "", func() tea.Cmd { m.question = nil; return q.yes() }),
		bind("n", "cancel", "", do(func() { m.question = nil }), "n", "esc", "q"),
		bind("↑↓", "scroll", "", do(func() { q.list.scroll(2) }), "down", "j", "pgdown"),
		bind("up", "", "", do(func() { q.list.scroll(-2) }), "up", "k", "pgup"),
	}
}

func (m *model) drawQuestion(body canvas.Area) {
	q, width := m.question, min(body.W, max(body.W*3/5, 74))
	s := m.sheet(textWidth(width))
	q.tell(s)
	q.list.rows = s.rows
	a := dialog(body, width, q.list.top(len(s.rows))+2)
	q.list.draw(m.theme, a, plain.Text(q.title), true)
	m.theme.caption(a, accent.Text("y").Add(plain, " apply   ").Add(accent, "n").Add(plain, " cancel"))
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
	m.loader.undoing = true
	m.say(plain, "Undone.")
	return m.load()
}
