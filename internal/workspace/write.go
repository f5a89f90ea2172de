package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Write makes the changes on disk: all of them, or with an error none. It refuses a file that no longer holds Before.
// Once the first is written, ctx is no longer heeded. A kill leaves each file wholly old or wholly new,
// and HalfWrites then finds what is left to do.
func (s Changes) Write(ctx context.Context) error { return s.write(ctx, func() {}) }

// write calls between at each point where a kill would leave something else on disk.
func (s Changes) write(ctx context.Context, between func()) error {
	if len(s) == 0 {
		return nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return nothingWritten(err)
	}
	defer unlock()
	if err := s.clearJournals(); err != nil {
		return nothingWritten(err)
	}
	j := s.record()
	between()
	written, err := s.replace(ctx, between)
	if err != nil {
		if _, stuck := s[:written].Reverse().replace(context.WithoutCancel(ctx), between); stuck != nil {
			return fmt.Errorf("%w; the write is left half done, as it cannot be undone: %w", err, stuck)
		}
		err = nothingWritten(err)
	}
	j.discard()
	return err
}

func nothingWritten(cause error) error { return fmt.Errorf("%w; nothing was written", cause) }

// replace puts the new files in place, and returns how many it has. The caller holds the lock.
// All are drafted before the first is moved, so that a full disk changes none.
func (s Changes) replace(ctx context.Context, between func()) (written int, err error) {
	if err := s.Writable(ctx); err != nil {
		return 0, err
	}
	if err = s.draft(between); err == nil {
		err = s.Writable(ctx) // drafting takes time, and an editor takes no lock
	}
	for err == nil && written < len(s) {
		if err = s[written].install(); err == nil {
			written++
			between()
		}
	}
	s[written:].discardDrafts()
	return written, err
}

// Writable returns the reason why Write would refuse one of the files as they are now, or nil.
func (s Changes) Writable(ctx context.Context) error {
	for _, change := range s {
		if err := change.guard(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// guard decides whether a change may be written: its file is an ordinary one, is as it was read, and may be replaced.
func (c Change) guard() error {
	if !holds(c.Path, c.Before) {
		return fmt.Errorf("%s has changed since it was read", c.Path)
	}
	if c.Before == nil {
		return nil
	}
	// A rename asks only for the folder's leave, so the file's own is asked for here.
	f, err := os.OpenFile(c.Path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%s is read-only", c.Path)
	}
	if err != nil {
		return c.failure(err)
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return c.failure(err)
	case info.Mode()&0o200 == 0:
		return fmt.Errorf("%s is read-only", c.Path)
	case countLinks(f, info) > 1:
		return fmt.Errorf("%s has another hard link, which a write would split off; make the edit by hand", c.Path)
	}
	return nil
}

func (c Change) failure(err error) error {
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err // the rest names the draft
	}
	return fmt.Errorf("cannot write %s: %s", c.Path, Cause(err))
}

// holds reports whether a path is an ordinary file with a text, or for a nil one is not there.
func holds(path string, text []byte) bool {
	info, err := os.Lstat(path)
	if text == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	now, err := os.ReadFile(path)
	return err == nil && bytes.Equal(now, text)
}
