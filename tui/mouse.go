package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
)

type mouse struct {
	// buttons are the tabs and footer hints, as last drawn.
	buttons []button
	// grip is where the drawing is held, while it is dragged.
	grip *layout.Point
}

type button struct {
	area canvas.Area
	run  func() tea.Cmd
}

func (m *model) button(a canvas.Area, run func() tea.Cmd) {
	m.mouse.buttons = append(m.mouse.buttons, button{a, run})
}

var wheel = map[tea.MouseButton]layout.Point{
	tea.MouseButtonWheelUp: {Y: -3}, tea.MouseButtonWheelDown: {Y: 3},
	tea.MouseButtonWheelLeft: {X: -8}, tea.MouseButtonWheelRight: {X: 8},
}

func (m *model) point(msg tea.MouseMsg) tea.Cmd {
	switch grip := m.mouse.grip; {
	case msg.Action == tea.MouseActionRelease:
		m.mouse.grip = nil
	case msg.Action == tea.MouseActionMotion && grip != nil:
		m.pan(grip.X-msg.X, grip.Y-msg.Y)
		grip.X, grip.Y = msg.X, msg.Y
	case tea.MouseEvent(msg).IsWheel():
		m.turnWheel(msg.X, msg.Y, wheel[msg.Button])
	case msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft:
		m.notice = nil
		return m.click(msg.X, msg.Y)
	}
	return nil
}

func (m *model) turnWheel(x, y int, by layout.Point) {
	switch {
	case m.question != nil:
		m.question.list.scroll(by.Y)
	case m.picker != nil:
		m.picker.list.scroll(by.Y)
	case m.explorer.area.Contains(x, y):
		m.pan(by.X, by.Y)
	case m.source.area.Contains(x, y):
		m.source.scrolled += by.Y
	default:
		for p, l := range m.lists {
			if l.area.Contains(x, y) {
				m.steer(p, func() { l.scroll(by.Y) })
			}
		}
	}
}

func (m *model) click(x, y int) tea.Cmd {
	for _, b := range m.mouse.buttons {
		if b.area.Contains(x, y) && (y > 0 || (m.picker == nil && m.question == nil)) {
			return b.run()
		}
	}
	enter := tea.KeyMsg{Type: tea.KeyEnter}
	switch {
	case m.question != nil:
	case m.picker != nil && m.picker.list.area.Contains(x, y):
		m.picker.list.click(y)
		m.pick()
	case m.picker != nil:
		m.picker = nil
	case m.explorer.area.Contains(x, y):
		m.mouse.grip = &layout.Point{X: x, Y: y}
		if m.clickDrawing(x, y) {
			return m.press(enter)
		}
	default:
		for p, l := range m.lists {
			if l.area.Contains(x, y) {
				again := false
				m.steer(p, func() { again = l.click(y) && m.focused() == p })
				if m.focusOn(p); again {
					return m.press(enter)
				}
			}
		}
	}
	return nil
}
