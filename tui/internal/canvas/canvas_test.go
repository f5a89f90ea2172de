package canvas

import (
	"slices"
	"strings"
	"testing"

	"github.com/muesli/termenv"
)

func plain(s string) Text { return Style{}.Text(s) }

func painted(a Area) string { return NewPainter(termenv.Ascii).Paint(a) }

func TestPrint(t *testing.T) {
	for _, c := range []struct {
		name, under, text string
		x                 int
		want              string
	}{
		{"clipped on both sides", "", "abcdefgh", -1, "bcdefg"},
		{"wide characters", "", "a日本", 0, "a日本 "},
		{"a wide character cut by the right edge", "", "a日本語", 0, "a日本 "},
		{"a wide character cut by the left edge", "", "日本", -1, " 本   "},
		{"over half of a wide character", "日本語", "x", 3, "日 x語"},
		{"wide over wide, out of step", "日本語", "中", 1, " 中 語"},
		{"combining marks", "", "e\u0301x", 0, "e\u0301x    "},
		{"control characters", "", "\x1b[2J\u202e\xff", 0, "?[2J??"},
	} {
		a := New(6, 1)
		a.Print(0, 0, plain(c.under))
		a.Print(c.x, 0, plain(c.text))
		if got := painted(a); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFitShortenAndWrap(t *testing.T) {
	if got := plain("日本語です").Fit(6, "…").String(); got != "日本…" {
		t.Errorf("Fit gave %q", got)
	}
	if got := plain("module.network.aws_subnet.a").Shorten(13, "…").String(); got != "modu…subnet.a" {
		t.Errorf("Shorten gave %q", got)
	}
	var got []string
	for _, line := range plain("it waits for module.network.dns 日本語日本語").Wrap(10) {
		got = append(got, line.String())
	}
	if want := []string{"it waits", "for", "module.", "network.", "dns", "日本語日本", "語"}; !slices.Equal(got, want) {
		t.Errorf("Wrap gave %q", got)
	}
}

func TestWiresJoinOnlyWhereOneTurns(t *testing.T) {
	a := New(2, 1)
	w := NewWires(a)
	for x, second := range []Sides{Left | Right, Up | Right} {
		w.Add(x, 0, Up|Down, &Round, Style{})
		w.Add(x, 0, second, &Round, Style{})
	}
	if got := painted(a); got != "─├" {
		t.Errorf("got %q", got)
	}
}

func TestWithoutColourEmphasisStays(t *testing.T) {
	a := New(1, 1)
	a.Print(0, 0, Style{Fg: 33, Reverse: true}.Text("a"))
	if got := painted(a); got != "\x1b[7ma\x1b[0m" {
		t.Errorf("got %q", got)
	}
	if got := NewPainter(termenv.ANSI256).Paint(a); !strings.Contains(got, "38;5;33") {
		t.Errorf("got %q", got)
	}
}
