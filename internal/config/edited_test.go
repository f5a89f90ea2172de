package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/tfknot/tfknot/internal/testkit"
)

func mustLoad(t *testing.T, dir string, opts Options) *Tree {
	t.Helper()
	tree, err := Load(dir, opts)
	testkit.Must(t, err)
	return tree
}

// declared lists each block of a tree with the source of its references, and then the problems.
func declared(tree *Tree) string {
	var all []string
	for _, s := range tree.Scopes {
		if s.Module == nil {
			continue
		}
		for _, b := range s.Module.Blocks {
			text := s.Address(b.Name)
			for _, ref := range b.Refs {
				text += ">" + s.Module.Text(Span(ref.Range))
			}
			all = append(all, text)
		}
	}
	for _, d := range tree.Diagnostics {
		all = append(all, d.Summary)
	}
	return strings.Join(all, " ")
}

func local(name, value string) string { return fmt.Sprintf("locals {\n  %s = %s\n}\n", name, value) }

func call(name, source string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source)
}

func TestEditsAddDeleteAndShowThroughLinks(t *testing.T) {
	top := testkit.Write(t, t.TempDir(), map[string]string{
		"root/x.tf": local("hidden", "1"), "root/x.tofu": local("shown", "1"), "common/shared.tf": local("shared", "1"),
	})
	at := func(name string) string { return filepath.Join(top, name) }
	testkit.Must(t, os.Symlink(at("common/shared.tf"), at("root/link.tf")))
	tree := mustLoad(t, at("root"), Options{})
	for want, texts := range map[string]map[string][]byte{
		"local.shared local.hidden":                                         {at("root/x.tofu"): nil},
		"local.target local.shown":                                          {at("common/shared.tf"): []byte(local("target", "1"))},
		"local.link local.shown":                                            {at("root/link.tf"): []byte(local("link", "1"))},
		"module.m local.shared local.shown module.m.local.n":                {at("root/a.tf"): []byte(call("m", "./new/m")), at("root/new/m/a.tf"): []byte(local("n", "1"))},
		"local.shown Cannot follow this symbolic link: file does not exist": {at("common/shared.tf"): nil},
	} {
		for _, edited := range []*Tree{tree.Edited(texts), tree.Drafted(texts), tree.Drafted(texts).Edited(nil)} {
			if got := declared(edited); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
	if !tree.Reads(at("common/shared.tf")) || !tree.Reads(at("root/new.tf")) || tree.Reads(at("common/other.tf")) {
		t.Error("Reads is wrong")
	}
}

func TestDraftReadsAsTheEditedFileDoes(t *testing.T) {
	pieces := []string{"\n", "# note\n", "locals {}\n", "/* a\n", "*/\n", "oops = 1\n", "locals {\n", "locals { end = var.x }", "check \"c\" {\n data \"t\" \"d\" { a = var.d }\n}\n"}
	for i := range 20 {
		pieces = append(pieces, local(fmt.Sprint("n", i), fmt.Sprint("var.v", i)))
	}
	texts := rapid.Map(rapid.SliceOfNDistinct(rapid.SampledFrom(pieces), 0, 6, rapid.ID), func(p []string) []byte { return []byte(strings.Join(p, "")) })
	tree := mustLoad(t, testkit.Folder(t, strings.Join(pieces[9:], "")), Options{})
	path := tree.Root.Module.Files[0].Path
	for seed := range 500 {
		draft := tree
		for step := range 3 {
			edit := map[string][]byte{path: texts.Example(3*seed + step)}
			draft = draft.Drafted(edit)
			if got, want := declared(draft), declared(tree.Edited(edit)); got != want {
				t.Fatalf("got %s, want %s, for:\n%s", got, want, edit[path])
			}
			for _, b := range slices.Concat(draft.Root.Module.Blocks, tree.Root.Module.Blocks) {
				if got, want := draft.Root.Module.Block(b.Name), tree.Edited(edit).Root.Module.Block(b.Name); (got == nil) != (want == nil) {
					t.Fatalf("%s is %v, want %v, for:\n%s", b.Name, got, want, edit[path])
				}
			}
			if exact := draft.Edited(nil).Root.Module.Files[0].Text; !slices.Equal(exact, edit[path]) {
				t.Fatalf("the exact text is %q, want %q", exact, edit[path])
			}
		}
	}
}

func TestDraftKeepsTheOtherBlocks(t *testing.T) {
	tree := mustLoad(t, testkit.Folder(t, local("a", "1")+"\n"+local("b", "2")+"\n"+local("c", "3")+"\n"), Options{})
	was := tree.Root.Module
	text := strings.Replace(string(was.Files[0].Text), "2", "[\n2]", 1) + local("d", "4")
	now := tree.Drafted(map[string][]byte{was.Files[0].Path: []byte(text)}).Root.Module
	if changed, gone := now.Changes(was); now.Blocks[0] != was.Blocks[0] || now.Blocks[2] != was.Blocks[2] || len(changed) != 2 || len(gone) > 0 {
		t.Errorf("changed %v, gone %v", changed, gone)
	}
}

func TestFreshCacheParsesWhatChanged(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), map[string]string{"a.tf": local("a", "1"), "b.tf": local("b", "1")})
	cache := NewCache(nil)
	mustLoad(t, dir, Options{Cache: cache})
	testkit.Write(t, dir, map[string]string{"b.tf": local("c", "1")})
	cache = cache.Fresh(nil)
	if got := declared(mustLoad(t, dir, Options{Cache: cache})); got != "local.a local.c" || cache.Parsed() != 1 {
		t.Errorf("got %s after %d parses", got, cache.Parsed())
	}
}

func TestUnitIsPutTogether(t *testing.T) {
	top := testkit.Write(t, t.TempDir(), map[string]string{
		"code/app/main.tf": "variable \"which\" {}\nmodule \"m\" {\n  source = \"../${var.which}\"\n}\n",
		"code/app/x.tf":    local("code", "1"), "code/app/y.tf": local("kept", "1"), "code/app/z.tf": local("lost", "1"),
		"code/lib/a.tf": local("lib", "1"), "live/x.tf": local("unit", "1"),
	})
	unit := &Unit{Source: "../code//app"}
	unit.Inputs = func() map[string]cty.Value { return map[string]cty.Value{"which": cty.StringVal("lib")} }
	unit.Generated = func() []Generated {
		return []Generated{
			{Name: "y.tf", Text: []byte(local("skipped", "1")), Skip: true}, {Name: "z.tf", Text: []byte(local("generated", "1"))},
		}
	}
	tree := mustLoad(t, filepath.Join(top, "live"), Options{Unit: unit})
	if got := declared(tree); got != "var.which module.m local.unit local.kept local.generated module.m.local.lib" {
		t.Error(got)
	}
	edited := tree.Edited(map[string][]byte{filepath.Join(top, "code/app/y.tf"): nil})
	if got := declared(edited); !strings.Contains(got, "local.skipped") {
		t.Error(got)
	}
	unit.Source = "git::https://example.com/code.git//app"
	if root := mustLoad(t, filepath.Join(top, "live"), Options{Unit: unit}).Root; root.Unread != NotInstalled || !root.Module.Broken() {
		t.Errorf("a remote source gives %q", root.Unread)
	}
}

func TestVersionsOfProvidersAndEngine(t *testing.T) {
	tree := mustLoad(t, testkit.Write(t, t.TempDir(), map[string]string{
		"main.tf": "terraform {\n required_version = \">= 1.5\"\n required_providers {\n aws = { version = \"~> 5.0\" }\n tls = \"4.0.0\"\n }\n}\n",
		lockFile:  "provider \"registry.opentofu.org/hashicorp/aws\" {\n version = \"5.1.0\"\n}\n",
	}), Options{Engine: Terraform})
	m := tree.Root.Module
	got := []string{tree.Locked(m.Source("aws")), tree.Locked(m.Source("tls")), m.Requirements["aws"].Version, m.Requirements["tls"].Version, m.RequiredVersions[0]}
	if want := []string{"5.1.0", "", "~> 5.0", "4.0.0", ">= 1.5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkDrafted(b *testing.B) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "resource \"t_t\" \"r%d\" {\n  input = t_t.r%d.id\n}\n\n", i, i^1)
	}
	tree, err := Load(testkit.Folder(b, text.String()), Options{})
	testkit.Must(b, err)
	edit := map[string][]byte{tree.Root.Module.Files[0].Path: []byte(strings.Replace(text.String(), "r1000.id", "x.id", 1) + local("x", "1"))}
	for b.Loop() {
		tree.Drafted(edit).Root.Module.Changes(tree.Root.Module)
	}
}
