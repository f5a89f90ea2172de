package forge

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

type gitLab struct {
	client *gitlab.Client
	target Target
}

func newGitLab(t Target, token string, httpClient *http.Client) (host, error) {
	client, err := gitlab.NewClient(token,
		gitlab.WithHTTPClient(httpClient),
		gitlab.WithBaseURL(t.APIURL),
		gitlab.WithUserAgent("tfknot"),
		gitlab.WithURLWarningLogger(slog.New(slog.DiscardHandler)),
		gitlab.WithoutRetries(), // its own could post a note twice
	)
	return &gitLab{client: client, target: t}, err
}

func (g *gitLab) list(ctx context.Context, page int) ([]note, int, error) {
	listed, resp, err := g.client.Notes.ListMergeRequestNotes(g.target.Repo, g.target.Number,
		&gitlab.ListMergeRequestNotesOptions{ListOptions: gitlab.ListOptions{Page: int64(page), PerPage: pageSize}},
		gitlab.WithContext(ctx))
	if err != nil {
		return nil, 0, gitLabFailure("list the comments", resp, err)
	}
	var notes []note
	for _, n := range listed {
		if n != nil && !n.System {
			notes = append(notes, note{id: n.ID, author: n.Author.Username, body: n.Body})
		}
	}
	return notes, int(resp.NextPage), nil
}

func (g *gitLab) self(ctx context.Context) (string, error) {
	user, resp, err := g.client.Users.CurrentUser(gitlab.WithContext(ctx))
	if err != nil {
		return "", gitLabFailure("look up the token's user", resp, err)
	}
	return user.Username, nil
}

func (g *gitLab) create(ctx context.Context, body string) error {
	_, resp, err := g.client.Notes.CreateMergeRequestNote(g.target.Repo, g.target.Number,
		&gitlab.CreateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return gitLabFailure("post the comment", resp, err)
}

func (g *gitLab) update(ctx context.Context, id int64, body string) error {
	_, resp, err := g.client.Notes.UpdateMergeRequestNote(g.target.Repo, g.target.Number, id,
		&gitlab.UpdateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return gitLabFailure("edit the comment", resp, err)
}

func (g *gitLab) remove(ctx context.Context, id int64) error {
	resp, err := g.client.Notes.DeleteMergeRequestNote(g.target.Repo, g.target.Number, id, gitlab.WithContext(ctx))
	return gitLabFailure("remove a second copy of the comment", resp, err)
}

func gitLabFailure(action string, resp *gitlab.Response, err error) error {
	if err == nil {
		return nil
	}
	if resp == nil {
		return classify(action, nil, "", err)
	}
	var message string
	if e, ok := errors.AsType[*gitlab.ErrorResponse](err); ok {
		message = e.Message
	}
	return classify(action, resp.Response, message, err)
}
