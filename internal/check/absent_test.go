package check

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// complaints lists a root's gaps, diagnostics and findings.
func complaints(root *result.Root) string {
	var lines []string
	for _, gap := range root.Gaps {
		lines = append(lines, fmt.Sprint(gap.Reason, ": ", strings.Join(gap.Names, " ")))
	}
	for _, d := range root.Diagnostics {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(d.Summary, ". ", d.Detail)))
	}
	for _, f := range root.Findings {
		lines = append(lines, f.Rule)
	}
	return strings.Join(lines, "; ")
}

func TestWhatComesLaterIsAGap(t *testing.T) {
	type files = map[string]string
	const (
		user   = "resource \"aws_vpc\" \"a\" {\n  provider = aws.east\n  tags = var.tags\n}\n"
		shared = "variable \"tags\" {}\nprovider \"aws\" {\n  alias = \"east\"\n}\n"
		slips  = "var.tags is not declared.; provider-missing"
		lack   = "declared in files that are not there: provider.aws.east var.tags"
	)
	for name, c := range map[string]struct {
		files   files
		verdict result.Verdict
		want    string
	}{
		"no folder": {files{"app/main.tf": calling("a", "./generated/a")}, result.Incomplete, "folder not there: module.a"},
		"a misspelt folder": {
			files{"app/main.tf": calling("a", "../moduls/net"), "modules/net/main.tf": ""}, result.Incomplete,
			`folder not there: module.a; The folder of module.a is not there. Did you mean "../modules/net"?`,
		},
		"shared files": {files{"app/main.tf": user, "common/all.tf": shared}, result.Incomplete, lack},
		"a template":   {files{"app/main.tf": user, "app/provider.tf.j2": ""}, result.Incomplete, lack},
		"many names": {
			files{"app/main.tf": "locals {\n  all = [var.a, var.b, var.c, var.d, var.e, var.f, var.g, var.h, var.i, var.j]\n}\n"}, result.Incomplete,
			"declared in files that are not there: var.a var.b var.c var.d var.e var.f var.g var.h var.i var.j",
		},
		"a slip beside it":  {files{"app/main.tf": user + "output \"a\" { value = local.b }\n", "common/all.tf": shared}, result.Incomplete, lack + "; local.b is not declared."},
		"nothing shared":    {files{"app/main.tf": user}, result.Acyclic, slips},
		"another root":      {files{"app/main.tf": user, "common/all.tf": shared + "resource \"aws_vpc\" \"b\" {}\n"}, result.Acyclic, slips},
		"a rendered one":    {files{"app/main.tf": user, "app/main.tf.j2": ""}, result.Acyclic, slips},
		"an unknown block":  {files{"app/main.tf": "gadget \"a\" {}\noutput \"a\" { value = gadget.a }\n"}, result.Incomplete, "syntax that tfknot does not know: main.tf:1"},
		"a misspelt block":  {files{"app/main.tf": "resurce \"a\" \"b\" {}\n"}, result.Failed, `Unknown block type "resurce". Did you mean "resource"?`},
		"an unknown option": {files{"app/main.tf": "resource \"a\" \"b\" {\n  lifecycle {\n    after = a.b\n  }\n}\n"}, result.Incomplete, "syntax that tfknot does not know: main.tf:3"},
	} {
		repo := gittest.New(t)
		repo.Commit(c.files)
		if root := solved(t.Context(), repo.Path("app"), Options{}); root.Verdict != c.verdict || complaints(root) != c.want {
			t.Errorf("%s: %s\n got %s\nwant %s", name, root.Verdict, complaints(root), c.want)
		}
	}
}

func TestALinkToNoFileIsAGap(t *testing.T) {
	dir := testkit.Folder(t, "output \"a\" { value = var.a }\n")
	testkit.Must(t, os.Symlink("../later/variables.tf", dir+"/variables.tf"))
	if root := solved(t.Context(), dir, Options{}); root.Verdict != result.Incomplete || complaints(root) != "a link to a file that is not there: variables.tf" {
		t.Errorf("%s: %s", root.Verdict, complaints(root))
	}
}

func TestAFolderOfAnotherCallsPackageIsFetched(t *testing.T) {
	registry := modulestest.New(t)
	registry.Publish("acme/all/aws", "1.0.0", modulestest.Files{"net/main.tf": "variable \"in\" {}\noutput \"out\" { value = var.in }\n"})
	dir := testkit.Folder(t, calling("all", "acme/all/aws")+"module \"net\" {\n  source = \"./.terraform/modules/all/net\"\n  in = module.net.out\n}\n")
	if root := solved(t.Context(), dir, usingRegistry(registry, false)); complaints(root) != "not installed: module.all module.net" {
		t.Error(complaints(root))
	}
	root := solved(t.Context(), dir, usingRegistry(registry, true))
	if root.Verdict != result.Cyclic || root.HasGaps() || !slices.Contains(origins(root), "module.net ./.terraform/modules/all/net cache 1.0.0") {
		t.Errorf("%s: %q", root.Verdict, origins(root))
	}
}

func TestAnInstalledSourceIsKnownInTheEnginesSpelling(t *testing.T) {
	for written, recorded := range map[string]string{
		"git@github.com:acme/net.git?ref=feature/x&depth=1": "git::ssh://git@github.com/acme/net.git?depth=1&ref=feature%2Fx",
		"acme/net/aws//./modules/sub/":                      "registry.opentofu.org/acme/net/aws//modules/sub",
	} {
		for source, want := range map[string]result.Verdict{recorded: result.Acyclic, recorded + "2": result.Incomplete} {
			dir := testkit.Write(t, t.TempDir(), map[string]string{
				"main.tf": calling("m", written), ".terraform/modules/m/main.tf": "",
				".terraform/modules/modules.json": fmt.Sprintf(`{"Modules": [{"Key": "m", "Source": %q, "Dir": ".terraform/modules/m"}]}`, source),
			})
			if root := solved(t.Context(), dir, Options{}); root.Verdict != want {
				t.Errorf("%s installed from %s is %s", written, source, root.Verdict)
			}
		}
	}
}
