package check

import (
	"slices"

	"github.com/tfknot/tfknot/internal/result"
)

// addFindings gives each analyzed root the findings about what it reads of others.
func (e *estate) addFindings() {
	for _, r := range e.analyzed {
		r.result.Findings = append(r.result.Findings, e.roots.Findings(r.result.Dir, r.result.Sources)...)
	}
}

// markFindings says which of those findings the estate of the base commit had too.
func (e *estate) markFindings(before *estate) {
	for _, r := range e.analyzed {
		if !slices.ContainsFunc(r.result.Findings, isBetweenRoots) {
			continue
		}
		had := map[string]bool{}
		for _, f := range before.roots.Findings(r.result.Dir, before.roots.Sources) {
			had[f.ID] = true
		}
		for _, f := range r.result.Findings {
			if isBetweenRoots(f) && had[f.ID] {
				f.Status = result.Existing
			} else if isBetweenRoots(f) {
				f.Status = result.New
			}
		}
	}
}

func isBetweenRoots(f *result.Finding) bool { return f.Topic == result.OfDependencies }
