package main

import (
	"os"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
)

func TestBaseLeavesTheRepositoryAsItWas(t *testing.T) {
	t.Parallel()
	p := &pipeline{t: t, repo: gittest.New(t)}
	p.repo.Commit(map[string]string{"main.tf": straight})
	p.repo.Write(map[string]string{"main.tf": knotted, "staged.tf": ""})
	p.repo.Git("add", "staged.tf")
	status := p.repo.Git("status", "--porcelain", "--ignored")
	index, _ := os.ReadFile(p.repo.Path(".git/index"))

	p.expect(p.run(1, "tfknot", "check", "--base", "HEAD"), "(new)", "The change that made the loop is at main.tf:6.")
	if after, _ := os.ReadFile(p.repo.Path(".git/index")); string(after) != string(index) || p.repo.Git("status", "--porcelain", "--ignored") != status {
		t.Error("the index or the work tree changed")
	}
}

func TestBaseInAShallowClone(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	base := origin.Commit(map[string]string{"main.tf": knotted})
	origin.Commit(nil)
	p := &pipeline{t: t, repo: origin.Clone("--depth=1")}

	message := p.run(2, "tfknot", "check", "--base", base)
	p.expect(message, "shallow clone")
	_, command, _ := strings.Cut(message, "\n  git ")
	p.repo.Git(strings.Fields(command)...)
	p.expect(p.run(0, "tfknot", "check", "--base", base), "(existing)", "Nothing is new")
}

func TestAnErrorThatTheBaseHadIsAGap(t *testing.T) {
	t.Parallel()
	p := &pipeline{t: t, repo: gittest.New(t)}
	p.repo.Commit(map[string]string{"app/main.tf": straight, "snippets/main.tf": "resource {"})
	p.expect(p.run(0, "tfknot", "check", "--recursive", "--base", "HEAD"), "app: No cycles", "Existing error: main.tf:1", "snippets: Not checked")
	p.run(2, "tfknot", "check", "--recursive", "--base", "HEAD", "--strict")
	p.run(0, "tfknot", "check", "--recursive", "--base", "HEAD", "--strict", "--exclude", "snippets")
}

func TestRepeatedCommandHoldsNoValues(t *testing.T) {
	t.Parallel()
	p := &pipeline{t: t, repo: gittest.New(t)}
	p.repo.Commit(map[string]string{"my env/main.tf": knotted + `variable "password" {}`})
	out := p.run(1, "tfknot", "check", "--format=markdown", "--var", "password=hunter2", "--engine=tofu", "--strict=false", "my env")
	p.expect(out, "\ntfknot check --engine tofu --var password=... 'my env'\n")
}

func TestRepeatedCommandKeepsTheEngineVersion(t *testing.T) {
	t.Parallel()
	p := &pipeline{t: t, repo: gittest.New(t)}
	p.repo.Commit(map[string]string{"main.tf": knotted})
	out := p.run(1, "tfknot", "check", "--format=markdown", "--engine=terraform", "--engine-version=1.16")
	p.expect(out, "\ntfknot check --engine terraform --engine-version 1.16\n")
}
