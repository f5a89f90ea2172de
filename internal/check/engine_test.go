package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// Each case has the error of an engine's first plan, or PLANS names the engines whose first plan passes.
func TestCyclesOfAFirstPlan(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/missed") {
		for engine := range strings.FieldsSeq(c.Note("PLANS")) {
			if root := checkAs(t, c.Dir, engine); root.Verdict != result.Acyclic {
				t.Errorf("%s plans %s, but the verdict is %s", engine, c.Name, root.Verdict)
			}
		}
		for _, engine := range []string{"terraform", "tofu"} {
			if recorded := c.Note(engine + ".error.txt"); recorded != "" {
				t.Run(c.Name+"/"+engine, func(t *testing.T) { agreesWithError(t, c.Dir, engine, recorded) })
			}
		}
	}
}

func agreesWithError(t *testing.T, dir, engine, recorded string) {
	log, err := engineio.ReadLog("error", strings.NewReader(recorded))
	testkit.Must(t, err)
	// tfknot has no node for the start of the checks, or for one run of an action.
	named := slices.DeleteFunc(slices.Clone(log.Cycles[0].Members), func(n engineio.Node) bool {
		return n.Kind == engineio.KindUnknown || n.Kind == engineio.KindTrigger
	})
	want := asSets([][]engineio.Node{named}, engineio.Node.Block)
	explained := solved(t.Context(), dir, Options{Options: config.Options{Engine: config.Engine(engine)}, Stateful: Stateful{Log: log}})
	for _, root := range []*result.Root{checkAs(t, dir, engine), explained} {
		if got := memberSets(root); !slices.Equal(got, want) || root.Verdict != result.Cyclic || len(root.Diagnostics) > 0 {
			t.Fatalf("%s %v:\n got %q\nwant %q", root.Verdict, root.Diagnostics, got, want)
		}
		if root.Cycles[0].Stage != result.Config {
			t.Error("the cycle is said to need the state")
		}
		isTold(t, root.Cycles[0])
	}
}

// These rest on the engines' source, not on a run.
func TestCyclesOfLaterVersions(t *testing.T) {
	for _, c := range []struct{ name, engine, pin, before, since, members string }{
		{"terraform-1.16-action-order", "terraform", ".terraform-version", "1.15.5", "1.16", "action.aws_lambda_invoke.notify, terraform_data.app, terraform_data.dns"},
		{"terraform-1.16-import-in-module", "terraform", ".terraform-version", "1.15.5", "1.16", "module.m.terraform_data.a, module.m.terraform_data.b"},
		{"tofu-1.12-prevent-destroy", "tofu", ".opentofu-version", "1.11.5", "1.12", "local.protect, terraform_data.a, terraform_data.b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := testkit.Copy(t, filepath.Join("../../testdata/cases/missed", c.name))
			expect := func(when, version string, verdict result.Verdict, warned bool) {
				t.Helper()
				root := solved(t.Context(), dir, Options{Options: config.Options{Engine: config.Engine(c.engine), EngineVersion: version}})
				warning := slices.ContainsFunc(root.Diagnostics, func(d result.Diagnostic) bool {
					return strings.HasSuffix(d.Summary, c.since+" and later find a cycle here: "+c.members) && d.Range != nil
				})
				if root.Verdict != verdict || warning != warned {
					t.Fatalf("%s: %s, %v", when, root.Verdict, root.Diagnostics)
				}
				if verdict == result.Cyclic {
					if got := memberSets(root); !slices.Equal(got, []string{c.members}) {
						t.Errorf("%s: members %q", when, got)
					}
					isTold(t, root.Cycles[0])
				}
			}
			expect("with a version file", "", result.Cyclic, false)
			expect("with the flag against it", c.before, result.Acyclic, false)
			testkit.Must(t, os.Remove(filepath.Join(dir, c.pin)))
			expect("with no version", "", result.Acyclic, true)
			expect("with the flag", c.since+".2", result.Cyclic, false)
			for constraint, verdict := range map[string]result.Verdict{">= " + c.since: result.Cyclic, "~> " + c.before: result.Acyclic, ">= 1.5": result.Acyclic} {
				testkit.Write(t, dir, map[string]string{"versions.tf": `terraform { required_version = "` + constraint + `" }`})
				expect("with "+constraint, "", verdict, constraint == ">= 1.5")
			}
		})
	}
}

func TestActionReferenceCycleIsExplained(t *testing.T) {
	log, err := engineio.ReadLog("error", strings.NewReader("Error: action reference cycle involving action.aws_lambda_invoke.notify and terraform_data.app (expand)\n"))
	testkit.Must(t, err)
	dir := testkit.Copy(t, "../../testdata/cases/missed/terraform-1.16-action-order")
	testkit.Must(t, os.Remove(filepath.Join(dir, ".terraform-version"))) // the error itself tells the version
	if root := solved(t.Context(), dir, Options{Stateful: Stateful{Log: log}}); root.Verdict != result.Cyclic || len(root.Cycles[0].Members) != 3 {
		t.Errorf("%s: %v", root.Verdict, root.Diagnostics)
	}
}

func TestEngineAndInstalledModules(t *testing.T) {
	const call = "module \"m\" { source = \"acme/net/aws\" }\n"
	installed := func(host string) string {
		return "-- .terraform/modules/modules.json --\n" +
			`{"Modules": [{"Key": "m", "Source": "` + host + `/acme/net/aws", "Version": "1.0.0", "Dir": ".terraform/modules/m"}]}` + "\n"
	}
	const code, settings = "-- .terraform/modules/m/main.tf --\nlocals { a = 1 }\n", "terraform {}\n"
	for name, c := range map[string]struct {
		files   string
		engine  config.Engine
		verdict result.Verdict
		notes   int
	}{
		"after tofu get":           {call + installed("registry.opentofu.org") + code, config.Tofu, result.Acyclic, 0},
		"after terraform get":      {call + installed("registry.terraform.io") + code, config.Terraform, result.Acyclic, 0},
		"by the other engine":      {call + installed("registry.opentofu.org") + code + "-- .terraform-version --\n1.9.0\n", config.Terraform, result.Acyclic, 0},
		"into an empty folder":     {call + installed("registry.terraform.io") + "-- .terraform/modules/m/README --\n", config.Terraform, result.Incomplete, 0},
		"an empty local folder":    {"module \"m\" { source = \"./m\" }\n-- m/README --\n", config.Terraform, result.Incomplete, 0},
		"settings for each engine": {"-- versions.tf --\n" + settings + "-- versions.tofu --\n" + settings, config.Terraform, result.Acyclic, 0},
		"code for OpenTofu alone":  {"-- main.tf --\n" + settings + "-- more.tofu --\nlocals { a = 1 }\n", config.Tofu, result.Acyclic, 1},
	} {
		if root := checkAs(t, testkit.Folder(t, c.files), "auto"); root.Engine != c.engine || root.Verdict != c.verdict || len(root.Notes) != c.notes {
			t.Errorf("%s: %s, %s, notes %q", name, root.Engine, root.Verdict, root.Notes)
		}
	}
}
