package moves_test

import (
	"strings"
	"testing"
)

const groups = `resource "aws_security_group" "app" {
  ingress {
    protocol        = "tcp"
    from_port       = 443
    to_port         = 443
    security_groups = [aws_security_group.db.id]
    self            = true
  }
  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["10.0.0.0/8", "172.16.0.0/12"]
  }
}
resource "aws_security_group" "db" { name = aws_security_group.app.id }
resource "aws_security_group" "other" {}
`

func TestRulesTakeTheFormThatTheModuleUses(t *testing.T) {
	const (
		newer = `resource "aws_vpc_security_group_egress_rule" "other" { security_group_id = aws_security_group.other.id }` + "\n"
		older = `resource "aws_security_group_rule" "app" { security_group_id = aws_security_group.app.id }` + "\n"
	)
	for _, beside := range []string{"", older + newer} {
		expectAdded(t, offered(t, map[string]string{"main.tf": groups + beside}), "inline rules", `resource "aws_security_group_rule"`)
	}
	fixes := offered(t, map[string]string{"main.tf": groups + newer})
	for _, want := range []string{
		`ip_protocol = "tcp" from_port = 443 to_port = 443 referenced_security_group_id = aws_security_group.db.id`,
		`referenced_security_group_id = aws_security_group.app.id`,
		`ip_protocol = "-1" cidr_ipv4 = "10.0.0.0/8"`,
		`ip_protocol = "-1" cidr_ipv4 = "172.16.0.0/12"`,
	} {
		expectAdded(t, fixes, "inline rules", want)
	}
	if added := addedBy(fixes, "inline rules"); strings.Contains(added, "aws_security_group_rule") {
		t.Errorf("the forms are mixed: %s", added)
	}
}

func TestACallThatAPolicyNeedsDoesNotWaitForIt(t *testing.T) {
	fixes := offered(t, map[string]string{
		"main.tf": `resource "aws_iam_role" "app" {
  inline_policy {
    name   = "key"
    policy = data.aws_iam_policy_document.app.json
  }
}
data "aws_iam_policy_document" "app" {
  statement { resources = [module.key.arn] }
}
module "key" {
  source = "./key"
  user   = aws_iam_role.app.arn
}
`,
		"key/main.tf": `variable "user" {}
resource "aws_kms_key" "this" { description = var.user }
output "arn" { value = aws_kms_key.this.arn }
`,
	})
	expectAdded(t, fixes, "inline_policy", `resource "aws_iam_role_policy"`)
}
