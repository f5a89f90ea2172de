package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Base is a commit to compare with.
type Base struct {
	// Commit is its full name.
	Commit string
	repo   git.Repo
}

// FindBase resolves ref in the repository that holds dir.
func FindBase(dir, ref string) (*Base, error) {
	if _, err := config.Resolve(dir); err != nil {
		return nil, err
	}
	repo, err := git.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("--base needs a Git repository: %w", err)
	}
	commit, err := repo.Resolve(ref)
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	return &Base{Commit: commit, repo: repo}, nil
}

// snapshot is the files as the base commit has them, with what Git does not hold taken from the present:
// installed and fetched modules, and files of values.
type snapshot struct {
	top, commit string
	disk        *git.Disk
	// now and then share their parses, so a file that has not changed is parsed once.
	now, then *config.Cache
}

func (b *Base) open(opts Options) (*snapshot, error) {
	fetched := []string{".terraform", ".terragrunt-cache", ".terragrunt-stack", modules.PackagesFolder}
	if dir := opts.Machine.Setting(workspace.DataDir); dir != "" && !workspace.Within(filepath.Clean(dir), b.repo.Top) {
		fetched = append(fetched, filepath.Base(dir))
	}
	disk, err := b.repo.Disk(b.Commit, func(path string) bool {
		name, steps := filepath.Base(path), strings.Split(strings.TrimPrefix(path, b.repo.Top), string(filepath.Separator))
		return (config.IsConfigFile(name) || strings.HasSuffix(name, ".hcl")) &&
			!slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(fetched, step) })
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the base commit: %w", err)
	}
	if opts.Cache == nil {
		opts.Cache = config.NewCache(opts.Machine)
	}
	return &snapshot{top: b.repo.Top, commit: b.Commit, disk: disk, now: opts.Cache, then: opts.Cache.On(disk)}, nil
}

// close returns an error if some of the commit could not be read. It may be called again.
func (s *snapshot) close() error {
	if err := s.disk.Close(); err != nil {
		return fmt.Errorf("cannot read the base commit: %w", err)
	}
	return nil
}

// options returns options that read the base commit. The state has been read already, and a plan is of the present files only.
func (s *snapshot) options(opts Options) Options {
	opts.Cache, opts.Unit, opts.VarsShared = s.then, nil, true
	opts.Stateful = Stateful{State: opts.State, read: opts.read}
	return opts
}

// check reads a root as it was, by today's engine.
func (s *snapshot) check(now *Checked) *Checked {
	opts := s.options(now.run.opts)
	opts.Engine = now.Engine
	return Open(now.Path, opts)
}

// review marks what a root has against the base commit, and lets its fixes see the files as they were.
func (s *snapshot) review(now *Checked) {
	if !workspace.Within(s.top, now.Path) {
		now.Notes = append(now.Notes, "This root is outside the repository of the base commit, so all that it has counts as new.")
		s.mark(now.Root, newRoot(now.Path, now.Engine))
		return
	}
	now.run.baseCommit = s.commit
	now.run.baseText = func(path string) []byte {
		text, _ := s.then.Files().Read(path)
		return text
	}
	before := s.check(now).Root
	s.markIn(now.Root, before, now.run.Tree)
	now.Untouched = s.untouched(now.Root, before)
}

// mark is markIn for a graph that has no module calls.
func (s *snapshot) mark(now, before *result.Root) { s.markIn(now, before, nil) }
