package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfknot/tfknot/internal/forge/forgetest"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/testkit"
)

// The files in testdata/v1 are what the first release wrote. They are never refreshed.

// lasting matches the fields whose values a release may not change. Of the others, only the type is promised.
var lasting = regexp.MustCompile(`^\.(format_version|roots\[\d+\]\.(dir|engine|base_dir|verdict|unread\[\d+\]|` +
	`(cycles|findings|fixed)\[\d+\]\.(id|stage|certain|status|rule|address|also_in.*|closed_by\..*|members.*)))$`)

var listIndex = regexp.MustCompile(`\[\d+\]`)

// addFacts records what a program that reads a report can rely on.
func addFacts(facts map[string]bool, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for name, field := range value {
			addFacts(facts, path+"."+name, field)
		}
	case []any:
		for i, item := range value {
			addFacts(facts, fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		facts[fmt.Sprintf("%s is a %T", listIndex.ReplaceAllString(path, "[]"), value)] = true
		if lasting.MatchString(path) {
			facts[fmt.Sprint(path, " = ", value)] = true
		}
	}
}

func TestVersion1ReportStillHolds(t *testing.T) {
	t.Parallel()
	p := &pipeline{t: t, repo: gittest.New(t)}
	for _, commit := range []string{"base", "head"} {
		files := map[string]string{}
		for _, file := range txtar.Parse([]byte(testkit.Read(t, "testdata/v1/"+commit+".txtar"))).Files {
			files[file.Name] = string(file.Data)
		}
		p.repo.Commit(files)
	}
	saved, now := map[string]bool{}, map[string]bool{}
	addFacts(saved, "", parseJSON(t, testkit.Read(t, "testdata/v1/report.json")))
	addFacts(now, "", parseJSON(t, p.run(1, "tfknot", "check", "--recursive", "--base", "HEAD^", "--format", "json")))
	for fact := range saved {
		if !now[fact] {
			t.Errorf("no longer true: %s", fact)
		}
	}
	// This one is silenced by an ignore comment.
	if now[".roots[2].cycles[0].certain = false"] {
		t.Error("the ignore comment is no longer honoured")
	}
}

func TestVersion1CommentIsStillFound(t *testing.T) {
	saved := testkit.Read(t, "testdata/v1/comment.md")
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		p.server.Add(forgetest.Comment{ID: 1, Author: p.server.Self, Body: saved})
		p.expect(p.comment(1, "--key", "envs/prod eu"), "updated the comment")
		if got := p.posted(); got.ID != 1 || !strings.Contains(got.Body, "terraform_data.a") {
			t.Errorf("the comment became %+v", got)
		}
	})
}
