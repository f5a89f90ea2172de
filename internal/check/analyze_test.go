package check

import (
	"context"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

func all(*result.Common, *result.Cycle) bool { return true }

func analyzed(dir string, opts Options) *Analysis {
	analysis, err := Analyze(context.Background(), Request{Selection{Dirs: []string{dir}}, opts, AsRoot})
	if err != nil {
		panic(err)
	}
	return analysis
}

func open(dir string, opts Options) *query.Subject { return analyzed(dir, opts).Subject() }

func solved(ctx context.Context, dir string, opts Options) *result.Root {
	return analyzed(dir, opts).Report(ctx, all).Roots[0]
}

func reported(ctx context.Context, sel Selection, opts Options) (*result.Report, error) {
	analysis, err := Analyze(ctx, Request{sel, opts, EachRoot})
	if err != nil {
		return nil, err
	}
	return analysis.Report(ctx, all), analysis.Close()
}

func TestAnAnalysisNeverChanges(t *testing.T) {
	analysis := analyzed(testkit.Copy(t, "../../examples/shop"), Options{})
	cycles := func(root *result.Common) string {
		return asJSON(t, &result.Root{Common: *root}) + result.Plural(len(root.Cycles[0].Fixes), "fix", "fixes")
	}
	before := cycles(analysis.Subject().Common)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	analysis.Report(ended, all)
	if first := analysis.Report(t.Context(), all).Roots[0].Cycles[0].Fixes[0]; first.Diff == nil {
		t.Error("a search that was cancelled has been kept")
	}
	if after := cycles(analysis.Subject().Common); after != before {
		t.Errorf("got %s, want %s", after, before)
	}
	if _, err := Analyze(ended, analysis.request); err == nil {
		t.Error("an ended context gave an analysis")
	}
}

func asJSON(t *testing.T, root *result.Root) string {
	var text strings.Builder
	testkit.Must(t, report.Write(&text, report.JSON, &result.Report{Roots: []*result.Root{root}}, report.Options{}))
	return text.String()
}
