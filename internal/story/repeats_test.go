package story

import (
	"testing"

	"github.com/tfknot/tfknot/internal/result"
)

func TestWarningsThatDifferOnlyInNamesAreOneKind(t *testing.T) {
	root := &result.Root{}
	warn := func(kind, summary string) {
		d := result.Diagnostic{Severity: result.Warning, Kind: kind, Summary: summary, File: "main.tf"}
		root.Diagnostics = append(root.Diagnostics, d)
	}
	warn("not fetched", "Cannot fetch module.a")
	warn("not fetched", "Cannot fetch module.a and module.b")
	warn("not fetched", "Cannot fetch module.a, module.b and 7 more")
	warn("not fetched", "Cannot fetch module.a, module.b and module.c.module.d")
	warn("undeclared", "module.a is not declared")
	told := Of(&result.Report{Roots: []*result.Root{root}}).FoldRepeats(func(Problem) bool { return false })
	if len(told) != 2 || len(told[0].like) != 3 {
		t.Errorf("got %d kinds, the first with %d more", len(told), len(told[0].like))
	}
}
