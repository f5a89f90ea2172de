package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/workspace"
)

func isSource(name string) bool { return config.IsConfigFile(name) || strings.HasSuffix(name, ".hcl") }

// absolute fails only without a working folder, and reading then says so.
func absolute(path string) string {
	abs, _ := filepath.Abs(path)
	return abs
}

// machineFiles tells the untracked files that the base is shown too: installed and fetched modules, the variable files
// that flags name, and what Git ignores. Any other is part of the change. So is ignored configuration, since it is
// generated from today's files, and what Terragrunt has generated from a stack that has changed.
func (b *Base) machineFiles(opts Options) func(path string, ignored bool) bool {
	fetched := []string{".terraform", ".terragrunt-cache", modules.PackagesFolder}
	if dir := opts.Machine.Setting(workspace.DataDir); dir != "" && !workspace.Within(filepath.Clean(dir), b.repo.Top) {
		fetched = append(fetched, filepath.Base(dir))
	}
	var named []string
	for _, v := range opts.Vars {
		if v.File != "" {
			named = append(named, opts.Cache.Files().Real(absolute(v.File)))
		}
	}
	var sameStacks workspace.Once[string, bool]
	return func(path string, ignored bool) bool {
		if dir, _, generated := strings.Cut(path, string(filepath.Separator)+".terragrunt-stack"); generated {
			return sameStacks.Get(dir, func() bool { return b.has(filepath.Join(dir, "terragrunt.stack.hcl"), opts.Cache.Files()) })
		}
		steps := strings.Split(strings.TrimPrefix(path, b.repo.Top), string(filepath.Separator))
		return (ignored && !isSource(filepath.Base(path))) || slices.Contains(named, path) ||
			slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(fetched, step) })
	}
}

// has reports whether the commit has a file as it is today.
func (b *Base) has(path string, today *workspace.Snapshot) bool {
	text, err := today.Read(path)
	return err == nil && b.repo.Holds(b.Commit, path, text)
}
