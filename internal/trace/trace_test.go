package trace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/trace"
)

const shared = `
variable "name" { type = string }
variable "maybe" { default = null }
variable "on" { type = bool }
variable "keys" { type = set(string) }
variable "any" {}
locals {
  endless = var.on ? { again = local.endless } : local.endless
  bundle = { early = "${var.name}-a", late = aws_sqs_queue.one.arn }
}
resource "aws_sqs_queue" "one" {
  name = local.bundle.early
  tags = { Own = local.bundle.late }
}
resource "aws_sqs_queue" "each" {
  for_each = var.keys
  name     = "q-${each.key}"
}
resource "aws_sqs_queue" "optional" {
  count = var.on ? 1 : 0
  name  = "optional"
}
resource "aws_sqs_queue" "unnamed" { name = var.maybe }
resource "aws_sqs_queue" "ignored" {
  name = "ignored"
  lifecycle { ignore_changes = [name] }
}
resource "aws_ssm_parameter" "port" { description = 443 }
resource "terraform_data" "now" { input = timestamp() }
data "aws_caller_identity" "me" {}
data "aws_partition" "me" {}
data "aws_region" "me" {}
module "m" {
  source   = "./m"
  count    = var.on ? 1 : 0
  settings = { name = var.name }
}
`

const child = `
variable "settings" { type = object({ name = string, size = optional(number, 3) }) }
output "name" { value = var.settings.name }
output "size" { value = var.settings.size }
`

func TestCompare(t *testing.T) {
	const arn = `arn:${data.aws_partition.me.partition}:sqs:${data.aws_region.me.region}:${data.aws_caller_identity.me.account_id}`
	for _, c := range []struct{ before, after, want string }{
		{`local.bundle.early`, `"${var.name}-a"`, "same"},
		{`local.bundle.early`, `"${var.name}-b"`, "differs"},
		{`"x/${aws_sqs_queue.one.name}"`, `"x/${var.name}-a"`, "same"},
		{`aws_sqs_queue.one.arn`, `"` + arn + `:${local.bundle.early}"`, "same"},
		{`aws_sqs_queue.one.arn`, `"` + arn + `:${var.name}"`, "differs"},
		{`{ for k in var.keys : k => aws_sqs_queue.each[k].name }`, `{ for k in var.keys : k => "q-${k}" }`, "same"},
		{`aws_sqs_queue.unnamed.name`, `tostring(var.maybe)`, "doubted"},
		{`aws_sqs_queue.ignored.name`, `"ignored"`, "doubted"},
		{`aws_ssm_parameter.port.description`, `443`, "differs"},
		{`aws_ssm_parameter.port.description`, `"443"`, "same"},
		{`terraform_data.now.output`, `timestamp()`, "differs"},
		{`try(aws_sqs_queue.optional[0].name, "none")`, `"optional"`, "differs"},
		{`try(aws_sqs_queue.optional[0].name, "none")`, `var.on ? "optional" : "none"`, "same"},
		{`one(module.m[*].name)`, `var.on ? module.m[0].name : null`, "same"},
		{`one(module.m[*].name)`, `module.m[0].name`, "differs"},
		{`module.m[*].name`, `var.on ? [module.m[0].name] : []`, "differs"},
		{`module.m[0].size`, `3`, "same"},
		{`try(module.m[0].naem, "x")`, `try(module.m[0].name, "x")`, "differs"},
		{`module.m[0].naem`, `module.m[0].name`, "differs"},
		{`local.endless.again`, `local.endless`, "differs"},
		{`tolist([8080, var.name])[0]`, `8080`, "differs"},
		{`tolist([8080, var.name])[0]`, `"8080"`, "same"},
		{`tomap({ a = 1, b = var.any }).a`, `1`, "differs"},
		{`(true ? { a = 1 } : { a = "x" }).a`, `1`, "differs"},
		{`true ? 1 : var.any`, `1`, "differs"},
		{`{ (var.name) = 1 }`, `{ var.name = 1 }`, "differs"},
		{`try(var.any.a, 1)`, `var.any.a`, "differs"},
		{`try({ a = 1, b = var.any.b }.a, 2)`, `1`, "differs"},
		{`try({ a = 1, b = var.name }.a, 2)`, `1`, "same"},
		{`try(var.any.on ? "a" : "b", "c")`, `var.any.on ? "a" : "b"`, "differs"},
		{`"a"`, `var.any.on ? "a" : "a"`, "differs"},
		{`"a"`, `var.on ? "a" : "a"`, "same"},
		{`merge(tomap({ a = var.name }), {})`, `tomap({ a = var.name })`, "differs"},
		{`tolist([var.name])[*]`, `[var.name]`, "differs"},
		{`merge(var.any, { a = 1, b = 2 })`, `merge(merge(var.any, { a = 1 }), { b = 2 })`, "same"},
		{`merge({ a = 1 }, var.any)`, `merge(var.any, { a = 1 })`, "differs"},
		{`merge(var.any, { a = var.name }).a`, `var.name`, "same"},
		{`merge({ a = var.name }, var.any).a`, `var.name`, "differs"},
	} {
		t.Run(c.before+" to "+c.after, func(t *testing.T) {
			dir := testkit.Write(t, t.TempDir(), map[string]string{
				"main.tf": shared + "locals {\nbefore = " + c.before + "\nafter = " + c.after + "\n}\n", "m/main.tf": child,
			})
			tree, err := config.Load(dir, config.Options{})
			testkit.Must(t, err)
			tracer := trace.New(tree)
			value := func(name string) *trace.Value {
				return tracer.Places(config.Decl{Scope: tree.Root, Block: tree.Root.Module.Block(name)})[0].Declared()
			}
			found, got := trace.Compare(value("local.before"), value("local.after"), nil, false), "same"
			if slices.ContainsFunc(found.Echoes, func(e trace.Echo) bool { return e.Doubt != "" }) {
				got = "doubted"
			}
			if len(found.Differences) > 0 {
				got = "differs"
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestValuesThatDoubleStaySmall(t *testing.T) {
	for _, double := range []string{`"${X}${X}"`, `var.on ? X : X`, `merge(X, X)`, `concat(X, X)`, `{ a = X, b = X }`, `var.on ? [X, 1] : [X, X]`, `upper(jsonencode([X, X]))`} {
		text := "variable \"on\" {}\nlocals {\nv0 = var.on\n"
		for i := range 50 {
			text += fmt.Sprintf("v%d = %s\n", i+1, strings.ReplaceAll(double, "X", fmt.Sprint("local.v", i)))
		}
		tree, err := config.Load(testkit.Write(t, t.TempDir(), map[string]string{"main.tf": text + "}\n"}), config.Options{})
		testkit.Must(t, err)
		last := func() *trace.Value {
			return trace.Get(trace.New(tree).Places(config.Decl{Scope: tree.Root, Block: tree.Root.Module.Block("local.v50")})[0].Declared(), trace.Text("a"))
		}
		if found := trace.Compare(last(), last(), nil, false); len(found.Differences) > 0 || len(trace.Mentions(last())) > 0 || trace.MarksOf(last()) != 0 {
			t.Errorf("%s: %v", double, found.Differences)
		}
	}
}

func TestIgnores(t *testing.T) {
	for entries, want := range map[string]bool{
		`all`: true, `["*"]`: true, `[" tags "]`: true, `[tags]`: true, `[tags["a"]]`: true, `["tags.a"]`: true, `["tags[0]"]`: true,
		`[]`: false, `[name]`: false, `[tags_all]`: false, `["tags_all"]`: false,
	} {
		text := "resource \"aws_vpc\" \"a\" {\n  lifecycle { ignore_changes = " + entries + " }\n}\n"
		tree, err := config.Load(testkit.Write(t, t.TempDir(), map[string]string{"main.tf": text}), config.Options{})
		testkit.Must(t, err)
		if got := trace.Ignores(tree.Root.Module.Block("aws_vpc.a"), "tags"); got != want {
			t.Errorf("ignore_changes = %s covers tags: %t, want %t", entries, got, want)
		}
	}
}
