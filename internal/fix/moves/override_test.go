package moves_test

import (
	"strings"
	"testing"
)

// The ranges of an override lie past the end of the file that declares the block.
func TestOverriddenBlocksGetAdvice(t *testing.T) {
	for name, c := range map[string]struct{ head, body, rest string }{
		"a description": {
			`resource "aws_security_group" "a"`, `description = "for ${aws_instance.b.id}"`,
			`resource "aws_instance" "b" { vpc_security_group_ids = [aws_security_group.a.id] }`,
		},
		"a keeper": {
			`resource "random_id" "a"`, `keepers = { b = aws_instance.b.id, c = 1 }`,
			`resource "aws_instance" "b" { ami = random_id.a.hex }`,
		},
		"a name in a template": {
			`resource "aws_instance" "a"`, `user_data = "join ${aws_iam_role.b.name} now"`,
			"resource \"aws_iam_role\" \"b\" {\n  name = \"b\"\n  path = aws_instance.a.id\n}",
		},
		"a leader": {
			`resource "aws_instance" "a"`, "count = 3\nuser_data = count.index == 0 ? null : aws_instance.a[0].private_ip", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			fixes := offered(t, map[string]string{
				"main.tf":     c.head + " {\n}\n" + c.rest + "\n",
				"override.tf": strings.Repeat("# far below\n", 200) + c.head + " {\n" + c.body + "\n}\n",
			})
			if len(fixes) == 0 {
				t.Error("no advice")
			}
			for _, fix := range fixes {
				for _, change := range fix.Patch.Changes() {
					if strings.HasSuffix(change.Path, "override.tf") || !strings.Contains(string(change.After), c.head+" {\n}\n") {
						t.Errorf("%s edits the overridden block", fix.Title)
					}
				}
			}
		})
	}
}
