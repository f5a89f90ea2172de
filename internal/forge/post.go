package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Comment is what a request should show under one key.
type Comment struct {
	Key  string
	Body string
	// OnlyUpdate is for a run with nothing to say: it corrects an earlier
	// comment, and starts none.
	OnlyUpdate bool
	// Unseen names what the run could not read. If OnlyUpdate is set and the run that
	// reported problems did read some of that, Unconfirmed is posted in place of Body.
	Unseen      []string
	Unconfirmed string
}

// maxKey keeps the marker, at three bytes for each of the key's, within the
// room that BodyLimit leaves.
const maxKey = 200

// CheckKey says why key cannot name a comment.
func CheckKey(key string) error {
	if key == "" || len(key) > maxKey {
		return fmt.Errorf("--key must be 1 to %d bytes long", maxKey)
	}
	return nil
}

// marker is a stored format: comments that earlier releases posted are found by it.
func (c Comment) marker() string {
	return "<!-- tfknot:v1 key=" + url.QueryEscape(c.Key) + " -->"
}

// Text is the comment as it is stored, marker first.
func (c Comment) Text() string {
	return c.marker() + "\n" + c.Body + unseenLine(c.Unseen)
}

// Outcome is what Post did.
type Outcome int

// The outcomes of Post.
const (
	Skipped Outcome = iota // nothing to say, and no earlier comment
	Unchanged
	Created
	Updated
	Doubted // the earlier comment now says that its problems may only be out of sight
)

// note is a comment as a host lists it.
type note struct {
	id     int64
	author string
	body   string
}

// host is the part of an API that Post needs. Each method makes one request,
// or is safe to repeat, and reports trouble as a *failure.
type host interface {
	// list returns one page, and the number of the next or 0.
	list(ctx context.Context, page int) (notes []note, next int, err error)
	// self names the token's user as list names authors.
	self(ctx context.Context) (string, error)
	create(ctx context.Context, body string) error
	update(ctx context.Context, id int64, body string) error
	remove(ctx context.Context, id int64) error
}

// Post makes the request hold one comment for c.Key, and gives up after
// timeout. An error never holds the token.
func Post(ctx context.Context, t Target, token string, c Comment, timeout time.Duration) (Outcome, error) {
	if err := t.Validate(); err != nil {
		return Skipped, err
	}
	if token == "" {
		return Skipped, fmt.Errorf("%w in %s", errNoToken, t.tokenVariable())
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	connect := newGitHub
	if t.Kind == GitLab {
		connect = newGitLab
	}
	h, err := connect(t, token, newHTTPClient(t.APIURL, timeout))
	if err != nil {
		return Skipped, err
	}
	outcome, err := (&thread{host: h, comment: c}).sync(ctx)
	if f, ok := errors.AsType[*failure](err); ok {
		// Proxies have been known to quote a request's headers in their answer.
		f.message = strings.ReplaceAll(f.message, token, "***")
	}
	return outcome, err
}

// thread is one request's comments, seen through one token.
type thread struct {
	host    host
	comment Comment
	self    string // asked for only once a marker has been seen
}

func (t *thread) sync(ctx context.Context) (Outcome, error) {
	own, err := t.find(ctx)
	switch {
	case err != nil:
		return Skipped, err
	case len(own) > 0:
		return t.revise(ctx, own)
	case t.comment.OnlyUpdate:
		return Skipped, nil
	}
	return Created, t.create(ctx)
}

// find lists the token's own comments for the key, oldest first. The marker
// must open the comment, which it does not in a reply that quotes one.
func (t *thread) find(ctx context.Context) ([]note, error) {
	var marked []note
	for page := 1; page != 0; {
		var notes []note
		var next int
		err := retry(ctx, func() (err error) {
			notes, next, err = t.host.list(ctx, page)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, n := range notes {
			if strings.HasPrefix(n.body, t.comment.marker()) {
				marked = append(marked, n)
			}
		}
		if next <= page {
			next = 0
		}
		page = next
	}
	if len(marked) > 0 && t.self == "" {
		err := retry(ctx, func() (err error) {
			t.self, err = t.host.self(ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	own := slices.DeleteFunc(marked, func(n note) bool { return !strings.EqualFold(n.author, t.self) })
	slices.SortFunc(own, func(a, b note) int { return cmp.Compare(a.id, b.id) })
	// Pages shift when someone comments meanwhile, so a note can come twice.
	return slices.CompactFunc(own, func(a, b note) bool { return a.id == b.id }), nil
}

// revise edits the oldest comment. Any others come from two runs that raced,
// and would go on showing an old verdict.
func (t *thread) revise(ctx context.Context, own []note) (Outcome, error) {
	outcome := Unchanged
	text, changed := t.comment.replacing(own[0].body)
	// Hosts trim the space around a body.
	if strings.TrimSpace(own[0].body) != strings.TrimSpace(text) {
		outcome = changed
		if err := retry(ctx, func() error { return t.host.update(ctx, own[0].id, text) }); err != nil {
			return outcome, err
		}
	}
	for _, extra := range own[1:] {
		// The report is up. A copy that cannot be removed now is met again by the next run.
		_ = t.host.remove(ctx, extra.id)
	}
	return outcome, nil
}

// create posts the comment. A post that fails may have been stored all the same, whatever the answer was,
// so it is looked for before each further try and after the last. One that was never answered
// may be stored yet, and is not sent again.
func (t *thread) create(ctx context.Context) error {
	var last *failure
	// settled also removes the copy that a post leaves when it shows up only after the next.
	settled := func() (bool, error) {
		own, err := t.find(ctx)
		if err != nil || len(own) == 0 {
			return false, err
		}
		_, err = t.revise(ctx, own)
		return true, err
	}
	doubtful := false
	err := retry(ctx, func() error {
		if last != nil {
			if found, err := settled(); found || err != nil {
				doubtful = false
				return err
			}
			if last.pending {
				return last
			}
		}
		err := t.host.create(ctx, t.comment.Text())
		last, _ = errors.AsType[*failure](err)
		doubtful = doubtful || last != nil && last.status >= http.StatusInternalServerError
		return err
	})
	if doubtful {
		if found, _ := settled(); found {
			return nil
		}
	}
	return err
}
