package main

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tfknot/tfknot/internal/forge/forgetest"
)

const defaultMarker = "<!-- tfknot:v1 key=default -->\n"

func TestCommentIsCreatedUpdatedAndResolved(t *testing.T) {
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		base := p.repo.Commit(map[string]string{"main.tf": straight})
		p.expect(p.comment(0, "--base", base), "nothing to say")
		p.postedNothing()

		head := p.repo.Commit(map[string]string{"main.tf": knotted})
		p.expect(p.comment(1, "--base", base), "commented on", "terraform_data.a")
		first := p.posted()
		p.expect(first.Body, defaultMarker+"## ❌ tfknot: 1 new cycle", "```mermaid", "**The change that made the loop**", "/blob/"+head+"/"+closingLine+")", "tfknot check --base "+base[:12])

		p.expect(p.comment(1, "--base", base), "up to date")
		head = p.repo.Commit(map[string]string{"main.tf": "\n" + knotted})
		p.expect(p.comment(1, "--base", base), "updated the comment")
		p.expect(p.posted().Body, head+"/main.tf#L7)")

		p.repo.Commit(map[string]string{"main.tf": straight})
		p.expect(p.comment(0, "--base", base), "as resolved")
		p.expect(p.posted().Body, "✅ tfknot: no cycles", "**Resolved.**")

		p.repo.Commit(map[string]string{"main.tf": knotted})
		p.comment(0, "--base", base, "--fail-on", "never")
		if last := p.posted(); last.ID != first.ID || strings.Contains(last.Body, "Resolved") || p.server.Requests(p.edit) != 3 {
			t.Errorf("after %d edits, comment %d became %d:\n%s", p.server.Requests(p.edit), first.ID, last.ID, last.Body)
		}
	})
}

func TestCommentIsResolvedOnlyByReadingAgain(t *testing.T) {
	const far, other = `module "far" { source = "acme/far/aws" }`, `module "other" { source = "acme/other/aws" }`
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		base := p.repo.Commit(map[string]string{"main.tf": straight})
		p.repo.Commit(map[string]string{"main.tf": knotted, "far.tf": far})
		p.comment(1, "--base", base)

		p.repo.Commit(map[string]string{"main.tf": other})
		p.expect(p.comment(0, "--base", base), "updated the comment")
		p.expect(p.comment(0, "--base", base), "up to date")
		p.expect(p.posted().Body, "❔ tfknot", "**Not confirmed.**")

		p.repo.Commit(map[string]string{"main.tf": straight})
		p.expect(p.comment(0, "--base", base), "as resolved")
		p.expect(p.posted().Body, "**Resolved.**", "module.far")
	})
}

func TestCommentIsNotStartedByOldCyclesOrUnreadModules(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		p.repo.Commit(map[string]string{"vpc.tf": `module "vpc" { source = "acme/vpc/aws" }`})
		p.comment(0, "--base", "HEAD^")
		p.postedNothing()
		p.repo.Commit(map[string]string{"broken.tf": "resource {"})
		p.comment(2, "--base", "HEAD^")
		p.expect(p.posted().Body, "could not be checked", "broken.tf#L1")
	})
}

func TestCommentIsFoundOnAnyOfThreePages(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		// One key's comment comes first and the other's last, whichever way the host sorts.
		p.comment(1, "--key", "early")
		p.server.Chatter(248)
		p.comment(1, "--key", "late")
		p.repo.Commit(nil)
		p.expect(p.comment(1, "--key", "early"), "updated")
		p.expect(p.comment(1, "--key", "late"), "updated")
		if own := p.server.By(p.server.Self); len(own) != 2 || own[1].ID != 250 {
			p.t.Errorf("tfknot has %d comments", len(own))
		}
	})
}

func TestCommentLeavesSomeoneElsesMarkerAlone(t *testing.T) {
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		// On GitHub this is the bot's name without its suffix.
		other := forgetest.Comment{ID: 1, Author: "github-actions", Body: defaultMarker + "pasted"}
		p.server.Add(other)
		p.comment(1)
		p.repo.Commit(nil)
		p.comment(1)
		p.posted()
		if got := p.server.By(other.Author); len(got) != 1 || got[0] != other {
			t.Errorf("their comment became %v", got)
		}
	})
}

func TestCommentWithAReadOnlyToken(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		refusal := forgetest.Fault{Method: "POST", Status: 403, Message: "Resource not accessible by integration", Header: map[string]string{"X-Ratelimit-Remaining": "990"}}
		p.server.Fail(refusal, refusal)
		p.expect(p.comment(1), "no comment was posted", "403")
		p.comment(0, "--fail-on", "never")
		p.postedNothing()
		if p.env["GITHUB_ACTIONS"] != "" {
			p.expect(p.summary(), "tfknot: 1 cycle", closingLine)
		}
	})
}

func TestCommentWaitsOutRateLimits(t *testing.T) {
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		reset := time.Now().Add(3 * time.Second).Truncate(time.Second)
		p.server.Fail(
			forgetest.Fault{Method: "GET", Status: 403, Message: "API rate limit exceeded", Header: map[string]string{
				"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": strconv.FormatInt(reset.Unix(), 10),
			}},
			forgetest.Fault{Method: "POST", Status: 429, Header: map[string]string{"Retry-After": "1"}},
		)
		p.comment(1)
		p.posted()
		if time.Now().Before(reset.Add(time.Second)) || p.summary() != "" {
			t.Errorf("did not wait, or took the limit for a read-only token: %q", p.summary())
		}
	})
}

func TestCommentIsNotRepeatedAfterABadGateway(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		p.server.Fail(forgetest.Fault{Method: "POST", Status: 502, Stored: true})
		p.expect(p.comment(1), "commented on")
		p.posted()
		if n := p.server.Requests("DELETE"); n > 0 {
			p.t.Errorf("%d copies were posted and removed", n)
		}
	})
}

func TestCommentGivesUpOnAHostThatHangs(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		hang := forgetest.Fault{Method: "GET"}
		p.server.Fail(hang, hang, hang, hang)
		p.expect(p.comment(2, "--timeout", "2s"), "did not answer in time", "terraform_data.a")
		p.postedNothing()
	})
}

func TestCommentIsFoundAfterAPostThatHangs(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		p.server.Fail(forgetest.Fault{Method: "POST", Stored: true})
		p.comment(1, "--timeout", "8s")
		p.posted()
	})
}

func TestCommentWithoutAUsableToken(t *testing.T) {
	inBothPipelines(t, func(_ *testing.T, p *pipeline) {
		p.env["GITHUB_TOKEN"], p.env["GITLAB_TOKEN"] = "expired", "expired"
		p.expect(p.comment(2), "401", "wrong or has expired")
		p.env["GITHUB_TOKEN"], p.env["GITLAB_TOKEN"] = "", ""
		if p.env["GITLAB_CI"] != "" {
			p.expect(p.comment(1), "no token in GITLAB_TOKEN") // as in any fork's pipeline
		} else {
			p.expect(p.comment(2), "no token in GITHUB_TOKEN") // a workflow always has one to pass
		}
	})
}

func TestCommentUsesNoNetworkWithoutARequestOrInADryRun(t *testing.T) {
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		p.expect(p.comment(1, "--dry-run"), defaultMarker, closingLine)
		p.env["GITHUB_EVENT_PATH"], p.env["CI_MERGE_REQUEST_IID"] = "", ""
		p.expect(p.comment(1), "belongs to no pull or merge request")
		if n := p.server.Requests("GET") + p.server.Requests("POST"); n > 0 {
			t.Errorf("made %d requests", n)
		}
	})
}

func TestCommentOutsideCI(t *testing.T) {
	inBothPipelines(t, func(t *testing.T, p *pipeline) {
		kind := filepath.Base(t.Name())
		p.env = map[string]string{"GH_TOKEN": forgetest.Token + "\n", "GITLAB_TOKEN": forgetest.Token}
		p.expect(p.comment(2), "--forge, --repo and --pr")
		flags := []string{"--forge", kind, "--api-url", p.server.APIURL, "--repo", forgetest.Repo, "--pr", strconv.Itoa(forgetest.Number)}
		p.server.Fail(forgetest.Fault{Method: "POST", Status: 403})
		p.expect(p.comment(2, flags...), "may not write comments")
		p.comment(1, flags...)
		p.expect(p.posted().Body, "("+p.server.URL+"/"+forgetest.Repo+"/", closingLine)
	})
}

func TestCommentIsAboutTheChange(t *testing.T) {
	t.Parallel()
	const guess = "module \"bucket\" {\n  source = \"acme/bucket/aws\"\n  policy = module.bucket.arn\n}\noutput \"o\" { value = var.old }\n"
	p := newActionsPipeline(t)
	p.repo.Commit(map[string]string{"mine/main.tf": straight, "old/main.tf": knotted, "far/main.tf": guess})
	p.repo.Commit(map[string]string{"mine/main.tf": knotted})
	p.run(1, "tfknot", "comment", "--recursive", "--base", "HEAD^")
	body := p.posted().Body
	p.expect(body, "tfknot: 1 new cycle, 1 existing problem\n", "Not from this change: 1 cycle, 1 warning, 1 possible cycle, 1 untouched root with unread parts.")
	for _, unwanted := range []string{"module.bucket", "var.old", "old/main.tf"} {
		if strings.Contains(body, unwanted) {
			t.Errorf("the comment has %s:\n%s", unwanted, body)
		}
	}
}
