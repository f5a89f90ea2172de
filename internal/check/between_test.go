package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

// everything checks all below the working folder.
func everything(t *testing.T, environ ...string) *result.Report {
	t.Helper()
	report, err := reported(t.Context(), Selection{Dirs: []string{"."}, Recursive: true}, Options{Options: config.Options{Machine: workspace.NewMachine(environ)}})
	testkit.Must(t, err)
	return report
}

// inRepository makes a folder the working one, and the top of a repository.
func inRepository(t *testing.T, dir string) {
	t.Chdir(testkit.Write(t, dir, map[string]string{".git/HEAD": ""}))
}

// recording is the graph between units, as Terragrunt's answers are kept.
type recording struct {
	Units         []string
	Edges, Cycles [][]string
}

func recordingOf(report *result.Report) (got recording) {
	for _, u := range report.Estate.Units {
		if u.Kind == graph.Unit {
			got.Units = append(got.Units, u.Dir)
		}
	}
	for _, e := range report.Estate.Edges {
		if e.Kind != graph.RemoteState {
			got.Edges = append(got.Edges, []string{e.From, e.To})
		}
	}
	slices.SortFunc(got.Edges, slices.Compare)
	got.Edges = slices.CompactFunc(got.Edges, slices.Equal)
	for _, cycle := range report.Estate.Cycles {
		var members []string
		for _, m := range cycle.Members {
			members = append(members, m.Address)
		}
		if cycle.Certain {
			got.Cycles = append(got.Cycles, members)
		}
	}
	return got
}

func TestUnitsAgreeWithTerragrunt(t *testing.T) {
	// The model-labelled cause of each case's first cycle, and whether its first fix is an edit.
	causes := map[string]string{
		"deep-merge-revives-cycle": "unit-override, edit", "shallow-disable-cycle": "unit-override, edit", "shallow-override-cycle": "unit-override, edit",
		"root-include-self-cycle": "unit-shared-include, edit", "unused-dependency-cycle": "unit-unused-dependency, edit",
		"ordering-only-cycle": "unit-ordering, edit", "one-output-cycle": "unit-constant-output", "firewall-pair-cycle": "unit-division",
		"remote-state-back-reference-acyclic": "unit-division", "values-feed-each-other-cycle": "unit-values-feed",
	}
	for _, c := range testkit.Cases(t, "cases/units") {
		t.Run(c.Name, func(t *testing.T) {
			var want recording
			testkit.Must(t, json.Unmarshal([]byte(c.Note("terragrunt.json")), &want))
			inRepository(t, testkit.Copy(t, c.Dir))
			report := everything(t)
			if diff := cmp.Diff(want, recordingOf(report), cmpopts.EquateEmpty()); diff != "" {
				t.Fatal(diff)
			}

			var inside struct {
				Unit   string
				Cycles []json.RawMessage
			}
			if text := c.Note("unit.json"); text != "" {
				testkit.Must(t, json.Unmarshal([]byte(text), &inside))
			}
			for _, root := range report.Roots {
				if count := map[string]int{inside.Unit: len(inside.Cycles)}[root.Dir]; len(root.Cycles) != count || root.Verdict == result.Failed {
					t.Errorf("%s is %s with %d cycles, want %d", root.Dir, root.Verdict, len(root.Cycles), count)
				}
			}

			if c.Name == "stack-values-cycle" && report.Estate.Cycles[0].Cut[0].File != "live/terragrunt.stack.hcl" {
				t.Errorf("the cut is at %s, which serves every unit of the stack", report.Estate.Cycles[0].Cut[0])
			}
			if want := causes[c.Name]; want != "" {
				first := report.Estate.Cycles[0]
				if got := cause(first); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
				testkit.Must(t, first.Fixes[0].Patch.Changes().Write(t.Context()))
				if left := len(everything(t).Estate.Cycles); first.Fixes[0].Checked && left != len(report.Estate.Cycles)-1 {
					t.Errorf("%d cycles are left after the edit", left)
				}
			}
		})
	}
}

func cause(c *result.Cycle) string {
	if c.Fixes[0].Diff != nil {
		return c.Pattern + ", edit"
	}
	return c.Pattern
}

func depends(name string, more ...string) string {
	return fmt.Sprintf("dependency %q {\n  config_path = \"../%s\"\n%s}\n", name, name, strings.Join(append(more, ""), "\n"))
}

const (
	relay    = "variable \"in\" {}\nresource \"terraform_data\" \"r\" { input = var.in }\noutput \"id\" { value = terraform_data.r.id }\n"
	included = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
)

// reading is a unit's file that takes the id of another.
func readingState(name string) string {
	return depends(name) + "inputs = {\n  in = dependency." + name + ".outputs.id\n}\n"
}

func TestNoEditLosesAValue(t *testing.T) {
	shared := "dependency \"a\" {\n  config_path = \"${get_parent_terragrunt_dir()}/a\"\n%s}\ninputs = { %s = dependency.a.outputs.id }\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"unused, in both kinds of block": {map[string]string{"a/terragrunt.hcl": depends("b") + "dependencies {\n  paths = [\"../b\"]\n}\n"}, "unit-unused-dependency, edit"},
		"read by a hook": {map[string]string{
			"a/terragrunt.hcl": depends("b") + "terraform {\n  after_hook \"h\" {\n    execute = [dependency.b.outputs.id]\n  }\n}\n",
		}, "unit-outputs"},
		"read by an included file":     {map[string]string{"a/terragrunt.hcl": included + depends("b"), "root.hcl": "inputs = { in = dependency.b.outputs.id }\n"}, "unit-values-feed"},
		"an include that is not known": {map[string]string{"a/terragrunt.hcl": "include {\n  path = run_cmd(\"x\")\n}\n" + depends("b")}, "unit-outputs"},
		"read by a computed name":      {map[string]string{"a/terragrunt.hcl": depends("b") + "inputs = { in = dependency[lower(\"B\")].outputs.id }\n"}, "unit-values-feed"},
		"passed on whole":              {map[string]string{"a/terragrunt.hcl": depends("b") + "inputs = merge(dependency.b.outputs, {})\n"}, "unit-outputs"},
		"source not read": {map[string]string{
			"a/terragrunt.hcl": "terraform { source = \"git::https://example.com/a.git\" }\n" + depends("b") + "inputs = { other = dependency.b.outputs.id }\n",
		}, "unit-outputs"},
		"a required variable that nothing reads": {map[string]string{
			"a/terragrunt.hcl": depends("b") + "inputs = { spare = dependency.b.outputs.id }\n", "a/spare.tf": "variable \"spare\" {}\n",
		}, "unit-unused-dependency"},
		"borrowed by another unit": {map[string]string{
			"a/terragrunt.hcl": depends("b"),
			"c/terragrunt.hcl": "locals {\n  a = read_terragrunt_config(\"../a/terragrunt.hcl\")\n}\ninputs = { in = local.a.dependency.b.outputs.id }\n",
		}, "unit-unused-dependency"},
		"shared, with mocks that reach nothing": {map[string]string{
			"a/terragrunt.hcl": included, "root.hcl": fmt.Sprintf(shared, "  mock_outputs = { id = \"m\" }\n", "other"),
		}, "unit-shared-include, edit"},
		"shared, with mocks that would reach a resource": {map[string]string{
			"a/terragrunt.hcl": included, "root.hcl": fmt.Sprintf(shared, "  mock_outputs = { id = \"m\" }\n", "in"),
		}, "unit-shared-include"},
		"shared, without mocks": {map[string]string{"a/terragrunt.hcl": included, "root.hcl": fmt.Sprintf(shared, "", "other")}, "unit-shared-include"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Write(t, t.TempDir(), map[string]string{"a/main.tf": relay, "b/main.tf": relay, "b/terragrunt.hcl": readingState("a")})
			inRepository(t, testkit.Write(t, dir, c.files))
			if got := cause(everything(t).Estate.Cycles[0]); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWhatIsUnknownSpoilsOnlyWhatReadsIt(t *testing.T) {
	const command = "locals {\n  x = run_cmd(\"touch\", \"ran\")\n}\n"
	for name, c := range map[string]struct {
		unit, environ string
		// want has the verdicts of the unit and of the graph between roots. says is in a diagnostic or a remark.
		want, says string
	}{
		"an input":    {unit: command + depends("b") + "inputs = { in = local.x }\n", want: "acyclic cyclic"},
		"a path":      {unit: command + "dependency \"b\" {\n  config_path = local.x\n}\n", want: "incomplete incomplete", says: "needs run_cmd"},
		"enabled":     {unit: command + depends("b", "enabled = local.x"), want: "incomplete incomplete", says: "dependency.b.enabled"},
		"a default":   {unit: depends("b", `enabled = get_env("ON", "no") == "yes"`), want: "acyclic acyclic", says: "$ON"},
		"a variable":  {unit: depends("b", `enabled = get_env("ON", "no") == "yes"`), environ: "ON=yes", want: "acyclic cyclic"},
		"no unit":     {unit: depends("gone"), want: "acyclic acyclic", says: "names no unit"},
		"bad syntax":  {unit: "dependency {", want: "error incomplete", says: "Unclosed"},
		"no include":  {unit: included, want: "error incomplete", says: "no folder above holds root.hcl"},
		"reads again": {unit: "locals {\n  x = read_terragrunt_config(\"terragrunt.hcl\")\n}\n", want: "error incomplete", says: "read each other"},
		"too deep":    {unit: "x = " + strings.Repeat("[", 5000), want: "error incomplete", says: "limit"},
		"providers": {
			unit: command + "generate \"p\" {\n  path = \"p.tf\"\n  if_exists = \"overwrite\"\n  contents = local.x\n}\n" +
				"generate \"r\" {\n  path = \"r.tf\"\n  if_exists = \"overwrite\"\n  contents = \"resource \\\"aws_vpc\\\" \\\"v\\\" { provider = aws.west }\"\n}\n",
			want: "incomplete acyclic", says: "generate.p",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRepository(t, testkit.Write(t, t.TempDir(), map[string]string{
				"a/main.tf": relay, "a/terragrunt.hcl": c.unit, "b/main.tf": relay, "b/terragrunt.hcl": readingState("a"),
			}))
			report := everything(t, c.environ)
			unit, between := report.Roots[0], report.Estate
			said := fmt.Sprint(unit.Diagnostics, story.GapsAndNotes(unit), story.GapsAndNotes(between))
			if got := fmt.Sprint(unit.Verdict, " ", between.Verdict); got != c.want || !strings.Contains(said, c.says) || len(unit.Findings) > 0 {
				t.Errorf("got %s, %d findings and %s", got, len(unit.Findings), said)
			}
		})
	}
}

func TestRemoteState(t *testing.T) {
	backend := func(kind, settings string) string {
		return fmt.Sprintf("terraform {\n  backend %q {\n%s\n  }\n}\n", kind, strings.ReplaceAll(settings, ", ", "\n"))
	}
	state := func(kind, settings string, more ...string) string {
		return fmt.Sprintf("data \"terraform_remote_state\" \"s\" {\n  backend = %q\n  config = { %s }\n%s\n}\n", kind, settings, strings.Join(more, "\n"))
	}
	keepers := map[string]string{
		"dev/main.tf":     backend("s3", `bucket = "b", key = "dev/net"`),
		"prod/main.tf":    backend("s3", `bucket = "b", key = "prod/net"`),
		"dns/main.tf":     backend("s3", `key = "global/dns"`),
		"blank/main.tf":   backend("s3", ""),
		"google/main.tf":  backend("gcs", `bucket = "b", prefix = "net/"`),
		"azure/main.tf":   backend("azurerm", `storage_account_name = "a", container_name = "c", key = "k"`),
		"cloud/main.tf":   "terraform {\n  cloud {\n    organization = \"o\"\n    workspaces { name = \"w\" }\n  }\n}\n",
		"default/main.tf": "locals {}\n",
		"unit/terragrunt.hcl": "remote_state {\n  backend = \"s3\"\n" +
			"  config = { bucket = \"u-${get_aws_account_id()}\", key = \"${basename(get_terragrunt_dir())}/state\" }\n}\n",
	}
	for _, c := range []struct{ reader, want string }{
		{state("s3", `bucket = "b", key = "prod/net"`), "prod"},
		{state("s3", `bucket = var.x, key = "prod/net"`), "prod assumed"},
		{state("s3", `bucket = "b", key = "global/${var.x}"`), "dns assumed"},
		{state("s3", `bucket = "b", key = "${var.x}/net"`), "unmatched"},
		{state("s3", `bucket = "other", key = "prod/net"`), "unmatched"},
		{state("s3", `bucket = var.x, key = var.x`), "unmatched"},
		{state("s3", `bucket = "u-1", key = "unit/state"`), "unit assumed"},
		{state("s3", `bucket = "b", key = "${each.key}/net"`, `for_each = toset(["dev", "prod"])`), "dev prod"},
		{state("s3", `bucket = "b", key = "prod/net"`, "count = 0"), ""},
		{state("gcs", `bucket = "b", prefix = "net"`), "google"},
		{state("azurerm", `storage_account_name = "a", container_name = "c", key = "k"`), "azure"},
		{state("remote", `organization = "o", workspaces = { name = "w" }`), "cloud"},
		{"data \"tfe_outputs\" \"s\" {\n  organization = \"o\"\n  workspace = \"w\"\n}\n", "cloud"},
		{state("local", `path = "${path.module}/../default/terraform.tfstate"`), "default"},
		{state("local", `path = "terraform.tfstate"`), ""},
		{state("consul", `path = "x"`), "unmatched"},
	} {
		t.Chdir(testkit.Write(t, testkit.Write(t, t.TempDir(), keepers), map[string]string{"reader/main.tf": "variable \"x\" {}\n" + c.reader}))
		between := everything(t).Estate
		got := strings.Repeat(" unmatched", len(between.Unmatched))
		for _, e := range between.Edges {
			if got += " " + e.To; e.Assumed {
				got += " assumed"
			}
		}
		if got = strings.TrimSpace(got); got != c.want {
			t.Errorf("got %q, want %q, for\n%s", got, c.want, c.reader)
		}
	}
}

// OpenTofu 1.11 reads no state in a call, or a data source, that is not enabled.
func TestWhatIsNotEnabledReadsNoState(t *testing.T) {
	reading := func(root string, enabled bool) string {
		return fmt.Sprintf(`data "terraform_remote_state" "s" {
  backend = "local"
  config  = { path = "../%s/terraform.tfstate" }
  lifecycle { enabled = %t }
}`, root, enabled)
	}
	for _, c := range []struct {
		call, data bool
		cycles     int
	}{{true, true, 1}, {false, true, 0}, {true, false, 0}} {
		inRepository(t, testkit.Write(t, t.TempDir(), map[string]string{
			"a/main.tf":   fmt.Sprintf("module \"m\" {\n  source = \"./m\"\n  lifecycle { enabled = %t }\n}\n", c.call),
			"a/m/main.tf": reading("b", c.data),
			"b/main.tf":   reading("a", true),
		}))
		if found := everything(t).Estate.Cycles; len(found) != c.cycles {
			t.Errorf("%+v: found %d cycles", c, len(found))
		}
	}
}
