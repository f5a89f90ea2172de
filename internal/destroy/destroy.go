// Package destroy finds the cycles that appear only on replace or destroy, tells their causes and checks their remedies.
// It also matches an engine's error against a root.
//
// The graph that an engine applies is the configuration's, with a node for each change and with edges that order destroys
// by what the state remembers. A Scenario lists the changes, read from a plan (plan.go) or worked out from an error
// (error*.go). It can be altered and built again, which is how a remedy is checked.
package destroy

import (
	"context"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
)

// Root is a configuration whose own cycles have been found. Its methods add what goes wrong to the result's diagnostics.
type Root struct {
	*result.Root
	Tree *config.Tree
	// Narrate puts an edge of the configuration into words.
	Narrate  func(*graph.Edge) result.Step
	Progress func(stage string)
}

// Outcome is the cycles that need the state.
type Outcome struct {
	Cycles []Told
	// Narrate puts an edge of the root's graph into words.
	Narrate func(*graph.Edge) result.Step
}

// Told is one cycle in the root's graph, with its cause.
type Told struct {
	Set  *graph.Cycle
	Knot result.Knot
	// Remedies works out the ways out, best first.
	Remedies func(context.Context) []result.Fix
}

// caught is a cycle with the run that has it.
type caught struct {
	*Cycle
	scenario *Scenario
	// assumed is true if it rests on a guess at what the state holds.
	assumed bool
}

// Find returns the cycles that need the state, and gives the root a graph that has them. Each argument may be empty.
// With a log, it finds only the cycles that the log names, and narrows the root's own to those too.
func (r Root) Find(state *engineio.State, planFile string, log *engineio.Log) Outcome {
	none := Outcome{Narrate: r.Narrate}
	var plan *engineio.Plan
	if planFile != "" {
		r.Progress("Reading the plan")
		var err error
		if plan, err = engineio.ReadPlan(r.Tree.Machine(), planFile); err != nil {
			r.refuse(say("%s", err), "")
		}
	}
	if slices.ContainsFunc(r.Diagnostics, func(d result.Diagnostic) bool { return d.Severity == result.Error }) {
		return none // in a configuration that was read in part, everything missing would look removed
	}
	if plan == nil && log == nil && (state == nil || !hasOrphans(r.Tree, r.Graph, state)) {
		return none
	}

	r.Progress("Ordering destroys")
	r.Stateful = plan != nil || log != nil
	var cycles []caught
	if cfg := newConfig(r.Tree); log != nil {
		cycles = r.explainLog(cfg, log, plan, state)
	} else {
		cycles = r.predict(cfg, plan, state)
	}
	if len(cycles) == 0 {
		return none
	}
	return r.show(cycles)
}

func (r Root) warn(summary, detail result.Prose) {
	r.Diagnostics = append(r.Diagnostics, result.Diagnostic{Severity: result.Warning, Summary: summary.Plain(), Detail: detail.Plain()})
}

func (r Root) refuse(summary, detail result.Prose) {
	r.Diagnostics = append(r.Diagnostics, result.Diagnostic{Severity: result.Error, Summary: summary.Plain(), Detail: detail.Plain()})
}
