package query_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
)

type files = map[string]string

var shop = files{
	"main.tf": `
variable "cidr" {
  description = "The range."
}
variable "size" {
  default = 1
}
module "net" {
  source = "./net"
  cidr   = var.cidr
}
module "far" {
  source = "acme/far/aws"
  size   = 1
  zone   = "a"
}
resource "x_server" "web" {
  subnet = module.net.subnet
  size   = var.size
  script = templatefile("${path.module}/boot.sh", {})
}
resource "x_record" "web" {
  address = x_server.web.address
  zone    = module.far.zone
}
resource "x_alarm" "all" {
  depends_on = [module.net]
}
resource "x_guard" "range" {
  lifecycle {
    precondition {
      condition     = var.cidr != ""
      error_message = "No range."
    }
  }
}
resource "x_log" "guard" {
  of = x_guard.range.id
}
`,
	"net/main.tf": `
variable "cidr" {}
resource "x_vpc" "main" {
  range = var.cidr
}
resource "x_subnet" "a" {
  placement {
    vpc = x_vpc.main.id
  }
}
resource "x_key" "spare" {}
output "subnet" {
  value = x_subnet.a.id
}
`,
	"boot.sh":          "echo up\n",
	"terraform.tfvars": `cidr = "10.0.0.0/8"`,
}

// resources gives how each resource is reached, in the words of the tree.
func resources(impact *query.Impact) map[string]string {
	notes, tree := map[string]string{}, impact.Tree()
	for _, a := range impact.Affected {
		if a.Node.Kind == graph.Resource {
			notes[a.Node.Address] = tree.Note(a)
		}
	}
	return notes
}

func TestImpactTellsUseFromWaiting(t *testing.T) {
	root := checktest.Open(testkit.Write(t, t.TempDir(), shop), check.Options{})
	for _, c := range []struct {
		address  string
		upstream bool
		want     map[string]string
	}{
		{"var.cidr", false, map[string]string{
			"module.net.x_vpc.main": "range", "module.net.x_subnet.a": "placement", "x_server.web": "subnet", "x_record.web": "address",
			"x_alarm.all": "only waits", "x_guard.range": "checks it", "x_log.guard": "only waits",
		}},
		{"module.net.x_key.spare", false, map[string]string{"x_alarm.all": "only waits"}},
		{"module.net", false, map[string]string{"x_server.web": "subnet", "x_record.web": "address", "x_alarm.all": "only waits"}},
		{"x_server.web", true, map[string]string{"module.net.x_vpc.main": "used", "module.net.x_subnet.a": "used"}},
		{"x_alarm.all", true, map[string]string{
			"module.net.x_vpc.main": "only waited for", "module.net.x_subnet.a": "only waited for", "module.net.x_key.spare": "only waited for",
		}},
	} {
		impact, err := query.Reach(*root, c.address, c.upstream)
		testkit.Must(t, err)
		if diff := cmp.Diff(c.want, resources(impact)); diff != "" {
			t.Errorf("%s: %s", c.address, diff)
		}
	}
}

func TestACountShowsThatAnUnreadModuleMayAddToIt(t *testing.T) {
	root := checktest.Open(testkit.Write(t, t.TempDir(), shop), check.Options{})
	for address, want := range map[string]string{"x_server.web": "2 resources", "x_record.web": "3+ resources"} {
		impact, err := query.Reach(*root, address, true)
		testkit.Must(t, err)
		if got := impact.Tree().Amount(); got != want {
			t.Errorf("%s waits for %s, want %s", address, got, want)
		}
	}
}

// In every case and from every block, the impact is what the graph reaches, and each via leads back to the start.
func TestImpactIsWhatTheGraphReaches(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/rules", "cases/field") {
		root := checktest.Open(c.Dir, check.Options{})
		for _, n := range root.Graph.All() {
			if n.Kind == graph.ModuleStart || n.Kind == graph.ModuleEnd {
				continue
			}
			impact, err := query.Reach(*root, n.Address, true)
			testkit.Must(t, err)
			want, via := knot.Reach([]*graph.Node{n}, nil), map[string]string{}
			for _, a := range impact.Affected {
				if via[a.Node.Address] = a.Via; !want[a.Node] {
					t.Errorf("%s: %s does not wait for %s", filepath.Base(c.Dir), n.Address, a.Node.Address)
				}
			}
			for reached, is := range want {
				at := reached.Address
				for range len(via) {
					if at != n.Address {
						at = via[at]
					}
				}
				if is && at != n.Address {
					t.Errorf("%s: no way back from %s to %s", filepath.Base(c.Dir), reached.Address, n.Address)
				}
			}
		}
	}
}

func TestImpactOfAChange(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(shop)
	base, err := check.FindBase(repo.Dir, "HEAD")
	testkit.Must(t, err)
	const network = "module.net.x_subnet.a module.net.x_vpc.main x_record.web x_server.web"
	for name, c := range map[string]struct{ file, old, new, changes, uses, waits string }{
		"layout":            {"main.tf", "  size   = var.size", "\n  # big\n  size = var.size", "", "", ""},
		"line ends":         {"main.tf", "\n", "\r\n", "", "", ""},
		"a description":     {"main.tf", "The range.", "Which range.", "", "", ""},
		"an argument":       {"main.tf", "= var.size", "= var.size + 1", "x_server.web changed", "x_record.web", ""},
		"a default":         {"main.tf", "default = 1", "default = 2", "var.size changed", "x_record.web x_server.web", ""},
		"a variable file":   {"terraform.tfvars", "/8", "/16", "var.cidr changed", strings.Replace(network, "x_r", "x_guard.range x_r", 1), "x_alarm.all x_log.guard"},
		"an input":          {"main.tf", "= var.cidr\n", "= lower(var.cidr)\n", "module.net.var.cidr changed", network, "x_alarm.all"},
		"a nested block":    {"net/main.tf", "placement", "position", "module.net.x_subnet.a changed", "x_record.web x_server.web", "x_alarm.all"},
		"a template":        {"boot.sh", "up", "down", "x_server.web changed", "x_record.web", ""},
		"a depends_on":      {"main.tf", "  size   = var.size", "  size = var.size\n  depends_on = [x_alarm.all]", "x_server.web reordered", "", "x_record.web"},
		"a name":            {"net/main.tf", "spare", "extra", "module.net.x_key.extra added, module.net.x_key.spare removed", "", "x_alarm.all"},
		"an unread's input": {"main.tf", "  zone   = \"a\"\n", "", "module.far changed", "x_record.web", ""},
		"an unread's other": {"main.tf", "module.far.zone", "module.far.region", "x_record.web changed", "", ""},
		"a new call":        {"main.tf", `module "far"`, "module \"two\" {\n  source = \"./net\"\n  cidr = 1\n}\nmodule \"far\"", "module.two added", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			now := maps.Clone(shop)
			now[c.file] = strings.ReplaceAll(now[c.file], c.old, c.new)
			repo.Write(now)
			impact, err := checktest.Analyze(check.AsRoot, repo.Dir, check.Options{}).Impact(t.Context(), base, false)
			testkit.Must(t, err)
			var changes []string
			for _, change := range impact.Difference.Changes {
				changes = append(changes, fmt.Sprint(change.Address, " ", change.Status))
			}
			by := map[query.How][]string{}
			for _, a := range impact.Affected {
				if a.Node.Kind == graph.Resource {
					by[a.How] = append(by[a.How], a.Node.Address)
					slices.Sort(by[a.How])
				}
			}
			got := []string{strings.Join(changes, ", "), strings.Join(by[query.Value], " "), strings.Join(by[query.Order], " ")}
			if diff := cmp.Diff([]string{c.changes, c.uses, c.waits}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestABaseThatLacksTheRootOrCannotBeRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(files{"broken/main.tf": "resource {"})
	repo.Write(files{"broken/main.tf": "", "new/main.tf": `resource "x_a" "a" { b = file(x_a.b.name) }`})
	base, err := check.FindBase(repo.Dir, "HEAD")
	testkit.Must(t, err)
	if _, err := checktest.Analyze(check.AsRoot, repo.Path("broken"), check.Options{}).Impact(t.Context(), base, false); err == nil || !strings.Contains(err.Error(), "main.tf:1") {
		t.Errorf("got %v", err)
	}
	impact, err := checktest.Analyze(check.AsRoot, repo.Path("new"), check.Options{}).Impact(t.Context(), base, false)
	testkit.Must(t, err)
	if d := impact.Difference; len(d.Changes) != 1 || d.Changes[0].Status != query.Added || d.Uncompared != 1 {
		t.Errorf("got %+v", d)
	}
}
