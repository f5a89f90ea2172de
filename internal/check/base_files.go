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
// generated from today's files.
func (b *Base) machineFiles(opts Options) func(path string, ignored bool) bool {
	fetched := []string{".terraform", ".terragrunt-cache", ".terragrunt-stack", modules.PackagesFolder}
	if dir := opts.Machine.Setting(workspace.DataDir); dir != "" && !workspace.Within(filepath.Clean(dir), b.repo.Top) {
		fetched = append(fetched, filepath.Base(dir))
	}
	var named []string
	for _, v := range opts.Vars {
		if v.File != "" {
			named = append(named, opts.Cache.Files().Real(absolute(v.File)))
		}
	}
	return func(path string, ignored bool) bool {
		steps := strings.Split(strings.TrimPrefix(path, b.repo.Top), string(filepath.Separator))
		return (ignored && !isSource(filepath.Base(path))) || slices.Contains(named, path) ||
			slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(fetched, step) })
	}
}
