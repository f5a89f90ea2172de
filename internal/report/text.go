package report

import (
	"io"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// listedRoots is the most roots of which each gets a line. Among more, only errors and cycles that are no guess are told under their root.
const listedRoots = 20

func writeText(w io.Writer, s *story.Story, terminal Terminal) error {
	p, many := newPage(terminal), len(s.Parts) > listedRoots
	told, room := map[*story.Part][]story.Problem{}, roomOn(terminal)
	var lesser []story.Problem
	for _, problem := range s.FoldRepeats(func(story.Problem) bool { return false }) {
		weighty := problem.Severity == result.Error || problem.Cycle != nil && !problem.Guess
		oldError := problem.Diagnostic != nil && problem.Status == result.Existing
		if many && (!weighty || oldError) {
			lesser = append(lesser, problem)
		} else {
			told[problem.Part] = append(told[problem.Part], problem)
		}
	}
	for _, part := range s.Parts {
		if len(told[part])+len(part.Fixed) > 0 {
			if p.gap(); s.Several {
				p.banner(part.Name)
			}
			p.problems(told[part], room)
			p.fixed(part)
			p.verdict(part, s.Several, true)
		} else if !many {
			p.verdict(part, s.Several, false)
		}
	}
	p.lesser(lesser)
	indent := "  "
	if s.Several {
		p.gap()
		indent = ""
	}
	for _, note := range s.Gaps(func(part *story.Part) bool { return s.Several && part.Clean }) {
		p.paragraph(indent, plain, note)
	}
	if s.Several {
		p.gap()
		p.line(p.paint(bold, s.Total()))
		if gap := s.NotLookedFor(); gap != "" {
			p.line(p.paint(faint, gap.Plain()))
		}
	}
	return p.flush(w)
}

func (p *page) banner(title string) {
	p.line(p.paint(bold, strings.Repeat(p.glyph("━", "="), 3)+" "+result.Clean(title)))
}

// lesser writes the warnings and notes of many roots in brief.
func (p *page) lesser(told []story.Problem) {
	const most = 10
	for i, t := range told {
		if p.gap(); i == most && len(told) > most+1 {
			p.paragraph("", plain, result.Say("And %d more kinds, which `--format json` lists.", len(told)-most))
			return
		} else if i == 0 {
			p.banner("Warnings and notes (check a single root for the details)")
			p.gap()
		}
		label := t.Label()
		if t.Finding != nil {
			label += " (" + t.Finding.Rule + ")"
		}
		p.heading("", severityInk[t.Severity], label+":", result.Say("%s: %s", t.Place(true), t.Title))
		if t.Cycle == nil {
			p.paragraph("  ", plain, t.Explanation)
		}
		p.like(t)
	}
}

// roomOn returns the room for the cycles of one report. With the verdict and the gaps, they stay within 200 lines.
func roomOn(terminal Terminal) *story.Room {
	return &story.Room{Full: 130, Brief: 40, Lines: func(told story.Problem) int {
		p := newPage(terminal)
		p.cycle(told)
		return strings.Count(p.text.String(), "\n") + 1
	}}
}

// problems writes those of one part.
func (p *page) problems(all []story.Problem, room *story.Room) {
	told, rest := room.Abbreviate(all)
	story.SortForTerminal(told)
	for i, t := range told {
		if i == 0 || !t.Brief || !told[i-1].Brief {
			p.gap()
		}
		switch {
		case t.Cycle != nil:
			p.cycle(t)
		case t.Finding != nil:
			p.finding(t)
		default:
			p.diagnostic(t)
		}
		p.like(t)
	}
	p.paragraph("", plain, rest)
}

func (p *page) fixed(root *story.Part) {
	for i, ended := range root.Fixed {
		if i == 0 {
			p.gap()
		}
		p.heading("", green, "Fixed:", ended.Title)
	}
}

// context says what brought a problem, and which other roots have it.
func (p *page) context(words result.Prose, alsoIn []string) {
	if len(alsoIn) > 0 {
		words = result.Sentences(words, result.Say("It is in shared code, and also affects %s.", result.Names(alsoIn, 6)))
	}
	p.paragraph("  ", plain, words)
}

// like lists the problems that are told with one. Each that says something else gets a line.
func (p *page) like(told story.Problem) {
	count, named := told.Like()
	if count != "" && told.Diagnostic == nil && !told.Brief {
		p.gap()
	}
	apart := slices.ContainsFunc(named, func(other story.Problem) bool { return other.Part != told.Part })
	if len(named) > 0 && !slices.ContainsFunc(named, func(other story.Problem) bool { return other.Title != told.Title }) {
		places := list(named, func(other story.Problem) string { return other.Place(apart) })
		p.paragraph("  ", plain, result.Say("%s %s", count, result.Names(places, len(places))))
		return
	}
	p.paragraph("  ", plain, count)
	for _, other := range named {
		words := result.Say("`%s`", other.Place(apart))
		if other.Title != told.Title {
			words = result.Say("%s: %s", words, other.Title)
		}
		for i, line := range p.wrap(words, plain, p.Width-6) {
			p.line(strings.Repeat(" ", 4+2*min(i, 1)), line)
		}
	}
}

// verdict writes a root's last line. With apart, it stands between empty lines.
func (p *page) verdict(root *story.Part, named, apart bool) {
	if !root.Loaded {
		return // nothing was loaded, and a diagnostic has said why
	}
	if apart {
		p.gap()
	}
	summary := root.Summary
	if named {
		summary = result.Say("%s: %s", root.Name, summary)
	}
	color := map[result.Verdict]ink{result.Acyclic: green, result.Incomplete: yellow, result.Cyclic: alarm, result.Failed: alarm}[root.Verdict]
	line := p.paint(color, summary.Plain())
	if root.Verdict == result.Acyclic && !root.Stateful && !named {
		line += p.paint(faint, " For destroy-time cycles, use explain or --plan.")
	}
	p.line(line)
	if apart && named {
		p.gap()
	}
}

var severityInk = map[result.Severity]ink{result.Error: alarm, result.Warning: yellow, result.Note: cyan}

func (p *page) diagnostic(told story.Problem) {
	d := told.Diagnostic
	if d.Severity == result.Error && told.Status == result.Existing {
		p.heading("", yellow, told.Label()+":", result.Say("%s%s", d.Where(), d.Summary))
		return
	}
	p.heading("", severityInk[d.Severity], told.Kind+":", result.Say("%s%s", d.Where(), d.Summary))
	if excerpt, found := told.Part.Sources.Excerpt(d.Range); found && !told.Brief {
		p.quote(excerpt, "  ", "", true)
	}
	p.paragraph("  ", plain, told.Explanation)
}

// Diagnostics writes what a command whose answer is something else must still say: errors and notes.
// The gaps belong to the answer.
func Diagnostics(w io.Writer, part result.Part, terminal Terminal) error {
	p := newPage(terminal)
	told, rest := story.PartOf(part).Alerts()
	p.heading("", yellow, "Warning:", rest)
	p.problems(told, roomOn(terminal))
	p.remarks(part.Shared().Notes...)
	return p.flush(w)
}

// Gaps writes what was not read, for an answer that has no room for it.
func Gaps(w io.Writer, part result.Part, terminal Terminal) error {
	p := newPage(terminal)
	p.remarks(story.Gaps(part)...)
	return p.flush(w)
}
