package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A screen fills the window between the header and the footer.
type screen interface {
	draw(canvas.Area)
	// actions returns what its own keys do now, and current the row that the common keys act on.
	actions() []action
	current() *row
	// copy writes what belongs on the clipboard, and says what that is.
	copy(*sheet) string
}

// A visit is the screens of one root, or of the graph between roots.
type visit struct {
	*desk
	loader *loader
	fixer  *fixer
	graph  *graphScreen
	tabs   [tabCount]screen
	// targets stands in for the Providers screen at the top of a repository.
	targets screen
	pages   screen
	// outer is the repository that this root was entered from, and exit leads back there. It may be nil.
	outer *visit
	exit  func() tea.Cmd
}

func newVisit(m *model, w *window, dir string) *visit {
	d := &desk{window: w, history: newHistory(), unfolded: map[string]bool{}}
	v := &visit{desk: d, loader: newLoader(m, d, dir), graph: newGraphScreen(d), exit: m.exit}
	v.fixer = &fixer{desk: d, loader: v.loader}
	d.enterAt, v.targets = m.enterAt, &targetsScreen{desk: d}
	v.tabs = [tabCount]screen{&cyclesScreen{desk: d, loader: v.loader, fixer: v.fixer}, v.graph, &providersScreen{desk: d}, &rootsScreen{desk: d}}
	v.pages, d.jumpTo = &pageScreen{desk: d, fixer: v.fixer}, v.graph.jumpTo
	return v
}

func (v *visit) screen() screen {
	if v.at.page != nil {
		return v.pages
	}
	if v.at.tab == providersTab && v.doc.IsEstate() {
		return v.targets
	}
	return v.tabs[v.at.tab]
}

// actions returns what the keys do now. Of two for one key the first wins, and the footer prefers the earlier.
func (v *visit) actions() []action {
	quit := bind("q", "quit", "quit", func() tea.Cmd { return tea.Quit })
	switch {
	case v.doc == nil:
		return append(when(v.outer != nil, bind("esc", "roots", "", v.exit)), quit)
	case v.dialog != nil:
		return v.dialog.actions()
	}
	here, everywhere := append(v.screen().actions(), v.rowActions(v.screen().current())...), append(v.globalActions(), quit)
	help := bind("?", "help", "", do(func() { v.openPage(helpPage(here, everywhere, v.at.tab == graphTab && v.at.page == nil)) }))
	if v.at.page != nil && v.at.page.title == helpTitle {
		help = bind("?", "close", "", do(v.closePage))
	}
	return slices.Concat(here, everywhere, []action{pin(help)})
}

// rowActions work on whatever the cursor is on.
func (v *visit) rowActions(r *row) []action {
	inGraph := v.at.tab == graphTab && v.at.page == nil
	return slices.Concat(
		when(r.place != nil && !v.doc.Sources.Fetched(v.doc.Sources.Relative(r.place.File)), bind("e", "edit", "open this line in $VISUAL or $EDITOR", func() tea.Cmd { return edit(v.loader, r.place) })),
		when(r.node != nil && !inGraph, bind("g", "graph", "show this in the graph", do(func() { v.jumpTo(r.node.Address) }))),
		when(r.node != nil,
			bind("i", "impact", "show all that waits for this, or that it waits for", do(func() { v.openPage(impactPage(nameOf(r.node))) })),
			bind("w", "why", "ask why this waits for something else", do(func() { askWhy(v.desk, r.node) }))),
		when(r.node != nil && query.CanRead(r.node), bind("W", "would it cycle", "ask whether reading something from here would make a cycle", do(func() { askReading(v.desk, r.node) }))),
		when(providerOf(r.node) != nil, bind("p", "", "show the provider that this gets", do(func() { showProvider(&v.history, r.node) }))),
	)
}

func (v *visit) globalActions() []action {
	travel := func(from, to *[]place) func() tea.Cmd { return do(func() { v.travel(from, to); v.graph.reveal() }) }
	return slices.Concat(
		when(len(v.fixer.applied) > 0, pin(bind("u", "undo", "undo the last fix that was applied", v.fixer.undo))),
		when(v.loader.canFetch(), pin(bind("F", "fetch modules", "fetch the modules that are not read, as --fetch does", v.loader.fetch))),
		when(v.loader.broken != nil, pin(bind("!", "error", "show why the files cannot be read", do(func() { v.openPage(brokenPage(v.loader)) })))),
		when(v.outer != nil, pin(bind("0", "to roots", "go back to the repository's roots", v.exit, "0", "esc"))),
		when(v.doc.IsEstate() && v.at.tab != rootsTab, pin(bind("0", "to roots", "go to the table of roots", do(func() { v.show(rootsTab) }), "0", "esc"))),
		[]action{
			pin(bind("/", "search", "find anything by name, or paste one from an error", do(func() { search(v.desk) }))),
			bind("1 2 3", "", "go to Cycles, Graph or Providers", do(func() { v.show(cyclesTab) }), "1"),
			bind("2", "", "", do(func() { v.show(graphTab) })),
			bind("3", "", "", do(func() { v.show(providersTab) })),
			bind("y", "", "copy this text, or the selected address", func() tea.Cmd { return copyFrom(v.desk, v.screen()) }),
			bind("z", "", "let this pane fill the window, or stop", do(func() { v.zoomed = !v.zoomed })),
			bind("r", "", "reload, as saving a file does", v.loader.load),
		},
		when(v.at.page == nil,
			bind("tab", "pane", "go to the next pane (shift+tab: the one before)", do(func() { v.nextPane(1) })),
			bind("shift+tab", "", "", do(func() { v.nextPane(-1) }))),
		when(len(v.past) > 0, bind("[", "back", "go back (also backspace)", travel(&v.past, &v.future), "[", "backspace", "ctrl+o", "alt+left")),
		when(len(v.future) > 0, bind("]", "", "go forward", travel(&v.future, &v.past), "]", "alt+right")),
	)
}
