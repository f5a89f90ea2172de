package tui

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestGoldenMatrix(t *testing.T) {
	root := checktest.Open(platform, check.Options{})
	for name, session := range map[string]Session{"matrix": {}, "matrix-ascii": {ASCII: true}} {
		var got strings.Builder
		for _, keys := range []string{"2", "2 x", "2 o left enter", "2 down space", "2 c", "2 down i", "2 tab z", "2 v end"} {
			d := driver{newModel(context.Background(), session, termenv.Ascii)}
			d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
			d.reload(root)
			got.WriteString(d.snapshot(keys))
			if strings.Contains(d.View(), "38;5;") || session.ASCII && strings.ContainsFunc(d.screen(), func(r rune) bool { return r > 127 }) {
				t.Errorf("after %q:\n%s", keys, d.View())
			}
		}
		testkit.Golden(t, "testdata/"+name+".golden", got.String())
	}
}

func TestTheGraphOpensAsWhatFits(t *testing.T) {
	drive(checktest.Open(shop, check.Options{}), 120, 40, Session{}).keys("2").shows(t, "· boxes")
	d := drive(checktest.Open(platform, check.Options{}), 80, 24, Session{}).keys("2")
	d.shows(t, "· matrix", "module.network waits for module.monitoring: depends_on")
	d.keys("down s").shows(t, "· outline")
	d.keys("s").shows(t, "· boxes")
	selected := d.at.graph.selected
	if d.keys("s").shows(t, "· matrix"); d.at.graph.selected != selected || selected == "module.network" {
		t.Errorf("the selection went from %s to %s", selected, d.at.graph.selected)
	}
}

func TestWhatIfInTheMatrix(t *testing.T) {
	d := drive(checktest.Open(platform, check.Options{}), 80, 24, Session{}).keys("2")
	d.keys("x").shows(t, "the cycle is gone", "✓", "✗ as if cut")
	d.keys("x").shows(t, "✂ cut here")
	d.keys("/ module.ingress enter left x").shows(t, "members are still in a cycle", "①")
	if d.keys("esc"); d.cuts.Cycle != nil {
		t.Errorf("esc left the cuts:\n%s", d.screen())
	}
}

func TestTheMouseInTheMatrix(t *testing.T) {
	d := drive(checktest.Open(platform, check.Options{}), 80, 24, Session{}).keys("2 home")
	d.clickOn(t, "✂")
	d.clickOn(t, "✂")
	d.shows(t, "References", "depends_on = [module.monitoring]")
	d.keys("esc")
	d.clickOn(t, "backups")
	d.clickOn(t, "backups")
	d.shows(t, "root › module.backups")
}

func TestTheMatrixScrollsUnderItsHeadings(t *testing.T) {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "resource \"a_b\" \"r%d\" {\n  c = [a_b.r1.id, a_b.r%d.id]\n}\n", i+2, i+1)
	}
	d := drive(checktest.Open(configuration(t, `resource "a_b" "r1" {}`+"\n"+text.String()), check.Options{}), 80, 24, Session{}).as(asMatrix)
	d.keys("end").shows(t, "300 301", "301   a_b.r301")
	d.keys("left left").shows(t, "  1   2   3", "301   a_b.r301", "a_b.r301 waits for a_b.r1: 1 reference")
	d.send(tea.MouseMsg{X: 60, Y: 10, Button: tea.MouseButtonWheelUp})
	if d.shows(t, "  1   2   3", "298   a_b.r298"); strings.Contains(d.screen(), "301   a_b.r301") {
		t.Errorf("the wheel did not scroll:\n%s", d.screen())
	}
}

func TestImpactInTheUI(t *testing.T) {
	d := drive(checktest.Open(platform, check.Options{}), 100, 30, Session{}).keys("/ module.budgets enter i")
	d.shows(t, "module.budgets reaches no resource.")
	d.keys("d").shows(t, "module.budgets waits for 1 resource in 1 module", "terraform_data.main")
	if d.keys("down enter"); d.at.graph.selected != "module.accounts.terraform_data.main" {
		t.Errorf("selected %q:\n%s", d.at.graph.selected, d.screen())
	}
}
