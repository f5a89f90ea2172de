package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The targetsScreen lists the accounts and regions that a repository deploys to, and the roots that use one of them.
type targetsScreen struct{ *desk }

func (v *targetsScreen) draw(a canvas.Area) {
	t, targets := v.theme, v.doc.targets
	if len(targets) == 0 {
		t.frame(a, plain.Text("Providers"), true).Print(1, 0, faint.Text("No provider with settings is in what was read."))
		return
	}
	table, below := v.splitTable(a, len(targets))
	if below.H == 0 && v.focused() == inUsers {
		table, below = below, table
	}
	cs, rows := v.table(textWidth(a.W))
	l := v.list(inProviders, rows, func() { v.at.spots[inUsers] = spot{} })
	l.head = cs.head(t)
	if table.H > 0 {
		v.drawList(inProviders, table, plain.Text("Where the roots deploy"))
		notes := []canvas.Text{faint.Text(story.NotKnown + " is not known from the files")}
		if unread := v.doc.table.Incomplete + v.doc.table.Failed; unread > 0 {
			notes = append(notes, caution.Text(result.Plural(unread, "root was", "roots were")+" not read in full"))
		}
		t.caption(table, t.notes(notes, table.W-4))
	}
	shown := targets[l.index]
	v.list(inUsers, v.uses(shown, textWidth(a.W)), nil).shy = true
	if below.H > 0 {
		v.drawList(inUsers, below, plain.Text(placeName(shown.Place)).Add(faint, t.dot+result.Count(shown.Roots, "root")))
		if shown.Account == story.NotKnown {
			t.caption(below, faint.Text("The files do not give the account: credentials or a run's inputs choose it"))
		}
	}
}

func (v *targetsScreen) table(room int) (columns, []row) {
	const account, roots, resources = 1, 3, 4
	cs := columns{{title: "PROVIDER"}, {title: "ACCOUNT"}, {title: "REGION"}, {title: "ROOTS", numeric: true}, {title: "RESOURCES", numeric: true}}
	rows := make([]row, len(v.doc.targets))
	for i, target := range v.doc.targets {
		cs.widen(target.Provider, target.Account, target.Region, "", "")
		rows[i] = row{key: fmt.Sprint(target.Place), lazy: func() canvas.Text {
			return cs.line(v.theme, plain.Text(target.Provider), plain.Text(target.Account), canvas.Style{Fg: olive}.Text(target.Region),
				number(target.Roots), number(target.Resources))
		}}
	}
	cs.drop(resources, room)
	cs.narrow(account, 14, room)
	cs.drop(roots, room)
	return cs, rows
}

// uses lists the provider configurations that lead to a target. Each opens in its root.
func (v *targetsScreen) uses(target story.Target, room int) []row {
	cs, rows := columns{{}, {}, {numeric: true}}, make([]row, len(target.Uses))
	for i, use := range target.Uses {
		root, name, count := v.doc.table.Name(use.Dir), strings.TrimPrefix(use.Provider.Address, "provider."), result.Count(use.Resources, "resource")
		cs.widen(root, name, count)
		rows[i] = row{
			key: use.Dir + " " + name, opens: "go into this root",
			lazy: func() canvas.Text { return cs.line(v.theme, plain.Text(root), plain.Text(name), faint.Text(count)) },
			open: func() tea.Cmd {
				return v.enterAt(use.Dir, func(d *desk) { d.at.tab, d.at.spots[inProviders].key = providersTab, use.Provider.Address })
			},
		}
	}
	cs.narrow(1, 16, room)
	cs.narrow(0, 16, room)
	return rows
}

func (v *targetsScreen) actions() []action {
	return slices.Concat(v.lists[v.focused()].actions("move"), v.current().actions(), v.sideActions())
}

func (v *targetsScreen) copy(s *sheet) string {
	cs, rows := v.table(1 << 16)
	s.verbatim(0, cs.head(v.theme))
	for _, r := range rows {
		s.verbatim(0, r.lazy())
	}
	return "the table"
}
