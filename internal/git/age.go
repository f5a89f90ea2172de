package git

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tfknot/tfknot/internal/workspace"
)

// Age says which change last touched a line: 1 is the newest commit of the branch, 2 the one before, and so on.
// A merge counts as one change.
type Age int

// The ages that are no commit's.
const (
	Uncommitted Age = 0
	// Old is also the age of what Git knows nothing of, and of the first commit, which in a shallow clone tells nothing.
	Old Age = 200
)

// History tells the age of the lines in one repository. It is safe for concurrent use.
type History struct {
	repo    Repo
	commits func() []string
	files   workspace.Once[version, map[int]Age]
}

type version struct{ path, text string }

// NewHistory returns the history of the work tree at top. Git is not run until a line is asked about.
func NewHistory(top string) *History {
	repo := Repo{Top: top}
	return &History{repo: repo, commits: sync.OnceValue(func() []string {
		listed, _ := run(repo.offline("rev-list", "--first-parent", "--max-count="+strconv.Itoa(int(Old)), "HEAD", "--"))
		return strings.Fields(listed)
	})}
}

// Age returns that of one line in the given text of a file. The text need not be what the disk has.
func (h *History) Age(path string, text []byte, line int) Age {
	ages := h.files.Get(version{path, string(text)}, func() map[int]Age { return h.blame(path, text) })
	if age, known := ages[line]; known {
		return age
	}
	return Old
}

// blame returns the ages of a file's lines by their numbers. Whatever goes wrong, there is just no evidence.
func (h *History) blame(path string, text []byte) map[int]Age {
	commits := h.commits()
	name, err := filepath.Rel(h.repo.Top, path)
	if len(commits) == 0 || err != nil || !filepath.IsLocal(name) {
		return nil
	}
	past := commits[:len(commits)-1]
	cmd := h.repo.offline("blame", "--incremental", "-w", "--first-parent", "--no-textconv", "--contents", "-", "^"+commits[len(past)], "--", name)
	cmd.Stdin = bytes.NewReader(text)
	blamed, err := run(cmd)
	ages := map[int]Age{}
	if err != nil {
		if untracked, _ := run(h.repo.offline("ls-files", "--others", "--exclude-standard", "--", name)); untracked != "" {
			for line := range bytes.Count(text, []byte("\n")) + 1 {
				ages[line+1] = Uncommitted
			}
		}
		return ages
	}
	for header := range strings.Lines(blamed) {
		fields := strings.Fields(header) // the commit, the first line there and here, and the number of lines
		if len(fields) != 4 || !fullHash.MatchString(fields[0]) {
			continue
		}
		age := Age(slices.Index(past, fields[0]) + 1)
		if age == Uncommitted && strings.Trim(fields[0], "0") != "" {
			continue
		}
		first, _ := strconv.Atoi(fields[2])
		count, _ := strconv.Atoi(fields[3])
		for line := range count {
			ages[first+line] = age
		}
	}
	return ages
}

// offline is a command that fails where a partial clone would have to fetch.
func (r Repo) offline(args ...string) *exec.Cmd {
	cmd := r.command(append([]string{"--literal-pathspecs", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1")
	return cmd
}
