package engineio

import "testing"

func TestMoves(t *testing.T) {
	moves := Moves{
		{From: "a.second", To: "a.third"},
		{From: "a.first", To: "a.second"},
		{From: "a.one", To: `a.many["x"]`},
		{From: "module.old", To: "module.new"},
		{From: "module.single", To: "module.counted[0]"},
		{In: "module.new", From: "a.inner[0]", To: "module.deep.a.inner"},
		{From: "a.ping", To: "a.pong"},
		{From: "a.pong", To: "a.ping"},
	}
	for from, want := range map[string]string{
		"a.first[2]":                  "a.third[2]",
		"a.firstborn":                 "a.firstborn",
		"module.m.a.first":            "module.m.a.first",
		"a.one":                       `a.many["x"]`,
		"a.one[1]":                    "a.one[1]",
		`module.old["eu"].a.inner[0]`: `module.new["eu"].module.deep.a.inner`,
		"module.single.a.b":           "module.counted[0].a.b",
		"module.single[1].a.b":        "module.single[1].a.b",
		"a.ping":                      "a.ping",
	} {
		a, _ := parseAddress(from)
		if got := moves.Apply(a).String(); got != want {
			t.Errorf("%s moves to %s, want %s", from, got, want)
		}
	}
}
