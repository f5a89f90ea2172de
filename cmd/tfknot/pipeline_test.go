package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/forge/forgetest"
	"github.com/tfknot/tfknot/internal/git/gittest"
)

const (
	straight = `resource "terraform_data" "a" {
  input = terraform_data.b.id
}

resource "terraform_data" "b" {
  input = "b"
}
`
	closingLine = "main.tf#L6"
)

var knotted = strings.Replace(straight, `input = "b"`, "input = terraform_data.a.id", 1)

// pipeline runs the binary as a CI job does, in a real repository and against a stand-in host.
type pipeline struct {
	t      *testing.T
	repo   gittest.Repo
	server *forgetest.Server
	env    map[string]string
	// edit is the HTTP method by which the host edits a comment.
	edit string
	// stdout, if set, takes the standard output.
	stdout *os.File
}

func newActionsPipeline(t *testing.T) *pipeline {
	server, scratch := forgetest.GitHub(t), t.TempDir()
	event := filepath.Join(scratch, "event.json")
	if err := os.WriteFile(event, fmt.Appendf(nil, `{"pull_request": {"number": %d}}`, forgetest.Number), 0o600); err != nil {
		t.Fatal(err)
	}
	return &pipeline{t: t, repo: gittest.New(t), server: server, edit: "PATCH", env: map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": event,
		"GITHUB_REPOSITORY": forgetest.Repo, "GITHUB_TOKEN": forgetest.Token,
		"GITHUB_API_URL": server.APIURL, "GITHUB_GRAPHQL_URL": server.URL + "/api/graphql", "GITHUB_SERVER_URL": server.URL,
		"GITHUB_STEP_SUMMARY": filepath.Join(scratch, "summary.md"),
	}}
}

func newGitLabPipeline(t *testing.T) *pipeline {
	server := forgetest.GitLab(t)
	return &pipeline{t: t, repo: gittest.New(t), server: server, edit: "PUT", env: map[string]string{
		"GITLAB_CI": "true", "GITLAB_TOKEN": forgetest.Token, "CI_API_V4_URL": server.APIURL, "CI_PROJECT_URL": server.URL + "/" + forgetest.Repo,
		"CI_MERGE_REQUEST_PROJECT_ID": forgetest.ProjectID, "CI_MERGE_REQUEST_IID": strconv.Itoa(forgetest.Number),
	}}
}

// inBothPipelines runs a test for each host, in a repository whose last commit has a cycle.
func inBothPipelines(t *testing.T, test func(*testing.T, *pipeline)) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *pipeline{"github": newActionsPipeline, "gitlab": newGitLabPipeline} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := start(t)
			p.repo.Commit(map[string]string{"main.tf": knotted})
			test(t, p)
		})
	}
}

// run runs a program with the job's environment alone, checks its exit code, and returns all that it printed.
func (p *pipeline) run(code int, program string, args ...string) string {
	p.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.repo.Dir, p.environ()
	var printed bytes.Buffer
	if cmd.Stdout, cmd.Stderr = &printed, &printed; p.stdout != nil {
		cmd.Stdout = p.stdout
	}
	err := cmd.Run()
	out := printed.Bytes()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		p.t.Fatal(err)
	}
	if got := cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%s %s: exit code %d, want %d\n%s", program, args, got, code, out)
	}
	if bytes.Contains(out, []byte(forgetest.Token)) {
		p.t.Errorf("the token was printed:\n%s", out)
	}
	return string(out)
}

func (p *pipeline) environ() (pairs []string) {
	env := map[string]string{"PATH": os.Getenv("PATH"), "TFKNOT_CACHE_DIR": p.t.TempDir(), "GOCOVERDIR": os.Getenv("GOCOVERDIR")}
	maps.Copy(env, p.env)
	for name, value := range env {
		pairs = append(pairs, name+"="+value)
	}
	return pairs
}

func (p *pipeline) comment(code int, args ...string) string {
	p.t.Helper()
	return p.run(code, "tfknot", append([]string{"comment"}, args...)...)
}

// posted returns the one comment that tfknot has on the request.
func (p *pipeline) posted() forgetest.Comment {
	p.t.Helper()
	own := p.server.By(p.server.Self)
	if len(own) != 1 {
		p.t.Fatalf("tfknot has %d comments, want 1", len(own))
	}
	return own[0]
}

func (p *pipeline) postedNothing() {
	p.t.Helper()
	if own := p.server.By(p.server.Self); len(own) > 0 {
		p.t.Fatalf("tfknot commented:\n%s", own[0].Body)
	}
}

func (p *pipeline) summary() string {
	text, _ := os.ReadFile(p.env["GITHUB_STEP_SUMMARY"])
	return string(text)
}

func (p *pipeline) expect(text string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
