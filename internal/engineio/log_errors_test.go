package engineio

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const countError = `Error: Invalid count argument

  on queue/main.tf line 15, in resource "aws_kms_key" "own":
  15:   count       = local.own_key ? 1 : 0

The "count" value depends on resource attributes that cannot be determined
until apply.
`

const strandedError = `Error: Provider configuration not present

To work with module.keys.tls_private_key.deploy (orphan) its original
provider configuration at
module.keys.provider["hashicorp/tls"] is required,
but it has been removed.
`

func TestOtherErrorsAreReadHoweverTheyWereLogged(t *testing.T) {
	both := countError + "\n" + strandedError
	before := func(prefix string) string { return regexp.MustCompile(`(?m)^`).ReplaceAllString(both, prefix) }
	for name, text := range map[string]string{
		"plain":      both,
		"twice":      both + both,
		"boxed":      before("│ "),
		"coloured":   before("\x1b[31m│\x1b[0m "),
		"stamped":    before("2027-01-02T10:11:12.1234567Z │ "),
		"terragrunt": before("10:11:12.345 STDERR [app] tofu: "),
		"windows":    strings.NewReplacer("\n", "\r\n", "queue/", `queue\`).Replace(both),
		"workflow":   "::debug::stderr: %0A" + strings.ReplaceAll(before("│ "), "\n", "%0A"),
		"json": `{"@message":"Error: Invalid count argument","diagnostic":{"summary":"Invalid count argument","range":{"filename":"queue/main.tf","start":{"line":15}}}}` + "\n" +
			`{"diagnostic":{"summary":"Provider configuration not present","detail":"To work with module.keys.tls_private_key.deploy (orphan) ` +
			`its original provider configuration at module.keys.provider[\"hashicorp/tls\"] is required"}}`,
	} {
		log, err := ReadLog(name, strings.NewReader(text))
		if err != nil || len(log.Errors) != 2 {
			t.Errorf("%s gives %+v, %v", name, log, err)
			continue
		}
		object, _ := log.Errors[1].Stranded()
		got := fmt.Sprintln(log.Errors[0].Heading, log.Errors[0].File, log.Errors[0].Line, object.Address, object.Provider.Module)
		if want := "Invalid count argument queue/main.tf 15 module.keys.tls_private_key.deploy module.keys\n"; got != want {
			t.Errorf("%s gives %s", name, got)
		}
	}
}
