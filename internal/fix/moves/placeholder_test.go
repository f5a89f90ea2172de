package moves_test

import (
	"strings"
	"testing"
)

func bucketModule(policy, more string) string {
	return `variable "policy" {}
locals { name = "logs" }
resource "aws_s3_bucket" "this" {
  bucket = local.name
  policy = ` + policy + `
}
output "arn" { value = aws_s3_bucket.this.arn }
` + more + "\n"
}

func bucketCall(source, policy, more string) string {
	return `provider "aws" { region = "eu-west-2" }
module "logs" {
  source = "` + source + `"
  policy = ` + policy + `
}
` + more + "\n"
}

func TestAModulesPlaceholderStandsForItsOutput(t *testing.T) {
	const (
		arn      = `"arn:aws:s3:::${local.name}"`
		replaced = `replace(var.policy, "$${arn}", ` + arn + `)`
		encoded  = `jsonencode({ Resource = module.logs.arn })`
		document = `data "aws_iam_policy_document" "logs" {
  statement { resources = ["${module.logs.arn}/*"] }
}
`
		rendered = `data "template_file" "policy" {
  template = var.policy
  vars     = { own = ` + arn + ` }
}`
	)
	for name, c := range map[string]struct{ fill, inModule, input, inRoot, want string }{
		"replace":        {fill: replaced, input: encoded, want: `Resource = "$${arn}"`},
		"heredoc":        {fill: replaced, input: "<<EOF\n{\"Resource\": \"${module.logs.arn}/*\"}\nEOF", want: `"$${arn}/*"`},
		"document":       {fill: replaced, input: "data.aws_iam_policy_document.logs.json", inRoot: document, want: `["$${arn}/*"]`},
		"one of several": {fill: `replace(replace(var.policy, "_ID_", local.name), "_ARN_", ` + arn + `)`, input: encoded, want: `"_ARN_"`},
		"templatestring": {fill: `templatestring(var.policy, { own = ` + arn + ` })`, input: encoded, want: `"$${own}"`},
		"template_file":  {fill: "data.template_file.policy.rendered", inModule: rendered, input: encoded, want: `"$${own}"`},
		"if it is set":   {fill: `var.policy == null ? null : ` + replaced, input: encoded, want: `"$${arn}"`},

		"another value":         {fill: `replace(var.policy, "$${arn}", local.name)`, input: encoded},
		"a regular expression":  {fill: `replace(var.policy, "/ARN/", ` + arn + `)`, input: encoded},
		"escaped by JSON":       {fill: `replace(var.policy, "<arn>", ` + arn + `)`, input: encoded},
		"changed by the caller": {fill: replaced, input: `jsonencode({ Resource = upper(module.logs.arn) })`},
		"also read unfilled":    {fill: replaced, inModule: `output "policy" { value = var.policy }`, input: encoded},
		"a shared document": {
			fill: replaced, input: "data.aws_iam_policy_document.logs.json",
			inRoot: document + `resource "aws_iam_policy" "read" { policy = data.aws_iam_policy_document.logs.json }`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fixes := offered(t, map[string]string{"main.tf": bucketCall("./bucket", c.input, c.inRoot), "bucket/main.tf": bucketModule(c.fill, c.inModule)})
			expectAdded(t, fixes, "placeholder", c.want)
		})
	}
}

func TestAdviceLeavesInstalledCodeAlone(t *testing.T) {
	fixes := offered(t, map[string]string{
		"main.tf":                         bucketCall("example/bucket/aws", `jsonencode({ Resource = module.logs.arn })`, ""),
		".terraform/modules/logs/main.tf": bucketModule("var.policy", ""),
		".terraform/modules/modules.json": `{"Modules": [{"Key": "logs", "Source": "registry.terraform.io/example/bucket/aws", "Version": "1.0.0", "Dir": ".terraform/modules/logs"}]}`,
	})
	for _, fix := range fixes {
		if told := fix.Title.Plain() + fix.Detail.Plain(); strings.Contains(told, ".terraform/") || strings.Contains(told, "--fetch") {
			t.Errorf("advice: %s", told)
		}
	}
}
