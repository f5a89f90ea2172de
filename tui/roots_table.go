package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The rootsScreen has a repository's roots as a table, and sums up the selected one.
type rootsScreen struct{ *desk }

// rowOf returns the table's row for a folder, or nil.
func (doc *document) rowOf(dir string) *story.RootRow {
	if at := slices.IndexFunc(doc.table.Rows, func(r story.RootRow) bool { return r.Dir == dir }); at >= 0 {
		return &doc.table.Rows[at]
	}
	return nil
}

// worstRoot returns the first root with a cycle, or else the first with errors, or else "".
func (doc *document) worstRoot() string {
	for _, verdict := range []result.Verdict{result.Cyclic, result.Failed} {
		if at := slices.IndexFunc(doc.table.Rows, func(r story.RootRow) bool { return r.Verdict == verdict }); at >= 0 {
			return doc.table.Rows[at].Dir
		}
	}
	return ""
}

// sharedCycle returns the cycle that a root has with others, or nil.
func (doc *document) sharedCycle(dir string) *result.Cycle {
	if numbers := doc.cyclesAt(dir); len(numbers) > 0 {
		return doc.cycles[numbers[0]-1]
	}
	return nil
}

func (v *rootsScreen) draw(a canvas.Area) {
	doc, t := v.doc, v.theme
	table, below := v.splitTable(a, len(doc.table.Rows))
	cs := v.columns(textWidth(table.W))
	rows := make([]row, len(doc.table.Rows))
	for i := range rows {
		r := &doc.table.Rows[i]
		rows[i] = row{key: r.Dir, node: doc.Graph.Lookup(r.Dir), lazy: func() canvas.Text {
			return cs.line(t, v.name(r, cs[0].width), resourceCount(r), plain.Text(r.ProvidersWithin(cs[2].width)),
				faint.Text(cmp.Or(r.State, story.NotKnown)), number(len(r.Needs)), number(len(r.NeededBy)))
		}}
	}
	l := v.list(inRoots, rows, nil)
	l.head = cs.head(t)
	title := result.Count(len(rows), "root")
	if doc.table.Prefix != "" {
		title += " in " + doc.table.Prefix
	}
	v.drawList(inRoots, table, plain.Text(title))
	t.caption(table, faint.Text(t.cross+" cycle or error"+t.dot+"? incomplete"+t.dot+t.warning+" finding"+t.dot+"in an order to apply"))
	if r := doc.rowOf(l.key); r != nil && below.H > 0 {
		s := v.sheet(textWidth(below.W))
		s.rootRow(r)
		(&list{rows: s.rows, spot: &spot{}}).draw(t, below, plain.Text(r.Name), false)
	}
}

// columns fits the table to a width. It keeps longest what tells the roots apart, and where they deploy.
func (v *rootsScreen) columns(room int) columns {
	const name, resources, providers, state, needs, neededBy = 0, 1, 2, 3, 4, 5
	cs := columns{
		{title: "  ROOT"}, {title: "RESOURCES", numeric: true}, {title: "PROVIDERS"},
		{title: "STATE"}, {title: "NEEDS", numeric: true}, {title: "NEEDED BY", numeric: true},
	}
	cs[name].width = len(cs[name].title) // it stays, even with no rows
	for _, r := range v.doc.table.Rows {
		cs.widen("  "+r.Name, "", r.ProvidersWithin(room), r.State, "", "")
	}
	longestName := cs[name].width
	cs.narrow(providers, 28, room)
	for _, i := range []int{state, needs, neededBy} {
		cs.drop(i, room)
	}
	cs.narrow(name, 38, room)
	cs.drop(resources, room)
	cs.narrow(providers, 16, room)
	cs.narrow(name, 28, room)
	cs.drop(providers, room)
	cs[name].width = min(cs[name].width+max(room-cs.width(), 0), longestName)
	cs.narrow(name, 4, room)
	return cs
}

// name is a root's verdict as a sign, and its name.
func (v *rootsScreen) name(r *story.RootRow, width int) canvas.Text {
	style, sign, _ := v.theme.standing(v.doc.rootAt(v.doc.Graph.Lookup(r.Dir)))
	switch {
	case r.Verdict == result.Cyclic:
		style, sign = bad, v.theme.cross
	case r.MayLoop:
		style, sign = caution, "?"
	case style == good && v.theme.ascii:
		sign = " "
	}
	return style.Text(sign+" ").Add(plain, v.theme.lastFolders(r.Name, width-2))
}

// lastFolders fits a path to a width by leaving out its first folders, so that all rows are cut in the same place.
func (t *theme) lastFolders(dir string, width int) string {
	short, rest := dir, dir
	for canvas.Width(short) > width && strings.Count(rest, "/") > 1 { // the last folder alone seldom tells roots apart
		_, rest, _ = strings.Cut(rest, "/")
		short = t.ellipsis + "/" + rest
	}
	return short
}

// resourceCount lets a count that is zero or not known recede.
func resourceCount(r *story.RootRow) canvas.Text {
	if r.Resources == 0 {
		return faint.Text(r.ResourceCount())
	}
	return plain.Text(r.ResourceCount())
}

// number lets a zero recede.
func number(n int) canvas.Text {
	if n == 0 {
		return faint.Text("0")
	}
	return plain.Text(strconv.Itoa(n))
}

// rootRow sums up a root: what is wrong with it, where it deploys, and its neighbours.
func (s *sheet) rootRow(r *story.RootRow) {
	doc := s.doc
	root := doc.rootAt(doc.Graph.Lookup(r.Dir))
	item := func(lead canvas.Text, title result.Prose) { s.add(row{lines: s.hang(lead, styled(title, plain))}) }
	for _, cycle := range root.Cycles {
		if cycle.TwinOf == nil {
			told, _ := localized(cycle)
			item(s.theme.severity(cycle.Severity()), told.Title)
		}
	}
	if cycle := doc.sharedCycle(r.Dir); cycle != nil {
		item(s.theme.badges(doc.cyclesAt(r.Dir)), cycle.Title)
	} else if len(root.Cycles) == 0 {
		item(nil, story.PartOf(root).Summary)
	}
	for _, gap := range story.Gaps(root) {
		item(nil, gap)
	}
	fact := func(label string, names []string) {
		if len(names) > 0 {
			s.add(row{lines: s.hang(faint.Text(label+spaces(11-len(label))), plain.Text(strings.Join(names, ", ")))})
		}
	}
	var places []string
	for _, target := range doc.targets {
		if slices.ContainsFunc(target.Uses, func(u story.Use) bool { return u.Dir == r.Dir }) {
			place := placeName(target.Place)
			if target.Region == story.NotKnown {
				place += " (region not known)"
			}
			places = append(places, place)
		}
	}
	short := func(dirs []string) (names []string) {
		for _, dir := range dirs {
			names = append(names, doc.table.Name(dir))
		}
		return names
	}
	fact("Deploys to", slices.Compact(places))
	fact("Needs", short(r.Needs))
	fact("Needed by", short(r.NeededBy))
	fact("State", []string{cmp.Or(r.State, "not known")})
	if len(doc.Gaps) > 0 {
		s.text(0, faint.Text("Not every dependency between roots is known. Press 1 for more."))
	}
	for _, f := range root.Findings {
		item(s.theme.severity(f.Severity), f.Title)
	}
}

// placeName leaves out what is not known.
func placeName(p story.Place) string {
	return strings.Join(slices.DeleteFunc([]string{p.Provider, p.Account, p.Region}, func(s string) bool { return s == "" || s == story.NotKnown }), " ")
}

func (v *rootsScreen) actions() []action {
	r := v.current()
	actions := v.lists[inRoots].actions("move")
	if root := v.doc.rootAt(r.node); root != nil {
		enter := func() tea.Cmd { return v.enterAt(r.key, nil) }
		if cycle := v.doc.sharedCycle(r.key); cycle != nil && len(root.Cycles) == 0 {
			actions = append(actions,
				bind("enter", "cycle", "read the cycle that this root has with others", do(func() { v.showProblem(cycle.ID) })),
				bind("→", "open", "go into this root", enter, "right", "l"))
		} else {
			actions = append(actions, bind("enter", "open", "go into this root, at its cycle if it has one (also →)", enter, "enter", "right", "l"))
		}
	}
	return append(actions, bind("3", "accounts", "", do(func() { v.show(providersTab) })))
}

func (v *rootsScreen) copy(s *sheet) string {
	s.verbatim(0, plain.Text(v.current().key))
	return v.current().key
}
