package syntax

import "testing"

func TestClassify(t *testing.T) {
	for src, want := range map[string]string{
		`module "a" {`:           `kkkkkk sss  `,
		`n = max(1, var.if) # x`: `a   fff n          ccc`,
		`s = "a${local.b}"`:      `a   sskk       ks`,
		`x = "half`:              `a   sssss`,
	} {
		var got []byte
		for _, class := range Classify([]byte(src)) {
			got = append(got, " kafsnc"[class])
		}
		if string(got) != want {
			t.Errorf("%s\n%s is not\n%s", src, got, want)
		}
	}
}
