package check_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/unknown"
)

func withRecordedPlan(dir, engine string) *check.Analysis {
	return checktest.Analyze(check.OneGraph, dir, check.Options{Stateful: check.Stateful{Plan: filepath.Join("testdata/deferred", engine+".plan.json")}})
}

// null_resource.anyway and edited_too read a deferred result too, and would be replaced without it.
func TestDeferredReadsThatReplace(t *testing.T) {
	want := []string{
		"data.local_file.checked main.tf:100 [terraform_data.after_checked]",
		"data.local_file.late main.tf:45 [random_id.far]",
		"data.local_file.named main.tf:86 [tls_cert_request.request]",
		"module.app.data.local_file.seed main.tf:40 [module.app.null_resource.server]",
		"module.behind_data.data.local_file.seed main.tf:120 [module.behind_data.null_resource.server]",
	}
	for _, engine := range []string{"tofu", "terraform"} {
		var got []string
		for _, f := range withRecordedPlan("testdata/deferred", engine).Subject().Findings {
			got = append(got, fmt.Sprint(f.Address, " ", f.Range, " ", f.Replaces))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", engine, diff)
		}
	}
}

func TestWhyAPlanChangesSomething(t *testing.T) {
	const base = "terraform_data.base"
	for _, engine := range []string{"tofu", "terraform"} {
		analysis := withRecordedPlan("testdata/deferred", engine)
		for address, want := range map[string][]string{
			"null_resource.calm":                          nil,
			"tls_cert_request.request":                    {base},
			"random_id.far.hex":                           {base},
			"output.far":                                  {base},
			`module.app["green"].null_resource.server[1]`: {base},
			"null_resource.anyway":                        {"random_pet.name", base},
			"null_resource.edited_too":                    {"null_resource.edited_too", base},
			"null_resource.after_broken":                  {"terraform_data.broken"},
			"null_resource.clock":                         {"timestamp()"},
			"null_resource.hidden_keys":                   {"null_resource.hidden_keys"},
			"terraform_data.follower":                     {"terraform_data.asked", base},
			"terraform_data.keyed_user":                   {`terraform_data.keyed["b"]`},
		} {
			answer, err := query.WhyPlanned(analysis.Plan(), address)
			testkit.Must(t, err)
			var origins []string
			for _, o := range answer.Outcomes {
				for _, r := range o.Reasons {
					origins = append(origins, r.Origin())
				}
			}
			if !slices.Equal(origins, want) || !answer.Certain {
				t.Errorf("%s: %s goes back to %v, certain %t; want %v", engine, address, origins, answer.Certain, want)
			}
			var out bytes.Buffer
			for _, format := range []report.Format{report.Text, report.JSON} {
				testkit.Must(t, report.WhyPlanned(&out, format, analysis.Subject().Common, answer, report.Terminal{}))
			}
			if strings.Contains(out.String(), "PLANTED") {
				t.Errorf("%s shows a key or value of the plan:\n%s", address, &out)
			}
		}
	}
}

func TestWhySaysWhatItCannotTell(t *testing.T) {
	for name, main := range map[string]string{
		"unread":  `module "app" { source = "acme/app/aws" }`,
		"removed": `locals {}`,
	} {
		analysis := withRecordedPlan(testkit.Write(t, t.TempDir(), map[string]string{"main.tf": main}), "tofu")
		answer, err := query.WhyPlanned(analysis.Plan(), "module.app")
		testkit.Must(t, err)
		if answer.Certain || len(answer.Outcomes) != 6 || len(analysis.Subject().Findings) > 0 {
			t.Errorf("%s: got %+v", name, answer)
		}
	}
}

func TestANewDependsOnThatDefersARead(t *testing.T) {
	const lookup = "data \"x_zone\" \"z\" { id = \"a\" }\n"
	call := func(name, more string) string {
		return fmt.Sprintf("resource \"x_net\" \"n\" {}\nresource \"x_net\" \"off\" { count = 0 }\nmodule %q {\n  source = \"./m\"\n  %s\n}\n", name, more)
	}
	user := func(body string) string { return lookup + "resource \"terraform_data\" \"u\" {\n" + body + "\n}\n" }
	plain, waiting, replaced := call("m", ""), call("m", "depends_on = [x_net.n]"), user("triggers_replace = data.x_zone.z.name")
	for name, c := range map[string]struct {
		before, after, module string
		warns                 bool
	}{
		"added":               {plain, waiting, replaced, true},
		"a new call":          {"locals {}", waiting, replaced, true},
		"an update":           {plain, waiting, user("input = data.x_zone.z.name"), true},
		"a new call's update": {"locals {}", waiting, user("input = data.x_zone.z.name"), false},
		"old":                 {waiting, waiting, replaced, false},
		"renamed":             {call("old", "depends_on = [x_net.n]"), waiting, replaced, false},
		"without instances":   {plain, call("m", "depends_on = [x_net.off]"), replaced, false},
		"unused":              {plain, waiting, user(""), false},
		"a set argument":      {plain, waiting, user("triggers_replace = data.x_zone.z.id"), false},
		"a branch not taken":  {plain, waiting, user(`triggers_replace = true ? "a" : data.x_zone.z.name`), false},
		"ignored changes":     {plain, waiting, user("triggers_replace = data.x_zone.z.name\nlifecycle { ignore_changes = all }"), false},
		"silenced":            {plain, waiting, "# tfknot:ignore deferred-read made above\n" + replaced, false},
	} {
		repo := gittest.New(t)
		repo.Commit(map[string]string{"main.tf": c.before, "m/main.tf": c.module})
		repo.Write(map[string]string{"main.tf": c.after})
		base, err := check.FindBase(repo.Dir, "HEAD")
		testkit.Must(t, err)
		analysis, err := check.Analyze(t.Context(), check.Request{Selection: check.Selection{Dirs: []string{repo.Dir}, Base: base}})
		testkit.Must(t, err)
		found := analysis.Subject().Findings
		if warns := len(found) == 1 && found[0].Rule == unknown.Deferred && found[0].Range.String() == "main.tf:5"; warns != c.warns || (!warns && len(found) > 0) {
			t.Errorf("%s: got %d findings, want a warning: %t", name, len(found), c.warns)
		}
		testkit.Must(t, analysis.Close())
	}
}
