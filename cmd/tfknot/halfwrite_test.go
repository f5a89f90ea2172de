package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

// halfWritten returns a repository as a kill leaves it: of the module's two files, only the first is new.
func halfWritten(t *testing.T) (p *pipeline, module func() string) {
	cache := t.TempDir()
	p = &pipeline{t: t, repo: gittest.New(t), env: map[string]string{"TFKNOT_CACHE_DIR": cache}}
	p.repo.Write(map[string]string{
		"m/a.tf": "#A", "m/b.tf": "#b", "caller/main.tf": `module "m" { source = "../m" }`, "other/main.tf": "",
	})
	dir, err := config.Resolve(p.repo.Path("m"))
	testkit.Must(t, err)
	journal, err := json.Marshal(workspace.Changes{
		{Path: filepath.Join(dir, "a.tf"), Before: []byte("#a"), After: []byte("#A")},
		{Path: filepath.Join(dir, "b.tf"), Before: []byte("#b"), After: []byte("#B")},
	})
	testkit.Must(t, err)
	testkit.Must(t, os.Mkdir(filepath.Join(cache, "writes"), 0o700))
	testkit.Write(t, cache, map[string]string{"writes/1.json": string(journal)})
	return p, func() string { return testkit.Read(t, dir, "a.tf") + testkit.Read(t, dir, "b.tf") }
}

func TestAHalfDoneWriteIsToldWhereItMattersAndLeftAlone(t *testing.T) {
	p, module := halfWritten(t)
	for command, told := range map[string]bool{
		"check m": true, "check other caller": true, "check --recursive": true, "fix m": true, "providers caller": true,
		"impact module.m caller": true, "caller": true,
		"check other": false, "__complete check m": false, "completion bash": false, "help fix": false,
	} {
		said := p.run(0, "tfknot", strings.Fields(command)...)
		if strings.Contains(said, "`tfknot fix --finish m` or `tfknot fix --undo m`") != told || module() != "#A#b" {
			t.Errorf("%s left %s, and said:\n%s", command, module(), said)
		}
	}
}

func TestAHalfDoneWriteIsFinishedOrUndone(t *testing.T) {
	for flag, want := range map[string]string{"--finish": "#A#B", "--undo": "#a#b"} {
		p, module := halfWritten(t)
		p.expect(p.run(0, "tfknot", "fix", flag, "other"), "No write was left half done")
		if p.run(0, "tfknot", "fix", flag, "m"); module() != want {
			t.Errorf("%s left %s", flag, module())
		}
		p.expect(p.run(0, "tfknot", "fix", flag, "m"), "No write was left half done")
	}
	p, module := halfWritten(t)
	p.repo.Write(map[string]string{"m/a.tf": "#mine"})
	if p.expect(p.run(2, "tfknot", "fix", "--undo"), "changed since", "a.tf"); module() != "#mine#b" {
		t.Errorf("it left %s", module())
	}
}
