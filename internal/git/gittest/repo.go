// Package gittest makes real Git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

// Repo is a repository in a temporary folder, on the branch main.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes an empty repository.
func New(t testing.TB) Repo {
	t.Helper()
	r := empty(t)
	r.Git("init", "--quiet", "--initial-branch=main")
	return r
}

func empty(t testing.TB) Repo {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	return Repo{Dir: dir, t: t}
}

// Clone copies the repository as if over a network, so that --depth counts.
func (r Repo) Clone(flags ...string) Repo {
	r.t.Helper()
	clone := empty(r.t)
	clone.Git(append(append([]string{"clone", "--quiet", "--no-local"}, flags...), r.Dir, ".")...)
	return clone
}

// Git runs a command, without the user's own settings, and returns its output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Path turns a path from the top level, with slashes, into an absolute one.
func (r Repo) Path(name string) string {
	return filepath.Join(r.Dir, filepath.FromSlash(name))
}

// Write saves files, by their paths from the top level, in the work tree.
func (r Repo) Write(files map[string]string) {
	r.t.Helper()
	testkit.Write(r.t, r.Dir, files)
}

// Commit saves files, commits the whole work tree, and returns the commit's name.
func (r Repo) Commit(files map[string]string) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=change")
	return r.Git("rev-parse", "HEAD")
}
