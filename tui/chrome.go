package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The chrome is what stands around every screen: the header, the remarks and the footer.
type chrome struct{ *visit }

// draw makes the whole screen: header, body, remarks and footer.
func (c chrome) draw(screen canvas.Area) {
	c.lists = map[pane]*list{}
	c.drawHeader(screen.Row(0))
	var remarks []canvas.Text
	for _, text := range []canvas.Text{c.trouble(), c.notice} {
		if text != nil {
			lines := text.Wrap(screen.W - 2)
			remarks = append(remarks, lines[:min(len(lines), 3)]...)
		}
	}
	body := screen.Sub(0, 1, screen.W, screen.H-2-len(remarks))
	if c.doc == nil {
		text := c.loader.progress()
		if stage := c.loader.stage.Load(); stage != nil {
			text = text.Add(plain, " "+*stage)
		}
		body.Print((body.W-text.Width())/2, body.H/2, text)
	} else {
		c.screen().draw(body)
	}
	for i, line := range remarks {
		screen.Print(1, 1+body.H+i, line)
	}
	if c.dialog != nil {
		c.zones = nil
		c.dialog.draw(body)
	}
	if screen.H > 2 {
		c.drawFooter(screen.Row(screen.H - 1))
	}
}

// drawHeader gives up the names of the other screens, and then the folder's, before it cuts the verdict.
func (c chrome) drawHeader(a canvas.Area) {
	text := accent.Text(" tfknot ")
	if c.doc == nil {
		a.Print(0, 0, text)
		return
	}
	const leastName = 8
	tabs, tabsWidth := []tab{cyclesTab, graphTab, providersTab}, 0
	status := faint.Text(c.theme.dot + c.doc.Engine.Title() + c.theme.dot).Join(c.verdict())
	if c.doc.IsEstate() {
		tabs, status = slices.Insert(tabs, 0, rootsTab), faint.Text(c.theme.dot).Join(c.verdict())
	}
	for _, s := range tabs {
		tabsWidth += len(tabNames[s]) + 2
	}
	x, crowded := a.W, a.W < text.Width()+leastName+status.Width()+1+tabsWidth
	for _, s := range slices.Backward(tabs) {
		name := tabNames[s]
		if crowded && s != c.at.tab {
			name = name[:1]
		}
		tab := faint.Text(" " + name + " ")
		if s == c.at.tab {
			tab = accent.Text("[" + name + "]")
		}
		x -= tab.Width()
		a.Print(x, 0, tab)
		c.button(a.Sub(x, 0, tab.Width(), 1), func() tea.Cmd { c.show(s); return nil })
	}
	if c.loader.running && c.loader.ticks > 0 {
		status = status.Add(plain, " ").Join(c.loader.progress())
	}
	name := bold.Text(c.doc.title).Fit(max(x-text.Width()-status.Width()-1, leastName/2), c.theme.ellipsis)
	a.Print(0, 0, text.Join(name).Join(status).Fit(x-1, c.theme.ellipsis))
}

// verdict never says "no cycles" of a root that was not read in full.
func (c chrome) verdict() canvas.Text {
	certain := len(slices.DeleteFunc(slices.Clone(c.doc.Cycles), func(cycle *result.Cycle) bool { return !cycle.Certain }))
	var text canvas.Text
	switch {
	case c.doc.Verdict == result.Failed || c.loader.broken != nil:
		return bad.Text("unreadable")
	case c.doc.IsEstate():
		text = c.doc.rootsVerdict()
	case certain > 0:
		text = bad.Text(result.Count(certain, "cycle"))
	case len(c.doc.Cycles) > 0:
		text = caution.Text(result.Count(len(c.doc.Cycles), "possible cycle"))
	case c.doc.Verdict == result.Incomplete:
		text = caution.Text("incomplete")
	default:
		text = good.Text("no cycles")
	}
	if n := len(c.doc.Findings); n > 0 {
		text = text.Add(faint, ", ").Add(caution, result.Count(n, "finding"))
	}
	return text
}

// trouble says why the view is older than the files, if it is.
func (c chrome) trouble() canvas.Text {
	if c.loader.broken == nil {
		return nil
	}
	diagnostics := c.loader.broken.Diagnostics
	d := diagnostics[slices.IndexFunc(diagnostics, func(d result.Diagnostic) bool { return d.Severity == result.Error })]
	return bad.Text(c.theme.cross+" "+d.Where()+d.Summary+".").Add(plain, " Showing the last good view.")
}

// drawFooter lists as many of the keys that work here as fit, the pinned ones for certain.
func (c chrome) drawFooter(a canvas.Area) {
	taken := map[string]bool{}
	actions := slices.DeleteFunc(c.actions(), func(a action) bool {
		hidden := a.hint == "" || taken[a.Keys()[0]]
		taken[a.Keys()[0]] = true
		return hidden
	})
	hint := func(a action) canvas.Text {
		return accent.Text(c.theme.keyName(a.Help().Key)).Add(faint, " "+a.hint)
	}
	room := a.W
	for _, action := range actions {
		if action.pinned {
			room -= hint(action).Width() + 2
		}
	}
	x := 1
	for _, action := range actions {
		text := hint(action)
		if !action.pinned {
			if room -= text.Width() + 2; room < 0 {
				continue
			}
		}
		c.button(a.Sub(x, 0, text.Width(), 1), action.run)
		x = a.Print(x, 0, text) + 2
	}
}

// overlay greys out the body, and returns a blank area a little above its middle.
func overlay(body canvas.Area, width, height int) canvas.Area {
	body.Restyle(func(canvas.Style) canvas.Style { return faint })
	height = min(height, body.H)
	a := body.Sub((body.W-width)/2, (body.H-height)/3, width, height)
	a.Clear()
	return a
}
