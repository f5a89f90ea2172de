package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// A write takes moments, so whoever holds a lock for longer than patience is some other program.
const (
	patience = 30 * time.Second
	retry    = 10 * time.Millisecond
)

// locks are those of the changed files' own folders. They need no home or cache, leave no file behind,
// and are the same for every user. They come in one order, so that two writers cannot wait for each other.
func (s Changes) locks() []*flock.Flock {
	if runtime.GOOS == "windows" { // which cannot lock a folder
		return []*flock.Flock{flock.New(filepath.Join(os.TempDir(), "tfknot-write.lock"))}
	}
	var dirs []string
	for _, change := range s {
		dirs = append(dirs, nearestFolder(change.Path))
	}
	slices.Sort(dirs)
	var locks []*flock.Flock
	for _, dir := range slices.Compact(dirs) {
		locks = append(locks, flock.New(dir, flock.SetFlag(os.O_RDONLY)))
	}
	return locks
}

// nearestFolder returns the closest folder above a path that exists, without symbolic links.
func nearestFolder(path string) string {
	for {
		dir := filepath.Dir(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return resolved
		}
		if dir == path {
			return dir
		}
		path = dir
	}
}

// lock waits until no other run is writing in the folders of s.
func (s Changes) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("another program holds its lock"))
	defer cancel()
	locks := s.locks()
	for _, l := range locks {
		if _, err := l.TryLockContext(ctx, retry); err != nil {
			release(locks)
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			return nil, fmt.Errorf("cannot lock %s: %s", l.Path(), Cause(err))
		}
	}
	return func() { release(locks) }, nil
}

// whileIdle calls look, unless a run is writing in the folders of s. None starts to meanwhile.
func (s Changes) whileIdle(look func()) {
	locks := s.locks()
	defer release(locks)
	for _, l := range locks {
		if locked, _ := l.TryRLock(); !locked {
			return
		}
	}
	look()
}

func release(locks []*flock.Flock) {
	for _, l := range locks {
		_ = l.Unlock() // the end of the process does it too
	}
}
