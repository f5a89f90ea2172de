package providers

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestStrandedObjectsAreKeptFirst(t *testing.T) {
	cases := testkit.Folder(t, testkit.Read(t, "testdata/stranded-moves.txtar"))
	for _, file := range must(filepath.Glob(cases + "/*/moves")) {
		dir, want := filepath.Dir(file), strings.TrimSpace(testkit.Read(t, file))
		t.Run(filepath.Base(dir), func(t *testing.T) {
			findings, _ := Findings(load(dir, config.Tofu))
			advice, sketch := findings[0].Advice.Plain(), strings.TrimSpace(findings[0].Sketch)
			keep, destroy := strings.Index(advice, "moved block"), strings.Index(advice, "Only if it is meant to be destroyed")
			if keep < 0 || destroy < keep || strings.Index(advice, "state rm") < destroy {
				t.Errorf("the advice does not keep the object first: %s", advice)
			}
			if want == "" {
				if strings.Contains(sketch, "moved") || strings.Contains(advice, "The files declare") {
					t.Errorf("a match is claimed: %s\n%s", advice, sketch)
				}
				return
			}
			if sketch != want {
				t.Fatalf("got\n%s\nwant\n%s", sketch, want)
			}
			if !strings.Contains(want, "NEW_NAME") {
				testkit.Write(t, dir, map[string]string{"moves.tf": sketch})
				expectFindings(t, load(dir, config.Tofu), nil)
			}
		})
	}
}
