package story

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// Problem is a cycle, a finding or a diagnostic, with the sections in which it is told.
type Problem struct {
	Part *Part
	// Exactly one of these is set.
	Cycle      *result.Cycle
	Finding    *result.Finding
	Diagnostic *result.Diagnostic

	// Kind is such as "Possible cycle".
	Kind               string
	Title, Explanation result.Prose
	// Loops are a cycle's loops, or a finding's chain as the only one. Fixes come best first.
	Loops []result.Knot
	Fixes []result.Fix

	Severity result.Severity
	Status   result.Status
	// Guess is true when the problem rests on a module that was not read.
	Guess bool
	// At is the line to look at. If there is none, File may still be set.
	At   *result.Range
	File string
	// AlsoIn are the other roots that have the problem.
	AlsoIn []string
	// Brief is true when a report only names the problem. Abbreviate sets it.
	Brief bool

	// noun is what a headline counts it as.
	noun string
	// calls are the other blocks for which the same line has the same finding.
	calls []string
	// like are the problems of its kind that FoldRepeats has put behind it.
	like []Problem
	// endedWith is a cycle, told in full, whose first fix is the same edit as this one's.
	endedWith *result.Cycle
}

// Tells reports whether a part's cycle is told in full, and not with another root's copy or with its first twin.
func Tells(part *result.Common, c *result.Cycle) bool {
	toldWithTwin := c.TwinOf != nil && c.TwinOf.Status == c.Status && slices.Contains(part.Cycles, c.TwinOf)
	return c.ToldIn == "" && !toldWithTwin
}

var severities = []result.Severity{result.Error, result.Warning, result.Note}

func problems(parts []*Part) []Problem {
	var unreadable, cycles, others []Problem
	said := map[string]bool{}
	for _, part := range parts {
		for _, c := range part.Cycles {
			if Tells(part.Common, c) {
				cycles = append(cycles, part.cycle(c))
			}
		}
		others = append(others, part.findings()...)
		for _, p := range part.diagnostics() {
			key := fmt.Sprintln(filepath.Join(part.Path, p.File), cmp.Or(p.At, &result.Range{}).Line, p.Title)
			switch {
			case said[key]:
			case p.Severity == result.Error:
				unreadable = append(unreadable, p)
			default:
				others = append(others, p)
			}
			said[key] = true
		}
	}
	rank := func(p Problem) int {
		if p.Status == result.Existing {
			return len(severities) + slices.Index(severities, p.Severity)
		}
		return slices.Index(severities, p.Severity)
	}
	all := slices.Concat(cycles, unreadable, others)
	slices.SortStableFunc(all, func(a, b Problem) int { return rank(a) - rank(b) })
	return all
}

// SortForTerminal orders one part's problems so that its errors come last, where they are seen without scrolling.
func SortForTerminal(problems []Problem) {
	rank := func(p Problem) int {
		switch {
		case p.Cycle != nil:
			return slices.Index(p.Part.Cycles, p.Cycle) - len(p.Part.Cycles)
		case p.Finding != nil:
			return 0
		}
		return len(severities) - slices.Index(severities, p.Severity)
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return rank(a) - rank(b) })
}

func (p *Part) cycle(c *result.Cycle) Problem {
	told := Problem{
		Part: p, Cycle: c, Kind: capital(cycleNoun(c)), Title: c.Title, Explanation: c.Explanation,
		Loops: Loops(c), Fixes: c.Fixes, Severity: c.Severity(), Status: c.Status, Guess: isGuess(c),
		AlsoIn: c.AlsoIn, noun: cycleNoun(c),
	}
	if c.Stage == result.Apply && c.Certain {
		told.Kind = "Cycle on replace or destroy"
	} else if c.Stage == result.Apply {
		told.Kind = "Cycle that may fail a replace or destroy"
	}
	places := append([]*result.Range{c.ClosedBy}, placesOf(c.Loop)...)
	for _, member := range c.Members {
		places = append(places, member.Range)
	}
	// A host can show only the repository's own lines, so those go before fetched ones.
	isOwn := func(r *result.Range) bool { return r != nil && p.Sources.Call(r) == nil }
	if i := slices.IndexFunc(places, isOwn); i >= 0 {
		return told.Placed(places[i])
	}
	return told.Placed(cmp.Or(places...))
}

func placesOf(steps []result.Step) (places []*result.Range) {
	for _, step := range steps {
		places = append(places, step.Range)
	}
	return places
}

func (p *Part) findings() (all []Problem) {
	lines := map[string]int{}
	for _, f := range p.Findings {
		if f.Repeats() {
			continue
		}
		told := Problem{
			Part: p, Finding: f, Kind: capital(string(f.Severity)), Title: f.Title, Explanation: f.Message,
			Loops: []result.Knot{{Title: f.Title, Loop: f.Chain}}, Fixes: f.Fixes, Severity: f.Severity,
			Status: f.Status, Guess: f.Likely, AlsoIn: f.AlsoIn, noun: string(f.Topic) + " " + string(f.Severity),
		}.Placed(cmp.Or(f.Range, cmp.Or(placesOf(f.Chain)...)))
		if f.Likely {
			told.Kind, told.noun = "Likely "+string(f.Severity), "likely "+told.noun
		}
		key := fmt.Sprintln(f.Rule, told.Label(), f.Range, cmp.Or(f.Range, &result.Range{}).Column)
		if first, seen := lines[key]; seen && f.Range != nil {
			all[first].calls = append(all[first].calls, f.Address)
		} else if f.ToldIn == "" {
			lines[key], all = len(all), append(all, told)
		}
	}
	return all
}

func (p *Part) diagnostics() (all []Problem) {
	for _, listed := range p.Diagnostics {
		each := listed.Omitted
		if len(each) == 0 {
			each = []result.Diagnostic{listed}
		}
		for _, d := range each {
			all = append(all, Problem{
				Part: p, Diagnostic: &d, Kind: capital(string(d.Severity)), Title: result.Say("%s", d.Summary),
				Explanation: cmp.Or(d.Answer, result.Say("%s", d.Detail)),
				Severity:    d.Severity, Status: listed.Status, File: d.File,
			}.Placed(d.Range))
		}
	}
	return all
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// Placed returns the problem at another line, unless that is nil.
func (p Problem) Placed(at *result.Range) Problem {
	if at != nil {
		p.At, p.File = at, at.File
	}
	return p
}

// Label is the kind of problem, with its status if it has one: "New possible cycle".
func (p Problem) Label() string {
	if p.Status == "" {
		return p.Kind
	}
	return capital(string(p.Status)) + " " + strings.ToLower(p.Kind)
}

// Place says where a problem is: from its root, or with rooted from the working folder.
func (p Problem) Place(rooted bool) string {
	place := result.Clean(p.File)
	if p.At != nil {
		place = p.At.String()
	}
	switch {
	case !rooted:
		return place
	case p.Part.Sources.Call(p.At) != nil:
		return p.Part.Dir + ", in " + place
	}
	return path.Join(p.Part.Dir, place)
}

// Roots names the roots that have the problem.
func (p Problem) Roots(most int) result.Prose {
	if len(p.AlsoIn) == 0 {
		return p.Part.phrase
	}
	return result.Say("%d roots: %s", len(p.AlsoIn)+1, result.Names(append([]string{p.Part.Dir}, p.AlsoIn...), most))
}

// OtherCalls says where else the same line has the same finding. It may be empty.
func (p Problem) OtherCalls() result.Prose {
	if len(p.calls) == 0 {
		return ""
	}
	return result.Say("The same line has this problem in %s: %s.", result.Count(len(p.calls), "more call"), result.Names(p.calls, few))
}

// Account tells a problem in paragraphs of plain text, without its title, its steps or a diff. rename is as in Cut.
func (s *Story) Account(p Problem, rename func(file string) string) (plain []string) {
	var paragraphs []result.Prose
	if s.Several {
		paragraphs = append(paragraphs, result.Say("In %s.", p.Roots(10)))
	}
	paragraphs = append(paragraphs, p.Explanation, p.OtherCalls())
	if p.Cycle != nil {
		paragraphs = append(paragraphs, Cut(p.Cycle, rename))
	}
	if len(p.Fixes) > 0 {
		fix := p.Fixes[0]
		title := result.Say("Fix (%s): %s.", FixLabel(fix), fix.Title)
		said := FixParagraphs(fix)
		paragraphs = append(paragraphs, result.Sentences(title, said[0]), said[1])
		paragraphs = append(paragraphs, result.Prose(result.CleanLines(fix.Sketch)))
		if fix.Diff != nil {
			paragraphs = append(paragraphs, result.Say("Apply it with: `%s`", p.FixCommand(0, Write)))
		}
	} else if p.Finding != nil {
		paragraphs = append(paragraphs, p.Finding.Advice, result.Prose(result.CleanLines(p.Finding.Sketch)))
	}
	for _, paragraph := range paragraphs {
		if text := strings.TrimRight(paragraph.Plain(), "\n"); text != "" {
			plain = append(plain, text)
		}
	}
	return plain
}
