package check

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// mark gives each of a root's cycles, findings and diagnostics its status, and lists those that have ended.
// Whatever cannot be shown to have been there counts as new, so that doubt never passes a build. tree may be nil.
func (s *snapshot) mark(now, before *result.Common, tree *config.Tree) {
	lasting := map[string]bool{}
	markCycles(now, before, lasting)
	markFindings(now, before, lasting)
	markDiagnostics(now, before)
	changed, fresh := &changes{base: s, tree: tree, lines: map[string]map[int]bool{}}, false
	for _, c := range now.Cycles {
		if c.Status == result.New {
			c.ClosedBy, fresh = now.Sources.Locate(changed.closing(c, before.Graph)), true
		}
	}
	switch {
	case before.Verdict != result.Failed || len(before.Folders) == 0: // it was sound, or not there at all
	case now.Verdict == result.Failed:
		now.Notes = append(now.Notes, result.Say("This root had errors at the base commit too. If it is not a real root, skip it with `--exclude`."))
	case fresh:
		now.Notes = append(now.Notes, "This root had errors at the base commit, so a cycle that is marked new may be older.")
	}
	listFixed(now, before, lasting)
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

// markDiagnostics leaves errors unmarked, since a root that cannot be checked fails a run however old the cause.
func markDiagnostics(now, before *result.Common) {
	type said struct{ file, summary string }
	old := map[said]int{}
	for _, d := range before.Diagnostics {
		old[said{d.File, d.Summary}]++
	}
	for i, d := range now.Diagnostics {
		key := said{d.File, d.Summary}
		if old[key]--; old[key] >= 0 && d.Severity != result.Error {
			now.Diagnostics[i].Status = result.Existing
		}
	}
}

// listFixed records what the base had and the present lacks, unless it may just be out of sight.
func listFixed(now, before *result.Common, lasting map[string]bool) {
	if now.Verdict == result.Failed {
		return
	}
	// onlyUnreadIn reports whether an address lies in a call that one side could not read, and the other could or lacked.
	onlyUnreadIn := func(one, other *result.Common, address string) bool {
		return slices.ContainsFunc(one.Unread, func(call string) bool {
			return strings.HasPrefix(address, call+".") && !slices.Contains(other.Unread, call)
		})
	}
	for _, old := range before.Cycles {
		// A guess that reading the module has put to rest was not fixed by the change.
		unclear := func(m result.Member) bool {
			return onlyUnreadIn(now, before, m.Address) || !old.Certain && onlyUnreadIn(before, now, m.Address)
		}
		if !lasting[old.ID] && !slices.ContainsFunc(old.Members, unclear) {
			now.Fixed = append(now.Fixed, result.Ended{ID: old.ID, Title: old.Title})
		}
	}
	for _, old := range before.Findings {
		if !lasting[old.ID] && !onlyUnreadIn(now, before, old.Address) {
			now.Fixed = append(now.Fixed, result.Ended{ID: old.ID, Title: old.Title})
		}
	}
}
