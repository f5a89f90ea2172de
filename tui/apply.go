package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// firstEdit returns the best of some fixes that can be applied, or nil.
func firstEdit(fixes []result.Fix) *result.Fix {
	if at := slices.IndexFunc(fixes, func(fix result.Fix) bool { return len(fix.Patch) > 0 }); at >= 0 {
		return &fixes[at]
	}
	return nil
}

// A fixer applies fixes, and takes them back.
type fixer struct {
	*desk
	loader  *loader
	applied []*result.Fix
}

func (f *fixer) actions(fix *result.Fix) []action {
	return when(fix != nil && len(fix.Patch) > 0,
		bind("a", "apply", "apply the selected fix, or else the best one; it asks first", do(func() { f.offer(fix) })))
}

// A question is a dialog that must be answered before any file is written.
type question struct {
	*desk
	title string
	tell  func(*sheet)
	yes   func() tea.Cmd
	list  list
}

// files names what a fix writes.
func (f *fixer) files(fix *result.Fix) result.Prose {
	files := make([]string, len(fix.Patch))
	for i, change := range fix.Patch {
		files[i] = f.doc.Sources.Relative(change.Path)
	}
	return result.Names(files, 4)
}

func (f *fixer) offer(fix *result.Fix) {
	f.dialog = &question{desk: f.desk, list: list{spot: &spot{}}, title: "Apply this fix?", yes: func() tea.Cmd { return f.apply(fix) }, tell: func(s *sheet) {
		s.text(0, styled(fix.Title, bold))
		s.prose(0, result.Say("This writes %s. You can undo it with u.", f.files(fix)))
		if !fix.Safe {
			s.heading(caution.Text("This edit is not proved to be safe."))
			s.prose(0, story.InFull(*fix).Effects)
		}
		s.diff(0, fix, 1)
	}}
}

// typed ends the question, so that a y further on in stray typing confirms nothing.
func (q *question) typed(tea.KeyMsg) { q.dialog = nil }

func (q *question) actions() []action {
	return []action{
		bind("y", "apply", "", func() tea.Cmd { q.dialog = nil; return q.yes() }),
		bind("n", "cancel", "", do(func() { q.dialog = nil }), "n", "esc", "q"),
		bind("↑↓", "scroll", "", do(func() { q.list.scroll(2) }), "down", "j", "pgdown"),
		bind("up", "", "", do(func() { q.list.scroll(-2) }), "up", "k", "pgup"),
	}
}

func (q *question) draw(body canvas.Area) {
	width := min(body.W, max(body.W*3/5, 74))
	s := q.sheet(textWidth(width))
	q.tell(s)
	q.list.rows = s.rows
	a := overlay(body, width, q.list.top(len(s.rows))+2)
	q.list.draw(q.theme, a, plain.Text(q.title), true)
	q.theme.caption(a, accent.Text("y").Add(plain, " apply   ").Add(accent, "n").Add(plain, " cancel"))
	q.zones = append(q.zones, zone{area: body, scroll: func(by layout.Point) { q.list.scroll(by.Y) }})
}

// apply writes at once, and not in the background, so that quitting cannot come in between.
func (f *fixer) apply(fix *result.Fix) tea.Cmd {
	if err := fix.Patch.Changes().Write(f.loader.ctx); err != nil {
		f.say(bad, "Not applied: "+err.Error())
		return nil
	}
	for _, finding := range f.doc.Findings {
		fixes := f.doc.fixesOf(finding)
		for i := range fixes {
			if &fixes[i] == fix {
				f.loader.mended[fix] = finding.ID
			}
		}
	}
	f.applied, f.at.page, f.loader.cause = append(f.applied, fix), nil, fixed
	f.say(good, "Applied. Press u to undo the fix.")
	return f.loader.load()
}

func (f *fixer) undo() tea.Cmd {
	last := len(f.applied) - 1
	if err := f.applied[last].Patch.Changes().Reverse().Write(f.loader.ctx); err != nil {
		f.say(bad, "Not undone: "+err.Error())
		return nil
	}
	delete(f.loader.mended, f.applied[last])
	f.say(plain, result.Say("Undone in %s.", f.files(f.applied[last])).Plain()) // which may be another root's
	f.applied, f.loader.cause = f.applied[:last], undone
	return f.loader.load()
}
