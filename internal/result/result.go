// Package result is what a check found, as plain data. Reports and the terminal UI draw it and decide nothing.
package result

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// Report is the result of one run.
type Report struct {
	Roots []*Root
	// Estate is nil where the graph between roots was not looked for.
	Estate *Estate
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

// Part is a part of a report: a *Root or an *Estate.
type Part interface{ Shared() *Common }

// Common is what a root and an estate both have.
type Common struct {
	// Dir is the folder as the user named it. Other paths are relative to it. All have forward slashes.
	Dir string
	// BaseDir is where the paths in diffs start.
	BaseDir string
	// Path and BasePath are Dir and BaseDir as absolute paths.
	Path, BasePath string
	Engine         config.Engine
	// Flags are those that chose the engine and set variables. A command for the user to run must repeat them.
	Flags []string
	// Folders are the absolute paths of the modules that were read.
	Folders []string
	// Inputs are the absolute paths of the other files that were read, such as a Terragrunt unit's includes.
	Inputs []string
	// Graph and Sources are never nil, even when nothing could be read.
	Graph   *graph.Graph
	Sources *Sources

	Verdict     Verdict
	Cycles      []*Cycle
	Fixed       []Ended
	Findings    []*Finding
	Diagnostics []Diagnostic
	// Gaps are all that was not read or not understood. Of that, Unread lists the calls and the parts of a unit.
	Gaps   []Gap
	Unread []string
	// Notes are remarks that hide nothing from the answer. Each is a sentence or two.
	Notes []Prose
}

// Shared makes a Part of each type that embeds Common.
func (c *Common) Shared() *Common { return c }

// Root is the result for one root module.
type Root struct {
	Common
	Modules []Module
	// Calls counts the module calls, and Resources the resources, data sources and ephemeral resources in all of them.
	Calls, Resources int
	// Untouched is true when nothing that was read differs from the base commit.
	Untouched bool
	// Stateful is true when destroy-time cycles were looked for too.
	Stateful bool
	// StateFlags are those that named a state, a plan or an error. A command about such a cycle must repeat them.
	StateFlags []string
	// FirstPlan is empty unless a plan from an empty state was rehearsed.
	FirstPlan FirstPlan
}

// FirstPlan says whether a value that is not known stops a plan from an empty state. Gaps may hide one that does.
type FirstPlan string

// The outcomes of a first plan.
const (
	NotStopped FirstPlan = "not stopped"
	Stopped    FirstPlan = "stopped"
	// StoppedQuietly is stopped only where a comment silences the finding.
	StoppedQuietly FirstPlan = "stopped quietly"
)

// Module is one call, and where its code was found.
type Module struct {
	Address, Source string
	// Version is empty unless the source is a registry.
	Version string
	Origin  string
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
	ID    string
	Title Prose
}

// Severity is how much a finding or diagnostic matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Diagnostic is trouble in reading. One of severity Error makes the verdict Failed.
type Diagnostic struct {
	Severity Severity
	// Kind is the same for the diagnostics that differ only in the names that they give.
	Kind    string
	Summary string
	Detail  string
	// File is the file that it concerns, if any. It is set also when no line is to blame, and Range is then nil.
	File  string
	Range *Range

	Status Status
	// Omitted holds the warnings that this one counts, when a file has too many to list.
	Omitted []Diagnostic
	// Answer is Detail with its names marked. It is set where the diagnostic is the best answer that there is to the user's question.
	Answer Prose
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

// ExitCode returns the code that the report calls for. An error that the base commit had too leaves its root
// incomplete, which is trouble only with strict.
func (r *Report) ExitCode(threshold Threshold, strict bool) int {
	fails := func(severity Severity, status Status) bool {
		return status != Existing && threshold != Never && (severity == Error || (severity == Warning && threshold == OnWarning))
	}
	code := ExitClean
	for _, part := range r.Parts() {
		root := part.Shared()
		if root.HasNewErrors() || (strict && (root.Verdict == Incomplete || root.Verdict == Failed)) {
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

// HasNewErrors reports whether the part could not be read, for a reason that no base commit is known to share.
func (c *Common) HasNewErrors() bool {
	isNew := func(d Diagnostic) bool { return d.Severity == Error && d.Status != Existing }
	return slices.ContainsFunc(c.Diagnostics, isNew)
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
