package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// Both engines end in a cycle for each change that has an address here, and apply the others, but for the silenced one.
func TestBaseWarnsOfACycleOnReplace(t *testing.T) {
	block := func(name string, lines ...string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n}\n", name, strings.Join(lines, "\n"))
	}
	const (
		v1, v2   = `triggers_replace = 1`, `triggers_replace = 2`
		onA, onB = `depends_on = [terraform_data.a]`, `depends_on = [terraform_data.b]`
		last     = `lifecycle { create_before_destroy = true }`
		readsAll = `triggers_replace = terraform_data.a[*].id`
	)
	plain, flagged := block("a", v1)+block("b", v1, onA), block("a", v1)+block("b", v1, onA, last)
	for name, c := range map[string]struct{ before, after, want string }{
		"reversed, both replaced":      {plain, block("a", v2, onB) + block("b", v2), "a"},
		"reversed, silenced":           {plain, "# tfknot:ignore cycle-on-replace staged\n" + block("a", v2, onB) + block("b", v2), ""},
		"reversed, one replaced":       {plain, block("a", v2, onB) + block("b", v1), ""},
		"reversed, updated in place":   {plain, block("a", v1, "input = 1", onB) + block("b", v1, "input = 1"), ""},
		"reversed, same values":        {plain, "locals { v = 1 }\n" + block("a", "triggers_replace = local.v", onB) + block("b", v2), ""},
		"reversed, change ignored":     {plain, block("a", v2, onB, "lifecycle { ignore_changes = all }") + block("b", v2), ""},
		"dropped, both replaced":       {plain, block("a", v2) + block("b", v2), ""},
		"flag added, used one removed": {plain, block("b", v2, last), "b"},
		"flag kept, used one removed":  {flagged, block("b", v2, last), ""},
		"flagged user removed":         {flagged, block("a", v2), "a"},
		"flag added, instance removed": {block("a", "count = 2") + block("b", readsAll), block("a", "count = 1") + block("b", readsAll, last), "b"},
		"moved into its dependency": {
			block("a", v1, "count = 1") + block("b", v1, onA),
			block("a", v2, "count = 2") + "moved {\nfrom = terraform_data.b\nto = terraform_data.a[1]\n}\n", "a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			repo.Commit(map[string]string{"main.tf": c.before})
			repo.Write(map[string]string{"main.tf": c.after})
			base, err := FindBase(repo.Dir, "HEAD")
			testkit.Must(t, err)
			report, err := reported(t.Context(), Selection{Dirs: []string{repo.Dir}, Base: base}, Options{})
			testkit.Must(t, err)
			var got []string
			for _, f := range report.Roots[0].Findings {
				if f.Rule != "cycle-on-replace" || f.Status != result.New || f.Severity != result.Warning {
					t.Errorf("finding %+v", f)
				}
				got = append(got, strings.TrimPrefix(f.Address, "terraform_data."))
			}
			if report.Roots[0].Verdict != result.Acyclic || !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("%s with warnings for %v, want %q", report.Roots[0].Verdict, got, c.want)
			}
		})
	}
}
