package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/loader"
)

// noteEngine says what the choice of engine and version rests on, where that matters.
func (r *reading) noteEngine() {
	if r.opts.EngineVersion != "" {
		r.root.Flags = append(r.root.Flags, "--engine-version", r.opts.EngineVersion)
	}
	r.diagnose(r.laterCycles())
	if sign := r.tree.TofuOnly; sign != "" {
		r.root.Notes = append(r.root.Notes, result.Say("Read as OpenTofu because of %s, which Terraform refuses or ignores.", sign))
	}
}

// laterCycles warns of each cycle that only the engine's newest releases have, when nothing says which is in use.
func (r *reading) laterCycles() (diags hcl.Diagnostics) {
	const membersShown = 4
	if !r.tree.ReleaseUnknown() {
		return nil
	}
	revised := loader.LinkRevised(r.tree)
	if revised == nil {
		return nil
	}
	caught := map[string]bool{}
	for _, cycle := range r.graph.Cycles() {
		for _, n := range cycle.Members {
			caught[n.Address] = cycle.Certain
		}
	}
	since := r.tree.Engine.Revised().Since
	for _, cycle := range revised.Cycles() {
		if !cycle.Certain || !slices.ContainsFunc(cycle.Members, func(n *graph.Node) bool { return !caught[n.Address] }) {
			continue
		}
		var names []string
		for _, n := range cycle.Members[:min(len(cycle.Members), membersShown)] {
			names = append(names, n.Address)
		}
		if more := len(cycle.Members) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		diags = append(diags, config.Warning(r.addedLine(cycle),
			fmt.Sprintf("%s %s and later find a cycle here: %s", r.tree.Engine.Title(), since, strings.Join(names, ", ")),
			fmt.Sprintf("The files do not say which version you run, so tfknot assumed an earlier one. To see the cycle and its fixes, pass --engine-version %s.", since)))
	}
	return diags
}

// addedLine returns the place of an edge in a cycle that the root's own graph lacks.
func (r *reading) addedLine(cycle *graph.Cycle) hcl.Range {
	for _, edge := range cycle.Edges {
		from, to := r.graph.Lookup(edge.Dependent.Address), r.graph.Lookup(edge.Dependency.Address)
		if at := edge.Evidence[0].Range; at != nil && (from == nil || to == nil || !r.graph.HasEdgeFromTo(from.ID(), to.ID())) {
			return config.Span(*at)
		}
	}
	return hcl.Range{}
}
