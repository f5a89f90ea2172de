package destroy_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

const refresh = "terraform_data.a: Refreshing state... [id=1]\n"

var (
	destroysAllRE = regexp.MustCompile(`(?m)^\(?(echo )?(terraform|tofu) (destroy|(plan|apply) .*-destroy)`)
	keyRE         = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)
)

// trimmed returns what people may leave of an engine's output, by name.
func trimmed(failure string) map[string]string {
	forms := map[string]string{
		"error alone":  failure,
		"changes cut":  refresh + failure,
		"totals kept":  refresh + "Plan: 2 to add, 0 to change, 2 to destroy.\n" + failure,
		"command kept": "$ terraform apply\n" + refresh + failure,
		"keys cut":     refresh + keyRE.ReplaceAllString(failure, ""),
	}
	destroys := regexp.MustCompile(`[\w.]+(\[\d+\])? \(destroy\)`).FindAllString(keyRE.ReplaceAllString(failure, "[0]"), -1)
	if len(destroys) > 0 {
		forms["destroys alone"] = refresh + "Error: Cycle: " + strings.Join(destroys, ", ")
	}
	if last := strings.LastIndex(failure, "), "); last >= 0 {
		forms["end cut"] = refresh + failure[:last+1]
	}
	return forms
}

func TestMissingTextNeverLeadsToADestroy(t *testing.T) {
	for _, c := range applyCases(t) {
		if c.file("error.txt") == "" {
			continue
		}
		for form, text := range trimmed(testkit.Read(t, c.file("error.txt"))) {
			t.Run(c.name()+"/"+form, func(t *testing.T) {
				for _, state := range []string{c.file("tfstate"), ""} {
					for _, cycle := range c.check(t, check.Stateful{State: state, Log: logOf(t, text)}).Cycles {
						expectNothingLost(t, cycle.Fixes, strings.Contains(text, "(forget)"))
					}
				}
			})
		}
	}
}

func expectNothingLost(t *testing.T, fixes []result.Fix, askedToForget bool) {
	t.Helper()
	for i, fix := range fixes {
		if destroysAllRE.MatchString(fix.Sketch) {
			t.Errorf("fix %d destroys everything:\n%s", i+1, fix.Sketch)
		}
		if strings.Contains(fix.Sketch, " state rm") && !askedToForget && (i == 0 || i < len(fixes)-1 || fix.Safe) {
			t.Errorf("fix %d of %d forgets an object:\n%s", i+1, len(fixes), fix.Sketch)
		}
	}
}

func TestALogWithItsChangesCutIsAnsweredAsTheErrorAlone(t *testing.T) {
	c := caseNamed(t, "reversed-dependency-cycle", config.Terraform)
	sketches := func(text string) (all []string) {
		for _, fix := range c.check(t, check.Stateful{State: c.file("tfstate"), Log: logOf(t, text)}).Cycles[0].Fixes {
			all = append(all, fix.Sketch)
		}
		return all
	}
	failure := testkit.Read(t, c.file("error.txt"))
	if got, want := sketches(refresh+failure), sketches(failure); len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADestroyThatWasAskedForLeads(t *testing.T) {
	for _, name := range []string{"reversed-dependency-destroy-cycle", "counted-destroy-cycle"} {
		for _, engine := range []config.Engine{config.Terraform, config.Tofu} {
			c := caseNamed(t, name, engine)
			log := logOf(t, "$ "+string(engine)+" destroy\n"+testkit.Read(t, c.file("error.txt")))
			first := c.check(t, check.Stateful{State: c.file("tfstate"), Log: log}).Cycles[0].Fixes[0]
			if first.Sketch != string(engine)+" destroy -refresh=false" || !first.Checked {
				t.Errorf("%s: %+v", c.name(), first)
			}
		}
	}
}
