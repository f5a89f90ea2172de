package view_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/view"
)

// Among blocks of one module, only a cycle puts a mark above the diagonal, and the first such mark is its cut.
func TestMarksLieBelowTheDiagonal(t *testing.T) {
	eachCase(t, func(t *testing.T, root *result.Root, atlas *view.Atlas) {
		if len(atlas.Modules) > 1 {
			return
		}
		m := atlas.View(view.Options{Open: view.EveryModule, Values: true}).Level(atlas.Root, nil).Matrix()
		for row := range m.Rows {
			for _, c := range m.Cells(row) {
				if c.Column > row && !c.Cut && (c.Cycle == 0 || len(root.Cycles[c.Cycle-1].Cut) > 0) {
					t.Errorf("%s comes before %s", c.From.Address(), c.To.Address())
				}
			}
		}
	})
}

func TestACellCountsItsReferencesThroughValues(t *testing.T) {
	atlas := view.New(checktest.Open(testkit.Write(t, t.TempDir(), map[string]string{"main.tf": `
resource "x_a" "a" {
  one = x_b.b.id
  two = local.both
}
resource "x_b" "b" {}
resource "x_c" "c" { b = x_b.b.id }
locals { both = [x_b.b.id, x_c.c.id] }
`}), check.Options{}).Part.(*result.Root))
	m := atlas.View(view.Options{Open: view.EveryModule}).Level(atlas.Root, nil).Matrix()
	var got []string
	for row, r := range m.Rows {
		line := r.Address()
		for _, c := range m.Cells(row) {
			line += fmt.Sprintf(" %d:%d", c.Column, len(c.References))
		}
		got = append(got, line)
	}
	if want := []string{"x_b.b", "x_c.c 0:1", "x_a.a 0:2 1:1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFocusFoldsUntilItFits(t *testing.T) {
	var calls, blocks strings.Builder
	for i := range 12 {
		fmt.Fprintf(&calls, "module \"m%d\" {\n  source = \"./m\"\n  in = var.in\n}\n", i)
	}
	for i := range 70 {
		fmt.Fprintf(&blocks, "resource \"x_a\" \"r%d\" { in = var.in }\n", i)
	}
	const variable = "variable \"in\" {}\n"
	root := checktest.Open(testkit.Write(t, t.TempDir(), map[string]string{"main.tf": variable + calls.String(), "m/main.tf": variable + blocks.String()}), check.Options{}).Part.(*result.Root)
	for _, c := range []struct {
		view.SketchOptions
		boxes int
		hint  string
	}{
		{view.SketchOptions{Focus: "var.in"}, 1 + 12, "modules are folded"},
		{view.SketchOptions{Focus: "module.m0.var.in"}, 2, "share a box"},
		{view.SketchOptions{Focus: "var.in", View: view.AllView}, 1 + 12 + 12*70, "Narrow it"},
		{view.SketchOptions{Focus: "var.in", View: view.AllView, Depth: 1}, 1 + 12*70, "Narrow it"},
	} {
		s, err := view.NewSketch(root, c.SketchOptions)
		if testkit.Must(t, err); len(s.Boxes) != c.boxes || !strings.Contains(s.Hint(), c.hint) {
			t.Errorf("%v has %d boxes, and says %q", c.SketchOptions, len(s.Boxes), s.Hint())
		}
	}
}

func TestAbridge(t *testing.T) {
	for _, c := range []struct {
		name   string
		width  int
		others []string
		want   string
	}{
		{"module.app.aws_instance.web", 27, nil, "module.app.aws_instance.web"},
		{"agents.of.the.build.servers.tf", 12, nil, "agents.of.t…"},
		{"module.app.aws_instance.web", 26, nil, "app.aws_instance.web"},
		{"google_storage_bucket_object.providers", 24, nil, "…bucket_object.providers"},
		{"module.outer.module.inner.aws_iam_role.this", 17, nil, "…inner.…role.this"},
		{"account_provisioning_framework", 19, nil, "…provisio…framework"},
		{"aws_iam_role_policy.this", 17, []string{"aws_sns_role_policy.this"}, "…iam_…policy.this"},
		{"blue_cluster_nodes", 14, []string{"green_cluster_nodes"}, "blue_…nodes"},
		{`aws_instance.web["a.b"] (destroy)`, 22, nil, `…web["a.b"] (destroy)`},
		{"local.日本語の名前", 9, nil, "…日本語…"},
		{"aws_instance.web", 0, nil, ""},
		{"", -1, nil, ""},
		{".", -1, []string{""}, ""},
		{"module.", 3, nil, "…"},
	} {
		if got := view.Abridge(c.name, c.width, "…", c.others...); got != c.want {
			t.Errorf("%s in %d: got %s, want %s", c.name, c.width, got, c.want)
		}
	}
}
