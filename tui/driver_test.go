package tui

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/tfknot/tfknot/internal/query"
)

const (
	example = "../examples/shop"
	// shop has one cycle, and a secret.
	shop = "testdata/shop"
	// platform has twelve modules, and a depends_on that closes a cycle through seven.
	platform = "testdata/platform"
	cases    = "../testdata/cases"
)

// A driver runs the model with no terminal, and finishes its background work before it returns.
type driver struct{ *model }

func drive(root *query.Subject, w, h int, session Session) driver {
	d := driver{newModel(context.Background(), session, termenv.ANSI256)}
	d.send(tea.WindowSizeMsg{Width: w, Height: h})
	d.reload(root)
	return d
}

func (d driver) reload(root *query.Subject) {
	d.send(event(func(m *model) tea.Cmd { return m.loader.loaded(m, newDocument(m.ctx, root)) }))
}

func (d driver) send(msg tea.Msg) {
	_, cmd := d.Update(msg)
	d.finish(cmd)
}

func (d driver) finish(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, each := range msg {
			d.finish(each)
		}
	case event:
		d.send(msg)
	}
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "shift+tab": tea.KeyShiftTab, "space": tea.KeySpace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
	"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "backspace": tea.KeyBackspace,
}

func keyMsg(name string) tea.KeyMsg {
	if kind, ok := namedKeys[name]; ok {
		return tea.KeyMsg{Type: kind}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// keys presses keys, given by name with spaces between. Any other word is typed.
func (d driver) keys(names string) driver {
	for name := range strings.FieldsSeq(names) {
		d.send(keyMsg(name))
	}
	return d
}

// as switches the graph to a shape.
func (d driver) as(wanted shape) driver {
	for d.keys("s"); d.graph.shape != wanted; {
		d.keys("s")
	}
	return d
}

func (d driver) boxes(t *testing.T) *boxesPane {
	t.Helper()
	boxes, drawn := d.graph.scene.figure.(*boxesPane)
	if !drawn {
		t.Fatalf("no boxes:\n%s", d.screen())
	}
	return boxes
}

func (d driver) screen() string { return ansi.Strip(d.View()) }

// snapshot presses keys, and returns them with the screen for a golden file.
func (d driver) snapshot(keys string) string {
	text := "# keys: " + keys + "\n"
	for line := range strings.Lines(d.keys(keys).screen()) {
		text += strings.TrimRight(line, " \n") + "\n"
	}
	return text
}

func (d driver) shows(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			t.Fatalf("%q is not on the screen:\n%s", text, d.screen())
		}
	}
}

func (d driver) fillsWindow(t *testing.T) {
	t.Helper()
	lines := strings.Split(d.View(), "\n")
	if len(lines) != d.height || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != d.width }) {
		t.Fatalf("the screen does not fill %dx%d:\n%s", d.width, d.height, d.screen())
	}
}

// clickOn clicks the first cell of a text on the screen.
func (d driver) clickOn(t *testing.T, text string) {
	t.Helper()
	d.shows(t, text)
	before, _, _ := strings.Cut(d.screen(), text)
	x, y := ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:]), strings.Count(before, "\n")
	d.send(tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonLeft})
	d.send(tea.MouseMsg{X: x, Y: y, Action: tea.MouseActionRelease})
}

// configuration writes a main.tf to a new folder.
func configuration(t testing.TB, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}
