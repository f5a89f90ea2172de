package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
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

// snapshot is the files as the base commit has them, beside those that are the machine's and no commit's.
type snapshot struct {
	top, commit string
	disk        *git.Disk
	// now and then share their parses, so a file that has not changed is parsed once.
	now, then *config.Cache
}

func (b *Base) open(opts Options) (*snapshot, error) {
	disk, err := b.repo.Disk(b.Commit, git.Rules{
		Keeps:  b.machineFiles(opts),
		Likely: func(name string) bool { return isSource(name) || strings.Contains(name, ".tfvars") },
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the base commit: %w", err)
	}
	s := &snapshot{top: b.repo.Top, commit: b.Commit, disk: disk, now: opts.Cache, then: opts.Cache.On(disk)}
	s.options(opts).reader() // now, or it would keep the engine of whichever root asks first
	return s, nil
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
	opts.Vars = slices.DeleteFunc(slices.Clone(opts.Vars), func(v config.Var) bool {
		return v.File != "" && !s.then.Files().Exists(absolute(v.File))
	})
	return opts
}

// earlier analyzes a root as it was, by today's engine.
func (s *snapshot) earlier(ctx context.Context, now *root) *root {
	opts := s.options(now.opts)
	opts.Engine = now.result.Engine
	return analyzeRoot(ctx, now.result.Path, opts, nil)
}

// review marks what a root has against the base commit, and lets its fixes see the files as they were.
func (s *snapshot) review(ctx context.Context, r *root) {
	now := r.result
	if !workspace.Within(s.top, now.Path) {
		now.Notes = append(now.Notes, "This root is outside the repository of the base commit, so all its problems count as new.")
		s.mark(&now.Common, new(newCommon(now.Path, now.Engine)), nil)
		return
	}
	if r.fixer != nil {
		r.fixer.Base = &fix.Base{Commit: s.commit, Files: s.then.Files()}
	}
	earlier := s.earlier(ctx, r)
	before := earlier.result
	r.addGoneModules(earlier)
	stranding := r.addStranded(earlier)
	r.addNewUnknowns(s, earlier)
	r.addNewDeferrals(earlier)
	sameGaps := len(newGaps(&now.Common, &before.Common)) == 0
	now.Untouched = sameGaps && s.untouched(originsOf(now), originsOf(before)) && !slices.ContainsFunc(r.opts.Vars, func(v config.Var) bool {
		return v.File != "" && s.differs(absolute(v.File))
	})
	r.addReplaceCycles(earlier)
	s.mark(&now.Common, &before.Common, r.tree, append(stranding, r.silenced(before)...)...)
}

func originsOf(root *result.Root) units.Origins {
	return units.Origins{Folders: root.Folders, Files: root.Inputs}
}
