package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

// mostMatches is more than anyone scrolls through before typing another letter.
const mostMatches = 200

// An entry is a node or module that can be found.
type entry struct {
	address, lower string
	// node is the start of the call for a module. It is nil for a block of another root.
	node *graph.Node
	// root is the folder of the root that has it, where that is not the one on the screen.
	root  string
	cycle int
	dim   bool
}

func newEntry(atlas *view.Atlas, name string, n *graph.Node) entry {
	return entry{address: name, lower: strings.ToLower(name), node: n, cycle: atlas.CycleOf(n)}
}

// key tells an entry from one with the same address in another root.
func (e entry) key() string {
	if e.root == "" {
		return e.address
	}
	return e.root + "\x00" + e.address
}

// newIndex lists everything in the order that equal matches are offered: blocks before values, and short before long.
func newIndex(atlas *view.Atlas) []entry {
	var blocks, values []entry
	for _, n := range atlas.Graph.All() {
		switch {
		case n.Kind.IsValue():
			values = append(values, newEntry(atlas, n.Address, n))
		case n.Kind != graph.ModuleEnd:
			blocks = append(blocks, newEntry(atlas, nameOf(n), n))
		}
	}
	return ranked(blocks, values)
}

// indexOfMembers lists what the roots of a repository declare. It reads their files, since not all keep their graphs.
func (doc *document) indexOfMembers() []entry {
	var blocks, values []entry
	for _, member := range doc.Members {
		if member.Tree == nil || member.Tree.TooLarge {
			continue
		}
		for _, scope := range member.Tree.Scopes {
			if scope.Module == nil {
				continue
			}
			for _, b := range scope.Module.Blocks {
				name := scope.Address(b.Name)
				e := entry{address: name, lower: strings.ToLower(name), root: member.Dir}
				if b.Kind.IsValue() {
					values = append(values, e)
				} else if b.Name != "" {
					blocks = append(blocks, e)
				}
			}
		}
	}
	return ranked(blocks, values)
}

func ranked(blocks, values []entry) []entry {
	for _, entries := range [][]entry{blocks, values} {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(len(a.address)-len(b.address), cmp.Compare(a.address, b.address)) })
	}
	return append(blocks, values...)
}

// A picker is a dialog that finds an entry as its name is typed.
type picker struct {
	*desk
	title   string
	choices func(*document) []entry
	chosen  func(address string)

	// offered is the load that the entries are of.
	offered *document
	entries []entry
	input   textinput.Model
	matches []match
	list    list
}

type match struct {
	entry
	// hits are the offsets of the bytes that matched.
	hits []int
}

func search(d *desk) {
	ask(d, &picker{title: "Search", choices: func(doc *document) []entry { return slices.Concat(doc.index(), doc.inside()) }, chosen: d.showFound})
}

// showFound goes to an address: in the table if it is a root's and that is on the screen, and else in the graph.
func (d *desk) showFound(name string) {
	if d.at.tab == rootsTab && d.at.page == nil && d.doc.rowOf(name) != nil {
		d.at.spots[inRoots].key, d.at.spots[inRoots].roaming = name, false
		return
	}
	d.jumpTo(name)
}

// arriveAt shows an address in a root that has just been read.
func arriveAt(name string) func(*desk) {
	return func(d *desk) {
		if d.jumpTo(name); d.doc.homeOf(name) == nil {
			d.say(caution, name+" is not in this root's graph.")
		}
	}
}

func ask(d *desk, p *picker) {
	p.desk, p.input = d, textinput.New()
	p.input.Focus()
	p.offer()
	d.dialog = p
}

func (p *picker) offer() {
	p.offered, p.entries = p.doc, p.choices(p.doc)
	p.match()
}

func (p *picker) typed(msg tea.KeyMsg) {
	before := p.input.Value()
	if p.input, _ = p.input.Update(msg); p.input.Value() != before {
		p.match()
	}
}

// match ranks what is named exactly, then what holds every word, with its root's name if need be,
// then what holds the letters in order.
func (p *picker) match() {
	p.matches, p.list = nil, list{spot: &spot{}}
	taken := map[string]bool{}
	add := func(e entry, hits []int) {
		if !taken[e.key()] && len(p.matches) < mostMatches {
			taken[e.key()], p.matches = true, append(p.matches, match{e, hits})
		}
	}
	query := p.input.Value()
	for _, n := range address.Find(p.doc.Graph, query) {
		for _, name := range []string{n.Address, address.Call(n)} {
			if at := slices.IndexFunc(p.entries, func(e entry) bool { return e.address == name }); at >= 0 {
				add(p.entries[at], nil)
			}
		}
	}
	if strings.ContainsAny(query, "[(,:") {
		query = address.Bare(query)
	}
	words := strings.Fields(strings.ToLower(query))
	letters := strings.Join(words, "")
	var loose, byRoot []entry
	var looseNames []string
	for _, e := range p.entries {
		if len(p.matches) == mostMatches {
			return
		}
		if !holdsInOrder(e.lower, letters) && len(words) < 2 {
			continue
		}
		if hits, ok := findWords(e.lower, words); ok {
			add(e, hits)
		} else if len(words) > 1 && e.root != "" {
			if _, ok := findWords(e.lower+" "+strings.ToLower(e.root), words); ok && len(byRoot) < mostMatches {
				byRoot = append(byRoot, e)
			}
		} else if len(loose) < 10*mostMatches {
			loose, looseNames = append(loose, e), append(looseNames, e.address)
		}
	}
	for _, e := range byRoot {
		add(e, nil)
	}
	for _, found := range fuzzy.Find(letters, looseNames) {
		add(loose[found.Index], found.MatchedIndexes)
	}
}

// holdsInOrder is a cheap test that spares most entries the costlier scoring.
func holdsInOrder(text, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(text, letter)
		if at < 0 {
			return false
		}
		text = text[at+1:]
	}
	return true
}

func findWords(text string, words []string) (hits []int, ok bool) {
	for _, word := range words {
		at := strings.LastIndex(text, word)
		if at < 0 {
			return nil, false
		}
		for i := range len(word) {
			hits = append(hits, at+i)
		}
	}
	return hits, true
}

func (p *picker) actions() []action {
	l := &p.list
	return []action{
		bind("↑↓", "choose", "", do(func() { l.move(1) }), "down", "ctrl+n", "tab"),
		bind("up", "", "", do(func() { l.move(-1) }), "up", "ctrl+p", "shift+tab"),
		bind("pgdown", "", "", do(func() { l.scroll(l.area.H) })),
		bind("pgup", "", "", do(func() { l.scroll(-l.area.H) })),
		bind("enter", "go", "", p.pick, "enter", "ctrl+j"),
		bind("esc", "cancel", "", do(func() { p.dialog = nil })),
	}
}

func (p *picker) pick() tea.Cmd {
	if p.list.current().key == "" {
		return nil
	}
	p.dialog = nil
	if root, name, elsewhere := strings.Cut(p.list.key, "\x00"); elsewhere {
		return p.enterAt(root, arriveAt(name))
	}
	p.chosen(p.list.key)
	return nil
}

func (p *picker) draw(body canvas.Area) {
	if p.offered != p.doc {
		p.offer()
	}
	t, a := p.theme, overlay(body, min(body.W, max(body.W*3/4, 100)), 26)
	field := t.frame(a.Sub(0, 0, a.W, 3), plain.Text(p.title), true)
	typed := []rune(p.input.Value() + " ")
	cursor := canvas.Width(string(typed[:p.input.Position()]))
	x := min(1, field.W-2-cursor)
	if field.Print(x, 0, plain.Text(string(typed))); len(typed) == 1 {
		field.Print(3, 0, faint.Text("type part of a name, or paste one from an error"))
	}
	field.Sub(x+cursor, 0, 1, 1).Restyle(func(canvas.Style) canvas.Style { return canvas.Style{Reverse: true} })

	p.list.rows = make([]row, len(p.matches))
	for i, found := range p.matches {
		p.list.rows[i] = row{key: found.key(), lazy: func() canvas.Text { return found.line(p.desk, textWidth(a.W)) }}
	}
	if len(p.matches) == 0 {
		p.list.rows = []row{{lines: []canvas.Text{faint.Text(p.doc.inWhatWasRead("Nothing matches"))}}}
	}
	p.list.draw(t, a.Sub(0, 3, a.W, a.H-3), nil, true)
	scroll := func(by layout.Point) { p.list.scroll(by.Y) }
	p.zones = append(p.zones,
		zone{area: body, scroll: scroll, press: do(func() { p.dialog = nil })},
		zone{area: p.list.area, scroll: scroll, click: func(_, y int) bool { p.list.click(y); return true }})
}

func (found match) line(d *desk, width int) canvas.Text {
	t := d.theme
	var text canvas.Text
	for i, letter := range found.address {
		style := plain
		if slices.Contains(found.hits, i) {
			style = accent
		} else if found.dim {
			style = faint
		}
		if last := len(text) - 1; last >= 0 && text[last].Style == style {
			text[last].Text += string(letter)
		} else {
			text = append(text, canvas.Span{Text: string(letter), Style: style})
		}
	}
	aside := faint.Text(t.lastFolders(d.doc.table.Name(found.root), max(width/2, width-text.Width()-2)))
	if found.node != nil {
		aside = faint.Text(kindName(found.node.Kind))
	}
	if found.cycle > 0 {
		aside = t.badges([]int{found.cycle}).Join(aside)
	}
	return t.spread(text, aside, width)
}

func kindName(kind graph.NodeKind) string {
	if kind == graph.ModuleStart || kind == graph.ModuleEnd {
		return "module"
	}
	return string(kind)
}
