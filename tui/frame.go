package tui

import (
	"fmt"
	"path/filepath"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// wide is the width from which the source stands beside the text that it goes with, and not below.
const wide = 140

// tall is the height from which a blank line can be spared before a loop.
const tall = 30

// draw makes the whole screen: header, body, remarks and footer.
func (m *model) draw() canvas.Area {
	m.cells = m.cells.Reset(m.width, m.height)
	screen := m.cells
	m.lists, m.mouse.buttons, m.explorer.area = map[pane]*list{}, nil, canvas.Area{}
	m.source.area = canvas.Area{}
	m.drawHeader(screen.Row(0))
	var remarks []canvas.Text
	for _, text := range []canvas.Text{m.trouble(), m.notice} {
		if text != nil {
			lines := text.Wrap(screen.W - 2)
			remarks = append(remarks, lines[:min(len(lines), 3)]...)
		}
	}
	body := screen.Sub(0, 1, screen.W, screen.H-2-len(remarks))
	switch {
	case m.doc == nil:
		text := m.progress()
		if stage := m.loader.stage.Load(); stage != nil {
			text = text.Add(plain, " "+*stage)
		}
		body.Print((body.W-text.Width())/2, body.H/2, text)
	case m.at.page != nil:
		m.drawPage(body)
	case m.at.screen == cyclesScreen:
		m.drawCycles(body)
	case m.at.screen == graphScreen:
		m.drawGraph(body)
	default:
		m.drawProviders(body)
	}
	for i, line := range remarks {
		screen.Print(1, 1+body.H+i, line)
	}
	if m.picker != nil {
		m.picker.draw(m.theme, body)
	}
	if m.question != nil {
		m.drawQuestion(body)
	}
	if screen.H > 2 {
		m.drawFooter(screen.Row(screen.H - 1))
	}
	return screen
}

func (m *model) progress() canvas.Text {
	text := accent.Text(m.theme.spinner[m.loader.ticks%len(m.theme.spinner)])
	if m.loader.ticks >= 10 {
		text = text.Add(faint, fmt.Sprintf(" %d s", m.loader.ticks/10))
	}
	return text
}

// drawHeader gives up the names of the other screens, and then the folder's, before it cuts the verdict.
func (m *model) drawHeader(a canvas.Area) {
	text := accent.Text(" tfknot ")
	if m.doc == nil {
		a.Print(0, 0, text)
		return
	}
	const tabsWidth, leastName = 33, 8
	status := faint.Text(m.theme.dot + m.doc.Engine.Title() + m.theme.dot).Join(m.verdict())
	x, crowded := a.W, a.W < text.Width()+leastName+status.Width()+1+tabsWidth
	for s := providersScreen; s >= cyclesScreen; s-- {
		name := fmt.Sprintf("%d %s", s+1, screenNames[s])
		if crowded && s != m.at.screen {
			name = name[:1]
		}
		tab := faint.Text(" " + name + " ")
		if s == m.at.screen {
			tab = accent.Text("[" + name + "]")
		}
		x -= tab.Width()
		a.Print(x, 0, tab)
		m.button(a.Sub(x, 0, tab.Width(), 1), func() tea.Cmd { m.show(s); return nil })
	}
	if m.loader.running && m.loader.ticks > 0 {
		status = status.Add(plain, " ").Join(m.progress())
	}
	name := bold.Text(filepath.Base(m.doc.Path)).Fit(max(x-text.Width()-status.Width()-1, leastName/2), m.theme.ellipsis)
	a.Print(0, 0, text.Join(name).Join(status).Fit(x-1, m.theme.ellipsis))
}

// verdict never says "no cycles" of a root that was not read in full.
func (m *model) verdict() canvas.Text {
	certain := len(slices.DeleteFunc(slices.Clone(m.doc.Cycles), func(c *result.Cycle) bool { return !c.Certain }))
	var text canvas.Text
	switch {
	case m.doc.Verdict == result.Failed || m.loader.broken != nil:
		return bad.Text("unreadable")
	case certain > 0:
		text = bad.Text(result.Plural(certain, "cycle", "cycles"))
	case len(m.doc.Cycles) > 0:
		text = caution.Text(result.Plural(len(m.doc.Cycles), "possible cycle", "possible cycles"))
	case m.doc.Verdict == result.Incomplete:
		text = caution.Text("incomplete")
	default:
		text = good.Text("no cycles")
	}
	if n := len(m.doc.Findings); n > 0 {
		text = text.Add(faint, ", ").Add(caution, result.Plural(n, "finding", "findings"))
	}
	return text
}

// trouble says why the view is older than the files, if it is.
func (m *model) trouble() canvas.Text {
	if m.loader.broken == nil {
		return nil
	}
	diagnostics := m.loader.broken.Diagnostics
	d := diagnostics[slices.IndexFunc(diagnostics, func(d result.Diagnostic) bool { return d.Severity == result.Error })]
	return bad.Text(m.theme.cross+" "+d.Where()+d.Summary+".").Add(plain, " Showing the last good view.")
}

// drawFooter lists as many of the keys that work here as fit, the pinned ones for certain.
func (m *model) drawFooter(a canvas.Area) {
	actions := slices.DeleteFunc(m.actions(), func(a action) bool { return a.hint == "" })
	hint := func(a action) canvas.Text {
		return accent.Text(m.theme.keyName(a.Help().Key)).Add(faint, " "+a.hint)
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
		m.button(a.Sub(x, 0, text.Width(), 1), action.run)
		x = a.Print(x, 0, text) + 2
	}
}

// splitSource parts an area into room for a list and room for the source that goes with it.
func (m *model) splitSource(a canvas.Area) (text, source canvas.Area) {
	switch {
	case m.zoomed || a.H < 12:
		return a, canvas.Area{}
	case m.width >= wide:
		w := a.W * 45 / 100
		return a.Sub(0, 0, a.W-w, a.H), a.Sub(a.W-w, 0, w, a.H)
	}
	h := max(5, (a.H-12)/2)
	return a.Sub(0, 0, a.W, a.H-h), a.Sub(0, a.H-h, a.W, h)
}

// splitSide parts an area into a sidebar and the rest. Where there is room for one only, the one with the keys has it.
func (m *model) splitSide(a canvas.Area, side pane, width int) (sidebar, rest canvas.Area) {
	if m.zoomed || a.W < 60 {
		width = 0
		if m.focused() == side {
			width = a.W
		}
	}
	return a.Sub(0, 0, width, a.H), a.Sub(width, 0, a.W-width, a.H)
}

// splitBrowser lays out a sidebar, the text of its entry, and the source.
func (m *model) splitBrowser(a canvas.Area, side pane, width int) (sidebar, text, source canvas.Area) {
	if m.width >= wide {
		sidebar, a = m.splitSide(a, side, width)
		text, source = m.splitSource(a)
	} else {
		a, source = m.splitSource(a)
		sidebar, text = m.splitSide(a, side, width)
	}
	return sidebar, text, source
}

// dialog greys out the body, and returns a blank area a little above its middle.
func dialog(body canvas.Area, width, height int) canvas.Area {
	body.Restyle(func(canvas.Style) canvas.Style { return faint })
	height = min(height, body.H)
	a := body.Sub((body.W-width)/2, (body.H-height)/3, width, height)
	a.Clear()
	return a
}

func (m *model) drawPage(a canvas.Area) {
	var source canvas.Area
	if m.at.page.sourced {
		a, source = m.splitSource(a)
	}
	l := m.list(pagePane, m.at.page.rows(textWidth(a.W)))
	l.draw(m.theme, a, plain.Text(m.at.page.title), true)
	m.drawSource(source, l.current())
}
