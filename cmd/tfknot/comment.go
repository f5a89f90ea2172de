package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/forge"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

type commentFlags struct {
	reportFlags
	target  forge.Target
	key     string
	dryRun  bool
	roots   bool
	timeout time.Duration
}

func newCommentCommand(a *app) *cobra.Command {
	var f commentFlags
	cmd := &cobra.Command{
		Use:   "comment [DIR...]",
		Short: "Check, and keep the report in one pull or merge request comment",
		Long: `Check, and keep the report in one pull or merge request comment that later runs update.
Nothing is posted while there is nothing to say.

In GitHub Actions and GitLab CI the request is taken from the environment. The token always is:
GITHUB_TOKEN (or GH_TOKEN), or GITLAB_TOKEN.`,
		Example: `  tfknot comment --recursive --base HEAD^1
  tfknot comment --dry-run
  tfknot comment --forge gitlab --repo group/project --pr 12 envs/prod`,
		RunE: func(cmd *cobra.Command, dirs []string) error { return a.comment(cmd, dirs, f) },
	}
	f.addFailure(cmd)
	f.addSelection(cmd)
	a.addFirstApply(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.key, "key", "default", "`NAME` of the comment, so that several jobs can each keep their own")
	flags.BoolVar(&f.roots, "roots", false, "add the roots that the change must plan; needs --base")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the comment, and use no network")
	flags.DurationVar(&f.timeout, "timeout", 4*time.Minute, "give up posting after this long, waits for rate limits included")
	addChoice(cmd, flags, &f.target.Kind, "forge", "where the repository is hosted, outside CI", forge.GitHub, forge.GitLab)
	f.target.Kind, flags.Lookup("forge").DefValue = "", "" // the environment decides
	flags.StringVar(&f.target.APIURL, "api-url", "", "`URL` of the host's REST API, if it is self-managed")
	flags.StringVar(&f.target.Repo, "repo", "", "repository as `OWNER/NAME`, outside CI")
	flags.Int64Var(&f.target.Number, "pr", 0, "`NUMBER` of the pull or merge request, outside CI")
	return cmd
}

func (a *app) comment(cmd *cobra.Command, dirs []string, f commentFlags) error {
	a.comments = true
	target, err := forge.Locate(f.target, os.Getenv)
	if err := errors.Join(err, forge.CheckKey(f.key)); err != nil {
		return err
	}
	if f.timeout <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	if f.roots && f.base == "" {
		return errors.New("--roots needs --base, to know what has changed")
	}
	if err := target.Validate(); err != nil && !f.dryRun && !errors.Is(err, forge.ErrNoRequest) {
		return err
	}
	opts := a.options(dirs...)
	opts.Cache = config.NewCache(opts.Machine)
	found, sel, err := checkRoots(cmd, dirs, opts, f.reportFlags)
	if err != nil {
		return err
	}
	code := exitCode(found.ExitCode(f.failOn, f.strict))
	// A comment is worth what would fail the strictest threshold, whichever one is in force.
	quiet := found.ExitCode(result.OnWarning, f.strict) == result.ExitClean
	host := a.host(cmd, sel, target)
	if f.roots {
		if host.Roots, err = check.Rollout(cmd.Context(), sel, opts); err != nil {
			return err
		}
		quiet = quiet && len(host.Roots.Roots)+len(host.Roots.Deleted) == 0
	}
	body := markdown(found, host)
	if os.Getenv("GITHUB_EVENT_NAME") == "pull_request_target" {
		say("on pull_request_target the default checkout is the target branch, not the pull request; check that this is the tree you mean")
	}
	if f.dryRun {
		if quiet {
			say("nothing to say, so this would only replace an earlier comment")
		}
		if _, err := fmt.Print(forge.Comment{Key: f.key, Body: body}.Text()); err != nil {
			return err
		}
		return code
	}

	// The log has the report whatever becomes of the comment, and the comment whatever becomes of the log.
	signal.Ignore(syscall.SIGPIPE)
	if err := report.Write(os.Stdout, report.Text, found, report.Options{Terminal: a.terminal(os.Stdout)}); err != nil {
		say("the report is missing from the log: " + err.Error())
	}
	if f.roots {
		_ = report.Roots(os.Stdout, report.Text, host.Roots, a.terminal(os.Stdout)) // a broken log has been told of
	}
	c := forge.Comment{Key: f.key, Body: body, OnlyUpdate: quiet, Unconfirmed: body, Unseen: story.Of(found).Unseen()}
	if host.Resolved = quiet && !f.roots; host.Resolved {
		c.Body = markdown(found, host)
		host.Unconfirmed = true
		c.Unconfirmed = markdown(found, host)
	}
	outcome, err := forge.Post(cmd.Context(), target, target.Token(os.Getenv), c, f.timeout)
	if err == nil {
		say(describeOutcome(outcome, quiet, target))
		return code
	}
	where := "above"
	if target.Summary != "" {
		if err := target.Summarize(body); err != nil {
			return err
		}
		where = "in the step summary"
	}
	if !target.Routine(err) {
		return err
	}
	say(fmt.Sprintf("no comment was posted: %v. The report is %s.", err, where))
	return code
}

func markdown(found *result.Report, host report.Host) string {
	var text strings.Builder
	_ = report.Write(&text, report.Markdown, found, report.Options{Host: host}) // a Builder does not fail
	return text.String()
}

func describeOutcome(outcome forge.Outcome, quiet bool, target forge.Target) string {
	switch {
	case outcome == forge.Skipped:
		return fmt.Sprintf("nothing to say on %s", target)
	case outcome == forge.Created:
		return fmt.Sprintf("commented on %s", target)
	case outcome == forge.Unchanged:
		return fmt.Sprintf("the comment on %s is up to date", target)
	case quiet && outcome != forge.Doubted:
		return fmt.Sprintf("marked the comment on %s as resolved", target)
	default:
		return fmt.Sprintf("updated the comment on %s", target)
	}
}
