package moves_test

import "testing"

func TestAPolicyIsWidenedOnlyWhereItAllows(t *testing.T) {
	const (
		read    = "aws_cloudfront_distribution.site.arn"
		pattern = `:cloudfront::${data.aws_caller_identity.current.account_id}:distribution/*"`
	)
	block := func(body string) string {
		return "locals { policy = data.aws_iam_policy_document.key.json }\ndata \"aws_iam_policy_document\" \"key\" {\nstatement {\n" + body + "\n}\n}"
	}
	condition := func(test string) string {
		return "condition {\ntest = \"" + test + "\"\nvariable = \"aws:SourceArn\"\nvalues = [" + read + "]\n}"
	}
	object := func(items string) string {
		return "locals { policy = jsonencode({ Statement = [{ " + items + " }] }) }"
	}
	asks := `{ "aws:SourceArn" = ` + read + ` }`
	for name, c := range map[string]struct{ policy, want string }{
		"resources":         {block("resources = [" + read + "]"), pattern},
		"a condition":       {block(condition("StringEquals")), `test = "StringLike"`},
		"Resource":          {object(`Effect = "Allow", Resource = [` + read + `]`), pattern},
		"a Condition":       {object(`Effect = "Allow", Condition = { ArnEquals = ` + asks + ` }`), "{ ArnLike = {"},
		"a quoted operator": {object(`Effect = "Allow", Condition = { "StringEquals" = ` + asks + ` }`), `{ "StringLike" = {`},

		"a denial":          {block("effect = \"Deny\"\n" + condition("StringEquals")), ""},
		"a negation":        {block(condition("StringNotEquals")), ""},
		"not_resources":     {block("not_resources = [" + read + "]"), ""},
		"part of the ARN":   {block("resources = [dirname(" + read + ")]"), ""},
		"a Deny":            {object(`Effect = "Deny", Resource = ` + read), ""},
		"a Principal":       {object(`Effect = "Allow", Principal = { AWS = ` + read + ` }`), ""},
		"the operator used": {object(`Effect = "Allow", Condition = { ArnLike = { a = "b" }, ArnEquals = ` + asks + ` }`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fixes := offered(t, map[string]string{"main.tf": c.policy + `
resource "aws_kms_key" "logs" { policy = local.policy }
resource "aws_cloudfront_distribution" "site" { comment = aws_kms_key.logs.key_id }
`})
			expectAdded(t, fixes, "with a pattern", c.want)
		})
	}
}

func TestAKeyInItsOwnPolicyBecomesAPlainWildcard(t *testing.T) {
	for _, entry := range []string{"aws_kms_key.logs.arn", `"${aws_kms_key.logs.arn}"`} {
		fixes := offered(t, map[string]string{"main.tf": `
resource "aws_kms_key" "logs" { policy = local.policy }
locals { policy = jsonencode({ Statement = [{ Effect = "Allow", Resource = [` + entry + `] }] }) }
`})
		expectAdded(t, fixes, "in its own policy", `Resource = ["*"]`)
	}
}
