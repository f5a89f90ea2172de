package tui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// An action is a key that works here and now. One list of them drives the keys, the footer and the help,
// so the three cannot disagree.
type action struct {
	key.Binding
	// hint is its word in the footer. Without one it is only in the help, and without a description not even there.
	hint string
	// pinned keeps it in a footer that has no room for all.
	pinned bool
	run    func() tea.Cmd
}

func pin(a action) action {
	a.pinned = true
	return a
}

// bind makes an action. name is how its keys are shown.
func bind(name, hint, description string, run func() tea.Cmd, keys ...string) action {
	if keys == nil {
		keys = []string{name}
	}
	return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(name, description)), hint, false, run}
}

// do adapts what starts no background work.
func do(change func()) func() tea.Cmd { return func() tea.Cmd { change(); return nil } }

// when returns the actions if ok.
func when(ok bool, actions ...action) []action {
	if ok {
		return actions
	}
	return nil
}

// actions returns what the keys do now. Of two for one key the first wins, and the footer prefers the earlier.
func (m *model) actions() []action {
	quit := bind("q", "quit", "quit", func() tea.Cmd { return tea.Quit })
	switch {
	case m.doc == nil:
		return []action{quit}
	case m.question != nil:
		return m.questionActions()
	case m.picker != nil:
		return m.pickerActions()
	}
	help := bind("?", "help", "list the keys that work here", do(m.showHelp))
	if m.at.page != nil && m.at.page.title == helpTitle {
		help = bind("?", "close", "", do(m.closePage))
	}
	return slices.Concat(m.localActions(), m.globalActions(), []action{quit, pin(help)})
}

func (m *model) localActions() []action {
	r := m.current()
	open := when(r.open != nil, bind("enter", r.opens, r.opens, r.open, "enter", " "))
	switch {
	case m.at.page != nil:
		return slices.Concat(m.listActions("move"), open, m.fixActions(r.fix),
			[]action{bind("esc", "close", "close this page", do(m.closePage))}, m.rowActions(r))
	case m.at.screen == cyclesScreen:
		return slices.Concat(m.listActions("step"), open, m.cycleActions(r), m.sideActions(), m.rowActions(r))
	case m.at.screen == graphScreen:
		return slices.Concat(m.graphActions(r), m.rowActions(r))
	}
	return slices.Concat(m.listActions("move"), open, m.sideActions(), m.rowActions(r))
}

func (m *model) listActions(hint string) []action {
	p := m.focused()
	l := m.lists[p]
	if l == nil {
		return nil
	}
	then := func(change func()) func() tea.Cmd { return do(func() { m.steer(p, change) }) }
	const far = 1 << 30
	page := max(l.area.H-2, 1)
	return []action{
		bind("↑↓", hint, "move (also k and j)", then(func() { l.move(1) }), "down", "j"),
		bind("up", "", "", then(func() { l.move(-1) }), "up", "k"),
		bind("pgup pgdn", "", "move by a page (also ctrl+u and ctrl+d)", then(func() { l.scroll(page) }), "pgdown", "ctrl+d", "ctrl+f"),
		bind("pgup", "", "", then(func() { l.scroll(-page) }), "pgup", "ctrl+u", "ctrl+b"),
		bind("home end", "", "go to the top or the bottom (also G)", then(func() { l.scroll(far) }), "end", "G"),
		bind("home", "", "", then(func() { l.scroll(-far) })),
	}
}

// steer moves a pane's cursor, and lets the panes that depend on it follow.
func (m *model) steer(p pane, change func()) {
	before := m.at.spots[p].key
	if change(); m.at.spots[p].key == before {
		return
	}
	switch p {
	case problemsPane:
		m.at.spots[storyPane] = spot{}
	case providersPane:
		m.at.spots[usersPane] = spot{}
	case treePane:
		m.followTree()
	default:
	}
}

// sideActions move between a sidebar and its text.
func (m *model) sideActions() []action {
	panes := screenPanes[m.at.screen]
	if m.focused() == panes[0] {
		return []action{bind("enter", "open", "go to the text (also →)", do(func() { m.focusOn(panes[1]) }), "enter", "right", "l")}
	}
	return []action{bind("←", "", "go to the list", do(func() { m.focusOn(panes[0]) }), "left", "h", "esc")}
}

// rowActions work on whatever the cursor is on.
func (m *model) rowActions(r *row) []action {
	inGraph := m.at.screen == graphScreen && m.at.page == nil
	return slices.Concat(
		when(r.place != nil, bind("e", "edit", "open this line in $VISUAL or $EDITOR", func() tea.Cmd { return m.edit(r.place) })),
		when(r.node != nil && !inGraph, bind("g", "graph", "show this in the graph", do(func() { m.jumpTo(r.node.Address) }))),
		when(r.node != nil, bind("w", "why", "ask why this waits for something else", do(func() { m.askWhy(r.node) }))),
		when(providerOf(r.node) != nil, bind("p", "", "show the provider that this gets", do(func() { m.showProvider(r.node) }))),
	)
}

func (m *model) globalActions() []action {
	return slices.Concat(
		when(len(m.applied) > 0, pin(bind("u", "undo", "undo the last fix that was applied", m.undo))),
		when(m.loader.broken != nil, pin(bind("!", "error", "show why the files cannot be read", do(m.showBroken)))),
		[]action{
			pin(bind("/", "search", "find anything by name, or paste one from an error", do(m.search))),
			bind("1 2 3", "", "go to Cycles, Graph or Providers", do(func() { m.show(cyclesScreen) }), "1"),
			bind("2", "", "", do(func() { m.show(graphScreen) })),
			bind("3", "", "", do(func() { m.show(providersScreen) })),
			bind("y", "", "copy this text, or the selected address", m.copy),
			bind("z", "", "let this pane fill the window, or stop", do(func() { m.zoomed = !m.zoomed })),
			bind("r", "", "reload, as saving a file does", m.load),
		},
		when(m.at.page == nil,
			bind("tab", "pane", "go to the next pane (shift+tab: the one before)", do(func() { m.nextPane(1) })),
			bind("shift+tab", "", "", do(func() { m.nextPane(-1) }))),
		when(len(m.past) > 0, bind("[", "back", "go back (also backspace)", do(func() { m.travel(&m.past, &m.future) }), "[", "backspace", "ctrl+o", "alt+left")),
		when(len(m.future) > 0, bind("]", "", "go forward", do(func() { m.travel(&m.future, &m.past) }), "]", "alt+right")),
	)
}
