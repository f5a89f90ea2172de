// Package story says what to tell of a result: which problems, in which order, with repeats folded, in which words,
// and with which command lines. The report formats and the terminal UI only lay it out.
//
// A text report shortens these, and JSON leaves nothing out:
//   - a fix after the first, to its title; effects, to the weightiest three sentences and any risk of the move itself;
//   - a diff, to its first 20 changed lines; a long loop, to its first and last five steps; further loops, to the title and
//     closing line of three;
//   - a cycle whose first fix is the same edit as an earlier one's, to its title and that cycle;
//   - cycles after a root's third or past 130 lines, and possible cycles beside a certain one, to a title and a line. Those after
//     a root's twelfth, or past 40 more lines, are counted. The report's first cycle is told in full at any length, and each
//     root's first is named;
//   - warnings about a line, beside a certain cycle, to their place and summary.
//
// Text and Markdown tell a repeated thing once, while SARIF and annotations have an entry for each line:
//   - a cycle or finding in a module that several roots or calls use, with those roots and calls;
//   - more than three warnings, findings of one rule or possible cycles, as the first in full, then their count and first places;
//   - more than three errors of one kind among several roots likewise, with a place in each root, up to ten;
//   - unread modules, in a line for each reason; warnings under a picture, why, impact, providers and fix, as the first and a
//     count.
//
// With more than 20 roots, text tells only cycles and errors under their root, and warnings follow in brief.
package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// Story is what there is to tell of one run.
type Story struct {
	Parts []*Part
	// Several is true when there is more than one part, so that whatever is told must say which it is about.
	Several bool
	// Problems has each problem once, however many roots and calls have it, with the most pressing first.
	Problems []Problem

	roots []*result.Root
}

// Of returns the story of a report.
func Of(report *result.Report) *Story {
	s := &Story{roots: report.Roots}
	for _, part := range report.Parts() {
		s.Parts = append(s.Parts, PartOf(part))
	}
	s.Several, s.Problems = len(s.Parts) > 1, problems(s.Parts)
	return s
}

// counter counts things by their nouns, in the order in which each first comes.
type counter struct {
	nouns  []string
	counts []int
}

func (c *counter) add(noun string, count int) {
	if !slices.Contains(c.nouns, noun) {
		c.nouns, c.counts = append(c.nouns, noun), append(c.counts, 0)
	}
	c.counts[slices.Index(c.nouns, noun)] += count
}

// phrases returns each count that is not zero with its noun, such as "2 cycles".
func (c *counter) phrases() (phrases []string) {
	for i, noun := range c.nouns {
		if c.counts[i] > 0 {
			phrases = append(phrases, result.Count(c.counts[i], noun))
		}
	}
	return phrases
}

// Headline is the verdict of the whole run in a few words, such as "2 new cycles, 1 provider warning".
func (s *Story) Headline() string {
	var found counter
	existing, anyCycle, newCycle := 0, false, false
	for _, p := range s.Problems {
		anyCycle = anyCycle || p.Cycle != nil
		switch {
		case p.Diagnostic != nil:
		case p.Status != result.Existing:
			found.add(strings.TrimSpace(string(p.Status)+" "+p.noun), 1)
			newCycle = newCycle || p.Cycle != nil
		case !p.Guess && p.Severity != result.Note:
			existing++
		}
	}
	phrases, failed := found.phrases(), s.Failed()
	if !newCycle && failed < len(s.roots) {
		clean := "no cycles"
		oldGaps := slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.Old && p.HasGaps() })
		if anyCycle || existing > 0 || oldGaps {
			clean = "no new cycles"
		}
		if failed > 0 || s.PartlyRead() {
			clean += " in what could be read"
		}
		phrases = slices.Insert(phrases, 0, clean)
	}
	switch {
	case failed > 0 && len(s.roots) == 1:
		phrases = append(phrases, "the configuration could not be checked")
	case failed > 0:
		phrases = append(phrases, result.Count(failed, "root")+" could not be checked")
	}
	if failed > 0 && s.count(func(r *result.Root) bool { return r.HasNewErrors() }) == 0 {
		phrases[len(phrases)-1] += " (as at the base commit)"
	}
	if existing > 0 {
		phrases = append(phrases, result.Count(existing, "existing problem"))
	}
	return strings.Join(phrases, ", ")
}

// Severity is how much the run's worst problem matters to a change. It is empty if none does.
func (s *Story) Severity() (worst result.Severity) {
	for _, p := range s.Problems {
		old := p.Status == result.Existing
		if p.Severity == result.Error && !old {
			return result.Error
		}
		if oldGuess := old && p.Guess; p.Diagnostic == nil && p.Severity != result.Note && !oldGuess {
			worst = result.Warning
		}
	}
	return worst
}

// Failed counts the roots that could not be checked.
func (s *Story) Failed() int {
	return s.count(func(r *result.Root) bool { return r.Verdict == result.Failed })
}

// PartlyRead reports whether something may hide in what was not read.
// Nothing new can in a root that a change leaves alone.
func (s *Story) PartlyRead() bool {
	return slices.ContainsFunc(s.Parts, func(p *Part) bool { return !p.Old && p.HasGaps() })
}

// Unseen names all in which a problem of the change may hide, each with its root.
func (s *Story) Unseen() (names []string) {
	for _, p := range s.Parts {
		if !p.Old {
			for _, name := range p.GapNames() {
				names = append(names, p.Name+": "+name)
			}
		}
	}
	return names
}

func (s *Story) count(matches func(*result.Root) bool) (count int) {
	for _, root := range s.roots {
		if matches(root) {
			count++
		}
	}
	return count
}

// loaded tells a root that was read from an entry that only says why a folder was not.
func loaded(root *result.Root) bool { return len(root.Folders) > 0 }

// Total sums up the run in a sentence.
func (s *Story) Total() string {
	if !s.Several && s.Parts[0].Loaded {
		return s.Parts[0].Summary.Plain()
	}
	read := result.Count(s.count(loaded), "root") + " read"
	if count := s.count(func(r *result.Root) bool { return r.Verdict == result.Incomplete }); count > 0 {
		read += fmt.Sprintf(", %d of them incomplete", count)
	}
	return fmt.Sprintf("%s: %s.", read, s.Headline())
}

// NotLookedFor says, of a run that found nothing, that destroy-time cycles were not looked for, unless they were.
func (s *Story) NotLookedFor() result.Prose {
	if len(s.roots) == 0 || len(s.Problems) > 0 || s.count(func(r *result.Root) bool { return r.Stateful }) > 0 {
		return ""
	}
	return result.Say("For destroy-time cycles, use `explain` or `--plan`.")
}

// Background counts what a change did not bring: old problems, and unread modules in the roots that it leaves alone.
func (s *Story) Background() result.Prose {
	old := counter{[]string{"cycle", "provider finding", "error", "warning", "possible cycle"}, make([]int, 5)}
	for _, p := range s.Problems {
		switch {
		case p.Status != result.Existing:
		case p.Diagnostic != nil && p.Severity == result.Error:
			old.add("error", 1)
		case p.Diagnostic != nil:
			old.add("warning", 1)
		case p.Cycle != nil && p.Guess:
			old.add("possible cycle", 1)
		case p.Cycle != nil:
			old.add("cycle", 1)
		case !p.Guess:
			old.add(string(p.Finding.Topic)+" finding", 1)
		}
	}
	phrases := old.phrases()
	if count := s.count(func(r *result.Root) bool { return r.Untouched && r.HasGaps() && r.Verdict != result.Failed }); count > 0 {
		phrases = append(phrases, result.Count(count, "untouched root")+" with unread parts")
	}
	if slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.dirs == nil && p.Old && p.HasGaps() }) {
		phrases = append(phrases, "unknown dependencies between roots")
	}
	if len(phrases) == 0 {
		return ""
	}
	return result.Say("Not from this change: %s. The command below lists them.", strings.Join(phrases, ", "))
}

// Provenance says what was read, and by whose rules. Either commit may be empty.
func (s *Story) Provenance(commit, base string) result.Prose {
	var engines []string
	for _, root := range s.roots {
		if loaded(root) && !slices.Contains(engines, root.Engine.Title()) {
			engines = append(engines, root.Engine.Title())
		}
	}
	if len(engines) == 0 {
		return ""
	}
	read := result.Say("Read %s", result.Count(s.count(loaded), "root"))
	if !s.Several && s.roots[0].Dir != "." {
		read = result.Say("Read `%s`", s.roots[0].Dir)
	}
	read += result.Say(" as %s", strings.Join(engines, " and "))
	if commit != "" {
		read += result.Say(" at `%.10s`", commit)
	}
	if base != "" {
		read += result.Say(", compared with `%.10s`", base)
	}
	return read + "."
}
