package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// HalfWrite is a write that was killed after some of its files, and before the others.
type HalfWrite struct{ journal journal }

// HalfWrites returns the user's half-done writes, in order of their files. It changes nothing.
func HalfWrites() (found []HalfWrite) {
	for _, j := range readJournals() {
		j.changes.whileIdle(func() {
			if j.exists() && j.isHalfDone() {
				found = append(found, HalfWrite{j})
			}
		})
	}
	slices.SortFunc(found, func(a, b HalfWrite) int { return slices.Compare(a.Paths(), b.Paths()) })
	return found
}

// Paths returns all the files of the write.
func (w HalfWrite) Paths() []string { return w.journal.changes.paths() }

// Finish gives the new text to each file that still has the old, and returns those.
func (w HalfWrite) Finish(ctx context.Context) (written []string, err error) {
	return w.settle(ctx, w.journal.changes)
}

// Undo gives the old text to each file that still has the new, and returns those.
func (w HalfWrite) Undo(ctx context.Context) (written []string, err error) {
	return w.settle(ctx, w.journal.changes.Reverse())
}

// settle keeps the journal until it is done, so that it can be killed and asked for again. If any file has been edited
// since, it writes none: a block that was moving between two files could end up in neither.
func (w HalfWrite) settle(ctx context.Context, wanted Changes) (written []string, err error) {
	unlock, err := wanted.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if !w.journal.exists() {
		return nil, errors.New("another run has finished or undone the write meanwhile")
	}
	due := slices.DeleteFunc(slices.Clone(wanted), func(c Change) bool { return holds(c.Path, c.After) })
	if at := slices.IndexFunc(due, func(c Change) bool { return !holds(c.Path, c.Before) }); at >= 0 {
		return nil, fmt.Errorf("%s has changed since, so nothing was written. Undo that change and try again, or "+
			"repair the files by hand and delete %s", due[at].Path, w.journal.file)
	}
	if _, err := due.replace(ctx, func() {}); err != nil {
		return nil, err
	}
	w.journal.discard()
	return due.paths(), nil
}
