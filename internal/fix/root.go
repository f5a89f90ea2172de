// Package fix turns proposals into labelled fixes, and puts chosen fixes together into one repair.
//
// For a cycle in the files it searches: it tries the moves on every step of a loop, and joins several where one is not
// enough. Findings, destroy remedies and units bring their own proposals. Package verify compares, and Judge labels.
//
// Beyond the order in docs/fixes.md: a wider policy leads only where nothing else on as new a line will do, and never over a safe
// edit. Where every edit loses an order, a depends_on on a whole module gives way first, if its block also reads an output of
// that module. Where a depends_on with a comment waits for a grant to the waiter's own identity, advice comes before the edit
// that removes it. The report blames the step that the first fix changes.
//
// Where up to six entries of depends_on would keep every order, an edit adds them, unless it undoes a new depends_on. An edit
// that loses an order all the same adds at most two.
package fix

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/fix/moves"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Root finds the fixes of one root's problems. It is safe for concurrent use.
type Root struct {
	Baseline   *verify.Root
	Repository *verify.Repository
	Judge      *Judge
	Sources    *result.Sources
	Facts      moves.Facts
	// StateFile is the state that a flag has named, if any.
	StateFile string
	// Base is nil unless the root is compared with a commit.
	Base *Base
	// History is nil outside a repository.
	History *git.History

	// made are the edits that the baseline has beyond the files on disk.
	made workspace.Changes
}

// Base is a commit that a root is compared with.
type Base struct {
	Commit string
	Files  *workspace.Snapshot
}

// with returns the root as it would be after some more changes.
func (r Root) with(changes workspace.Changes) *Root {
	r.Baseline = verify.Link(r.Baseline.Tree.Edited(changes.Texts()))
	r.Baseline.State = r.Facts.State
	r.Repository, r.made = r.Repository.Edited(changes), r.made.Then(changes)
	return &r
}

// Remedies labels the ways out of a cycle on replace or destroy.
func (r *Root) Remedies(remedies []proposal.Fix) []result.Fix {
	return r.Judge.each(slices.Values(remedies), r.comparing(func(*verify.Trial) bool { return true }), math.MaxInt)
}

// ForFinding labels the first of some edits that serves a finding. ends reports whether an edited tree is rid of it.
func (r *Root) ForFinding(ctx context.Context, edits iter.Seq[proposal.Fix], ends func(*config.Tree) bool) []result.Fix {
	return r.Judge.each(edits, r.comparing(func(t *verify.Trial) bool {
		exact := t.Exact()
		return ctx.Err() == nil && exact != nil && ends(exact.Tree)
	}), 1)
}

// comparing returns the comparison for edits that are of use only where a test of their trial passes.
func (r *Root) comparing(serves func(*verify.Trial) bool) comparison {
	return func(p proposal.Fix) *verify.Verdict {
		if t := r.Baseline.Try(p.Changes); t != nil && serves(t) {
			return r.Repository.Judge(t)
		}
		return nil
	}
}

// facts lets the moves see the other roots too.
func (r *Root) facts() moves.Facts {
	facts := r.Facts
	facts.Roots = r.Readers
	return facts
}

// Readers returns the roots that read a file, this one first. The verdict on an edit says if some are missing.
func (r *Root) Readers(path string) []*config.Tree {
	others, _ := r.Repository.Others(r.Baseline.Tree, []string{path})
	return append([]*config.Tree{r.Baseline.Tree}, others...)
}

var say = result.Say
