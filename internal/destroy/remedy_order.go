package destroy

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/internal/proposal"
)

// cost is the worst that a remedy does beyond what the failed run was to do. Remedies are listed by it.
type cost int

const (
	// harmless remedies destroy and forget only what the run would, and nothing before its time.
	harmless cost = iota
	// laborious ones are harmless, but have the user change many blocks.
	laborious
	// leavesGap destroys an object before its replacement exists, where the files ask for the other order.
	leavesGap
	// destroysEarly destroys an object that another still uses.
	destroysEarly
	// abandons drops an object from the state that the user did not ask to forget.
	abandons
)

// manyEdits is how many edits make a remedy worse than any that has fewer.
const manyEdits = 6

func costOfEdits(blocks int) cost {
	if blocks >= manyEdits {
		return laborious
	}
	return harmless
}

func (r remedy) lastResort() bool { return r.cost >= destroysEarly }

// inOrder lists remedies by their cost. Last resorts are left out if another has no risk, and never come first:
// where nothing else is checked, the general advice goes before them.
func (a account) inOrder(remedies []remedy) []proposal.Fix {
	slices.SortStableFunc(remedies, func(x, y remedy) int { return cmp.Compare(x.cost, y.cost) })
	var fixes, lastResorts []proposal.Fix
	for _, r := range remedies {
		if r.lastResort() {
			lastResorts = append(lastResorts, r.Fix)
		} else {
			fixes = append(fixes, r.Fix)
		}
	}
	if !slices.ContainsFunc(fixes, func(f proposal.Fix) bool { return f.Rehearsed }) {
		fixes = append(fixes, a.twoApplies())
	}
	if !slices.ContainsFunc(remedies, func(r remedy) bool { return r.Risk == "" }) {
		fixes = append(fixes, lastResorts...)
	}
	return fixes
}
