package trace_test

import (
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/trace"
)

const pending = `
resource "aws_sqs_queue" "q" {
  name = "jobs"
  tags = { Own = local.u }
}
resource "aws_sns_topic" "t" {}
resource "terraform_data" "d" {}
data "aws_sqs_queue" "direct" { name = aws_sqs_queue.q.name }
data "aws_sqs_queue" "indirect" { name = local.name }
data "aws_sqs_queue" "unknown" { name = local.u }
data "aws_region" "waits" { depends_on = [terraform_data.d] }
locals {
  u    = aws_sns_topic.t.id
  name = aws_sqs_queue.q.name
}
`

// The outcomes are those of a first plan under OpenTofu 1.11 and Terraform 1.15.
func TestWhatAPlanKnows(t *testing.T) {
	tree, err := config.Load(testkit.Folder(t, pending), config.Options{})
	testkit.Must(t, err)
	for known, texts := range map[bool][]string{
		true: {
			`aws_sqs_queue.q.name`, `aws_sqs_queue.q.delay_seconds`, `aws_sqs_queue.q.region`,
			`length(aws_sqs_queue.q.tags)`, `length(flatten([[local.u], [local.u]]))`, `length(sort([local.u]))`,
			`keys(merge({ a = local.u }, { b = 1 }))`, `length(toset([local.u]))`, `length(toset([local.u, "a"])) > 0`,
			`coalesce("x", local.u)`, `length(local.u == "" ? [1] : [2])`, `"${local.u}-s" != null`,
			`"p-${local.u}" != ""`, `false && local.u != ""`, `terraform_data.d.id != null`,
			`data.aws_sqs_queue.indirect.url`, `data.aws_sqs_queue.direct.name`,
		},
		false: {
			`aws_sqs_queue.q.arn`, `aws_sns_topic.t.name`, `length(compact([local.u]))`, `keys({ (local.u) = 1 })`,
			`length(toset([local.u, "a"]))`, `length([for s in [local.u] : s if s != ""])`, `can(local.u)`,
			`local.u != null`, `"${local.u}-s" != ""`, `true && local.u != ""`, `timestamp()`,
			`data.aws_sqs_queue.direct.url`, `data.aws_sqs_queue.unknown.url`, `data.aws_region.waits.name`,
		},
	} {
		for _, text := range texts {
			if unknowns := trace.Unknowns(trace.New(tree).Top().Value(parse(t, text))); (len(unknowns) == 0) != known {
				t.Errorf("%s has %d reasons to be unknown, and known should be %v", text, len(unknowns), known)
			}
		}
	}
}
