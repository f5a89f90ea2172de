// Package checktest analyzes folders for the tests of other packages.
package checktest

import (
	"context"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
)

// Analyze panics on an error, which only a selection or a base commit can cause.
func Analyze(want check.Want, dir string, opts check.Options) *check.Analysis {
	request := check.Request{Selection: check.Selection{Dirs: []string{dir}}, Options: opts, Want: want}
	analysis, err := check.Analyze(context.Background(), request)
	if err != nil {
		panic(err)
	}
	return analysis
}

// Open returns the root in a folder, without fixes.
func Open(dir string, opts check.Options) *query.Subject {
	return Analyze(check.AsRoot, dir, opts).Subject()
}

// Root returns the result for the root in a folder, with every fix.
func Root(ctx context.Context, dir string, opts check.Options) *result.Root {
	all := func(*result.Common, *result.Cycle) bool { return true }
	return Analyze(check.AsRoot, dir, opts).Report(ctx, all).Roots[0]
}
