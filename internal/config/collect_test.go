package config

import (
	"slices"
	"testing"
)

// hcl's own list of variables is the measure, with a row for each kind of expression that has parts.
func TestRefsAreHCLsVariables(t *testing.T) {
	for _, source := range []string{
		`f(var.a, [var.b, (var.c)]...)`,
		`{ plain = var.a, (var.b) = 1, "${var.c}" = 2, var.d = 3, var = 4 }`,
		`"x${var.a}%{ if var.b }${var.c}%{ else }${var.d}%{ endif }"`,
		`"%{ for x in var.a }${x.y}${var.b}%{ endfor }"`,
		`!var.a ? -var.b + var.c : var.d`,
		`var.a[var.b].c[*].d[var.c]`,
		`f(var.a).b.*.c`,
		`{ for k, v in var.a : "${k.x}${var.b}" => [v.x, var.c]... if v.y == var.d }`,
		`[[for var in var.a : [for local in local.b : [var.c, local.d]]], var.e, local.f]`,
	} {
		f := parseFile("main.tf", []byte("locals {\n  it = "+source+"\n}\n"), false, nil)
		if len(f.diagnostics) > 0 {
			t.Fatal(f.diagnostics)
		}
		var got, want []int
		for _, ref := range f.Blocks[0].Refs {
			got = append(got, ref.Range.Byte)
		}
		for _, traversal := range f.Blocks[0].Arg("it").Expr.Variables() {
			want = append(want, traversal.SourceRange().Start.Byte)
		}
		if slices.Sort(want); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: references at %v, want %v", source, got, want)
		}
	}
}
