package workspace

import (
	"context"
	"errors"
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

// Settled says what finishing or undoing a write came to.
type Settled struct {
	// Written are the files that it wrote, and Edited those that it left alone, as they have changed since the kill.
	Written, Edited []string
}

// Finish gives the new text to each file that still has the old.
func (w HalfWrite) Finish(ctx context.Context) (Settled, error) {
	return w.settle(ctx, w.journal.changes)
}

// Undo gives the old text to each file that still has the new.
func (w HalfWrite) Undo(ctx context.Context) (Settled, error) {
	return w.settle(ctx, w.journal.changes.Reverse())
}

// settle keeps the journal until it is done, so that it can be killed and asked for again.
func (w HalfWrite) settle(ctx context.Context, wanted Changes) (Settled, error) {
	unlock, err := wanted.lock(ctx)
	if err != nil {
		return Settled{}, err
	}
	defer unlock()
	if !w.journal.exists() {
		return Settled{}, errors.New("another run has finished or undone the write meanwhile")
	}
	var due, edited Changes
	for _, change := range wanted {
		switch {
		case holds(change.Path, change.After):
		case holds(change.Path, change.Before):
			due = append(due, change)
		default:
			edited = append(edited, change)
		}
	}
	if _, err := due.replace(ctx, func() {}); err != nil {
		return Settled{}, err
	}
	w.journal.discard()
	return Settled{Written: due.paths(), Edited: edited.paths()}, nil
}
