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

// flat has 31 resources in ten files, each with few neighbours, and one module.
const flat = "testdata/flat"

func TestGoldenOutline(t *testing.T) {
	root := checktest.Open(flat, check.Options{})
	for name, session := range map[string]Session{"outline": {}, "outline-ascii": {ASCII: true}} {
		var got strings.Builder
		for _, keys := range []string{"", "/ mq_broker enter", "/ mq_broker enter right up right", "/ mq_broker enter left left", "end space", "/ vpc enter W record enter"} {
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
	coloured := drive(root, 80, 24, Session{}).keys("/ mq_broker enter right up").View()
	testkit.Golden(t, "testdata/outline-colour.golden", strings.ReplaceAll(coloured, "\x1b", "␛")+"\n")
}

func TestTheShapesComeRoundWithTheSelection(t *testing.T) {
	d := drive(checktest.Open(flat, check.Options{}), 80, 24, Session{}).keys("/ mq_broker enter")
	for _, name := range []string{"outline", "boxes", "matrix", "outline"} {
		if d.shows(t, "· "+name); d.at.graph.selected != "aws_mq_broker.publishing" {
			t.Errorf("the %s selected %q", name, d.at.graph.selected)
		}
		d.keys("s")
	}
}

func TestAWalkAlongTheArrowsAndBack(t *testing.T) {
	d := drive(checktest.Open(flat, check.Options{}), 80, 24, Session{}).keys("/ metric_alarm enter").as(asOutline)
	for _, step := range [][2]string{
		{"right up right", "aws_mq_broker.publishing"}, // out of the module
		{"up right", "aws_security_group.broker"},
		{"up right", "aws_vpc.main"},
		{"left left", "aws_mq_broker.publishing"},
		{"left", "module.alarms.aws_cloudwatch_metric_alarm.queue"},
	} {
		if d.keys(step[0]).shows(t, "· outline"); d.at.graph.selected != step[1] {
			t.Fatalf("%q led to %q:\n%s", step[0], d.at.graph.selected, d.screen())
		}
	}
}

func TestTheKeysOfABoxWorkOnANeighbour(t *testing.T) {
	d := drive(checktest.Open(flat, check.Options{}), 100, 30, Session{}).keys("/ route53 enter right up")
	d.shows(t, "broker.tf:11", "e edit")
	d.keys("i").shows(t, "aws_mq_broker.publishing reaches 3 resources")
	d.keys("esc w vpc enter").shows(t, "aws_mq_broker.publishing waits for aws_vpc.main")
}

func TestTheMouseInTheOutline(t *testing.T) {
	d := drive(checktest.Open(flat, check.Options{}), 100, 30, Session{}).keys("/ route53 enter")
	d.clickOn(t, "▶ aws_subnet.private")
	if d.clickOn(t, "▶ aws_subnet.private"); d.at.graph.selected != "aws_subnet.private" {
		t.Errorf("selected %q:\n%s", d.at.graph.selected, d.screen())
	}
	d.clickOn(t, "▾ network.tf")
	d.clickOn(t, "▾ network.tf")
	d.shows(t, "▸ network.tf", "── broker.tf")
}

func TestASparseRootWithACycleOpensItsOutlineThere(t *testing.T) {
	text := "resource \"a_b\" \"x\" {\n  c = a_b.y.id\n}\nresource \"a_b\" \"y\" {\n  c = a_b.x.id\n}\n"
	for i := range 60 {
		text = fmt.Sprintf("resource \"a_b\" \"r%d\" {}\n", i) + text
	}
	drive(checktest.Open(configuration(t, text), check.Options{}), 80, 24, Session{}).keys("2").shows(t, "· outline", "┃ ① a_b.", "✂")
}

func TestACycleOpensAtItsTitleHoweverLongTheNames(t *testing.T) {
	long := strings.Repeat("very_long_name_", 12)
	dir := configuration(t, fmt.Sprintf("resource \"a_b\" \"%[1]sx\" {\n  c = a_b.%[1]sy.id\n}\nresource \"a_b\" \"%[1]sy\" {\n  c = a_b.%[1]sx.id\n}\n", long))
	d := drive(checktest.Open(dir, check.Options{}), 80, 24, Session{})
	if first := strings.Split(d.screen(), "\n")[2]; !strings.Contains(first, "① ") {
		t.Errorf("the title is not first:\n%s", d.screen())
	}
	d.keys(strings.Repeat("down ", 20)).shows(t, "▌")
}
