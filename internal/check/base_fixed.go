package check

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/destroy"
	"github.com/tfknot/tfknot/internal/providers"
	"github.com/tfknot/tfknot/internal/result"
)

// listFixed records what the base had and the present lacks, if the part that had it was read again.
func listFixed(now, before *result.Common, lasting map[string]bool) {
	if now.Verdict == result.Failed {
		return
	}
	lost, found := newGaps(now, before), newGaps(before, now)
	for _, old := range before.Cycles {
		unclear := func(m result.Member) bool {
			// A guess that reading the module has put to rest was not fixed by the change.
			return mayHide(lost, now, m) || (!old.Certain && inCall(found, m.Address))
		}
		if !lasting[old.ID] && !slices.ContainsFunc(old.Members, unclear) {
			now.Fixed = append(now.Fixed, result.Ended{ID: old.ID, Title: old.Title})
		}
	}
	for _, old := range before.Findings {
		// Any module may be what uses a provider, so any new gap may hide a finding.
		if !lasting[old.ID] && len(lost) == 0 && (!old.Likely || len(found) == 0) {
			now.Fixed = append(now.Fixed, result.Ended{ID: old.ID, Title: old.Title})
		}
	}
}

// newGaps names what could not be read on one side, and on the other was read or not there.
func newGaps(one, other *result.Common) []string {
	known := other.GapNames()
	return slices.DeleteFunc(one.GapNames(), func(name string) bool {
		_, both := slices.BinarySearch(known, name)
		return both
	})
}

// mayHide reports whether new gaps may hide what a member of an old cycle waits for. A member that is gone may have moved
// into any. An unread call or root hides only its own edges, but of another gap in a root the reach is not known.
func mayHide(gaps []string, now *result.Common, m result.Member) bool {
	isOther := func(name string) bool { return !strings.HasPrefix(name, "module.") }
	switch {
	case len(gaps) > 0 && now.Graph.Lookup(m.Address) == nil:
		return true
	case m.Kind == graph.Unit || m.Kind == graph.Root:
		return slices.Contains(now.Unread, m.Address)
	}
	return inCall(gaps, m.Address) || slices.ContainsFunc(gaps, isOther)
}

func inCall(calls []string, address string) bool {
	return slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(address, call+".") })
}

// addStranded warns of the provider blocks that the change removes too early, unless a state tells exactly.
// It returns the IDs of the base's findings about those blocks, which have come true and are not fixed.
func (r *root) addStranded(earlier *root) (ids []string) {
	if r.fixer == nil || earlier.fixer == nil {
		return nil
	}
	wired := providers.Root{Tree: r.tree, Sources: r.result.Sources, Moves: destroy.MovesOf(r.tree)}
	stranded := providers.StrandedSince(earlier.tree, wired)
	for _, f := range stranded {
		if r.state != nil && !slices.ContainsFunc(r.result.Findings, func(exact *result.Finding) bool { return exact.Rule == f.Rule }) {
			return nil
		}
		for _, old := range earlier.result.Findings {
			if old.Address == f.Address {
				ids = append(ids, old.ID)
			}
		}
	}
	if r.state == nil {
		r.result.Findings = append(stranded, r.result.Findings...)
	}
	return ids
}

// silenced returns the IDs of the base's findings that a comment now silences, which fixes nothing.
func (r *root) silenced(before *result.Root) (ids []string) {
	if r.fixer == nil || len(before.Findings) == 0 {
		return nil
	}
	return append(providers.Silenced(r.wired(r.tree, r.result.Sources, r.result.Graph)), r.silencedUnknowns()...)
}
