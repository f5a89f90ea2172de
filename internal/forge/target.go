// Package forge keeps one comment up to date on a GitHub pull request or a
// GitLab merge request. It owns what is particular to those hosts: how their
// CI names a request, their links, their limits and their ways of failing.
//
// A request is tried up to four times, for 15 seconds each, or a quarter of the timeout if that is less. A rate limit, REST's or
// GraphQL's, is waited out unless that would pass the timeout. After a post that fails, even with a 5xx, the comment is looked
// for before it is posted again, and a post that got no answer is never repeated. The token goes to the API's scheme, host and
// port only; a redirect to any other is refused.
package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// Kind names a family of hosts.
type Kind string

// The hosts that tfknot can post to, self-managed ones included.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
)

// ErrNoRequest reports a CI run, such as one for a push, that belongs to no
// pull or merge request.
var ErrNoRequest = errors.New("this run belongs to no pull or merge request")

// Target is a request to comment on. It holds no token, so it is safe to print.
type Target struct {
	Kind   Kind
	APIURL string // root of the REST API
	Repo   string // "owner/name"; on GitLab a project's path or number
	Number int64  // the number that people see: GitLab's IID

	inCI    bool
	Commit  string // that the run checked out, for when Git cannot say
	Summary string // file that GitHub Actions shows on the run's page, if any

	graphQLURL string
	webURL     string // the repository's page
}

// Locate fills in what flags leaves empty from the CI environment, and then
// from the host's defaults. What is still missing is reported by Validate: a
// report can link to its lines without a request to be posted on.
func Locate(flags Target, getenv func(string) string) (Target, error) {
	var ci Target
	switch {
	case getenv("GITHUB_ACTIONS") == "true" && flags.Kind != GitLab:
		ci = fromActions(getenv)
	case getenv("GITLAB_CI") == "true" && flags.Kind != GitHub:
		ci = fromGitLabCI(getenv)
	}
	t := Target{
		Kind:    cmp.Or(flags.Kind, ci.Kind),
		APIURL:  strings.TrimRight(cmp.Or(flags.APIURL, ci.APIURL), "/"),
		Repo:    cmp.Or(flags.Repo, ci.Repo),
		Number:  flags.Number,
		inCI:    ci.inCI,
		Commit:  ci.Commit,
		Summary: getenv("GITHUB_STEP_SUMMARY"),
	}
	// The run's request and addresses belong to the run's own repository.
	if flags.Repo == "" || flags.Repo == ci.Repo {
		t.Number, t.webURL = cmp.Or(t.Number, ci.Number), ci.webURL
	}
	if flags.APIURL == "" {
		t.graphQLURL = ci.graphQLURL
	}

	switch t.Kind {
	case "":
		return t, nil
	case GitHub:
		t.APIURL = cmp.Or(t.APIURL, "https://api.github.com")
	case GitLab:
		t.APIURL = cmp.Or(t.APIURL, "https://gitlab.com/api/v4")
	default:
		return t, fmt.Errorf("--forge is github or gitlab, not %q", t.Kind)
	}
	api, err := url.Parse(t.APIURL)
	if err != nil || api.Host == "" || api.User != nil || api.RawQuery != "" || (api.Scheme != "https" && api.Scheme != "http") {
		// The value is not repeated, since it may hold a password.
		return t, errors.New("the API address must look like https://host/path, with no user name, password or query")
	}
	if t.Kind == GitHub {
		t.graphQLURL = cmp.Or(t.graphQLURL, strings.TrimSuffix(t.APIURL, "/v3")+"/graphql")
	}
	t.webURL = cmp.Or(t.webURL, t.pageFrom(*api))
	return t, nil
}

func fromActions(getenv func(string) string) Target {
	t := Target{
		Kind:       GitHub,
		inCI:       true,
		Commit:     getenv("GITHUB_SHA"),
		APIURL:     getenv("GITHUB_API_URL"),
		Repo:       getenv("GITHUB_REPOSITORY"),
		graphQLURL: getenv("GITHUB_GRAPHQL_URL"),
	}
	if server := getenv("GITHUB_SERVER_URL"); server != "" && t.Repo != "" {
		t.webURL = strings.TrimRight(server, "/") + "/" + t.Repo
	}
	var event struct {
		PullRequest struct {
			Number int64 `json:"number"`
		} `json:"pull_request"`
	}
	if data, err := os.ReadFile(getenv("GITHUB_EVENT_PATH")); err == nil && json.Unmarshal(data, &event) == nil {
		t.Number = event.PullRequest.Number
	}
	// A container that is given the variables often lacks the event file.
	if rest, ok := strings.CutPrefix(getenv("GITHUB_REF"), "refs/pull/"); ok && t.Number == 0 {
		number, _, _ := strings.Cut(rest, "/")
		t.Number, _ = strconv.ParseInt(number, 10, 64)
	}
	return t
}

func fromGitLabCI(getenv func(string) string) Target {
	number, _ := strconv.ParseInt(getenv("CI_MERGE_REQUEST_IID"), 10, 64)
	return Target{
		Kind:   GitLab,
		inCI:   true,
		Commit: getenv("CI_COMMIT_SHA"),
		APIURL: getenv("CI_API_V4_URL"),
		Repo:   cmp.Or(getenv("CI_MERGE_REQUEST_PROJECT_ID"), getenv("CI_PROJECT_ID")),
		Number: number,
		// The project that runs the pipeline has the commit, even if it is a fork.
		webURL: cmp.Or(getenv("CI_PROJECT_URL"), getenv("CI_MERGE_REQUEST_PROJECT_URL")),
	}
}

// pageFrom works out the repository's page from the API's address. A GitLab
// project that is known only by number has none.
func (t Target) pageFrom(api url.URL) string {
	if !strings.Contains(t.Repo, "/") {
		return ""
	}
	root, selfManaged := strings.CutSuffix(api.Path, "/api/v3")
	if t.Kind == GitHub && !selfManaged {
		api.Host = strings.TrimPrefix(api.Host, "api.")
	}
	api.Path = strings.TrimSuffix(root, "/api/v4") + "/" + t.Repo
	return api.String()
}

// Validate says what is missing before a comment can be posted.
func (t Target) Validate() error {
	owner, name, _ := strings.Cut(t.Repo, "/")
	switch {
	case t.Kind == "":
		return errors.New("this is not GitHub Actions or GitLab CI, so name the request with --forge, --repo and --pr, or use --dry-run")
	case t.Number == 0 && t.inCI:
		return ErrNoRequest
	case t.Repo == "":
		return errors.New("name the repository with --repo OWNER/NAME")
	case t.Kind == GitHub && (owner == "" || name == "" || strings.Contains(name, "/")):
		return fmt.Errorf("--repo is OWNER/NAME, not %q", t.Repo)
	case t.Number <= 0:
		return errors.New("give the request's number with --pr")
	}
	return nil
}

// String names the request as its host does.
func (t Target) String() string {
	if t.Kind == GitLab {
		return fmt.Sprintf("merge request !%d", t.Number)
	}
	return fmt.Sprintf("pull request #%d", t.Number)
}

// tokenVariable is the environment variable that holds the host's token.
func (t Target) tokenVariable() string {
	if t.Kind == GitLab {
		return "GITLAB_TOKEN"
	}
	return "GITHUB_TOKEN"
}

// Token reads the host's token, and is empty if there is none.
func (t Target) Token(getenv func(string) string) string {
	token := getenv(t.tokenVariable())
	if t.Kind == GitHub {
		token = cmp.Or(token, getenv("GH_TOKEN"))
	}
	// A secret that was pasted into a form often ends in a newline.
	return strings.TrimSpace(token)
}

// BodyLimit is the most bytes that a report may take, leaving room for the
// marker under the host's own limit.
func (t Target) BodyLimit() int {
	if t.Kind == GitLab {
		return 900_000
	}
	return 59_000
}

// Permalink is the address of lines first to last of a file at a commit, or
// empty if the repository's page is unknown. path starts at the top level.
func (t Target) Permalink(commit, path string, first, last int) string {
	if t.webURL == "" {
		return ""
	}
	blob, through := "/blob/", "-L"
	if t.Kind == GitLab {
		blob, through = "/-/blob/", "-"
	}
	link := fmt.Sprintf("%s%s%s/%s#L%d", t.webURL, blob, commit, (&url.URL{Path: path}).EscapedPath(), first)
	if last > first {
		link += through + strconv.Itoa(last)
	}
	return link
}
