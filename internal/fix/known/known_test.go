package known_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/testkit"
)

// OpenTofu and Terraform plan after each recorded diff. A case whose name starts with "kept" has no edit that is right.
func TestFirstEdits(t *testing.T) {
	archives, err := filepath.Glob("testdata/*.txtar")
	testkit.Must(t, err)
	for _, archive := range archives {
		name := strings.TrimSuffix(filepath.Base(archive), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Folder(t, testkit.Read(t, archive))
			testkit.Must(t, os.Mkdir(filepath.Join(dir, ".git"), 0o700))
			opts := check.Options{FirstApply: true}
			if _, err := os.Stat(filepath.Join(dir, "live")); err == nil {
				dir = filepath.Join(dir, "live")
			} else if _, err := os.Stat(filepath.Join(dir, "plan.json")); err == nil {
				opts = check.Options{Stateful: check.Stateful{Plan: filepath.Join(dir, "plan.json")}}
			}
			findings := checktest.Root(t.Context(), dir, opts).Findings
			if len(findings) == 0 {
				t.Fatal("no finding")
			}
			fixes := findings[0].Fixes
			if isKept := strings.HasPrefix(name, "kept"); isKept != (len(fixes) == 0) {
				t.Fatalf("%d edits", len(fixes))
			} else if isKept {
				return
			}
			if fixes[0].Safe != (name == "aws-account-id-replaces-bucket") { // only there is every order kept, and every key
				t.Errorf("safe is %t", fixes[0].Safe)
			}
			testkit.Golden(t, "testdata/"+name+".diff", fixes[0].Title.Plain()+"\n"+*fixes[0].Diff)
		})
	}
}
