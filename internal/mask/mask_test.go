package mask

import (
	"bytes"
	"strings"
	"testing"
)

// In each text, HIDE and 777 must be masked, and SHOW must stay.
var texts = []string{
	"provider \"aws\" {\n region = \"SHOW\"\n token = \"HIDE-${var.SHOW}\"\n max_retries = 777\n}",
	"provider aws { assume_role { role_arn = \"SHOW\" } }\nprovider aws { assume_role { external_id = \"HIDE\" } }",
	"provider \"aws\" {\n dynamic \"assume_role\" {\n for_each = [\"HIDE\"]\n content {\n role_arn = \"SHOW\"\n policy = \"HIDE\"\n}\n}\n}",
	"provider \"helm\" {\n kubernetes = { config_context = \"SHOW\", host = \"HIDE\" }\n}",
	"provider \"x\" {\n cert = <<-EOT\n HIDE\n ${var.SHOW}\n HIDE\n EOT\n zone = \"SHOW\"\n}",
	"provider \"x\" {\r\n host = (\r\n var.a\r\n ? \"HIDE\"\r\n : \"HIDE\")\r\n zone = \"SHOW\"\r\n}",
	"provider \"x\" {\n host = var.hosts[\"SHOW\"]\n args = [for a in [\"HIDE\"] : { region = \"HIDE\" }]\n}",
	"provider \"x\" {\n for_each = toset([\"SHOW\"])\n}\nprovider \"x\" {\n for_each = { a = \"HIDE\", b = { host = \"HIDE\", region = \"SHOW\" } }\n}",
	"provider \"x\" {\n # secret_key = \"HIDE\"\n # region = \"SHOW\"\n}",
	"provider \"x\" {\n token = \"HIDE\n host = \"HIDE\"\n}",
	"resource \"random_password\" \"secret\" {\n name = \"SHOW\"\n master_password = \"HIDE\"\n kms_key_arn = \"SHOW\"\n env = { ApiToken = \"HIDE\" }\n tags = { CostKey = \"SHOW\" }\n}",
	"provider \"aws\" {\n default_tags { tags = { Team = \"SHOW\" } }\n}\nvariable \"tags\" {\n default = \"HIDE\"\n sensitive = true\n}",
	"module \"keys\" {\n source = \"SHOW\"\n api_key = \"HIDE\"\n}",
	"variable \"a\" {\n default = [\"HIDE\"]\n description = \"SHOW\"\n sensitive = true\n}\nvariable \"b\" { default = \"SHOW\" }\nvariable \"db_pass\" { default = \"HIDE\" }",
	"locals {\n url = \"postgres://SHOW:HIDE@${var.SHOW}/db\"\n other = \"https://a:${var.SHOW}@SHOW\"\n client_secret = \"HIDE\"\n}",
	`x = [{ name = "DB_PASSWORD", value = "HIDE" }, { value = lower("HIDE"), key = "apiToken" }, { key = "SHOW", value = "SHOW" }]`,
	"resource aws_ssm_parameter a {\n name = \"/SHOW\"\n type = \"SecureString\"\n value = \"HIDE\"\n}",
	"resource kubernetes_secret a {\n type = \"SHOW\"\n data = { a = \"HIDE\" }\n}\nresource helm_release a {\n set_sensitive { value = \"HIDE\" }\n}",
	`x = [sensitive({ a = "HIDE", b = 777 }), nonsensitive("SHOW")]`,
	`x = { Authorization = "Bearer HIDE", "X-Api-Key" = "HIDE", Cookie = "HIDE", Accept = "SHOW", PGPASSWORD = "$HIDE%HIDE" }`,
	`x = "curl -H 'Authorization: Bearer HIDE' -H \"X-Auth-Token: HIDE\" -u SHOW:HIDE https://SHOW/?a=SHOW&api_key=HIDE&sig=HIDE&b=SHOW"`,
	`x = "tool --password=HIDE --token HIDE --secret \"HIDE HIDE\" --host SHOW --key-file SHOW --password-stdin SHOW --token $SHOW"`,
	`x = "mysql -pHIDE SHOW; mkdir -p SHOW; sshpass -p 'HIDE' ssh SHOW; docker login -u SHOW -p HIDE"`,
	"x = <<EOT\nexport A=${var.SHOW} SECRET=HIDE${var.SHOW}HIDE B=SHOW\nARGS=\"--token=HIDE SHOW\"\nDB_PASS='$HIDE HIDE'\nEOT\n",
	"x = <<EOT\npassword: HIDE HIDE\nuser: SHOW\nenv:\n- name: API_KEY\n  value: HIDE\n{\"token\":\"HIDE\", \"a\": \"secretsmanager:SHOW\"}\nEOT\n",
	"x = <<EOT\n-----BEGIN RSA PRIVATE KEY-----\nHIDE\n-----END RSA PRIVATE KEY-----\nSHOW\nEOT\n",
	`x = ["Server=SHOW;Password=HIDE;Port=SHOW", "AccountName=SHOW;AccountKey=HIDE==", "SHOW:HIDE@tcp(SHOW)/db", "host=SHOW password=HIDE", "redis://:HIDE@HIDE@SHOW"]`,
	`x = ["git::https://HIDEHIDEHIDEHIDEHIDE@SHOW/x.git?sshkey=HIDE&ref=SHOW", "ssh://SHOW@SHOW/x", "ghp_HIDEHIDEHIDEHIDEHIDE"]`,
	`x = { key_opts = ["SHOW"], token_policies = ["SHOW"], hash_key = "SHOW", kms_key_id = "SHOW", secret_name = "SHOW", secret_id = "HIDE", secrets = ["arn:SHOW"] }`,
	`{"locals": {"a": [{"name": "TOKEN", "value": "HIDE"}, {"name": "SHOW", "value": "SHOW"}], "b": "${sensitive(\"HIDE\")}", "c": "PASSWORD=HIDE ${var.SHOW}"}}`,
	`{"provider": {"aws": [{"region": "SHOW", "token": "HIDE\"${var.SHOW}HIDE", "port": 777, "assume_role": [{"role_arn": "SHOW"}]}]}}`,
	`{"variable": {"a": {"default": "HIDE", "sensitive": true}}, "locals": {"a": "SHOW", "token": "${upper(\"HIDE\")}"}}`,
	`{"locals": {"a": "SHOW",, "SHOW": "HIDE"}}`,
}

func TestSecrets(t *testing.T) {
	for _, text := range texts {
		got := string(Secrets([]byte(text), text[0] == '{'))
		if strings.Contains(got, "HIDE") || strings.Contains(got, "777") || strings.Count(got, "SHOW") != strings.Count(text, "SHOW") {
			t.Errorf("masked as:\n%s", got)
		}
	}
}

func TestWhatIsPlainlyNoSecretStays(t *testing.T) {
	for _, text := range []string{
		`provider "kubernetes" { host = "https://${var.endpoint}/" }`,
		`x = { Authorization = "Bearer ${var.token}", authorization = "NONE", http_tokens = "required" }`,
		`x = "login --password ${var.password} --token=$TOKEN"`,
		"password = var.password # the admin's password\n",
	} {
		if got := string(Secrets([]byte(text), false)); got != text {
			t.Errorf("masked as:\n%s", got)
		}
	}
}

// FuzzSecrets holds that masking keeps every offset and line.
func FuzzSecrets(f *testing.F) {
	for _, text := range texts {
		f.Add([]byte(text), text[0] == '{')
	}
	f.Fuzz(func(t *testing.T, text []byte, isJSON bool) {
		masked := Secrets(text, isJSON)
		if len(masked) != len(text) || bytes.Count(masked, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
