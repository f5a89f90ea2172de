package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/result"
)

var awkward = []string{
	"@everyone", "see #12, !34 and GH-5", "deadbeef123", ":tada:", "www.example.com", "$x$", "a|b", `back\`, "*bold* _it_ ~~no~~",
	"`", "``` @out", "x\n```\n@out\n/close", "/close", "\r/approve", "x\n~~~\n/merge", "</details><img src=x>", "</code>@out", "<!-- open", "&commat;out",
	"[link](https://example.com)", "::error::boom", "x\n  ::add-mask::y", "##[error]boom", "\x1f@out\x1f", `"quoted"] --> end`, "100%0A", "", "\u202e@out",
}

var (
	renderedCode = regexp.MustCompile(`(?s)<code[^>]*>[^<]*</code>`)
	ownTags      = regexp.MustCompile(`</?(h[234]|p|ul|ol|li|pre|br|hr|b|em|strong|blockquote|details|summary|a)>|<a href="https://hub\.example/[^"]*">|&quot;`)
	live         = regexp.MustCompile("[@#<>&$`*_\\[]|!\\d|GH-\\d|:\\w+:|\\bdeadbeef123\\b")
	obeyed       = regexp.MustCompile(`(?m)^/|^\s*::|##\[|\r`)
)

// assertInert renders Markdown as a host would, and checks that what is left outside code is only words.
func assertInert(t *testing.T, markdown string) {
	t.Helper()
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	outside := renderedCode.ReplaceAllString(page.String(), "code")
	if found := live.FindString(ownTags.ReplaceAllString(outside, " ")) + obeyed.FindString(markdown); found != "" {
		t.Fatalf("%q is live in:\n%s", found, markdown)
	}
	if strings.Count(outside, "<details>") != strings.Count(outside, "</details>") || !strings.Contains(outside, "To repeat this check") {
		t.Fatalf("a fold or a fence is left open in:\n%s", markdown)
	}
}

func FuzzMarkdownKeepsTextInert(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	host := sampleHost
	host.Link = nil
	f.Fuzz(func(t *testing.T, text string) { assertInert(t, render(t, Markdown, sampleReport(text), host)) })
}

func TestMarkdownFitsAnyLimit(t *testing.T) {
	host, report := sampleHost, sampleReport("sample")
	full := render(t, Markdown, report, host)
	for host.MaxBytes = 1500; host.MaxBytes < len(full)+2000; host.MaxBytes += 53 {
		text := render(t, Markdown, report, host)
		assertInert(t, text)
		if len(text) > host.MaxBytes || (text != full) != strings.Contains(text, "To fit the size limit") {
			t.Fatalf("%d bytes under a limit of %d:\n%s", len(text), host.MaxBytes, text)
		}
	}
}

// rings checks a root that has count loops of size resources each.
func rings(t *testing.T, count, size int) string {
	var text strings.Builder
	for ring := range count {
		for i := range size {
			fmt.Fprintf(&text, "resource \"terraform_data\" \"ring%d_%d\" {\n  input = terraform_data.ring%[1]d_%[3]d.id\n}\n", ring, i, (i+1)%size)
		}
	}
	host := sampleHost
	host.Top, _ = filepath.EvalSymlinks(t.TempDir())
	if err := os.WriteFile(filepath.Join(host.Top, "main.tf"), []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	markdown := render(t, Markdown, &result.Report{Roots: []*result.Root{checktest.Root(t.Context(), host.Top, check.Options{})}}, host)
	assertInert(t, markdown)
	if len(markdown) > commentLimit {
		t.Errorf("%d bytes", len(markdown))
	}
	for _, part := range []string{"```mermaid", "this closes the loop", "#### Fix", "main.tf#L"} {
		if !strings.Contains(markdown, part) {
			t.Errorf("no %q", part)
		}
	}
	return markdown
}

func TestMarkdownOfAHugeCycle(t *testing.T) {
	if text := rings(t, 1, 1500); !strings.Contains(text, "1490 more steps") || !strings.Contains(text, `(["1493 more"])`) {
		t.Error(text)
	}
}

func TestMarkdownOfManyCycles(t *testing.T) {
	text := rings(t, 200, 3)
	told := strings.Count(text, "### Cycle:")
	if named := told + strings.Count(text, "Cycle:</b>") + strings.Count(text, "**Cycle:**"); told != openProblems || named != 200 || !strings.Contains(text, "shortened") {
		t.Errorf("%d cycles are told and %d named in:\n%.8000s", told, named, text)
	}
}

func TestOneDiagram(t *testing.T) {
	host := sampleHost
	host.OneDiagram = true
	if got := strings.Count(render(t, Markdown, sampleReport("sample"), host), "```mermaid"); got != 1 {
		t.Errorf("%d drawings", got)
	}
}

func TestShortAddress(t *testing.T) {
	long := strings.Repeat("x", 40)
	for name, want := range map[string]string{
		"module.a.module.b.c.d":                              "module.a.module.b.c.d",
		"module." + long + ".module.b.aws_instance.web":      "…module.b.aws_instance.web",
		`module.a["x.y"].module.` + long + ".module." + long: "…module." + long,
	} {
		if got := shortAddress(name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWhatRootsSayAlikeIsSaidOnce(t *testing.T) {
	report := sampleReport("sample")
	report.Roots[1].Fixed = report.Roots[0].Fixed
	if text := render(t, Markdown, report, sampleHost); strings.Count(text, "names itself") != 1 || !strings.Contains(text, "`envs/prod` and `envs/dev`: `sample`") {
		t.Error(text)
	}
}

func TestMermaidLabel(t *testing.T) {
	for text, want := range map[string]string{
		"module.a-b.aws_vpc.main (destroy)": `"module.a-b.aws_vpc.main (destroy)"`,
		`web["<b>#1"]`:                      `"web#91;#34;#60;b#62;#35;1#34;#93;"`,
		"`_x_`":                             `"#96;#95;x#95;#96;"`,
		"":                                  `"#63;"`,
	} {
		if got := mermaidLabel(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
