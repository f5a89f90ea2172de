package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func inCloud(workspaces string) string {
	return "terraform {\n  cloud {\n    organization = \"acme\"\n    workspaces { " + workspaces + " }\n  }\n}\n"
}

func TestStatesThatNoRootNamesAreMatchedByLabels(t *testing.T) {
	const partialBackend = "terraform {\n  backend \"s3\" {}\n}\n"
	workspace := func(name string) string {
		return "data \"tfe_outputs\" \"o\" {\n  organization = \"acme\"\n  workspace = \"" + name + "\"\n}\n"
	}
	key := func(name string) string {
		return "data \"terraform_remote_state\" \"o\" {\n  backend = \"s3\"\n  config = { bucket = var.env, key = \"" + name + "\" }\n}\n"
	}
	for read, want := range map[string]string{
		workspace("chat-${var.env}"):        "one",
		workspace("chat-search-${var.env}"): "two",
		workspace("${var.env}_Chat"):        "one",
		workspace("chat-production"):        "one",
		workspace("chat-search"):            "two",
		workspace("two-${var.env}"):         "two",
		workspace("aws-${var.env}"):         "gap",
		workspace("chat-logs-${var.env}"):   "gap",
		workspace("${var.env}"):             "gap",
		key("${var.env}/vpc.tfstate"):       "vpc",
		key("prod/vpc/terraform.tfstate"):   "vpc",
		key("vpc/other.tfstate"):            "gap",
	} {
		inRepository(t, testkit.Write(t, t.TempDir(), map[string]string{
			"one/main.tf": inCloud(`tags = ["chat", "aws"]`), "two/main.tf": inCloud(`tags = { app = "chat-search", on = "aws" }`),
			"vpc/main.tf": partialBackend, "dns/main.tf": partialBackend, "reader/main.tf": "variable \"env\" {}\n" + read,
		}))
		between := everything(t).Estate
		got := strings.Repeat("gap", len(between.Gaps))
		for _, edge := range between.Edges {
			if got += edge.To; !edge.Assumed {
				t.Errorf("the edge of %s is not assumed", read)
			}
		}
		if got != want {
			t.Errorf("got %q, want %q for %s", got, want, read)
		}
	}
}

func TestFindingsBetweenRoots(t *testing.T) {
	const declaresID = "output \"id\" { value = 1 }\n"
	state := func(of string, more ...string) string {
		return fmt.Sprintf("data \"terraform_remote_state\" \"s\" {\n  backend = \"local\"\n  config = { path = \"../%s/terraform.tfstate\" }\n  %s\n}\n",
			of, strings.Join(more, "\n"))
	}
	local := func(value string) string { return "locals {\n  x = " + value + "\n}\n" }
	include := func(strategy string) string {
		return "include {\n  path = \"../mocks.hcl\"\n  merge_strategy = \"" + strategy + "\"\n}\n"
	}
	const name = "data.terraform_remote_state.s.outputs.name"
	const readsName = "inputs = { x = dependency.b.outputs.name }\n"
	for title, c := range map[string]struct{ code, unit, other, otherUnit, want string }{
		"an output that is there":  {code: state("b") + local("data.terraform_remote_state.s.outputs.id")},
		"an output that is not":    {code: state("b") + local(name), want: "missing-output"},
		"in try":                   {code: state("b") + local("try("+name+", 1)")},
		"in a branch":              {code: state("b") + local("false ? "+name+" : 1")},
		"with a default":           {code: state("b", "defaults = { name = 1 }") + local(name)},
		"with another default":     {code: state("b", "defaults = { size = 1 }") + local(name), want: "missing-output"},
		"of a root with errors":    {code: state("b") + local(name), other: "output {"},
		"ignored":                  {code: "# tfknot:ignore missing-output\n" + state("b") + local(name)},
		"of a dependency":          {unit: depends("b") + readsName, otherUnit: "\n", want: "missing-output"},
		"mocked only until then":   {unit: depends("b", "mock_outputs = { name = 1 }") + readsName, otherUnit: "\n", want: "missing-output"},
		"with outputs skipped":     {unit: depends("b", "mock_outputs = { name = 1 }\nskip_outputs = true") + readsName, otherUnit: "\n"},
		"with mocks merged in":     {unit: depends("b", "mock_outputs = { name = 1 }\nmock_outputs_merge_strategy_with_state = \"shallow\"") + readsName, otherUnit: "\n"},
		"with mocks of an include": {unit: include("deep") + depends("b") + readsName, otherUnit: "\n"},
		"with those replaced":      {unit: include("shallow") + depends("b") + readsName, otherUnit: "\n", want: "missing-output"},
		"of code that is not here": {unit: depends("b") + readsName, otherUnit: "terraform { source = \"git::https://example.com/b.git\" }\n"},
		"its own state":            {code: state("a"), want: "own-state"},
		"of another workspace":     {code: state("a", `workspace = "shared"`)},
		"in some runs":             {code: "variable \"n\" {}\n" + state("a", "count = var.n")},
		"no order":                 {code: state("b"), unit: "\n", otherUnit: "\n", want: "unordered-state"},
		"an order":                 {code: state("b"), unit: depends("b"), otherUnit: "\n"},
		"an order by way of c":     {code: state("b"), unit: depends("c"), otherUnit: "\n"},
	} {
		t.Run(title, func(t *testing.T) {
			files := map[string]string{
				"a/main.tf": c.code + "variable \"x\" {}\n", "b/main.tf": declaresID + c.other,
				"c/main.tf": declaresID, "c/terragrunt.hcl": depends("b"),
				"mocks.hcl": depends("b", "mock_outputs = { name = 1 }\nmock_outputs_merge_strategy_with_state = \"shallow\""),
			}
			for dir, unit := range map[string]string{"a": c.unit, "b": c.otherUnit} {
				if unit != "" {
					files[dir+"/terragrunt.hcl"] = unit
				}
			}
			inRepository(t, testkit.Write(t, t.TempDir(), files))
			got := ""
			for _, f := range everything(t).Roots[0].Findings {
				got += f.Rule
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNoOutputIsMissingBehindADanglingLink(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), map[string]string{
		"a/terragrunt.hcl": depends("b") + "inputs = { x = dependency.b.outputs.name }\n", "a/main.tf": "variable \"x\" {}\n",
		"b/terragrunt.hcl": "", "b/main.tf": "output \"id\" { value = 1 }\n",
	})
	if err := os.Symlink("../generated/outputs.tf", filepath.Join(dir, "b", "outputs.tf")); err != nil {
		t.Skip(err)
	}
	inRepository(t, dir)
	for _, f := range everything(t).Roots[0].Findings {
		t.Errorf("got %s", f.Title)
	}
}

func TestFilesOfOtherToolsAreGaps(t *testing.T) {
	for file, tool := range map[string]string{"app.tfcomponent.hcl": "Terraform Stacks", "a/stack.tm.hcl": "Terramate", "atmos.yaml": "Atmos"} {
		inRepository(t, testkit.Write(t, t.TempDir(), map[string]string{"a/main.tf": relay, file: ""}))
		between := everything(t).Estate
		if got := fmt.Sprint(between.Verdict, between.Gaps); !strings.Contains(got, "incomplete") || !strings.Contains(got, tool) || !strings.Contains(got, file) {
			t.Errorf("%s gives %s", file, got)
		}
	}
}
