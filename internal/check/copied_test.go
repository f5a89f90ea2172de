package check

import (
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestAnEditIsSafeBesideCopiedFilesOnlyIfThoseWereSeenToLeaveItAlone(t *testing.T) {
	const root = `locals {
  both = { early = "name", late = terraform_data.second.id }
}
resource "terraform_data" "second" { input = local.both.early }
resource "terraform_data" "other" { input = local.prefix }
`
	const prefix = "locals { prefix = \"p\" }\n"
	for name, c := range map[string]struct {
		files map[string]string
		safe  bool
	}{
		"they only declare":     {map[string]string{"common/locals.tf": prefix}, true},
		"they read the local":   {map[string]string{"common/locals.tf": prefix + "output \"o\" { value = local.both.late }\n"}, false},
		"an override reads it":  {map[string]string{"common/locals.tf": prefix, "common/app_override.tf": "resource \"terraform_data\" \"other\" { input = local.both.late }\n"}, false},
		"a resource reads it":   {map[string]string{"common/locals.tf": prefix, "shared/alarm.tf": "resource \"terraform_data\" \"alarm\" { input = local.both.late }\n"}, false},
		"one is not understood": {map[string]string{"common/locals.tf": prefix + "novelty \"n\" { value = local.both.late }\n"}, false},
		"a root has a namesake": {map[string]string{"common/locals.tf": prefix, "global/main.tf": "locals { both = 1 }\nresource \"terraform_data\" \"g\" { input = local.both }\n"}, true},
		"one is rendered there": {map[string]string{"common/locals.tf": prefix, "common/more.tf.j2": ""}, false},
		"one is rendered":       {map[string]string{"common/locals.tf": prefix, "app/more.tf.j2": ""}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["app/main.tf"] = root
			inRepository(t, testkit.Write(t, t.TempDir(), c.files))
			if fix := everything(t).Roots[0].Cycles[0].Fixes[0]; fix.Safe != c.safe || fix.Diff == nil {
				t.Errorf("safe is %t: %s", fix.Safe, fix.Effects)
			}
		})
	}
}
