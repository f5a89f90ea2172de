package mask

import (
	"strings"
	"testing"
)

// In each text, the public must not see HIDE or 777, and must see every SHOW.
var published = []string{
	`resource "aws_s3_bucket" "SHOW" {
	  bucket = var.SHOW ? "SHOW-${var.SHOW}-${md5("HIDE")}" : lookup(var.m, "SHOW", "HIDE") # HIDE
	  tags = { "SHOW" = "HIDE", name = "HIDE", "SHOW-${var.a}" = var.b["SHOW" /* HIDE */] } // HIDE
	  unknown_name = "HIDE"
	  for_each = toset(["SHOW"])
	}`,
	`resource "aws_security_group" "a" {
	  for_each = { for k in ["HIDE"] : k => "HIDE" }
	  dynamic "ingress" {
	    for_each = ["HIDE"]
	    content { cidr_blocks = ["SHOW"] }
	  }
	  name = <<-E
	    HIDE ${var.SHOW} $${HIDE} %{ if var.SHOW }HIDE%{ endif }
	  E
	}`,
	`resource "acme_thing" "a" { name = "HIDE" }`,
	`resource "vault_approle_auth_backend_role" "a" { role_id = "HIDE" }`,
	`resource "aws_db_instance" "a" { password = 777 }`,
	`resource "aws_sqs_queue" "a" {
	  policy = jsonencode({ Statement = [{ Action = ["SHOW"], Principal = { AWS = "SHOW" }, Condition = { StringEquals = { "SHOW" = "HIDE" } } }] })
	}`,
	`module "a" {
	  source = "git::https://HIDE@example.com/x.git"
	  version = "SHOW"
	  name = "HIDE"
	}
	module "b" { source = "git::https://SHOW/x.git?ref=SHOW&a=HIDE" }
	import {
	  to = random_password.a["SHOW"]
	  id = "HIDE"
	}`,
	"provider \"aws\" {\r\n region = \"SHOW\"\r\n token = \"HIDE\" # HIDE\r\n assume_role {\r\n role_arn = \"SHOW\"\r\n}\r\n}\r\n",
	"\ufefflocals { SHOW = \"HIDE\" }\n/* HIDE\n HIDE */\n",
	"locals { SHOW = 1 }\nlocals {\n a = HIDE HIDE\n}\nlocals { SHOW = 2 }\n",
	"locals {\n a = \"HIDE\n b = \"HIDE\"\n}\n",
	`dependency "SHOW" {
	  config_path = "SHOW"
	  enabled = !contains(["SHOW"], path_relative_to_include())
	  mock_outputs = { SHOW = "HIDE" }
	}
	inputs = { SHOW = get_env("SHOW", "HIDE") }`,
	`generate "a" {
	  path = "SHOW.tf"
	  contents = <<-E
	    provider "SHOW" { # HIDE
	      region = "SHOW-${upper("HIDE")}"
	      server = "HIDE${local.SHOW}HIDE $${var.SHOW} HIDE"
	    }
	  E
	}
	generate "b" {
	  path = "b.ini"
	  contents = <<E
	a = HIDE
	E
	}
	generate "c" {
	  path = "c.tf"
	  contents = <<E
	E
	}
	`,
	`{"//": "HIDE ${HIDE}", "resource": {"aws_s3_bucket": {"SHOW": [{"bucket": "SHOW${var.SHOW}", "depends_on": ["SHOW.a"], "acl": "HIDE"}]}}}`,
	`{"locals": {"a": "HIDE\n\u003c\/ ${lookup(var.SHOW, \"SHOW\", \"HIDE\\\"HIDE\")} $${HIDE} \ud83d\ude00HIDE"}}`,
	`{"variable": {"a": {"default": "${HIDE}"}}, "locals": {"SHOW": "${HIDE HIDE}"}}`,
	`{"locals": {"a": HIDE}}`,
}

func TestThePublicSeesOnlyWhatIsKnownToBeHarmless(t *testing.T) {
	for _, text := range published {
		got := Public.File([]byte(text), text[0] == '{').String()
		if strings.Contains(got, "HIDE") || strings.Contains(got, "777") || strings.Count(got, "SHOW") != strings.Count(text, "SHOW") {
			t.Errorf("masked as:\n%s", got)
		}
	}
}

func TestThePublicSeesNothingThatTheOwnerDoesNot(t *testing.T) {
	for _, text := range texts {
		if got := Public.File([]byte(text), text[0] == '{').String(); strings.Contains(got, "HIDE") || strings.Contains(got, "777") {
			t.Errorf("masked as:\n%s", got)
		}
	}
}

func TestALineIsDividedWhereItsReferenceIs(t *testing.T) {
	const text = "locals {\n  command = \"ping -c 1 ${a.b.id} --quiet\"\n}\nlocals {\n  a b\n}\n"
	masked, at := Public.File([]byte(text), false), strings.Index(text, "a.b.id")
	if before, within, after, _ := masked.Line(at, at+len("a.b.id")); before+"|"+within+"|"+after != `  command = "… ${|a.b.id|} …"` {
		t.Errorf("divided as %s|%s|%s", before, within, after)
	}
	at = strings.Index(text, "-c")
	if before, within, after, _ := masked.Line(at, at+1); before+"|"+within+"|"+after != `  command = "|…| ${a.b.id} …"` {
		t.Errorf("divided as %s|%s|%s", before, within, after)
	}
	if _, _, _, quotable := masked.Line(strings.Index(text, "a b"), len(text)); quotable {
		t.Error("a line that does not parse is quoted")
	}
}

func TestAnEditShowsTextByWhereItComesFrom(t *testing.T) {
	before := []string{
		"",
		`resource "aws_iam_role" "a" { name = "reader" }` + "\n" + `locals { a = "moved" }`,
	}
	after := []string{
		`locals { n = "reader" }` + "\n" + `locals { arn = "arn:aws:iam::${local.account}:role/reader" }`,
		`resource "aws_iam_role" "a" { name = "moved" }` + "\n" + `resource "aws_iam_role" "b" { name = "reader-copied" }`,
	}
	_, shown := Public.Edit([][]byte{[]byte(before[0]), []byte(before[1])}, [][]byte{[]byte(after[0]), []byte(after[1])})
	if want := strings.NewReplacer("moved", "…", "reader-copied", "…").Replace(after[1]); shown[0] != after[0] || shown[1] != want {
		t.Errorf("masked as:\n%s", strings.Join(shown, "\n"))
	}
}

func TestASecretThatMovesToAnEarlierFileStaysHiddenFromItsOwner(t *testing.T) {
	_, shown := Owner.Edit([][]byte{nil, []byte(`locals { password = "hunter2" }`)}, [][]byte{[]byte(`locals { a = "hunter2" }`), nil})
	if shown[0] != `locals { a = "*******" }` {
		t.Errorf("masked as %s", shown[0])
	}
}

// FuzzPublic holds that masking keeps every line, which diffs rest on.
func FuzzPublic(f *testing.F) {
	for _, text := range published {
		f.Add([]byte(text), text[0] == '{')
	}
	f.Fuzz(func(t *testing.T, text []byte, isJSON bool) {
		if masked := Public.File(text, isJSON).String(); strings.Count(masked, "\n") != strings.Count(string(text), "\n") {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
