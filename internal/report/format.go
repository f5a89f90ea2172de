// Package report lays a story out in each output format. It decides nothing.
//
// Markdown folds the problems after the third, and ends with the command that repeats the check, without the values of --var. A
// comment that would be too long loses further fixes and loops first, then tells later problems in one line each, then drops
// their links, then leaves them out, and says how many. GitLab gets one drawing, since it hides more. "##[", and "::" at the
// start of a line, get a space inside, so that a runner does not obey them in a log.
//
// Annotations make existing problems notices. SARIF has one run for all roots, each loop as a code flow, and unread modules as
// tool notifications.
package report

import (
	"cmp"
	"io"
	"path"
	"path/filepath"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// Format names a kind of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	// GitHub is the workflow commands that GitHub Actions turns into annotations.
	GitHub Format = "github"
)

// Formats lists what Write takes.
var Formats = []Format{Text, Markdown, JSON, SARIF, GitHub}

// Hosted reports whether a format is made for a code host, and so needs Options.Host.
func (f Format) Hosted() bool { return f != Text && f != JSON }

// Shows reports whether a format tells a cycle in full, and so needs its fixes.
func (f Format) Shows(root *result.Common, c *result.Cycle) bool {
	onlyCounted := f == Markdown && c.Status == result.Existing
	return f == JSON || story.Tells(root, c) && !onlyCounted
}

// Options says how to draw a report.
type Options struct {
	Terminal
	Host Host
}

// Host says how a report is shown on a code host. The zero value gives no links and no limit.
type Host struct {
	// Top is the absolute path of the repository, which the report's paths start from.
	Top string
	// Link returns the address of some lines of a file below Top, or nothing.
	Link func(path string, first, last int) string
	// Commit is the one that was read, and Base the one that it was compared with.
	Commit, Base string
	// Command repeats the check.
	Command string
	// Version is tfknot's.
	Version string

	// MaxBytes bounds a Markdown report.
	MaxBytes int
	// OneDiagram is for a host that hides drawings once they add up to a few.
	OneDiagram bool
	// Roots, if set, adds the roots that a change must plan.
	Roots *result.Rollout
	// Resolved marks a report that replaces one with problems in it.
	Resolved bool
	// Unconfirmed marks such a report if it has not read all that the earlier one did.
	Unconfirmed bool
}

// path turns a file's name in a root into its name in the repository.
func (h Host) path(part result.Part, file string) string {
	root := part.Shared()
	if root.Sources.Fetched(file) {
		return file
	}
	if relative, err := filepath.Rel(h.Top, filepath.Join(root.Path, file)); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path.Join(root.Dir, file)
}

// account tells a problem in plain paragraphs, with the repository's names for its files.
func (h Host) account(s *story.Story, p story.Problem) []string {
	return s.Account(p, func(file string) string { return h.path(p.Part, file) })
}

// committed returns a place that a host can show: for installed code, the call that brings it in.
func committed(p story.Problem, at *result.Range) *result.Range {
	return cmp.Or(p.Part.Sources.Call(at), at)
}

// Write writes a report in one of Formats.
func Write(w io.Writer, format Format, report *result.Report, opts Options) error {
	switch format {
	case Markdown:
		return writeMarkdown(w, story.Of(report), opts.Host)
	case JSON:
		return writeJSON(w, report)
	case SARIF:
		return writeSARIF(w, story.Of(report), opts.Host)
	case GitHub:
		return writeAnnotations(w, story.Of(report), opts.Host)
	default:
		return writeText(w, story.Of(report), opts.Terminal)
	}
}
