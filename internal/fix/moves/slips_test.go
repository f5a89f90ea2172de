package moves_test

import (
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/testkit"
)

const (
	slipOwnSubnet = `
resource "aws_instance" "billing" {
  subnet_id = aws_instance.billing.id
}
`
	slipFunction = `
module "job" {
  source    = "./job"
  parameter = aws_ssm_parameter.token.arn
}
resource "aws_ssm_parameter" "token" { value = module.job.function_name }
-- job/main.tf --
variable "parameter" {}
resource "aws_lambda_function" "this" { function_name = "job" }
resource "aws_lambda_permission" "this" {
  function_name = aws_lambda_function.this.function_name
  source_arn    = var.parameter
}
output "function_arn" { value = aws_lambda_function.this.arn }
`
	slipBucket = `
-- bucket/main.tf --
variable "policy" {}
variable "rules" {
  type    = map(object({ days = number, storage_class = optional(string) }))
  default = {}
}
resource "aws_s3_bucket" "this" {}
resource "aws_iam_role" "this" {}
resource "aws_s3_bucket_policy" "this" {
  bucket = aws_s3_bucket.this.id
  policy = var.policy
}
output "bucket" { value = aws_s3_bucket.this }
output "role" { value = aws_iam_role.this }
output "bucket_domain" { value = aws_s3_bucket.this.bucket_domain_name }
output "default_owners" { value = { reader = aws_iam_role.this.arn } }
output "rule_count" { value = length(var.rules) }
`
)

func slipCall(inputs string) string {
	return "module \"logs\" {\n  source = \"./bucket\"\n" + inputs + "\n}\n" + slipBucket
}

func slipGroup(repeat, groups string) string {
	return "variable \"peer\" {}\nresource \"aws_security_group\" \"app\" {\n" + repeat +
		"  ingress {\n    from_port = 1\n    to_port = 1\n    protocol = \"tcp\"\n    security_groups = " + groups + "\n  }\n}\n"
}

func slipNeighbours(second string) string {
	return `
variable "here" {}
variable "there" {}
resource "azurerm_public_ip" "a" { location = var.here }
resource "azurerm_public_ip" "b" { location = ` + second + ` }
resource "azurerm_public_ip" "c" { location = azurerm_public_ip.c.location }
`
}

func slipImport(id string) string {
	return `
variable "queues" { type = map(string) }
resource "terraform_data" "queue" { for_each = var.queues }
import {
  for_each = terraform_data.queue
  to       = terraform_data.queue[each.key]
  id       = ` + id + "\n}\n"
}

func slipPeers(second string) string {
	return `
resource "oci_core_remote_peering_connection" "a" {
  peer_id          = oci_core_remote_peering_connection.b.id
  peer_region_name = "uk-london-1"
}
resource "oci_core_remote_peering_connection" "b" {
  ` + second + " = oci_core_remote_peering_connection.a.id\n}\n"
}

func slipRole(setting string) string {
	return "resource \"aws_iam_role\" \"audit\" {\n  " + setting + `
}
resource "aws_lambda_function" "sign_up" {
  function_name = "sign-up"
  role          = aws_iam_role.audit.arn
}
`
}

func slipKeepers(keepers string) string {
	return `
variable "image" { type = string }
resource "random_id" "name" {
  keepers = { ` + keepers + ` }
}
resource "aws_instance" "app" {
  ami  = var.image
  tags = { Name = random_id.name.hex }
}
`
}

func slipTable(live, reader string) string {
	return `
variable "stage" { type = string }
locals {
  stages = {
    test = { cidr = "10.0.0.0/16", vpc = aws_vpc.main.id }
    live = { cidr = "10.1.0.0/16", vpc = ` + live + ` }
  }
}
resource "aws_vpc" "main" { cidr_block = local.stages[var.stage].cidr }
output "out" { value = ` + reader + " }\n"
}

func TestSlips(t *testing.T) {
	// The first fix's title and diff hold all of want. No fix's hold never.
	for _, c := range []struct {
		name, files string
		want        []string
		never       string
	}{
		{name: "the subnet that is near in name", files: slipOwnSubnet + `
resource "aws_subnet" "search" {}
resource "aws_subnet" "billing_private" {}
resource "aws_vpc" "billing" {}`, want: []string{"+ subnet_id = aws_subnet.billing_private.id"}},
		{name: "the subnet that nothing uses", files: slipOwnSubnet + `
resource "aws_subnet" "a" {}
resource "aws_subnet" "b" {}
resource "aws_instance" "search" { subnet_id = aws_subnet.a.id }`, want: []string{"+ subnet_id = aws_subnet.b.id"}},
		{name: "two subnets that are as likely", files: slipOwnSubnet + `
resource "aws_subnet" "a" {}
resource "aws_subnet" "b" {}`, want: []string{"the object that was meant"}, never: "+ subnet_id"},
		{name: "no subnet", files: slipOwnSubnet + `resource "aws_vpc" "billing" {}`, never: "+ subnet_id"},
		{name: "a group of another kind", files: `
resource "aws_instance" "app" { vpc_security_group_ids = [aws_instance.app.id] }
resource "aws_placement_group" "app" {}`, never: "aws_placement_group"},
		{name: "an alias does for a key", files: `
resource "aws_kms_key" "spare" {}
resource "aws_kms_alias" "jobs" { name = aws_sqs_queue.jobs.url }
resource "aws_sqs_queue" "jobs" { kms_master_key_id = aws_kms_alias.jobs.arn }`, never: "aws_kms_key.spare"},
		{name: "a queue that is its own dead letter queue", files: `
resource "aws_sqs_queue" "mail_failed" {}
resource "aws_sqs_queue" "jobs_failed" {}
resource "aws_sqs_queue" "jobs" { redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.jobs.arn }) }`,
			want: []string{"= aws_sqs_queue.jobs_failed.arn"}},
		{name: "a policy may name its own queue", files: `
resource "aws_sqs_queue" "jobs_failed" {}
resource "aws_sqs_queue" "jobs" { policy = jsonencode({ "aws:SourceArn" = aws_sqs_queue.jobs.arn }) }`, never: "jobs_failed.arn"},
		{name: "a local that ends in the wanted kind", files: `
resource "aws_db_subnet_group" "a" {}
resource "aws_db_instance" "a" { db_subnet_group_name = local.db_instances["a"].id }
locals {
  db_instances = { a = aws_db_instance.a }
  db_groups    = { a = aws_db_subnet_group.a }
}`, want: []string{`= local.db_groups["a"].id`}},
		{name: "a variable of the same name that has no keys", files: `
variable "stage" { type = string }
locals { stage = { test = { cidr = "10.0.0.0/16", vpc = aws_vpc.main.id } }[var.stage] }
resource "aws_vpc" "main" { cidr_block = local.stage.cidr }`, never: "var.stage.cidr"},

		{name: "an output's words regrouped", files: slipCall("policy = module.logs.owners.default.reader"), want: []string{"module.logs.default_owners.reader"}},
		{name: "an attribute of an output", files: slipCall("policy = module.logs.arn"), want: []string{"module.logs.bucket.arn"}},
		{name: "an output without its subject", files: slipCall("policy = module.logs.domain"), want: []string{"module.logs.bucket_domain"}},
		{name: "an output that lost a prefix", files: slipCall("policy = module.logs.s3_log_bucket_domain"), want: []string{"module.logs.bucket_domain"}},
		{name: "one word in common", files: slipCall("policy = module.logs.replication_role"), never: "= module.logs.role"},
		{name: "a name that is no output", files: slipFunction, want: []string{"value = aws_lambda_function.this.function_name"}, never: ".function_arn"},
		{name: "an attribute of another object", files: slipCall("policy = module.logs.unique_id"), never: "role.unique_id"},

		{name: "the number in the label", files: `
resource "aws_api_gateway_method_response" "missing_404" {
  status_code = aws_api_gateway_method_response.missing_404.status_code
}`, want: []string{`+ status_code = "404"`}},
		{name: "a label that only counts", files: `
resource "aws_lb_listener" "web_2" { port = aws_lb_listener.web_2.port }`, never: "port = 2"},
		{name: "neighbours that agree", files: slipNeighbours("var.here"), want: []string{`"c" { location = var.here }`}},
		{name: "neighbours that differ", files: slipNeighbours("var.there"), never: `"c" { location = var.`},

		{name: "a group that lists itself", files: slipGroup("", "[aws_security_group.app.id]"), want: []string{"+ self = true"}},
		{
			name: "a group that lists itself and another", files: slipGroup("", "[aws_security_group.app.id, var.peer]"),
			want: []string{"+ self = true", "+ security_groups = [var.peer]"},
		},
		{name: "a group that lists another instance", files: slipGroup("  count = 2\n", "[aws_security_group.app[0].id]"), never: "self = true"},

		{name: "a computed argument", files: `
resource "aws_route_table" "private" {
  id = aws_route_table_association.private.route_table_id
}
resource "aws_route_table_association" "private" { route_table_id = aws_route_table.private.id }
resource "aws_route" "out" { route_table_id = aws_route_table.private.id }`, want: []string{"remove id from"}, never: "depends_on"},
		{name: "an argument that may be set", files: slipOwnSubnet, never: "remove subnet_id"},
		{
			name: "a key that the type lacks", files: slipCall("policy = \"\"\nrules = { old = { days = 1, total = module.logs.rule_count } }"),
			want: []string{"remove total from", "{ days = 1 }"},
		},
		{name: "a misspelt key", files: slipCall("policy = \"\"\nrules = { old = { days = 1, class = module.logs.rule_count } }"), never: "remove class"},

		{name: "a bucket named after its own id", files: `
locals { bucket = aws_s3_bucket.backup.id }
resource "aws_s3_bucket" "backup" { bucket_prefix = local.bucket }`, want: []string{"a bucket_prefix that you choose"}},
		{name: "a module that is given its own output", files: `
module "job" {
  source   = "./job"
  policies = [module.job.combined]
}
-- job/main.tf --
variable "policies" {}
data "aws_iam_policy_document" "all" { source_policy_documents = var.policies }
output "combined" { value = data.aws_iam_policy_document.all.json }`, want: []string{"stop giving module.job its own output combined"}},

		{name: "an import over its target", files: slipImport("var.queues[each.key]"), want: []string{"+ for_each = var.queues"}},
		{name: "an import that reads its target's values", files: slipImport("each.value.id"), never: "+ for_each"},
		{name: "peers that both ask", files: slipPeers("peer_region_name = \"us-ashburn-1\"\n  peer_id"), want: []string{"- peer_id", "- peer_region_name"}},
		{name: "the one peer that asks", files: slipPeers("display_name"), never: "- peer_id"},

		{
			name: "a late value in a description", files: slipRole(`description = "For ${aws_lambda_function.sign_up.version} alone"`),
			want: []string{`+ description = "For sign up function alone"`},
		},
		{
			name: "a description that has the noun", files: slipRole(`description = "For the ${aws_lambda_function.sign_up.version} Lambda function alone"`),
			want: []string{`+ description = "For the sign up Lambda function alone"`},
		},
		{name: "a name in a description", files: slipRole(`description = "For ${aws_lambda_function.sign_up.function_name}"`), never: "reword"},
		{name: "a late value in a tag", files: slipRole(`tags = { For = "v${aws_lambda_function.sign_up.version}" }`), never: "reword"},
		{name: "a keeper made from the value", files: slipKeepers("image = var.image, app = aws_instance.app.id"), want: []string{"+ keepers = { image = var.image }"}},
		{name: "a keeper that can be forwarded", files: slipKeepers("image = aws_instance.app.ami"), never: "from the keepers"},
		{name: "a keeper that holds more", files: slipKeepers(`all = "${var.image}${aws_instance.app.id}"`), never: "from the keepers"},

		{
			name: "a late column", files: slipTable("aws_vpc.main.id", `[local.stages[var.stage].vpc, local.stages.live.vpc]`),
			want: []string{"+ vpc = aws_vpc.main.id", "value = [local.vpc, local.vpc]"},
		},
		{name: "a column with a fallback", files: slipTable("aws_vpc.main.id", `try(local.stages[var.stage].vpc, "none")`), never: "local.vpc"},
		{name: "a column that differs", files: slipTable(`"vpc-1"`, "local.stages[var.stage].vpc"), never: "local.vpc"},
		{name: "a row that is read whole", files: slipTable("aws_vpc.main.id", "local.stages[var.stage]"), never: "+ vpc ="},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			root := checktest.Root(t.Context(), testkit.Folder(t, c.files), check.Options{})
			if len(root.Cycles) != 1 {
				t.Fatalf("there are %d cycles: %v", len(root.Cycles), root.Diagnostics)
			}
			for i, fix := range root.Cycles[0].Fixes {
				told := fix.Title.Plain()
				if fix.Diff != nil {
					told = strings.Join(strings.Fields(told+" "+*fix.Diff), " ")
				}
				for _, want := range c.want {
					if i == 0 && !strings.Contains(told, want) {
						t.Errorf("the first fix lacks %q: %s", want, told)
					}
				}
				if c.never != "" && strings.Contains(told, c.never) {
					t.Errorf("fix %d has %q: %s", i+1, c.never, told)
				}
			}
		})
	}
}
