// Package result is what a check found, as plain data. Reports and the terminal UI draw it and decide nothing.
//
// The fields with JSON names are the JSON report, and are promised for good. Lists among them are never nil.
package result

import (
	"cmp"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// FormatVersion is the version of the JSON reports.
const FormatVersion = "1"

// Report is the result of one run.
type Report struct {
	Roots []*Root `json:"roots"`
	// Between is the graph that the roots form. It is nil where that was not looked for.
	Between *Between `json:"between,omitempty"`
}

// Verdict is what a root comes to.
type Verdict string

// The verdicts.
const (
	Acyclic Verdict = "acyclic"
	Cyclic  Verdict = "cyclic"
	// Incomplete has no certain cycle, but a part is unread or a cycle is possible.
	Incomplete Verdict = "incomplete"
	// Failed could not be read. It may still list the cycles in the part that was.
	Failed Verdict = "error"
)

// Root is the result for one root module.
type Root struct {
	// Dir is the folder as the user named it. Other paths are relative to it. All have forward slashes.
	Dir    string        `json:"dir"`
	Engine config.Engine `json:"engine"`
	// BaseDir is where the paths in diffs start.
	BaseDir string  `json:"base_dir"`
	Verdict Verdict `json:"verdict"`
	// Unread lists the calls whose modules could not be read.
	Unread      []string     `json:"unread"`
	Modules     []Module     `json:"modules"`
	Cycles      []*Cycle     `json:"cycles"`
	Fixed       []Ended      `json:"fixed"`
	Findings    []*Finding   `json:"findings"`
	Diagnostics []Diagnostic `json:"diagnostics"`

	// Path and BasePath are Dir and BaseDir as absolute paths.
	Path     string `json:"-"`
	BasePath string `json:"-"`
	// Flags are those that chose the engine and set variables. A command for the user to run must repeat them.
	Flags []string `json:"-"`
	// StateFlags are those that named a state, a plan or an error. A command about a cycle that needs them must repeat them too.
	StateFlags []string `json:"-"`
	// Folders are the absolute paths of the modules that were read.
	Folders []string `json:"-"`
	// Inputs are the absolute paths of the other files that were read, such as a Terragrunt unit's includes.
	Inputs []string `json:"-"`
	// Untouched is true when nothing that was read differs from the base commit.
	Untouched bool `json:"-"`
	// Between is set on the root that stands for the graph between roots, and on no other.
	Between *Between `json:"-"`
	// Gaps say why the calls in Unread were not read.
	Gaps []Gap `json:"-"`
	// Notes say what else was not read or not checked, and what to do about it. Each is a sentence or two.
	Notes []Prose `json:"-"`
	// Calls counts the module calls, and Resources the resources, data sources and ephemeral resources in all of them.
	Calls     int `json:"-"`
	Resources int `json:"-"`
	// Stateful is true when destroy-time cycles were looked for too.
	Stateful bool `json:"-"`
	// Graph and Sources are never nil, even when nothing could be read.
	Graph   *graph.Graph `json:"-"`
	Sources *Sources     `json:"-"`
}

// Gap is the calls of a root that were not read for one reason.
type Gap struct {
	// Reason is a few words, such as "not installed". Remedy is a sentence. Neither names a root or a call,
	// so that a report can tell the gaps of many roots as one.
	Reason, Remedy Prose
	Calls          []string
	// Fetchable is true if fetching, or fetching again, could close the gap.
	Fetchable bool
}

// Remarks returns a root's gaps and notes, each as a sentence or two.
func (r *Root) Remarks() []Prose {
	const named = 4
	var remarks []Prose
	for _, gap := range r.Gaps {
		remarks = append(remarks, Sentences(Say("Not read (%s): %s.", gap.Reason, Names(gap.Calls, named)), gap.Remedy))
	}
	return append(remarks, r.Notes...)
}

// Status says how a cycle or finding compares with a base commit. It is empty when there is none.
type Status string

// The statuses.
const (
	New      Status = "new"
	Existing Status = "existing"
)

// Ended is a cycle or finding that the base commit had.
type Ended struct {
	ID    string `json:"id"`
	Title Prose  `json:"title"`
}

// Severity is how much a finding or diagnostic matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is provider wiring that is broken, or will break.
type Finding struct {
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Likely is true when it rests on a guess at what an unread module holds.
	Likely bool   `json:"likely,omitempty"`
	Status Status `json:"status,omitempty"`
	Sharing
	Address string `json:"address"`
	Title   Prose  `json:"title"`
	// Message says what will go wrong, and when.
	Message Prose `json:"message"`
	// Chain is the steps that cause it. It is not a loop, and may be empty.
	Chain  []Step `json:"chain"`
	Advice Prose  `json:"advice"`
	// Sketch is code or commands that go with the advice, with secrets masked. It may be empty.
	Sketch string `json:"sketch"`
	Range  *Range `json:"range"`
	// Fixes are the edits that end it. Most findings have none.
	Fixes []Fix `json:"fixes"`

	// RuleTitle heads all findings of the rule.
	RuleTitle string `json:"-"`
	// Cycle, if set, is a cycle that has the same cause.
	Cycle *Cycle `json:"-"`
}

// Repeats reports whether telling a cycle has told the finding's cause too.
func (f *Finding) Repeats() bool { return f.Cycle != nil && f.Cycle.Status == f.Status }

// Diagnostic is trouble in reading. One of severity Error makes the verdict Failed.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	Detail   string   `json:"detail"`
	// File is the file that it concerns, if any. It is set also when no line is to blame, and Range is then nil.
	File  string `json:"file,omitempty"`
	Range *Range `json:"range"`

	Status Status `json:"-"`
	// Omitted holds the warnings that this one counts, when a file has too many to list.
	Omitted []Diagnostic `json:"-"`
	// Answer is Detail with its names marked. It is set where the diagnostic is the best answer that there is to the user's question.
	Answer Prose `json:"-"`
}

// Threshold is the least that makes a run fail.
type Threshold string

// The values of --fail-on.
const (
	OnError   Threshold = "error"
	OnWarning Threshold = "warning"
	Never     Threshold = "never"
)

// Exit codes.
const (
	ExitClean = 0
	// ExitFound says that something is at or above the threshold.
	ExitFound = 1
	// ExitTrouble says that tfknot could not do its job. It outranks ExitFound.
	ExitTrouble = 2
)

// ExitCode returns the code that the report calls for. With strict, an incomplete root is trouble.
func (r *Report) ExitCode(threshold Threshold, strict bool) int {
	fails := func(severity Severity, status Status) bool {
		return status != Existing && threshold != Never && (severity == Error || (severity == Warning && threshold == OnWarning))
	}
	code := ExitClean
	for _, root := range r.All() {
		if root.Verdict == Failed || (strict && root.Verdict == Incomplete) {
			return ExitTrouble
		}
		for _, cycle := range root.Cycles {
			if fails(cycle.Severity(), cycle.Status) {
				code = ExitFound
			}
		}
		for _, finding := range root.Findings {
			if fails(finding.Severity, finding.Status) {
				code = ExitFound
			}
		}
	}
	return code
}

// Where returns a diagnostic's place as the start of a sentence, or nothing if it has none.
func (d Diagnostic) Where() string {
	switch {
	case d.Range != nil:
		return d.Range.String() + ": "
	case d.File != "":
		return d.File + ": "
	}
	return ""
}

// Account returns the detail for display.
func (d Diagnostic) Account() Prose { return cmp.Or(d.Answer, Say("%s", d.Detail)) }
