// Package proposal holds the one type in which moves, patterns, findings, destroy remedies and units offer a way out.
// None of them says what is safe: package fix has each proposal judged, and labels it.
package proposal

import (
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Fix is an edit that nothing has judged yet, or without Changes advice.
type Fix struct {
	Title, Detail result.Prose
	// Sketch is code or commands for doing it by hand. It is shown as it is, so it holds no literal text of the user's.
	Sketch string
	// Effects says what it sets out to change. Risk says why it needs care, whatever the verifier finds.
	Effects, Risk result.Prose

	Changes workspace.Changes
	// Refusal may say why there are no Changes. Foreign is true where they would be in installed code.
	Refusal result.Prose
	Foreign bool
	// Otherwise is the advice to give if the verifier refuses the edit.
	Otherwise []Fix
	// Rather is advice that is better than the edit, and is told before it.
	Rather []Fix

	// Rehearsed is true if its applies were played through on a model of the run, and met no cycle.
	Rehearsed bool
	// Temporary marks an edit that is to be undone after one apply.
	Temporary bool

	// Step is the position in a loop of the step that it changes, by Move.
	Step int
	Move Move
	// Prepares is true for an edit that may leave the cycle as it is, but lets another edit end it.
	Prepares bool
	// Unmeant is true where the reference that it takes away was a slip, so that no order which came from it is worth keeping.
	Unmeant bool
	// Later is true where the same move on another step is likely to be the better one.
	Later bool
	// Sweeping is true where it cuts down a depends_on on a whole module, whose waiter reads from that module what it needs.
	Sweeping bool
	// Widens is true for an edit that grants more than before.
	Widens bool
	// Fallback is true for advice that is worth giving only when there is no edit.
	Fallback bool
	// Rank orders the advice of one pattern. Lower is better.
	Rank int
}
