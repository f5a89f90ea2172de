package check

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/forecast"
	"github.com/tfknot/tfknot/internal/result"
)

// addReplaceCycles warns where the change contradicts the order that applying the base commit left in the state.
// A plan or an error tells exactly, so with one of those it adds nothing.
func (r *root) addReplaceCycles(earlier *root) {
	now := r.result
	if now.Untouched || now.Stateful || !r.canApply() || !earlier.canApply() {
		return
	}
	applied := destroy.Applied{
		Tree: earlier.tree, Graph: earlier.result.Graph,
		Forecast: func(was func(*graph.Node) config.Decl) func(*graph.Node) bool {
			return forecast.NewEdits(r.tree, was).MayReplace
		},
	}
	files := destroy.Files{Tree: r.tree, Sources: now.Sources, Graph: now.Graph, Narrate: r.narrate}
	now.Findings = append(now.Findings, files.Since(applied, r.state)...)
}

// canApply reports whether the root was read, and has nothing that is sure to stop an engine sooner.
func (r *root) canApply() bool {
	return r.fixer != nil && !slices.Contains([]result.Verdict{result.Failed, result.Cyclic}, r.result.Verdict)
}
