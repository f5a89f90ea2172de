// Package destroy finds the cycles that appear only on replace or destroy, tells their causes and checks their remedies.
// It also matches an engine's error against a root.
//
// The graph that an engine applies is the configuration's, with a node for each change and with edges that order destroys
// by what the state remembers. A Scenario lists the changes, read from a plan (plan.go) or worked out from an error
// (error*.go). It can be altered and built again, which is how a remedy is checked.
//
// Remedies are listed by what they can cost, the least first: those that destroy or forget only what the failed run was to; the
// same with six or more blocks to edit; leaving out create_before_destroy; destroying an object that another may still use; and
// state rm of an object that the run was not going to forget.
package destroy

import (
	"context"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// Files is a configuration whose own cycles have been found.
type Files struct {
	Tree    *config.Tree
	Sources *result.Sources
	Graph   *graph.Graph
	Cycles  []*result.Cycle
	// Broken is true if it was read only in part.
	Broken bool
	// Narrate puts an edge of the configuration into words.
	Narrate  func(*graph.Edge) result.Step
	Progress func(stage string)
}

// Outcome is what a state, a plan or an error adds to a configuration.
type Outcome struct {
	// Searched is true when a plan or an error was looked at.
	Searched bool
	// Plan is the one that was read, or nil.
	Plan *engineio.Plan
	// Cycles are those that need the state. Kept are the files' own: all, or those that an error names.
	Cycles []Told
	Kept   []*result.Cycle
	// Graph has both kinds, and Narrate puts its edges into words.
	Graph       *graph.Graph
	Narrate     func(*graph.Edge) result.Step
	Diagnostics []result.Diagnostic
	Notes       []result.Prose
}

// inquiry is an Outcome in the making.
type inquiry struct {
	Files
	found *Outcome
}

// Remedies works out the ways out of a cycle, best first.
type Remedies func(context.Context) []proposal.Fix

// Told is one cycle in the root's graph, with its cause.
type Told struct {
	Set      *graph.Cycle
	Knot     result.Knot
	Remedies Remedies
}

// caught is a cycle with the run that has it.
type caught struct {
	*Cycle
	scenario *Scenario
	// assumed is true if it rests on a guess at what the state holds.
	assumed bool
}

// Find looks for the cycles that need the state. Each argument may be empty.
// With a log, it finds only the cycles that the log names.
func (f Files) Find(state *engineio.State, planFile string, log *engineio.Log) *Outcome {
	r := inquiry{f, &Outcome{Kept: f.Cycles, Graph: f.Graph, Narrate: f.Narrate}}
	var plan *engineio.Plan
	if planFile != "" {
		r.Progress("Reading the plan")
		var err error
		if plan, err = engineio.ReadPlan(r.Tree.Machine(), planFile); err != nil {
			r.refuse(say("%s", err), "")
			return r.found
		}
	}
	if f.Broken { // everything missing would look removed
		return r.found
	}
	r.found.Plan, r.found.Searched = plan, plan != nil || log != nil
	if !r.found.Searched && (state == nil || !hasOrphans(r.Tree, r.Graph, state)) {
		return r.found
	}
	r.Progress("Ordering destroys")
	var cycles []caught
	if cfg := newConfig(r.Tree); log != nil {
		cycles = r.explainLog(cfg, log, plan, state)
	} else {
		cycles = r.predict(cfg, plan, state)
	}
	if len(cycles) > 0 {
		r.show(cycles)
	}
	return r.found
}

func (r inquiry) warn(summary, detail result.Prose) {
	r.found.Diagnostics = append(r.found.Diagnostics, diagnostic(result.Warning, summary, detail))
}

func (r inquiry) refuse(summary, detail result.Prose) {
	r.found.Diagnostics = append(r.found.Diagnostics, diagnostic(result.Error, summary, detail))
}

func diagnostic(severity result.Severity, summary, detail result.Prose) result.Diagnostic {
	return result.Diagnostic{Severity: severity, Summary: summary.Plain(), Detail: detail.Plain()}
}
