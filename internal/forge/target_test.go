package forge

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func env(vars map[string]string) func(string) string {
	return func(name string) string { return vars[name] }
}

func TestLocate(t *testing.T) {
	event := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(event, []byte(`{"pull_request": {"number": 12}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		flags         Target
		env           map[string]string
		number        int64
		graphQL, link string
	}{
		"actions": {
			env: map[string]string{
				"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "o/r", "GITHUB_EVENT_PATH": event,
				"GITHUB_API_URL": "https://api.hub.example", "GITHUB_SERVER_URL": "https://hub.example",
			},
			number: 12, graphQL: "https://api.hub.example/graphql", link: "https://hub.example/o/r/blob/abc/a%20b/%23.tf#L3-L5",
		},
		"actions without the event file": {
			env:    map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "o/r", "GITHUB_REF": "refs/pull/9/merge", "GITHUB_API_URL": "https://api.hub.example"},
			number: 9, graphQL: "https://api.hub.example/graphql", link: "https://hub.example/o/r/blob/abc/a%20b/%23.tf#L3-L5",
		},
		"enterprise server by flags": {
			flags:  Target{Kind: GitHub, APIURL: "https://api.corp.example/api/v3/", Repo: "o/r", Number: 1},
			number: 1, graphQL: "https://api.corp.example/api/graphql", link: "https://api.corp.example/o/r/blob/abc/a%20b/%23.tf#L3-L5",
		},
		"gitlab ci": {
			env: map[string]string{
				"GITLAB_CI": "true", "CI_API_V4_URL": "https://lab.example/api/v4", "CI_PROJECT_URL": "https://lab.example/g/p",
				"CI_MERGE_REQUEST_PROJECT_ID": "42", "CI_MERGE_REQUEST_IID": "5", "CI_MERGE_REQUEST_ID": "9005",
			},
			number: 5, link: "https://lab.example/g/p/-/blob/abc/a%20b/%23.tf#L3-5",
		},
		"gitlab project by number": {
			flags:  Target{Kind: GitLab, APIURL: "https://lab.example/api/v4", Repo: "42", Number: 2},
			number: 2,
		},
	} {
		got, err := Locate(c.flags, env(c.env))
		if err = errors.Join(err, got.Validate()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if link := got.Permalink("abc", "a b/#.tf", 3, 5); got.Number != c.number || got.graphQLURL != c.graphQL || link != c.link {
			t.Errorf("%s: got %d, %q, %q", name, got.Number, got.graphQLURL, link)
		}
	}
}

func TestIncompleteTargets(t *testing.T) {
	for want, c := range map[string]struct {
		flags Target
		env   map[string]string
	}{
		"--forge, --repo and --pr": {},
		"github or gitlab":         {flags: Target{Kind: "gitea"}},
		"--repo OWNER/NAME":        {flags: Target{Kind: GitHub}},
		`not "infra"`:              {flags: Target{Kind: GitHub, Repo: "infra", Number: 1}},
		"with --pr":                {flags: Target{Kind: GitLab, Repo: "g/p"}},
		"no user name":             {flags: Target{Kind: GitLab, APIURL: "https://me:hunter2@lab.example"}},
		ErrNoRequest.Error():       {env: map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "o/r", "GITHUB_REF": "refs/heads/main"}},
	} {
		target, err := Locate(c.flags, env(c.env))
		if err == nil {
			err = target.Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
