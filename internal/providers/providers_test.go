package providers

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/loader"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reported returns all that the JSON reports show of some wiring and findings.
func reported(t *testing.T, wiring *result.Wiring, findings ...*result.Finding) string {
	var text strings.Builder
	root := &result.Root{Common: result.Common{Findings: findings}}
	testkit.Must(t, report.Write(&text, report.JSON, &result.Report{Roots: []*result.Root{root}}, report.Options{}))
	testkit.Must(t, report.Providers(&text, report.JSON, root, wiring, report.Terminal{}))
	return text.String()
}

func load(dir string, engine config.Engine) Root {
	tree := must(config.Load(dir, config.Options{Engine: engine}))
	sources := result.NewSources(tree.Dir, tree.Modules(), false)
	root := Root{Tree: tree, Sources: sources, Narrate: loop.Config{Tree: tree, Sources: sources}.Step, Moves: destroy.MovesOf(tree)}
	root.Graph, _ = loader.Link(tree)
	for _, cycle := range root.Graph.Cycles() {
		told := &result.Cycle{}
		for _, n := range cycle.Members {
			told.Members = append(told.Members, result.Member{Address: n.Address, Kind: n.Kind})
		}
		root.Cycles = append(root.Cycles, told)
	}
	if _, err := os.Stat(filepath.Join(dir, "terraform.tfstate")); err == nil {
		root.State = must(engineio.ReadState(nil, filepath.Join(dir, "terraform.tfstate")))
	}
	return root
}

// expectFindings compares findings as "rule address", and holds each to what every finding must have.
func expectFindings(t *testing.T, root Root, want []string) []*result.Finding {
	t.Helper()
	findings, _ := Findings(root)
	var got []string
	for _, f := range findings {
		got = append(got, f.Rule+" "+f.Address)
		if f.Title == "" || f.Message == "" || f.Advice == "" || strings.Contains(string(f.Title+f.Message+f.Advice), "%!") {
			t.Errorf("%s is not told in full: %+v", f.Address, f)
		}
		if _, diags := hclsyntax.ParseConfig([]byte(f.Sketch), "", hcl.InitialPos); diags.HasErrors() {
			t.Errorf("the sketch for %s does not parse: %v\n%s", f.Address, diags, f.Sketch)
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
	return findings
}

func TestRecordedCases(t *testing.T) {
	type binding struct {
		Provider string
		Region   *string
	}
	for _, dir := range must(filepath.Glob("../../testdata/cases/providers/*")) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var expect struct {
				Engine     config.Engine
				Findings   []struct{ Rule, Address string }
				Bindings   map[string]binding
				NeverPrint []string `json:"never_print"`
			}
			if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "expect.json"))), &expect); err != nil {
				t.Fatal(err)
			}
			var want []string
			for _, f := range expect.Findings {
				want = append(want, f.Rule+" "+f.Address)
			}
			root := load(dir, expect.Engine)
			findings, wiring := expectFindings(t, root, want), Bindings(root.Tree, root.Sources)
			got := map[string]binding{}
			for _, b := range wiring.Resources {
				got[b.Address] = binding{b.Provider, b.Region}
			}
			if diff := cmp.Diff(expect.Bindings, got); diff != "" {
				t.Errorf("bindings (-want +got):\n%s", diff)
			}
			for _, secret := range expect.NeverPrint {
				if strings.Contains(reported(t, wiring, findings...), secret) {
					t.Errorf("%s is shown", secret)
				}
			}
		})
	}
}

// TestRules holds variants and near misses of each rule. Where a rule gives errors, the engines' plans fail on just
// the cases that have one; that cannot be asked of those with an unread module or an ignore comment.
func TestRules(t *testing.T) {
	for _, r := range rules {
		if r.id == "provider-from-resource" {
			continue // TestUnknownValues
		}
		dir := testkit.Folder(t, string(must(os.ReadFile("testdata/rules/"+r.id+".txtar"))))
		for _, file := range must(filepath.Glob(dir + "/*/want")) {
			engines, addresses, _ := strings.Cut(string(must(os.ReadFile(file))), "\n")
			var want []string
			for address := range strings.FieldsSeq(addresses) {
				want = append(want, r.id+" "+address)
			}
			for engine := range strings.FieldsSeq(engines) {
				t.Run(r.id+"/"+filepath.Base(filepath.Dir(file))+"/"+engine, func(t *testing.T) {
					expectFindings(t, load(filepath.Dir(file), config.Engine(engine)), want)
				})
			}
		}
	}
}

// TestUnknownValues feeds a provider from each value that the engines have given a verdict on.
func TestUnknownValues(t *testing.T) {
	var providers strings.Builder
	want := map[config.Engine][]string{}
	for _, match := range regexp.MustCompile(`(?m)^  (([a-z]+)_\w+) +=`).FindAllStringSubmatch(string(must(os.ReadFile("testdata/unknown/verdicts.tf"))), -1) {
		fmt.Fprintf(&providers, "provider \"p\" {\n alias = %[1]q\n value = local.%[1]s\n}\nresource \"p_r\" %[1]q { provider = p.%[1]s }\n", match[1])
		for _, engine := range []config.Engine{config.Tofu, config.Terraform} {
			if match[2] == "unknown" || match[2] == string(engine) {
				want[engine] = append(want[engine], "provider-from-resource provider.p."+match[1])
			}
		}
	}
	dir := testkit.Folder(t, "-- providers.tf --\n"+providers.String())
	if err := os.CopyFS(dir, os.DirFS("testdata/unknown")); err != nil {
		t.Fatal(err)
	}
	for engine, findings := range want {
		t.Run(string(engine), func(t *testing.T) { expectFindings(t, load(dir, engine), findings) })
	}
}

// chainOfLocals feeds some providers from a resource through locals, and their region from a literal through as many.
func chainOfLocals(length, providers int) string {
	var text strings.Builder
	text.WriteString("resource \"terraform_data\" \"first\" {}\nlocals {\n l0 = terraform_data.first.id\n r0 = \"eu-west-1\"\n")
	for i := 1; i <= length; i++ {
		fmt.Fprintf(&text, " l%d = local.l%d\n r%[1]d = local.r%[2]d\n", i, i-1)
	}
	text.WriteString("}\n")
	for i := range providers {
		fmt.Fprintf(&text, "provider \"aws\" {\n alias = \"p%d\"\n token = local.l%d\n region = local.r%[2]d\n}\nresource \"aws_t%[1]d\" \"r\" { provider = aws.p%[1]d }\n", i, length)
	}
	return text.String()
}

func TestLongChain(t *testing.T) {
	root := load(testkit.Folder(t, chainOfLocals(2000, 2)), config.Terraform)
	for _, f := range expectFindings(t, root, []string{"provider-from-resource provider.aws.p0", "provider-from-resource provider.aws.p1"}) {
		if summary := f.Chain[len(f.Chain)-2].Phrase.Plain(); summary != "leads to terraform_data.first by further steps" {
			t.Errorf("the chain of %s ends with %q", f.Address, summary)
		}
	}
	if region := Bindings(root.Tree, root.Sources).Resources[0].Region; region == nil || *region != "eu-west-1" {
		t.Errorf("region %v", region)
	}
}

func TestLoopsOfLocalsEnd(t *testing.T) {
	root := load(testkit.Folder(t, `
locals {
  a = local.b.x
  b = var.c ? local.a.y : local.a.z
  d = local.e
  e = local.d
}
variable "c" {}
provider "aws" {
  alias    = "x"
  for_each = local.d
  region   = local.a
}
resource "aws_vpc" "v" {
  for_each = var.c
  provider = aws.x[each.key]
}`), config.Tofu)
	expectFindings(t, root, nil)
}

func TestSketchesHideSecrets(t *testing.T) {
	var text strings.Builder
	for _, alias := range []string{"a", "b", "c"} {
		fmt.Fprintf(&text, `provider "vault" {
  alias     = %[1]q
  namespace = "team-%[1]s"
  address   = "https://CANARY-%[1]s"
  headers { value = "CANARY-%[1]s" }
}
resource "vault_mount" %[1]q { provider = vault.%[1]s }
`, alias)
	}
	f := expectFindings(t, load(testkit.Folder(t, text.String()), config.Tofu), []string{"provider-copies provider.vault.a"})[0]
	if shown := reported(t, &result.Wiring{}, f); strings.Contains(shown, "CANARY") || !strings.Contains(shown, "team-c") || !strings.Contains(shown, "each.value.headers_value") {
		t.Error(shown)
	}
}

func TestOverruled(t *testing.T) {
	root := load(testkit.Folder(t, `module "m" {
  source    = "./m"
  providers = { aws = aws, null = null }
}
-- m/main.tf --
provider "aws" { region = "eu-west-1" }
provider "null" {}
`), config.Terraform)
	if diags := Overruled(root.Tree); len(diags) != 1 || diags[0].Summary != "Terraform refuses to pass aws to module.m, which has its own block for that provider" {
		t.Error(diags)
	}
}

func BenchmarkFindings(b *testing.B) {
	root := load(testkit.Folder(b, chainOfLocals(50_000, 1000)), config.Tofu)
	for b.Loop() {
		Findings(root)
	}
}

// TestManual holds that each rule's example has that finding, and that its way out has none.
func TestManual(t *testing.T) {
	const state = `-- terraform.tfstate --
{"version": 4, "resources": [{"mode": "managed", "type": "aws_sqs_queue", "name": "jobs", "provider": "provider[\"hashicorp/aws\"].west", "instances": [{}]}]}`
	manual := strings.ReplaceAll(string(must(os.ReadFile("../../docs/providers.md"))), "\r\n", "\n")
	for _, r := range rules {
		_, section, _ := strings.Cut(manual, "### "+r.id+"\n")
		section, _, _ = strings.Cut(section, "\n### ")
		_, diff, shown := strings.Cut(section, "```diff\n")
		diff, _, _ = strings.Cut(diff, "```")
		if !shown {
			t.Errorf("the manual has no example of %s", r.id)
			continue
		}
		for i, dropped := range []string{"+", "-"} {
			example := regexp.MustCompile(`(?m)^[`+dropped+`].*\n|^[ +-]`).ReplaceAllString(diff, "")
			archive := strings.ReplaceAll(example, "# queue/main.tf", "-- queue/main.tf --")
			if r.id == "provider-stranded" {
				archive += state
			}
			if found, _ := Findings(load(testkit.Folder(t, archive), config.Tofu)); len(found) != 1-i || (i == 0 && found[0].Rule != r.id) {
				t.Errorf("example %d of %s gives %s", i+1, r.id, reported(t, &result.Wiring{}, found...))
			}
		}
	}
}

// FuzzRules holds that no configuration, however broken, makes a rule or the bindings panic.
func FuzzRules(f *testing.F) {
	for _, file := range append(must(filepath.Glob("../../testdata/cases/providers/*/main.tf")), "testdata/unknown/main.tf") {
		f.Add(must(os.ReadFile(file)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), text, 0o600); err != nil {
			t.Fatal(err)
		}
		root := load(dir, config.Auto)
		Findings(root)
		Bindings(root.Tree, root.Sources)
	})
}

// TestValuesOfUnknownCollections reads parts of elements where the files do not say which elements there are.
func TestValuesOfUnknownCollections(t *testing.T) {
	text := `variable "n" {}
variable "keys" {}
resource "terraform_data" "counted" {
  count = var.n
  input = "known"
}
resource "terraform_data" "keyed" {
  for_each = var.keys
  input    = each.key
}
`
	var want []string
	for i, element := range []string{
		"terraform_data.counted[0]", "one(terraform_data.counted)", "element(terraform_data.counted, var.n)", "values(terraform_data.keyed)[0]",
		"lookup(terraform_data.keyed, var.n, null)", "merge(terraform_data.keyed, var.keys).a", "concat(terraform_data.counted, var.keys)[0]",
		"[for each in terraform_data.keyed : each][0]", "try(terraform_data.keyed.a, var.n)", "terraform_data.counted[*]",
	} {
		for _, attribute := range []string{"input", "id"} {
			text += fmt.Sprintf("provider \"p\" {\n alias = \"%[1]s%[2]d\"\n value = %[3]s.%[1]s\n}\nresource \"p_r\" \"%[1]s%[2]d\" { provider = p.%[1]s%[2]d }\n", attribute, i, element)
		}
		want = append(want, fmt.Sprint("provider-from-resource provider.p.id", i))
	}
	expectFindings(t, load(testkit.Folder(t, text), config.Tofu), want)
}

// The root of a unit is installed code too, and has no call above it.
func TestFindingInFetchedUnitSource(t *testing.T) {
	root := load(testkit.Folder(t, "-- main.tf --\nresource \"aws_s3_bucket\" \"b\" { provider = aws.west }\n"), config.Tofu)
	root.Tree.Root.Installed = true
	findings := expectFindings(t, root, []string{"provider-missing aws_s3_bucket.b"})
	if advice := findings[0].Advice.Plain(); !strings.HasPrefix(advice, "This code was fetched for terraform.source,") {
		t.Errorf("advice: %s", advice)
	}
}
