package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
)

// Analysis is what was found. It never changes, and is safe for concurrent use: fixes come in copies of its results.
type Analysis struct {
	request Request
	roots   []*root
	// stacks are the results of those that could not be followed in full.
	stacks []*result.Root
	// estate is nil where no graph between roots was looked for, and base where there is no commit to compare with.
	estate *estate
	base   *snapshot
}

// Close ends the reading of the base commit, and returns an error if some of that could not be read.
func (a *Analysis) Close() error {
	if a.base == nil {
		return nil
	}
	return a.base.close()
}

// IsEstate reports whether the analysis of one folder is about the graph between roots.
func (a *Analysis) IsEstate() bool { return len(a.roots) == 0 }

// Subject returns the graph that the analysis of one folder is about.
func (a *Analysis) Subject() *query.Subject {
	if a.IsEstate() {
		return a.estate.subject()
	}
	return a.roots[0].subject()
}

// Members returns each root of an estate that was analyzed whole.
func (a *Analysis) Members() []*query.Subject { return a.estate.subject().Members }

// Report returns all results, with the fixes of each finding and of the cycles that shows accepts.
func (a *Analysis) Report(ctx context.Context, shows func(*result.Common, *result.Cycle) bool) *result.Report {
	report := &result.Report{}
	solved := func(found *query.Subject) result.Common {
		if len(found.Cycles) > 0 {
			a.request.progress("Checking fixes")
		}
		return withFixes(ctx, found, func(c *result.Cycle) bool { return shows(found.Common, c) })
	}
	for _, r := range a.roots {
		told := *r.result
		told.Common = solved(r.subject())
		r.addFindingFixes(ctx, told.Findings)
		report.Roots = append(report.Roots, &told)
	}
	report.Roots = append(report.Roots, a.stacks...)
	if a.estate != nil {
		report.Estate = new(*a.estate.result)
		report.Estate.Common = solved(a.estate.subject())
	}
	return report
}

// Drawn returns the subject's result, with its first cycles told by their first fix, as reports tell them.
func (a *Analysis) Drawn(ctx context.Context) result.Part {
	const mostSolved = 20
	subject := a.Subject()
	first := subject.Cycles[:min(len(subject.Cycles), mostSolved)]
	var drawn result.Part
	if a.IsEstate() {
		drawn = new(*a.estate.result)
	} else {
		drawn = new(*a.roots[0].result)
	}
	*drawn.Shared() = withFixes(ctx, subject, func(c *result.Cycle) bool { return slices.Contains(first, c) })
	return drawn
}

// withFixes returns a copy of a subject's result, in which some cycles have their fixes.
func withFixes(ctx context.Context, subject *query.Subject, wanted func(*result.Cycle) bool) result.Common {
	root := *subject.Common
	root.Findings = slices.Clone(root.Findings)
	root.Cycles = parallel.Map(subject.Cycles, func(cycle *result.Cycle) *result.Cycle {
		if wanted(cycle) {
			return subject.Solved(ctx, cycle)
		}
		return new(*cycle)
	})
	copies := map[*result.Cycle]*result.Cycle{}
	for i, cycle := range subject.Cycles {
		copies[cycle] = root.Cycles[i]
	}
	for _, cycle := range root.Cycles {
		cycle.TwinOf = cmp.Or(copies[cycle.TwinOf], cycle.TwinOf)
		cycle.Twins = slices.Clone(cycle.Twins)
		for i, twin := range cycle.Twins {
			cycle.Twins[i] = cmp.Or(copies[twin], twin)
		}
	}
	for i, finding := range root.Findings {
		root.Findings[i] = new(*finding)
		root.Findings[i].Cycle = cmp.Or(copies[finding.Cycle], finding.Cycle)
	}
	return root
}

// Repair puts the chosen edits of one folder together. A unit's own cycles come before those that it has with others,
// and a chosen cycle is looked for in both places. An error is a choice that does not fit.
func (a *Analysis) Repair(ctx context.Context, choice fix.Choice) (*result.Repair, error) {
	a.request.progress("Checking fixes")
	if a.IsEstate() {
		return a.estate.repair(ctx, choice)
	}
	r := a.roots[0]
	own, err := r.repair(ctx, choice)
	namesAnother := err != nil && choice.Cycle != ""
	if choice.Finding != "" || (!r.isUnit && !namesAnother) {
		return own, err
	}
	around, _ := estateAround(ctx, a.request, nil) // an ended context has ended the repair too
	if around == nil {
		return own, err
	}
	nothingOwn := err == nil && len(own.Steps) == 0 && r.result.Verdict != result.Failed
	if (namesAnother || nothingOwn) && slices.ContainsFunc(around.result.Cycles, choice.Selects) {
		return around.repair(ctx, choice)
	}
	for _, cycle := range around.result.Cycles {
		if err == nil && cycle.Certain {
			own.Left++
		}
	}
	return own, err
}

// Impact works out what the changes to one folder since a commit reach. Of a new root, everything is a change.
func (a *Analysis) Impact(ctx context.Context, base *Base, upstream bool) (*query.Impact, error) {
	s, err := base.open(a.request.Options)
	if err != nil {
		return nil, err
	}
	if a.IsEstate() {
		impact, err := s.estateImpact(a.estate, upstream)
		return impact, errors.Join(err, s.close())
	}
	before := s.earlier(ctx, a.roots[0])
	for _, d := range before.result.Diagnostics {
		// What could not be parsed would pass for new.
		if d.Severity == result.Error && len(before.result.Folders) > 0 {
			unreadable := fmt.Errorf("the root cannot be read as the base commit has it: %s%s", d.Where(), d.Summary)
			return nil, errors.Join(s.close(), unreadable)
		}
	}
	impact := query.Changed(*a.Subject(), *before.subject(), upstream)
	return impact, errors.Join(s.close(), ctx.Err())
}
