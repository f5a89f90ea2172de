package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

// plantedLiteral stands for a secret that nothing gives away.
const plantedLiteral = "Zq7v9xK2"

// literalForms are values that hold it beside a reference, REF.
var literalForms = []string{
	`"run Zq7v9xK2 ${REF} Zq7v9xK2"`,
	`["--pass", "Zq7v9xK2", REF]`,
	`{ name = "Zq7v9xK2", peer = REF }`,
	`format("%s:%s", "Zq7v9xK2", REF)`,
	`"${base64encode("Zq7v9xK2")}${REF}"`,
	`REF == "Zq7v9xK2" ? "Zq7v9xK2" : "$${Zq7v9xK2}"`,
	`"%{if REF != ""}Zq7v9xK2%{endif}"`,
	`[for a in ["Zq7v9xK2"] : "${a}${REF}"]`,
	`[REF, REF][length("Zq7v9xK2") % 2]`,
	`/* Zq7v9xK2 */ REF # Zq7v9xK2`,
	"<<-E\n  Zq7v9xK2\n  Zq7v9xK2 ${REF}\n  E",
}

// literalPlaces hold a VALUE on a loop with terraform_data.b, which reads the second string.
var literalPlaces = [][2]string{
	{"resource \"terraform_data\" \"a\" {\n  input = VALUE\n}", "terraform_data.a.id"},
	{"resource \"acme_thing\" \"a\" {\n  name = VALUE\n}", "acme_thing.a.id"},
	{"resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n    command = VALUE\n  }\n}", "terraform_data.a.id"},
	{"locals {\n  a = {\n    early = \"Zq7v9xK2\"\n    late = VALUE\n  }\n}", "local.a.early"},
	{"resource \"aws_security_group\" \"a\" {\n  ingress {\n    description = VALUE\n    self = true\n  }\n}", "aws_security_group.a.id"},
	{"provider \"acme\" {\n  server = VALUE\n}\nresource \"acme_thing\" \"a\" {}", "acme_thing.a.id"},
}

const closingBlock = "\nresource \"terraform_data\" \"b\" {\n  input = %s\n}\n"

// literalRoots are the other ways in which text gets into a report.
var literalRoots = map[string]string{
	"moved-to-a-name": `
resource "aws_sqs_queue" "a" {
  name = terraform_data.b.input
}
resource "terraform_data" "b" {
  input            = "Zq7v9xK2"
  triggers_replace = aws_sqs_queue.a.id
}`,
	"copied-from-a-module": `
module "m" {
  source = "./m"
  peer   = aws_sqs_queue.a.id
}
resource "aws_sqs_queue" "a" {
  name = module.m.both.word
}
-- m/main.tf --
variable "peer" {}
output "both" { value = { word = "a-${lower("b")}-Zq7v9xK2", peer = var.peer } }`,
	"in-a-title": `
resource "terraform_data" "a" {
  input = terraform_data.b[length("Zq7v9xK2") - 8].input
}
resource "terraform_data" "b" {
  count            = 1
  input            = var.x
  triggers_replace = terraform_data.a.id
}
variable "x" {}`,
	"json": `
-- main.tf.json --
{"resource": {"terraform_data": {
  "a": {"//": "Zq7v9xK2", "input": "\"Zq7v9xK2\" ${terraform_data.b.id} ${terraform_data.b.output}"},
  "b": {"input": "Zq7v9xK2 ${terraform_data.a.id}"}
}}}`,
	"broken-json":     "-- main.tf.json --\n{\"locals\": {\"a\": Zq7v9xK2}}",
	"broken-template": "locals {\n  a = \"%{Zq7v9xK2}\"\n}",
	"broken-string":   "-- main.tf.json --\n{\"locals\": {\"a\": \"%{Zq7v9xK2}\"}}",
	"unquoted":        "locals {\n  a = a Zq7v9xK2\n}",
	"open-quote":      "locals {\n  a = \"Zq7v9xK2\n  b = \"Zq7v9xK2\"\n}",
	"conflict":        "locals {\n<<<<<<< Zq7v9xK2\n  a = 1\n=======\n>>>>>>> b\n}",
	"source":          `module "m" { source = "git::https://Zq7v9xK2@example.com/x.git?a=Zq7v9xK2" }`,
	"finding": `
provider "acme" {
  alias    = "each"
  for_each = merge(local.all, { a = "Zq7v9xK2" })
}
resource "acme_thing" "a" {
  for_each = merge(local.all, { a = "Zq7v9xK2" })
  provider = acme.each[each.key]
}
locals { all = {} }`,
	"generated": `
resource "acme_thing" "a" {}
resource "terraform_data" "b" { input = acme_thing.a.id }
-- terragrunt.hcl --
generate "p" {
  path      = "p.tf"
  if_exists = "overwrite"
  contents  = <<E
provider "acme" {
  server = "Zq7v9xK2${upper("Zq7v9xK2")}.$${terraform_data.b.id}"
}
E
}`,
	"units": `
-- a/main.tf --
-- b/main.tf --
-- a/terragrunt.hcl --
dependency "b" {
  config_path  = "../b" # Zq7v9xK2
  mock_outputs = { a = "Zq7v9xK2" }
}
inputs = { a = "Zq7v9xK2" }
-- b/terragrunt.hcl --
dependencies { paths = ["../a"] } # Zq7v9xK2
inputs = { a = "Zq7v9xK2" }`,
}

var exactDiff = regexp.MustCompile(`(?m)^ *"diff": .*$`)

func runInCI(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "tfknot", args...)
	cmd.Dir, cmd.Env = dir, []string{"CI=true", "PATH=" + os.Getenv("PATH"), "XDG_CACHE_HOME=" + t.TempDir()}
	out, _ := cmd.CombinedOutput() // most of these exit with 1 or 2
	return exactDiff.ReplaceAllString(string(out), "")
}

func TestNoLiteralIsPublished(t *testing.T) {
	roots := map[string]string{}
	for name, archive := range literalRoots {
		roots[name] = archive + "\n"
	}
	for i, place := range literalPlaces {
		for j, form := range literalForms {
			code := strings.ReplaceAll(place[0], "VALUE", strings.ReplaceAll(form, "REF", "terraform_data.b.id"))
			roots[fmt.Sprintf("place-%d-form-%d", i, j)] = code + fmt.Sprintf(closingBlock, place[1])
		}
	}
	for name, archive := range roots {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Folder(t, archive)
			commands := [][]string{{"check", "--recursive"}, {"check", "--recursive", "--format", "json"}}
			if _, special := literalRoots[name]; special || strings.HasSuffix(name, "form-0") {
				commands = append(commands, []string{"--dot"}, []string{"providers"}, []string{"comment", "--recursive", "--dry-run"},
					[]string{"check", "--recursive", "--format", "sarif"}, []string{"check", "--recursive", "--format", "github"},
					[]string{"why", "terraform_data.b", "terraform_data.b"}, []string{"impact", "terraform_data.b"})
			}
			for i, args := range commands {
				out := runInCI(t, dir, args...)
				if strings.Contains(out, plantedLiteral) {
					t.Errorf("%v shows the literal:\n%s", args, out)
				}
				if i == 0 && name != "source" && !strings.Contains(out, ".tf") && !strings.Contains(out, ".hcl:") {
					t.Errorf("nothing is reported, so nothing is tested:\n%s", out)
				}
			}
		})
	}
}

func TestCaretsFollowAnEllipsis(t *testing.T) {
	dir := testkit.Folder(t, "locals {\n  a = \"a long text ${local.a} and more\"\n}\n")
	for _, c := range [][3]string{
		{"--ascii=false", `2 │ a = "… ${local.a} …"`, `│          ^^^^^^^ this`},
		{"--ascii", `2 | a = "... ${local.a} ..."`, `|            ^^^^^^^ this`},
	} {
		if out := runInCI(t, dir, "check", c[0]); !strings.Contains(out, c[1]) || !strings.Contains(out, c[2]) {
			t.Errorf("%s:\n%s", c[0], out)
		}
	}
}
