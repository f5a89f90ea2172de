package tui

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The model routes messages to the root that is being visited.
type model struct {
	*visit
	ctx     context.Context
	session Session
	painter *canvas.Painter
	watcher *watcher
	mouse   mouse
	// unshown is the first load, if it had nothing to show.
	unshown result.Part
	cells   canvas.Area
	frame   string
}

func newModel(ctx context.Context, session Session, profile termenv.Profile) *model {
	m := &model{ctx: ctx, session: session, painter: canvas.NewPainter(profile)}
	m.visit = newVisit(m, &window{theme: newTheme(profile != termenv.Ascii, session.ASCII)}, session.Dir)
	return m
}

func (m *model) Init() tea.Cmd { return tea.Batch(m.loader.load(), m.watcher.next()) }

// Update draws as well, because drawing settles the cursors and scrolling that the next key acts on.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	// Keys that are typed faster than they are read arrive together.
	if keys, ok := msg.(tea.KeyMsg); ok && keys.Type == tea.KeyRunes && len(keys.Runes) > 1 && !keys.Paste && !m.picking() {
		_, first := m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: keys.Runes[:1]})
		_, rest := m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: keys.Runes[1:]})
		return m, tea.Batch(first, rest)
	}
	cmd := m.handle(msg)
	m.cells, m.zones, m.jobs = m.cells.Reset(m.width, m.height), nil, nil
	chrome{m.visit}.draw(m.cells)
	m.frame = m.painter.Paint(m.cells)
	return m, tea.Batch(append(m.jobs, cmd)...)
}

func (m *model) View() string { return m.frame }

// An event is a message from the UI's own background work, which knows what to do with it.
type event func(*model) tea.Cmd

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.at.graph.panned = false
	case tea.KeyMsg:
		m.notice = nil
		return m.press(msg)
	case tea.MouseMsg:
		if msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft {
			m.notice = nil
		}
		return m.mouse.point(msg, m.zones, func() tea.Cmd { return m.press(tea.KeyMsg{Type: tea.KeyEnter}) })
	case tea.ResumeMsg:
		return tea.EnableMouseCellMotion
	case event:
		return msg(m)
	}
	return nil
}

func (m *model) picking() bool {
	_, picking := m.dialog.(*picker)
	return picking
}

func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case msg.Type == tea.KeyCtrlC:
		return tea.Quit
	case msg.Type == tea.KeyCtrlZ:
		return tea.Suspend
	case msg.Paste && m.doc != nil && m.dialog == nil:
		search(m.desk)
	}
	for _, a := range m.actions() {
		if key.Matches(msg, a.Binding) {
			return a.run()
		}
	}
	if m.dialog != nil {
		m.dialog.typed(msg)
	}
	return nil
}

// enterAt goes into one of the roots of a repository.
func (m *model) enterAt(dir string, arrive func(*desk)) tea.Cmd {
	outer := m.visit
	m.visit = newVisit(m, m.window, dir)
	m.outer, m.fixer.applied, m.loader.entered, m.loader.arrive = outer, outer.fixer.applied, true, arrive
	m.loader.mended = outer.loader.mended
	return m.loader.load()
}

// exit goes back to the repository, whose files may have changed meanwhile.
func (m *model) exit() tea.Cmd {
	inner := m.visit
	inner.loader.stop()
	m.visit = inner.outer
	if m.fixer.applied = inner.fixer.applied; inner.loader.serial > 1 {
		return m.loader.load()
	}
	return nil
}
