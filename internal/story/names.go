package story

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

var firstCall = regexp.MustCompile(`^module\.[^.\[ ]+(\[[^\]]*\])?\.`)

// sharedPath returns the path, with its last dot, of the innermost module that holds all of some loops. It may be empty.
func sharedPath(loops []result.Knot) (path string) {
	var steps []result.Step
	for _, knot := range loops {
		steps = append(steps, knot.Loop...)
	}
	for len(steps) > 0 {
		deeper := path + firstCall.FindString(strings.TrimPrefix(steps[0].Subject, path))
		// An input is set by the caller, so a loop through one leaves the module.
		outside := func(s result.Step) bool {
			return !strings.HasPrefix(s.Subject, deeper) || strings.HasPrefix(s.Subject, deeper+"var.")
		}
		if deeper == path || slices.ContainsFunc(steps, outside) {
			break
		}
		path = deeper
	}
	return path
}

// Localized returns a cycle that lies in one module with that module's path dropped from its names, and the path.
// The words of a fix keep their whole addresses, as they also name what is outside.
func (p Problem) Localized() (_ Problem, module string) {
	path := sharedPath(p.Loops)
	if path == "" {
		return p, ""
	}
	p.Title, p.Explanation = without(path, p.Title), without(path, p.Explanation)
	p.Loops, p.Fixes = slices.Clone(p.Loops), slices.Clone(p.Fixes)
	for i := range p.Loops {
		knot := &p.Loops[i]
		knot.Title, knot.Explanation, knot.Loop = without(path, knot.Title), without(path, knot.Explanation), slices.Clone(knot.Loop)
		for j := range knot.Loop {
			s := &knot.Loop[j]
			s.From, s.To, s.Subject = strings.TrimPrefix(s.From, path), strings.TrimPrefix(s.To, path), strings.TrimPrefix(s.Subject, path)
			s.Phrase, s.Reason = without(path, s.Phrase), without(path, s.Reason)
		}
	}
	for i := range p.Fixes {
		p.Fixes[i].Title = without(path, p.Fixes[i].Title)
	}
	return p, strings.TrimSuffix(path, ".")
}

// without drops a path from the start of each name in prose.
func without(path string, prose result.Prose) (short result.Prose) {
	for _, span := range prose.Spans() {
		if span.Code {
			short += result.Say("`%s`", strings.TrimPrefix(span.Text, path))
		} else {
			short += result.Prose(span.Text)
		}
	}
	return short
}
