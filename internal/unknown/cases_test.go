package unknown_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/unknown"
	"github.com/tfknot/tfknot/loader"
)

func rootIn(t *testing.T, dir string, engine config.Engine) unknown.Root {
	t.Helper()
	tree, err := config.Load(dir, config.Options{Engine: engine})
	testkit.Must(t, err)
	g, _ := loader.Link(tree)
	return unknown.Root{Tree: tree, Graph: g}
}

// addresses returns the blocks of some sites, and their origins, each as sorted text.
func addresses(sites []unknown.Site) (blocks, origins string) {
	var failing, blamed []string
	for _, site := range sites {
		failing = append(failing, site.Address())
		for _, origin := range site.Origins() {
			blamed = append(blamed, origin.Address())
		}
	}
	return sorted(failing), sorted(blamed)
}

func sorted(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
}

// Each case has the blocks at which the engines' first plan fails, and their errors.
func TestCases(t *testing.T) {
	dirs, _ := filepath.Glob("testdata/cases/*") // the pattern is valid
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var want struct{ Fails, Origin []string }
			testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, dir, "expect.json")), &want))
			expect := func(how string, sites []unknown.Site) {
				if blocks, origins := addresses(sites); blocks != sorted(want.Fails) || origins != sorted(want.Origin) {
					t.Errorf("%s: got %s from %s, want %v", how, blocks, origins, want)
				}
			}
			expect("first apply", rootIn(t, dir, config.Tofu).Sites())
			for _, engine := range []config.Engine{config.Tofu, config.Terraform} {
				if text, err := os.ReadFile(filepath.Join(dir, string(engine)+".error.txt")); err == nil {
					log, err := engineio.ReadLog("", strings.NewReader(string(text)))
					testkit.Must(t, err)
					expect(string(engine), rootIn(t, dir, engine).Explain(log.Errors))
				}
			}
		})
	}
}

// Whether these fail depends on a value that the files do not give. That is no finding until an error shows it.
func TestMissingValuesLeaveDoubt(t *testing.T) {
	for _, repeat := range []string{
		`for_each = var.on ? toset([random_id.a.hex]) : []`,
		`count = var.on && random_id.a.hex != "" ? 1 : 0`,
		`count = "${var.name}${random_id.a.hex}" != "" ? 1 : 0`,
		`count = coalesce(var.name, random_id.a.hex) == "x" ? 1 : 0`,
		`for_each = { for name in var.names : "${name}${random_id.a.hex}" => name }`,
		`for_each = toset(concat(var.names, [random_id.a.hex]))`,
		`for_each = toset([try(var.labels["a"], random_id.a.hex)])`,
		`count = length(other_thing.a.list)`,
	} {
		root := rootIn(t, testkit.Folder(t, "resource \"null_resource\" \"site\" {\n"+repeat+`
}
variable "on" { type = bool }
variable "name" { type = string }
variable "names" { type = list(string) }
variable "labels" { type = map(string) }
resource "random_id" "a" { byte_length = 4 }
resource "other_thing" "a" {}
`), config.Tofu)
		if plan := root.FirstPlan(); len(plan.Failing) != 0 || len(plan.Doubtful) != 1 {
			t.Errorf("%s: %d failing and %d doubtful", repeat, len(plan.Failing), len(plan.Doubtful))
		}
		heading := engineio.Heading("Invalid " + strings.Fields(repeat)[0] + " argument")
		if _, origins := addresses(root.Explain([]engineio.Error{{Heading: heading, File: "main.tf", Line: 2}})); !strings.HasSuffix(origins, ".a") {
			t.Errorf("%s: the error is traced to %q", repeat, origins)
		}
	}
}

func TestSince(t *testing.T) {
	const (
		site   = `resource "null_resource" "site" { for_each = toset(random_id.a[*].hex) }` + "\n"
		origin = `resource "random_id" "a" { byte_length = 4 }` + "\n"
		other  = `resource "random_id" "b" { byte_length = 4 }` + "\n"
	)
	for name, c := range map[string]struct {
		before, after string
		warns         bool
	}{
		"both are new":          {other, other + origin + site, true},
		"the origin is old":     {origin, other + origin + site, false},
		"it is switched on":     {`resource "random_id" "a" { count = 0 }` + "\n" + site, `resource "random_id" "a" { count = 1 }` + "\n" + site, true},
		"the origin has moved":  {other, origin + site + "moved {\nfrom = random_id.b\nto = random_id.a\n}\n", false},
		"the origin is adopted": {other, origin + site + "import {\nid = \"x\"\nto = random_id.a\n}\n", false},
	} {
		before := rootIn(t, testkit.Folder(t, c.before), config.Tofu)
		if sites := rootIn(t, testkit.Folder(t, c.after), config.Tofu).Since(before.Tree); (len(sites) > 0) != c.warns {
			t.Errorf("%s: %d warnings", name, len(sites))
		}
	}
}

func TestValuesThatLoopOrDoubleEnd(t *testing.T) {
	text := `resource "random_id" "a" {}
resource "null_resource" "loop" { for_each = toset(local.x) }
resource "null_resource" "large" { count = length(flatten(local.l60)) }
locals {
x = concat(local.y, [random_id.a.hex])
y = local.x
l0 = [random_id.a.hex]
`
	for i := range 60 {
		text += fmt.Sprintf("l%d = [local.l%d, local.l%[2]d]\n", i+1, i)
	}
	if plan := rootIn(t, testkit.Folder(t, text+"}\n"), config.Tofu).FirstPlan(); len(plan.Failing) > 0 {
		t.Errorf("%s is said to fail", plan.Failing[0].Address())
	}
}

// The root of a unit is installed code too, and has no call above it.
func TestSiteInFetchedUnitSource(t *testing.T) {
	root := rootIn(t, testkit.Folder(t, `-- main.tf --
resource "terraform_data" "a" {}
resource "terraform_data" "b" { count = length(terraform_data.a.id) }
`), config.Tofu)
	root.Sources = result.SourcesOf(root.Tree)
	root.Tree.Root.Installed = true
	advice := root.Finding(root.Sites()[0], result.Error).Advice.Plain()
	if !strings.HasPrefix(advice, "This code was fetched for terraform.source:") {
		t.Errorf("advice: %s", advice)
	}
}
