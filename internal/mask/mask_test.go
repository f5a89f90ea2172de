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
	"resource \"random_password\" \"secret\" {\n name = \"SHOW\"\n master_password = \"HIDE\"\n kms_key_arn = \"SHOW\"\n tags = { ApiToken = \"HIDE\" }\n}",
	"module \"keys\" {\n source = \"SHOW\"\n api_key = \"HIDE\"\n}",
	"variable \"a\" {\n default = [\"HIDE\"]\n description = \"SHOW\"\n sensitive = true\n}\nvariable \"b\" { default = \"SHOW\" }\nvariable \"db_pass\" { default = \"HIDE\" }",
	"locals {\n url = \"postgres://SHOW:HIDE@${var.SHOW}/db\"\n other = \"https://a:${var.SHOW}@SHOW\"\n client_secret = \"HIDE\"\n}",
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
