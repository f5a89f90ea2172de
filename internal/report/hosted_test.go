package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

const commentLimit = 59_000

var sampleHost = Host{
	Top: filepath.FromSlash("/repo"), Commit: "1111111111111111", Base: "2222222222222222", Command: "tfknot check --recursive", Version: "1.2.3",
	MaxBytes: commentLimit,
	Link: func(path string, first, _ int) string {
		return fmt.Sprintf("https://hub.example/acme/infra/blob/1111111111111111111111111111111111111111/%s#L%d", path, first)
	},
}

// sampleReport has one of everything that a format must carry, with text standing wherever a user's may.
func sampleReport(text string) *result.Report {
	at := func(file string, line int) *result.Range {
		return &result.Range{File: file, Line: line, Column: 3, EndLine: line, EndColumn: 9}
	}
	step := func(from, to string, where *result.Range) result.Step {
		return result.Step{From: from, To: to, Subject: from, Kind: graph.Reference, Reason: result.Say("`%s` waits for `%s`.", from, to), Range: where}
	}
	knot := func(a, b string, where *result.Range) result.Knot {
		loop := []result.Step{step(a, b, at("main.tf", 2)), step(b, a, where)}
		loop[0].Guilty = true
		return result.Knot{Loop: loop, Title: result.Say("`%s` and `%s` wait for each other", a, b), Explanation: result.Say("Neither can go first, says %s.", text)}
	}
	root := func(dir string, verdict result.Verdict) *result.Root {
		path := filepath.Join(sampleHost.Top, dir)
		return &result.Root{Common: result.Common{
			Dir: dir, Path: path, Engine: config.Tofu, Verdict: verdict, Folders: []string{path},
			Graph: &graph.Graph{}, Sources: result.NewSources(path, nil, true),
		}}
	}
	diff := "--- a/main.tf\n+++ b/main.tf\n@@ -1,2 +1 @@\n " + text + "\n-depends_on = [b.b]\n"

	prod := root("envs/prod", result.Cyclic)
	prod.Cycles = []*result.Cycle{
		{
			ID: "00000001", Stage: result.Config, Certain: true, Status: result.New, Knot: knot("a."+text, "b.b", at("../../net/main.tf", 7)),
			ClosedBy: at("../../net/main.tf", 7), Sharing: result.Sharing{AlsoIn: []string{"envs/dev"}},
			Members:   []result.Member{{Address: "a." + text}, {Address: "b.b"}, {Address: text}},
			MoreLoops: []result.Knot{knot("b.b", text, at("main.tf", 12))}, Cut: []*result.Range{at("main.tf", 2), at("main.tf", 12)},
			Fixes: []result.Fix{
				{Title: result.Say("remove the `depends_on`"), Detail: "The value keeps the order.", Effects: "Nothing is replaced.", Diff: new("exact secret"), Shown: diff, Checked: true, Safe: true},
				{Title: result.Say("split `%s`", text), Detail: result.Say("First:\n  tofu apply -target=%s\nThen apply the rest.", text), Sketch: text},
			},
		},
		{ID: "00000002", Stage: result.Apply, Certain: true, Status: result.New, Knot: knot("c.c", "c.c (destroy)", nil)},
		{ID: "00000003", Stage: result.Config, Status: result.Existing, Knot: knot("module.x", "module.y", at(text+".tf", 4))},
	}
	prod.Findings = []*result.Finding{{
		RuleTitle: "Provider block inside a module",
		ID:        "00000004", Rule: "provider-in-module", Topic: result.OfProviders, Severity: result.Warning, Status: result.New, Title: result.Say("`module.m` has its own provider"),
		Message: "Removing the call strands its resources.", Chain: []result.Step{step("module.m.d.d", "module.m.provider.aws", at("m/main.tf", 1))},
		Advice: "Move the block to the root.", Sketch: "providers = { aws = aws }", Range: at("m/main.tf", 1),
	}}
	prod.Fixed = []result.Ended{{ID: "00000005", Title: result.Say("`%s` names itself", text)}}
	prod.Unread, prod.Notes = []string{"module.x"}, []result.Prose{result.Say("Not read: `module.x`.")}
	prod.Diagnostics = []result.Diagnostic{{Severity: result.Warning, Summary: result.Clean(text) + " is not declared", File: "main.tf", Range: at("main.tf", 20)}}

	dev := root("envs/dev", result.Cyclic)
	repeat := *prod.Cycles[0]
	repeat.Sharing = result.Sharing{AlsoIn: []string{"envs/prod"}, ToldIn: "envs/prod"}
	dev.Cycles = []*result.Cycle{&repeat}
	broken := root("envs/"+text, result.Failed)
	broken.Diagnostics = []result.Diagnostic{
		{Severity: result.Error, Summary: "Unclosed block", Detail: result.Clean(text), File: "main.tf", Range: at("main.tf", 1)},
		{Severity: result.Warning, Summary: "Not read: 2 Terragrunt units"},
	}
	return &result.Report{Roots: []*result.Root{prod, dev, broken}}
}

func render(t testing.TB, format Format, report *result.Report, host Host) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, format, report, Options{Host: host}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestHostedFormats(t *testing.T) {
	for format, name := range map[Format]string{Markdown: "sample.md", SARIF: "sample.sarif", GitHub: "sample.annotations"} {
		got := render(t, format, sampleReport("sample"), sampleHost)
		testkit.Golden(t, "testdata/"+name, got)
		if strings.Contains(got, "exact secret") {
			t.Errorf("%s holds the unmasked diff", name)
		}
	}
}

func validateSARIF(t *testing.T, text string) *sarif.Run {
	t.Helper()
	document, err := sarif.FromString(text, sarif.WithStrictValidation())
	if err == nil {
		err = document.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return document.Runs[0]
}

func TestEveryCaseInHostedFormats(t *testing.T) {
	dirs, _ := filepath.Glob("../../testdata/cases/*/*/ABOUT")
	for i := range dirs {
		dirs[i] = filepath.Dir(dirs[i])
	}
	analysis, err := check.Analyze(t.Context(), check.Request{Selection: check.Selection{Dirs: dirs}})
	if err != nil {
		t.Fatal(err)
	}
	report := analysis.Report(t.Context(), JSON.Shows)
	cycles := 0
	for _, root := range report.Roots {
		cycles += len(root.Cycles)
		text := render(t, Markdown, &result.Report{Roots: []*result.Root{root}}, sampleHost)
		assertInert(t, text)
		if got := strings.Count(text, "```mermaid"); got != len(root.Cycles) {
			t.Errorf("%s: %d drawings of %d cycles", root.Dir, got, len(root.Cycles))
		}
	}
	flows := 0
	for _, r := range validateSARIF(t, render(t, SARIF, report, sampleHost)).Results {
		if strings.HasSuffix(*r.RuleID, "cycle") && len(r.CodeFlows) > 0 {
			flows++
		}
	}
	if flows != cycles || cycles == 0 {
		t.Errorf("%d of %d cycles have a code flow", flows, cycles)
	}
}

func TestAwkwardTextInAnnotationsAndSARIF(t *testing.T) {
	command := regexp.MustCompile(`^::(error|warning|notice) (\w+=[^,:]*,)*title=[^,:]*::`)
	for _, text := range awkward {
		report := sampleReport(text)
		validateSARIF(t, render(t, SARIF, report, sampleHost))
		lines := strings.Split(strings.TrimSuffix(render(t, GitHub, report, sampleHost), "\n"), "\n")
		for _, line := range lines[:len(lines)-1] {
			if !command.MatchString(line) || strings.Contains(line, "##[") || strings.Contains(line, "\r") {
				t.Errorf("%q: %s", text, line)
			}
		}
	}
}

func TestTheReasonForCareComesFirst(t *testing.T) {
	report := sampleReport("sample")
	fix := &report.Roots[0].Cycles[0].Fixes[0]
	fix.Safe, fix.Effects = false, "An order is lost."
	for _, format := range []Format{Markdown, GitHub} {
		_, rest, _ := strings.Cut(render(t, format, report, sampleHost), "An order is lost.")
		if !strings.Contains(rest, "The value keeps the order.") || !strings.Contains(rest, "-depends_on") {
			t.Errorf("%s lacks the detail or the diff after the reason:\n%s", format, rest)
		}
	}
}
