package tui

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
)

func loadRoots(_ context.Context, request query.Request) *query.Subject {
	if request.Entered {
		return checktest.Analyze(check.AsMember, request.Dir, check.Options{}).Subject()
	}
	return checktest.Analyze(check.AsEstate, request.Dir, check.Options{}).Subject()
}

func TestARepositoryOpensOnItsRoots(t *testing.T) {
	t.Chdir(testkit.Write(t, testkit.Copy(t, "../examples/estate"), map[string]string{"knotted/main.tf": "locals {\n  a = local.b\n  b = local.a\n}\n"}))
	d := drive(loadRoots(t.Context(), query.Request{Dir: "."}), 140, 40, Session{Dir: ".", Load: loadRoots})
	d.shows(t, "3 cycles", "[0 Roots]")
	d.keys("1").shows(t, "aws_vpc_security_group_ingress_rule.from_app", "Inside roots")
	d.keys("2").shows(t, "live/network ✓", "knotted ✗")
	d.keys("s").shows(t, "matrix", "live/network ✓")
	d.keys("/ live/network enter enter").shows(t, "aws_vpc.main", "0 to roots")
	d.keys("0 1 n n").shows(t, "Press enter to go into this root.")
	d.keys("enter").shows(t, "local.a", "0 to roots")
	d.keys("0 N a y").shows(t, "The cycle is gone.", "2 cycles")
}

func TestEveryKeyInEveryViewWithARootAtTheTop(t *testing.T) {
	waitingFor := func(dir string) string { return fmt.Sprintf("dependencies {\n  paths = [%q]\n}\n", dir) }
	for name, files := range map[string]map[string]string{
		"apart": {"main.tf": "", "a/main.tf": "", "module./main.tf": ""},
		"in a cycle": {
			"terragrunt.hcl": waitingFor("a"), "a/terragrunt.hcl": waitingFor(".."), "b/terragrunt.hcl": waitingFor(".."),
			"main.tf": "", "a/main.tf": "", "b/main.tf": "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(testkit.Write(t, t.TempDir(), files))
			session := Session{Dir: ".", Load: loadRoots}
			roots := loadRoots(t.Context(), query.Request{Dir: "."})
			if d := drive(roots, 80, 24, session).keys("2").as(asMatrix); !topRow.MatchString(d.screen()) {
				t.Errorf("the root at the top has no name:\n%s", d.screen())
			}
			for _, view := range []string{"0", "3", "3 enter", "1", "2", "2 t", "2 s", "2 s t", "2 s end", "2 / . enter"} {
				for _, key := range slices.Compact(slices.Clone(harmlessKeys)) {
					d := drive(roots, 60, 24, session).keys(view + " " + key)
					for _, size := range [][2]int{{1, 1}, {8, 5}, {24, 8}, {40, 13}} {
						d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
						d.fillsWindow(t)
					}
				}
			}
		})
	}
}

// topRow is the name of the root at the top, with its verdict.
var topRow = regexp.MustCompile(` \. [✓✗]`)

func TestAWarningIsOnTheFirstScreen(t *testing.T) {
	drive(checktest.Open(shop, check.Options{}), 80, 24, Session{Warning: "Left half done."}).shows(t, "Left half done.")
}
