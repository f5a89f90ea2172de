package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
)

const pageSize = 100

type gitHub struct {
	client      *github.Client
	target      Target
	owner, name string
}

func newGitHub(t Target, token string, httpClient *http.Client) (host, error) {
	client, err := github.NewClient(
		github.WithHTTPClient(httpClient),
		github.WithURLs(&t.APIURL, &t.APIURL),
		github.WithAuthToken(token),
		github.WithUserAgent("tfknot"),
		github.WithDisableRateLimitCheck(), // retry does the waiting
	)
	owner, name, _ := strings.Cut(t.Repo, "/")
	return &gitHub{client: client, target: t, owner: owner, name: name}, err
}

func (g *gitHub) list(ctx context.Context, page int) ([]note, int, error) {
	comments, resp, err := g.client.Issues.ListComments(ctx, g.owner, g.name, int(g.target.Number),
		&github.IssueListCommentsOptions{ListOptions: github.ListOptions{Page: page, PerPage: pageSize}})
	if err != nil {
		return nil, 0, gitHubFailure("list the comments", resp, err)
	}
	notes := make([]note, len(comments))
	for i, c := range comments {
		notes[i] = note{id: c.GetID(), author: c.GetUser().GetLogin(), body: c.GetBody()}
	}
	return notes, resp.NextPage, nil
}

func (g *gitHub) self(ctx context.Context) (string, error) {
	const action = "look up the token's user"
	user, resp, err := g.client.Users.Get(ctx, "")
	if err = gitHubFailure(action, resp, err); !errors.Is(err, errReadOnly) {
		return user.GetLogin(), err
	}

	// An app's token, which a workflow's is, has no user. Only GraphQL names it.
	if !sameOrigin(g.target.graphQLURL, g.target.APIURL) {
		return "", &failure{action: action, message: "GITHUB_GRAPHQL_URL is not on the API's host, and the token goes to that host only"}
	}
	req, err := g.client.NewRequest(ctx, http.MethodPost, g.target.graphQLURL, map[string]string{"query": "query { viewer { login } }"})
	if err != nil {
		return "", err
	}
	var reply struct {
		Data   struct{ Viewer struct{ Login string } }
		Errors []struct{ Type, Message string }
	}
	if resp, err = g.client.Do(req, &reply); err != nil {
		return "", gitHubFailure(action, resp, err)
	}
	if reply.Data.Viewer.Login != "" {
		return reply.Data.Viewer.Login, nil
	}
	// GraphQL's trouble comes with status 200.
	f := &failure{action: action, message: "the host's GraphQL API returned no user", pause: faultPause}
	for _, e := range reply.Errors {
		if strings.HasPrefix(e.Type, "RATE_LIMIT") || isRateLimit(e.Message) {
			f = &failure{action: action, status: resp.StatusCode, message: e.Message, limited: true, pause: limitPause}
			return "", f.obeying(resp.Header)
		}
		f.message += ": " + e.Message
	}
	return "", f
}

func (g *gitHub) create(ctx context.Context, body string) error {
	_, resp, err := g.client.Issues.CreateComment(ctx, g.owner, g.name, int(g.target.Number), github.IssueCommentRequest{Body: body})
	return gitHubFailure("post the comment", resp, err)
}

func (g *gitHub) update(ctx context.Context, id int64, body string) error {
	_, resp, err := g.client.Issues.UpdateComment(ctx, g.owner, g.name, id, github.IssueCommentRequest{Body: body})
	return gitHubFailure("edit the comment", resp, err)
}

func (g *gitHub) remove(ctx context.Context, id int64) error {
	resp, err := g.client.Issues.DeleteComment(ctx, g.owner, g.name, id)
	return gitHubFailure("remove a second copy of the comment", resp, err)
}

func gitHubFailure(action string, resp *github.Response, err error) error {
	if err == nil {
		return nil
	}
	if resp == nil {
		return classify(action, nil, "", err)
	}
	var message string
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok {
		message = e.Message
		for _, reason := range e.Errors {
			message += "; " + cmp.Or(reason.Message, reason.Field+" is "+reason.Code)
		}
	} else if e, ok := errors.AsType[*github.RateLimitError](err); ok {
		message = e.Message
	} else if e, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		message = e.Message
	}
	return classify(action, resp.Response, message, err)
}
