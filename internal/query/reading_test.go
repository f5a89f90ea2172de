package query_test

import (
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestWouldRead(t *testing.T) {
	const main = `
resource "terraform_data" "net" {}
resource "terraform_data" "free" {}
resource "terraform_data" "user" { input = module.m.first }
resource "terraform_data" "last" { depends_on = [module.m] }
module "m" {
  source = "./m"
  a      = terraform_data.net.id
}
`
	const module = `
variable "a" {}
variable "b" { default = 1 }
output "first" { value = var.a }
output "second" { value = var.b }
`
	const remote = "module \"r\" {\n  source = \"acme/r/aws\"\n  a = terraform_data.free.id\n}\n"
	const reader = "module \"n\" {\n  source = \"./m\"\n  a = module.m.first\n}\n"
	const twin = "module \"twin\" {\n  source = \"./m\"\n  a = 1\n  b = module.twin.first\n}\n"
	for _, c := range []struct{ more, reader, target, want string }{
		{"", "terraform_data.net", "terraform_data.user", "Yes: "},
		{"", "terraform_data.user", "terraform_data.net", "No: "},
		{"", "terraform_data.net", "module.m.second", "No: terraform_data.net can read module.m.output.second, which does not wait for it.\n"},
		{"", "terraform_data.net", "module.m", "These of its outputs make no cycle: second."},
		{"", "module.m", "terraform_data.user", "in count, for_each, depends_on and a. In any other"},
		{"", "module.m", "terraform_data.last", "Yes: "},
		{"", "module.m", "terraform_data.free", "No: "},
		{"", "module.m.output.second", "terraform_data.free", "different modules"},
		{"", "module.m.output.first", "module.m.var.b", "No: "},
		{twin, "module.m.output.first", "module.m.var.b", "Yes: module.twin.output.first cannot read module.twin.var.b"},
		{twin, "module.m.output.second", "module.m.var.a", "No: module.m.output.second"},
		{reader, "module.m", "module.n", "In count, for_each, depends_on and a, the whole module makes a cycle, and a single output may."},
		{remote, "terraform_data.user", "terraform_data.net", "No, as far as the configuration could be read"},
		{remote, "terraform_data.free", "module.r", "It may: "},
	} {
		root := checktest.Open(testkit.Write(t, t.TempDir(), files{"main.tf": main + c.more, "m/main.tf": module}), check.Options{})
		answer, err := query.WouldRead(*root, c.reader, c.target)
		testkit.Must(t, err)
		if got := result.Sentences(append([]result.Prose{answer.Summary()}, answer.Notes()...)...).Plain() + "\n"; !strings.Contains(got, c.want) {
			t.Errorf("%s reading %s: %s", c.reader, c.target, got)
		}
	}
}
