package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

func firstProblem(t *testing.T, dir string) string {
	t.Helper()
	tree, err := Load(dir, Options{})
	testkit.Must(t, err)
	if len(tree.Diagnostics) == 0 {
		return "no problem"
	}
	d := tree.Diagnostics[0]
	return fmt.Sprintf("%s:%d: %s. %s", filepath.Base(d.Subject.Filename), d.Subject.Start.Line, d.Summary, d.Detail)
}

func TestBadFilesNameTheirCause(t *testing.T) {
	value := func(text string) string { return local("a", text) }
	many := strings.Repeat
	for _, c := range []struct{ name, text, want string }{
		{"large.tf", many("#", workspace.MaxFileSize+1), "larger than the limit of 16 MB"},
		{"brackets.tf", value(many("[", 60_000) + many("]", 60_000)), ":2: Past a limit: brackets and quotes nest more than 1000"},
		{"deep.tf", value(many("[", 990) + many("]", 990)), "no problem"},
		{"quotes.tf", value(many(`"${`, 30_000) + "1" + many(`}"`, 30_000)), "nest more than 1000"},
		{"brackets.tf.json", `{"locals": {"a": ` + many("[", 60_000), "nest more than 1000"},
		{"string.tf.json", `{"locals": {"a": "${` + many("(", 60_000) + `}"}}`, "nest more than 1000"},
		{"unary.tf", value(many("!", 20_000) + "true"), "more than 10000 of the tokens"},
		{"conditions.tf", value(many("true ? 1 : ", 20_000) + "1"), "more than 10000 of the tokens"},
		{"splats.tf", value("var.a" + many("[*].a", 20_000)), "more than 10000 of the tokens"},
		{"directives.tf", value(`"` + many("%{if true}", 15_000) + `"`), "more than 10000 of the tokens"},
		{"heredoc.tf", value("<<E\n" + many("x\n", 30_000) + "E"), "more than 20000 lines"},
		{"sum.tf", value(many("1+", 300_000) + "1"), "more than 200000 operators"},
		{"attributes.tf", value("var.a" + many(".a", 300_000)), "more than 200000 operators"},
		{"junk.tf", many("@`", 1000), "characters are not HCL"},
		{"utf16.tf", "\xff\xfel\x00", "saved as UTF-16"},
		{"binary.tf", "l\x00o\x00c\x00", "not UTF-8 text"},
		{"bom.tf.json", "\ufeff{}", "byte order mark"},
		{"bom.tf", "\ufeff" + value("1"), "no problem"},
		{"conflict.tf", "locals {\n<<<<<<< HEAD\n  a = 1\n=======\n>>>>>>> b\n}\n", ":2: Unresolved merge conflict"},
		{"old.tf", "variable \"a\" {\n  default {\n    \"a\" = 1\n  }\n}\n", "Terraform 0.11"},
		{"cr.tf", "locals {\r  a = 1\r}\r", "carriage return alone"},
		{"pasted.tf", "locals {\n\u00a0 a = 1\n}\n", ":2: Invisible character U+00A0"},
		{"curly.tf", value("“a”"), "Curly quotes"},
		{"later.tf", value("1") + "locals {\n  b = (\n}\n", "later.tf:6:"},
	} {
		got := firstProblem(t, testkit.Write(t, t.TempDir(), map[string]string{c.name: c.text}))
		if !strings.Contains(strings.ReplaceAll(got, `"`, ""), c.want) || (c.want != "no problem" && !strings.HasPrefix(got, c.name)) {
			t.Errorf("%s: got %.200q, want %q", c.name, got, c.want)
		}
	}
}

func TestBadFoldersNameTheirCause(t *testing.T) {
	doubling := map[string]string{"main.tf": call("a", "./m0"), "m30/main.tf": ""}
	for i := range 30 {
		next := fmt.Sprint("../m", i+1)
		doubling[fmt.Sprintf("m%d/main.tf", i)] = call("a", next) + call("b", next)
	}
	for want, files := range map[string]map[string]string{
		"more than 500000 nodes":            doubling,
		"calls a module that it is part of": {"main.tf": call("a", "./")},
		"folder of module.a is not there":   {"main.tf": call("a", "./netwrk"), "network/main.tf": ""},
		"is declared twice":                 {"a.tf": "locals {\n  a = 1\n}\n", "b.tf": "locals {\n  a = 2\n}\n"},
		"list of installed modules":         {"main.tf": call("a", "acme/net/aws"), ".terraform/modules/modules.json": `{"Modules": [{`},
	} {
		if got := firstProblem(t, testkit.Write(t, t.TempDir(), files)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinkLoop(t *testing.T) {
	dir := testkit.Folder(t, "locals {}\n")
	testkit.Must(t, os.Symlink("b.tf", filepath.Join(dir, "a.tf")))
	testkit.Must(t, os.Symlink("a.tf", filepath.Join(dir, "b.tf")))
	if got := firstProblem(t, dir); !strings.HasPrefix(got, "a.tf:0: Cannot follow this symbolic link") {
		t.Error(got)
	}
}

// FuzzOutline holds that a file which is parsed a block at a time, on top of an earlier version, reads as it does whole,
// and that the scanner sees every bracket that hcl would descend into.
func FuzzOutline(f *testing.F) {
	for _, seed := range []string{
		"a {\n}\n# }\nb {\n  c = \"}\\\"${[1]}\"\n} /* }\n */\n",
		"\ufeffa {\r\n  b = <<-E\r\n  }\r\n  ${{\r\n  a = 1 }}\r\n  E\r\n}\r\nc {}",
		"a {\n  b = \"$${%%{%{if x}(%{endif}\"\n}\nc = 1\nc = 2\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := &File{Path: "f.tf", Text: text}
		body := file.parseNative(parseFile("f.tf", text[:len(text)*2/3], false, nil))
		if file.Refused {
			return
		}
		whole, diags := hclsyntax.ParseConfig(text, "f.tf", hcl.InitialPos)
		if diags.HasErrors() {
			if !file.diagnostics.HasErrors() && !strings.Contains(string(text[1:]), "\ufeff") {
				t.Fatalf("missed %v", diags)
			}
			return
		}
		ranges := func(body *hclsyntax.Body) (all []hcl.Range) {
			for _, block := range body.Blocks {
				all = append(all, block.Range())
			}
			return all
		}
		if got, want := ranges(body), ranges(whole.Body.(*hclsyntax.Body)); file.diagnostics.HasErrors() || fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
			t.Fatalf("blocks %v, want %v; %v", got, want, file.diagnostics)
		}
		// After valid text nothing is left open that could hide what follows from the limits.
		if _, past := outline([]byte(string(text) + "\na = " + strings.Repeat("(", maxNesting+1))); past == nil {
			t.Fatal("the scanner lost its place")
		}
	})
}
