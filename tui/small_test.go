package tui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestTheFirstScreenHasTheCauseTheLineAndTheFix(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/field") {
		root := checktest.Open(c.Dir, check.Options{Options: config.Options{Engine: config.Tofu}})
		if len(root.Cycles) == 0 {
			continue
		}
		t.Run(filepath.Base(c.Dir), func(t *testing.T) {
			d := drive(root, 80, 24, Session{})
			cycle := d.doc.cycles[0]
			// Wrapping may break a name, so spaces and frames do not count.
			bare := strings.NewReplacer(" ", "", "\n", "", "│", "", "┃", "").Replace
			if cause := cycle.Title.Plain() + cycle.Explanation.Plain(); !strings.Contains(bare(d.screen()), bare(cause)) {
				t.Errorf("the cause is not all there:\n%s", d.screen())
			}
			d.shows(t, "Fix 1 (")
			if at := cycle.Loop[0].Range; at != nil {
				d.shows(t, fmt.Sprintf("%d  ", at.Line), at.String())
			}
		})
	}
}

func TestZoomGivesOneListTheWindow(t *testing.T) {
	d := drive(checktest.Open(platform, check.Options{}), 80, 24, Session{}).keys("2 tab tab z")
	if d.shows(t, "Needed by"); strings.Contains(d.screen(), "Waits for") || strings.Contains(d.screen(), "matrix") {
		t.Errorf("other panes are left:\n%s", d.screen())
	}
}

func TestAShortenedPathSaysWhoseCodeItIs(t *testing.T) {
	const dir = ".terraform/modules/cluster/modules/managed-node-group"
	d := drive(checktest.Open(testkit.Write(t, t.TempDir(), map[string]string{
		"main.tf":                         "module \"cluster\" {\n  source = \"acme/cluster/aws//modules/managed-node-group\"\n}\n",
		".terraform/modules/modules.json": `{"Modules": [{"Key": "cluster", "Source": "registry.terraform.io/acme/cluster/aws//modules/managed-node-group", "Version": "1.0.0", "Dir": "` + dir + `"}]}`,
		dir + "/main.tf":                  "resource \"x_a\" \"a\" {\n  b = x_b.b.id\n}\nresource \"x_b\" \"b\" {\n  a = x_a.a.id\n}\n",
	}), check.Options{}), 80, 24, Session{})
	d.shows(t, "installed …/managed-node-group/main.tf:", "not your code")
	d.keys("i").shows(t, "installed …/main.tf:")
}
