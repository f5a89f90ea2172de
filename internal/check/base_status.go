package check

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// mark gives each of a root's cycles, findings and diagnostics its status, and lists those that have ended.
// Whatever cannot be shown to have been there counts as new, so that doubt never passes a build. tree may be nil.
// lasting has the IDs of problems that are not to be called fixed even if they are gone.
func (s *snapshot) mark(now, before *result.Common, tree *config.Tree, lasting ...string) {
	goOn := map[string]bool{}
	for _, id := range lasting {
		goOn[id] = true
	}
	markCycles(now, before, goOn)
	markFindings(now, before, goOn)
	s.markDiagnostics(now, before)
	changed, fresh := &changes{base: s, tree: tree, lines: map[string]map[int]bool{}}, false
	for _, c := range now.Cycles {
		if c.Status == result.New {
			c.ClosedBy, fresh = now.Sources.Locate(changed.closing(c, before.Graph)), true
		}
	}
	fresh = fresh || slices.ContainsFunc(now.Findings, func(f *result.Finding) bool { return f.Status == result.New })
	unexplained := func(c *result.Cycle) bool { return c.Status == result.New && c.ClosedBy == nil }
	switch {
	case fresh && before.Verdict == result.Failed && len(before.Folders) > 0:
		now.Notes = append(now.Notes, "This root had errors at the base commit, so what is marked new may be older.")
	case slices.ContainsFunc(now.Cycles, unexplained) && len(newGaps(before, now)) > 0:
		now.Notes = append(now.Notes, "Not all could be read at the base commit, so a cycle that is marked new may be older.")
	}
	listFixed(now, before, goOn)
}

// link is an edge by its addresses, which is how two graphs can be compared.
type link struct{ from, to string }

func linkOf(e *graph.Edge) link { return link{e.Dependent.Address, e.Dependency.Address} }

func markCycles(now, before *result.Common, lasting map[string]bool) {
	oldCycles := map[link]*result.Cycle{}
	for _, old := range before.Cycles {
		for _, edge := range old.Set.Edges {
			oldCycles[linkOf(edge)] = old
		}
	}
	if len(oldCycles) > 0 {
		for _, set := range now.Graph.Cycles() { // which has those that a comment silences too
			for _, edge := range set.Edges {
				if old := oldCycles[linkOf(edge)]; old != nil {
					lasting[old.ID] = true
				}
			}
		}
	}
	for _, c := range now.Cycles {
		c.Status = result.New
		for _, edge := range c.Set.Edges {
			if old := oldCycles[linkOf(edge)]; old != nil {
				lasting[old.ID] = true
				// A cycle that was only possible did not stop the engine.
				if old.Certain || !c.Certain {
					c.Status = result.Existing
				}
			}
		}
	}
}

func markFindings(now, before *result.Common, lasting map[string]bool) {
	for _, f := range now.Findings {
		f.Status = result.New
		for _, old := range before.Findings {
			if old.ID == f.ID {
				lasting[old.ID] = true
				if old.Severity == result.Error || f.Severity != result.Error {
					f.Status = result.Existing
				}
			}
		}
	}
}
