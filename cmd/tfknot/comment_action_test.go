package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/tfknot/tfknot/internal/forge/forgetest"
	"github.com/tfknot/tfknot/internal/testkit"
)

// newAction returns a pipeline with the action's default inputs.
func newAction(t *testing.T) *pipeline {
	for _, program := range []string{"bash", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	t.Parallel()
	p := newActionsPipeline(t)
	delete(p.env, "GITHUB_TOKEN")
	for name, value := range map[string]string{
		"DIRECTORIES": ".\n", "RECURSIVE": "true", "EXCLUDE": "", "BASE": "auto", "FAIL_ON": "error",
		"STRICT": "false", "ENGINE": "auto", "FETCH_MODULES": "none", "KEY": "default", "TOKEN": forgetest.Token,
	} {
		p.env["INPUT_"+name] = value
	}
	return p
}

func (p *pipeline) act(code int) string {
	p.t.Helper()
	script, _ := filepath.Abs("../../scripts/action.sh")
	return p.run(code, "bash", script)
}

func TestActionOnAMerge(t *testing.T) {
	p := newAction(t)
	origin := p.repo
	origin.Commit(map[string]string{"old/main.tf": knotted, "my env/main.tf": straight, "my env/vpc.tf": `module "vpc" { source = "acme/vpc/aws" }`})
	origin.Git("checkout", "--quiet", "-b", "topic")
	origin.Commit(map[string]string{"my env/main.tf": knotted, "examples/main.tf": knotted})
	origin.Git("checkout", "--quiet", "-b", "merged", "main")
	origin.Git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
	p.repo = origin.Clone("--depth=1")

	engine := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(engine, "tofu"), []byte("#!/bin/sh\necho \"tofu $* $INPUT_TOKEN$GITHUB_TOKEN.\"\n"), 0o700))
	p.env["INPUT_EXCLUDE"], p.env["INPUT_FETCH_MODULES"] = "examples\n$(exit 3)\n", "tofu"
	p.env["GITHUB_SHA"], p.env["PATH"] = p.repo.Git("rev-parse", "HEAD"), engine+string(os.PathListSeparator)+os.Getenv("PATH")
	p.expect(p.act(1), "tofu -chdir=my env get .")
	p.expect(p.posted().Body, "tfknot: 1 new cycle", "my%20env/")
}

func TestActionOnTheHeadComparesWithTheForkPoint(t *testing.T) {
	p := newAction(t)
	origin := p.repo
	origin.Commit(map[string]string{"main.tf": knotted})
	origin.Git("branch", "topic")
	tip := origin.Commit(map[string]string{"main.tf": straight})
	origin.Git("checkout", "--quiet", "topic")
	for i := range 3 {
		origin.Commit(map[string]string{"notes": fmt.Sprint(i)})
	}
	p.repo, p.env["GITHUB_SHA"] = origin.Clone("--depth=1"), "the merge"
	event := fmt.Appendf(nil, `{"pull_request": {"number": %d, "base": {"sha": %q}}}`, forgetest.Number, tip)
	testkit.Must(t, os.WriteFile(p.env["GITHUB_EVENT_PATH"], event, 0o600))
	p.expect(p.act(0), "nothing to say")
	p.postedNothing()
}

func TestActionGivesTheRootsToPlan(t *testing.T) {
	p := newAction(t)
	base := p.repo.Commit(map[string]string{"same/main.tf": straight, "my env/main.tf": straight})
	p.repo.Commit(map[string]string{"my env/more.tf": `resource "terraform_data" "more" {}`})
	output := filepath.Join(t.TempDir(), "output")
	p.env["INPUT_BASE"], p.env["INPUT_ROOTS"], p.env["GITHUB_OUTPUT"] = base, "true", output
	p.act(0)
	p.expect(testkit.Read(t, output), `roots=["my env"]`)
	p.expect(p.posted().Body, "Plan 1 of 2 roots", "my%20env/more.tf")

	p.env["INPUT_BASE"] = "none"
	p.act(0)
	p.expect(testkit.Read(t, output), `roots=["my env","same"]`)
}

func TestActionWritesSARIF(t *testing.T) {
	p := newAction(t)
	p.repo.Commit(map[string]string{"main.tf": knotted})
	p.env["INPUT_SARIF_FILE"], p.env["INPUT_FAIL_ON"] = "out.sarif", "never"
	p.act(0)
	p.expect(testkit.Read(t, p.repo.Path("out.sarif")), `"ruleId": "cycle"`)
	p.postedNothing()
}

func TestActionFetchesWithTfknotFromTheNamedHostsOnly(t *testing.T) {
	p := newAction(t)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer server.Close()
	p.repo.Commit(map[string]string{"main.tf": fmt.Sprintf(`module "m" { source = "%s/m.zip" }`, server.URL)})
	p.env["INPUT_BASE"], p.env["INPUT_FETCH_MODULES"], p.env["TFKNOT_CACHE_DIR"] = "none", "tfknot", t.TempDir()
	p.env["INPUT_FETCH_HOSTS"] = "modules.example.com\n"
	if p.expect(p.act(0), "Cannot fetch module.m"); requests.Load() != 0 {
		t.Error("a host that was not named got a request")
	}
	p.env["INPUT_FETCH_HOSTS"] = "127.0.0.1"
	p.expect(p.act(0), "404")
}

func TestActionGrantsVariablesAndPaths(t *testing.T) {
	p := newAction(t)
	shared := testkit.Folder(t, knotted)
	p.repo.Commit(map[string]string{"terragrunt.hcl": `terraform { source = get_env("CODE") }`})
	p.env["INPUT_BASE"], p.env["CODE"] = "none", shared
	p.expect(p.act(0), "--env CODE")
	p.env["INPUT_ENV"] = "OTHER\nCO*\n"
	p.expect(p.act(0), "--allow-path")
	p.env["INPUT_ALLOW_PATHS"] = shared + "\n"
	p.expect(p.act(1), "terraform_data.a")
}
