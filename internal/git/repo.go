// Package git reads commits with the git program. It runs only commands that read objects,
// or fetch those that a partial clone lacks, so the work tree, the index and the refs are never touched.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Repo is a work tree.
type Repo struct {
	Top string // absolute, with links resolved
}

// Open finds the work tree that holds dir.
func Open(dir string) (Repo, error) {
	top, err := Repo{Top: dir}.output("rev-parse", "--show-toplevel")
	if err != nil {
		return Repo{}, err
	}
	top, err = filepath.EvalSymlinks(filepath.FromSlash(top))
	return Repo{Top: top}, err
}

// Resolve returns the full name of the commit that ref stands for. If the
// clone lacks it, the error gives the command that fetches it.
func (r Repo) Resolve(ref string) (string, error) {
	if commit, err := r.commit(ref); err == nil {
		return commit, nil
	}
	if shallow, _ := r.output("rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone lacks the commit %q; fetch it with:\n  %s", ref, r.fetchCommand(ref, true))
	}
	return "", fmt.Errorf("this repository has no commit %q; if the name is right, fetch it with:\n  %s", ref, r.fetchCommand(ref, false))
}

func (r Repo) commit(ref string) (string, error) {
	return r.output("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

func (r Repo) has(ref string) bool {
	_, err := r.commit(ref)
	return err == nil
}

var (
	fullHash  = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	shortHash = regexp.MustCompile(`^[0-9a-f]{7,}$`)
)

// fetchCommand is a command after which ref resolves.
func (r Repo) fetchCommand(ref string, shallow bool) string {
	listed, _ := r.output("remote")
	remotes := strings.Fields(listed)
	remote := "origin"
	if len(remotes) > 0 && !slices.Contains(remotes, remote) {
		remote = remotes[0]
	}
	name := ref
	if i := strings.IndexAny(ref, "~^"); i >= 0 {
		name = ref[:i]
	}

	// A name is fetched alone; its ancestors, or a hash's prefix, need history.
	words := []string{"git", "fetch"}
	switch {
	case shallow && (name != ref || shortHash.MatchString(name) && !fullHash.MatchString(name)):
		words = append(words, "--unshallow")
	case shallow:
		words = append(words, "--depth=1")
	}
	owner, branch, _ := strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
	switch {
	case fullHash.MatchString(name):
		words = append(words, remote, name)
	case r.has(name) || shortHash.MatchString(name):
		words = append(words, remote)
	case slices.Contains(remotes, owner):
		words = append(words, owner, "+"+branch+":refs/remotes/"+owner+"/"+branch)
	default:
		words = append(words, remote, name+":"+name)
	}
	return shellescape.QuoteCommand(words)
}

func (r Repo) command(args ...string) *exec.Cmd {
	// Committed files can make a folder look like a bare repository, whose settings would name programs to run.
	cmd := exec.Command("git", append([]string{"-C", r.Top, "-c", "safe.bareRepository=explicit"}, args...)...)
	// Git sets these for a hook, where they would hold for every folder and submodule.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	return cmd
}

func (r Repo) output(args ...string) (string, error) { return run(r.command(args...)) }

func run(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return strings.TrimRight(string(out), "\r\n"), err
}
