package check

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/testkit"
)

// Each archive is a random estate, with what Terragrunt 1.0.6 made of it under TG_EXPERIMENT=stack-dependencies.
func TestStacksAgreeWithTerragrunt(t *testing.T) {
	archives, _ := filepath.Glob("testdata/stacks/*.txtar")
	if len(archives) == 0 {
		t.Fatal("there are no estates")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			inRepository(t, testkit.Folder(t, testkit.Read(t, archive)))
			var want recording
			testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, "terragrunt.json")), &want))
			report := everything(t)
			if diff := cmp.Diff(want, recordingOf(report), cmpopts.EquateEmpty()); diff != "" || report.Estate.HasGaps() {
				t.Error(diff, report.Estate.Gaps)
			}
		})
	}
}

func block(head string, lines ...string) string {
	return head + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func dependency(name, path string, more ...string) string {
	return block(fmt.Sprintf("dependency %q", name), append(more, "config_path = "+path)...)
}

// stacked is a unit block whose source is the folder t at the top.
func stacked(name string, more ...string) string {
	return block(fmt.Sprintf("unit %q", name), append(more, `source = "${get_repo_root()}/t"`, fmt.Sprintf("path = %q", name))...)
}

func generating(path, contents string) string {
	return block(`generate "g"`, "path = "+path, `if_exists = "overwrite"`, "contents = "+contents)
}

// The edges are those of the source of Terragrunt 1.1.3. Folders are shown without .terragrunt-stack.
func TestTerragruntEdges(t *testing.T) {
	const stack, inner = "s/terragrunt.stack.hcl", "inner/terragrunt.stack.hcl"
	nested := func(more ...string) string {
		return block(`stack "n"`, append(more, `source = "../inner"`, `path = "n"`)...)
	}
	for name, c := range map[string]struct {
		files         map[string]string
		environ, want string
		// gap is a part of what is said to be unread. Without it, nothing may be.
		gap string
	}{
		"an autoinclude replaces a block": {files: map[string]string{
			"t/terragrunt.hcl": dependency("x", `"../../../a"`),
			stack:              stacked("u", block("autoinclude", dependency("x", `"../../../b"`))),
		}, want: "s/u>b"},
		"an autoinclude disables a block": {files: map[string]string{
			"a/terragrunt.hcl": depends("b"), "a/terragrunt.autoinclude.hcl": depends("b", "enabled = false"),
		}},
		"an autoinclude has the stack's names": {files: map[string]string{
			stack: block("locals", `far = "${get_terragrunt_dir()}/../a"`) + stacked("v") +
				stacked("u", block("autoinclude", block("dependencies", "paths = [local.far, unit.v.path]"))),
		}, want: "s/u>a s/u>s/v"},
		"a path in values": {files: map[string]string{
			"t/terragrunt.hcl": block("dependencies", "paths = values.paths"),
			stack:              stacked("u", "values = { paths = [unit.v.path] }") + stacked("v", "values = { paths = [] }"),
		}, want: "s/u>s/v"},
		"a stack within a stack": {files: map[string]string{
			"a/terragrunt.hcl": depends("s"), stack: stacked("u") + nested(), inner: stacked("v"),
		}, want: "a>s/n/v a>s/u"},
		"a stack's autoinclude replaces and adds units": {files: map[string]string{
			"a/terragrunt.hcl": depends("s"), inner: stacked("v"),
			stack: nested(block("autoinclude", strings.Replace(stacked("v"), `path = "v"`, `path = "moved"`, 1), stacked("w"))),
		}, want: "a>s/n/moved a>s/n/w"},
		"a stack that was not generated": {files: map[string]string{
			"a/terragrunt.hcl": depends("s"), stack: stacked("u") + block(`unit "r"`, `source = "git::https://example.com/r.git"`, `path = "r"`),
		}, want: "a>s/u", gap: "yet to generate"},
		"fileset": {files: map[string]string{
			"a/terragrunt.hcl": block("dependencies", `paths = [for f in fileset("..", "{b,c}/**/*.hcl") : "../${dirname(f)}"]`), "b/d/terragrunt.hcl": "",
		}, want: "a>b a>b/d"},
		"fileset over a stack": {files: map[string]string{
			"a/terragrunt.hcl": block("dependencies", `paths = [for f in fileset("../s", "**/terragrunt.hcl") : "../s/${dirname(f)}"]`), stack: stacked("u"),
		}, gap: "yet to generate"},
		"an empty variable":   {files: map[string]string{"a/terragrunt.hcl": depends("b", `enabled = get_env("ON", "yes") != ""`)}, environ: "ON="},
		"an unknown block":    {files: map[string]string{"a/terragrunt.hcl": block(`after "b"`)}, gap: "after.b"},
		"an unknown argument": {files: map[string]string{"a/terragrunt.hcl": depends("b", "weak = true")}, want: "a>b", gap: "dependency.b.weak"},
		"an unknown function": {files: map[string]string{"a/terragrunt.hcl": dependency("b", "sibling()")}, gap: "needs sibling"},
		"an expansion":        {files: map[string]string{stack: stacked("u", block("expansion", "count = 2"))}, gap: "unit.u.expansion"},
		"an unknown strategy": {files: map[string]string{
			"a/terragrunt.hcl": block("include", `path = "../r.hcl"`, `merge_strategy = get_env("HOW")`), "r.hcl": depends("b"),
		}, gap: "$HOW"},
		"a unit in JSON": {files: map[string]string{"j/terragrunt.hcl.json": "{}", "j/main.tf": ""}, gap: "terragrunt.hcl.json"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Write(t, t.TempDir(), map[string]string{
				"a/terragrunt.hcl": "", "b/terragrunt.hcl": "", "t/terragrunt.hcl": "", ".terragrunt-filters": "!./t\n",
			})
			inRepository(t, testkit.Write(t, dir, c.files))
			report := everything(t, c.environ)
			var edges []string
			for _, edge := range recordingOf(report).Edges {
				edges = append(edges, strings.ReplaceAll(strings.Join(edge, ">"), ".terragrunt-stack/", ""))
			}
			slices.Sort(edges)
			said := saidOf(t, report)
			if got := strings.Join(edges, " "); got != c.want || !strings.Contains(said, c.gap) || (report.Estate.Verdict == result.Incomplete) != (c.gap != "") {
				t.Errorf("got %q, %s: %s", got, report.Estate.Verdict, said)
			}
		})
	}
}

func TestNoEditDropsTheOrderOfAWholeStack(t *testing.T) {
	inRepository(t, testkit.Write(t, t.TempDir(), map[string]string{
		"a/terragrunt.hcl": depends("s"), "t/terragrunt.hcl": "",
		"s/terragrunt.stack.hcl": stacked("v") + stacked("u", block("autoinclude", dependency("a", `"../../../a"`))),
	}))
	edits := slices.DeleteFunc(slices.Clone(everything(t).Estate.Cycles[0].Fixes), func(fix result.Fix) bool { return !fix.Checked })
	if len(edits) != 1 || filepath.Base(edits[0].Patch.Changes()[0].Path) != "terragrunt.stack.hcl" {
		t.Errorf("got %v, want only the edit of the autoinclude", edits)
	}
}

// saidOf returns the gaps and notes of all roots, none of which may have a diagnostic or a finding.
func saidOf(t *testing.T, report *result.Report) (said string) {
	t.Helper()
	for _, root := range report.Roots {
		if len(root.Diagnostics)+len(root.Findings) > 0 {
			t.Errorf("%s: %v %v", root.Dir, root.Diagnostics, root.Findings)
		}
		said += fmt.Sprint(story.GapsAndNotes(root))
	}
	return said
}

func TestWhatAUnitIsMadeOf(t *testing.T) {
	const loop, aliased = "locals {\n  a = local.b\n  b = local.a\n}\n", "resource \"aws_vpc\" \"v\" {\n  provider = aws.west\n}\n"
	quoted := fmt.Sprintf("%q", loop)
	source := func(expr string) string { return block("terraform", "source = "+expr) }
	for name, c := range map[string]struct {
		unit      string
		files     map[string]string
		want, gap string
	}{
		"an absolute path":     {unit: generating(`"${get_terragrunt_dir()}/g.tf"`, quoted), want: "u cyclic"},
		"a path elsewhere":     {unit: generating(`"${get_repo_root()}/g.tf"`, quoted), want: "u incomplete", gap: "outside the unit"},
		"a generated module":   {unit: generating(`"m/g.tf"`, quoted), files: map[string]string{"u/main.tf": `module "m" { source = "./m" }`}, want: "u cyclic"},
		"a module nobody uses": {unit: generating(`"m/g.tf"`, quoted), want: "u acyclic"},
		"a folder over the source's": {unit: source(`"../code"`), want: "u cyclic, u/m cyclic", files: map[string]string{
			"code/main.tf": `module "m" { source = "./m" }`, "code/m/main.tf": "", "u/m/more.tf": loop,
		}},
		"a local ref": {unit: source(`"../code//net?ref=v1"`), files: map[string]string{"code/net/main.tf": loop}, want: "u cyclic"},
		"pieces":      {unit: generating(`"v.tf"`, `file("../p/v.tf")`), files: map[string]string{"p/v.tf": ""}, want: "u acyclic"},
		"one file of a root": {
			unit: generating(`"v.tf"`, `file("../p/v.tf")`), files: map[string]string{"p/v.tf": "", "p/main.tf": loop}, want: "p cyclic, u acyclic",
		},
		"a root as an input": {unit: `inputs = { text = file("../p/main.tf") }`, files: map[string]string{"p/main.tf": loop}, want: "p cyclic, u acyclic"},
		"a choice of sources": {
			unit:  source(`get_env("WHERE") == "far" ? "git::https://example.com/r.git?ref=${get_env("REF")}" : "../code//net"`),
			files: map[string]string{"code/net/main.tf": aliased, "code/spare/main.tf": aliased},
			want:  "code/spare incomplete, u incomplete", gap: "needs $WHERE",
		},
		"no variable file": {
			unit: `inputs = jsondecode(read_tfvars_file(find_in_parent_folders("secret.tfvars")))`, want: "u incomplete", gap: "secret.tfvars, which is not there",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRepository(t, testkit.Write(t, testkit.Write(t, t.TempDir(), c.files), map[string]string{"u/terragrunt.hcl": c.unit}))
			report := everything(t)
			var verdicts []string
			for _, root := range report.Roots {
				verdicts = append(verdicts, fmt.Sprint(root.Dir, " ", root.Verdict))
			}
			if got, said := strings.Join(verdicts, ", "), saidOf(t, report); got != c.want || !strings.Contains(said, c.gap) {
				t.Errorf("got %s: %s", got, said)
			}
		})
	}
}

func TestAUnitListsAllThatItReads(t *testing.T) {
	files := map[string]string{"u/terragrunt.autoinclude.hcl": "", "u/terragrunt.hcl": `
terraform {
  source = "git::https://example.com/r.git"
  extra_arguments "vars" {
    optional_var_files = ["../absent.tfvars"]
    arguments          = ["-var-file=../flag.tfvars"]
  }
  before_hook "h" { execute = ["sh", "../hook.sh"] }
}
inputs = {
  a = file("../plain.txt")
  b = templatefile("../late.tpl", dependency.x.outputs)
  c = fileset("../policies", "*.json")
  d = sops_decrypt_file("../secret.yaml")
  e = filesha256("../hashed.zip")
  f = run_cmd("../script.sh")
  g = read_terragrunt_config("../absent.hcl", {})
  h = mark_as_read("../marked.txt")
  i = mark_glob_as_read("../rules/**.yaml")
}`}
	for _, name := range strings.Fields("flag.tfvars hook.sh plain.txt late.tpl secret.yaml hashed.zip script.sh marked.txt") {
		files[name] = ""
	}
	want := []string{"absent.hcl", "absent.tfvars", "policies", "rules", "rules/deep"}
	for name := range files {
		want = append(want, name)
	}
	files["rules/deep/a.yaml"] = ""
	files["policies/p.json"], files["other.txt"] = "", ""
	inRepository(t, testkit.Write(t, t.TempDir(), files))
	root := everything(t).Roots[0]
	var got []string
	for _, path := range root.Inputs {
		name, err := filepath.Rel(filepath.Dir(root.Path), path)
		testkit.Must(t, err)
		got = append(got, filepath.ToSlash(name))
	}
	if missing := slices.DeleteFunc(want, func(name string) bool { return slices.Contains(got, name) }); len(missing) > 0 || slices.Contains(got, "other.txt") {
		t.Errorf("got %v, without %v", got, missing)
	}
}
