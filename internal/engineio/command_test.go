package engineio

import (
	"strings"
	"testing"
)

func TestOnlyACommandShowsAFullDestroy(t *testing.T) {
	const failure = "Error: Cycle: a.b (destroy), a.c (destroy)\n"
	asked := func(text string) bool {
		log, err := ReadLog("input", strings.NewReader(text))
		if err != nil || len(log.Cycles) != 1 {
			t.Fatalf("%q: %+v, %v", text, log, err)
		}
		return log.AskedToDestroy
	}
	for _, above := range []string{
		"terraform destroy",
		"$ tofu plan -destroy -out tfplan",
		"ann@host:~/infra$ terraform -chdir=prod apply -destroy -var-file prod.tfvars 2>&1 | tee log",
		"root@host:~# terragrunt destroy",
		"+ terraform destroy -auto-approve",
		`PS C:\infra> terraform.exe destroy`,
		"2026-01-02T03:04:05.6789012Z ##[group]Run terraform destroy -auto-approve",
		"[command]/opt/bin/terraform destroy",
		"\x1b[32;1m$ terraform destroy\x1b[0;m",
	} {
		if !asked(above + "\n" + failure) {
			t.Errorf("%q is a full destroy", above)
		}
	}
	for _, above := range []string{
		"",
		"a.b: Refreshing state... [id=1]",
		"$ terraform plan",
		"$ terraform -chdir=../preview destroy -auto-approve\n$ make plan",
		"terraform destroy\nDestroy cancelled.",
		"$ terraform plan -destroy -out p\n+ ./tf.sh apply",
		"$ terraform destroy -help",
		"$ terraform plan -destroy=false",
		"$ terraform plan -out destroy",
		"$ terraform destroy -target=a.b",
		"$ tofu destroy -exclude a.b",
		"$ terraform destroy $FLAGS",
		"$ terraform destroy \\\n  -target=a.b",
		"# terraform destroy",
		"  terraform destroy",
		"I never ran terraform destroy",
		"terraform destroy is not what I want",
		"$ terraform destroy\n$ terraform apply",
		"$ terraform destroy\nDestroy complete! Resources: 2 destroyed.",
		"$ terraform destroy\n  # a.b must be replaced",
	} {
		if asked(above + "\n" + failure) {
			t.Errorf("%q is taken for a full destroy", above)
		}
	}
	if asked(failure + "\n$ terraform destroy\n") {
		t.Error("a command after the error is taken for its cause")
	}
}
