package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// problem is a cycle, a finding or a diagnostic, for the formats that list them together across roots.
type problem struct {
	root *result.Root
	// Exactly one of these is set.
	cycle      *result.Cycle
	finding    *result.Finding
	diagnostic *result.Diagnostic

	kind     string // such as "Possible cycle"
	title    result.Prose
	severity result.Severity
	status   result.Status
	alsoIn   []string
	// at is the line to look at. If there is none, file may still be set.
	at   *result.Range
	file string
}

// problems lists each problem once, however many roots have it, with the most pressing first.
func problems(report *result.Report) []problem {
	var unreadable, cycles, others []problem
	said := map[string]bool{}
	for _, root := range report.Roots {
		for _, c := range root.Cycles {
			if c.ToldIn == "" {
				cycles = append(cycles, cycleProblem(root, c))
			}
		}
		for _, f := range root.Findings {
			if f.ToldIn == "" {
				others = append(others, problem{
					root: root, finding: f, kind: severityLabel(f.Severity), title: f.Title,
					severity: f.Severity, status: f.Status, alsoIn: f.AlsoIn,
				}.placed(cmp.Or(f.Range, firstRange(f.Chain))))
			}
		}
		for _, d := range root.Diagnostics {
			p := problem{root: root, diagnostic: &d, kind: severityLabel(d.Severity), title: result.Say("%s", d.Summary), severity: d.Severity, file: d.File}.placed(d.Range)
			key := fmt.Sprintln(filepath.Join(root.Path, p.file), cmp.Or(d.Range, &result.Range{}).Line, d.Summary)
			switch {
			case said[key]:
			case d.Severity == result.Error:
				unreadable = append(unreadable, p)
			default:
				others = append(others, p)
			}
			said[key] = true
		}
	}
	all := slices.Concat(cycles, unreadable, others)
	slices.SortStableFunc(all, func(a, b problem) int { return a.rank() - b.rank() })
	return all
}

func (p problem) rank() int {
	order := []result.Severity{result.Error, result.Warning, result.Note}
	if p.status == result.Existing {
		return len(order) + slices.Index(order, p.severity)
	}
	return slices.Index(order, p.severity)
}

func (p problem) placed(at *result.Range) problem {
	if at != nil {
		p.at, p.file = at, at.File
	}
	return p
}

func cycleProblem(root *result.Root, c *result.Cycle) problem {
	p := problem{root: root, cycle: c, title: c.Title, severity: c.Severity(), status: c.Status, alsoIn: c.AlsoIn}
	switch {
	case c.Stage == result.Apply && c.Certain:
		p.kind = "Cycle on replace or destroy"
	case c.Stage == result.Apply:
		p.kind = "Cycle that may fail a replace or destroy"
	case c.Certain:
		p.kind = "Cycle"
	default:
		p.kind = "Possible cycle"
	}
	// A host can show only the repository's own lines, so those go before fetched ones.
	places := []*result.Range{c.ClosedBy}
	for _, step := range c.Loop {
		places = append(places, step.Range)
	}
	for _, member := range c.Members {
		places = append(places, member.Range)
	}
	if i := slices.IndexFunc(places, func(r *result.Range) bool { return r != nil && !strings.Contains("/"+r.File, "/.terraform/") }); i >= 0 {
		return p.placed(places[i])
	}
	return p.placed(cmp.Or(places...))
}

func firstRange(steps []result.Step) *result.Range {
	for _, step := range steps {
		if step.Range != nil {
			return step.Range
		}
	}
	return nil
}

// label is the kind of problem, with its status if it has one: "New possible cycle".
func (p problem) label() string {
	switch p.status {
	case result.New:
		return "New " + strings.ToLower(p.kind)
	case result.Existing:
		return "Existing " + strings.ToLower(p.kind)
	default:
		return p.kind
	}
}

// roots names the roots that have the problem.
func (p problem) roots(most int) result.Prose {
	if len(p.alsoIn) == 0 {
		return result.Say("root `%s`", p.root.Dir)
	}
	return result.Say("%d roots: %s", len(p.alsoIn)+1, result.Names(append([]string{p.root.Dir}, p.alsoIn...), most))
}

// account tells the problem in a few paragraphs of plain text, without its title or its steps.
func (p problem) account(severalRoots bool) []string {
	var paragraphs []result.Prose
	switch {
	case p.cycle != nil:
		paragraphs = append(paragraphs, p.cycle.Explanation, CutSentence(p.cycle))
		if len(p.cycle.Fixes) > 0 {
			fix := p.cycle.Fixes[0]
			words := result.Sentences(result.Say("Fix (%s): %s.", FixLabel(fix), fix.Title), fix.Detail, fix.Effects)
			if fix.Diff != nil {
				words = result.Say("%s Apply it with: `%s --write`", words, FixCommand(p.root, p.cycle, 0))
			}
			paragraphs = append(paragraphs, words, result.Prose(result.CleanLines(fix.Sketch)))
		}
	case p.finding != nil:
		paragraphs = append(paragraphs, p.finding.Message, p.finding.Advice, result.Prose(result.CleanLines(p.finding.Sketch)))
	default:
		paragraphs = append(paragraphs, result.Say("%s", p.diagnostic.Detail))
	}
	if severalRoots {
		paragraphs = append(paragraphs, result.Say("In %s.", p.roots(10)))
	}
	var plain []string
	for _, paragraph := range paragraphs {
		if text := strings.TrimRight(paragraph.Plain(), "\n"); text != "" {
			plain = append(plain, text)
		}
	}
	return plain
}

// headline is the verdict of a whole report in a few words, such as "2 new cycles and 1 warning".
func headline(report *result.Report, all []problem) string {
	type tally struct {
		noun  string
		count int
	}
	var tallies []tally
	existing, cycles := 0, 0
	for _, p := range all {
		noun := "provider " + string(p.severity)
		if p.cycle != nil {
			noun = map[bool]string{true: "cycle", false: "possible cycle"}[p.cycle.Certain]
		}
		switch {
		case p.diagnostic != nil:
			continue
		case p.status == result.Existing:
			existing++
			continue
		case p.status == result.New:
			noun = "new " + noun
		}
		if p.cycle != nil {
			cycles++
		}
		if i := slices.IndexFunc(tallies, func(t tally) bool { return t.noun == noun }); i >= 0 {
			tallies[i].count++
		} else {
			tallies = append(tallies, tally{noun, 1})
		}
	}

	var parts []string
	failed := countRoots(report, func(r *result.Root) bool { return r.Verdict == result.Failed })
	if cycles == 0 && failed < len(report.Roots) {
		clean := "no cycles"
		if existing > 0 {
			clean = "no new cycles"
		}
		if failed+countRoots(report, partlyRead) > 0 {
			clean += " in what could be read"
		}
		parts = append(parts, clean)
	}
	for _, t := range tallies {
		parts = append(parts, result.Plural(t.count, t.noun, t.noun+"s"))
	}
	switch {
	case failed > 0 && len(report.Roots) == 1:
		parts = append(parts, "the configuration could not be checked")
	case failed > 0:
		parts = append(parts, result.Plural(failed, "root", "roots")+" could not be checked")
	}
	if existing > 0 {
		parts = append(parts, result.Plural(existing, "existing problem", "existing problems"))
	}
	return strings.Join(parts, ", ")
}

func partlyRead(root *result.Root) bool {
	return len(root.Unread) > 0 || (root.Verdict == result.Incomplete && len(root.Cycles) == 0)
}

// loaded tells a root that was read from an entry that only says why a folder was not.
func loaded(root *result.Root) bool { return len(root.Folders) > 0 }

func countRoots(report *result.Report, matches func(*result.Root) bool) (count int) {
	for _, root := range report.Roots {
		if matches(root) {
			count++
		}
	}
	return count
}

// total sums up a report of several roots in one sentence.
func total(report *result.Report, all []problem) string {
	return fmt.Sprintf("%s read: %s.", result.Plural(countRoots(report, loaded), "root", "roots"), headline(report, all))
}
