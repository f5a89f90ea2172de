package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

const (
	// openProblems is how many problems a Markdown report shows unfolded.
	openProblems = 3
	// toldProblems is how many it would rather tell than link the rest.
	toldProblems = 10
)

// markdown draws the parts of one report.
type markdown struct {
	Host
	story *story.Story
	// drawn is the cycle that gets the drawing, where there may be only one.
	drawn *result.Cycle
}

func writeMarkdown(w io.Writer, s *story.Story, host Host) error {
	m := &markdown{Host: host, story: s}
	var (
		pressing section
		fixed    = section{heading: "### Fixed by this change", aside: true}
		warnings = section{heading: "### Warnings from reading the files", aside: true}
		unread   = section{heading: "### Limits of this check", aside: true}
	)
	open := 0
	var openCycles []story.Problem
	var ended []*entry
	for _, p := range s.FoldRepeats(func(p story.Problem) bool { return p.Status == result.Existing }) {
		m.drawn = cmp.Or(m.drawn, p.Cycle)
		switch {
		case p.Cycle != nil && slices.ContainsFunc(openCycles, p.SharesEdit):
			ended = append(ended, fixedEntry(m.line(p)+". A fix above ends this cycle too."))
		case p.Diagnostic == nil || p.Severity == result.Error || p.Diagnostic.Answer != "":
			unfolded := open < openProblems && (open == 0 || p.Severity == result.Error || p.Diagnostic != nil)
			if unfolded {
				open++
			}
			if unfolded && p.Cycle != nil {
				openCycles = append(openCycles, p)
			}
			pressing.entries = append(pressing.entries, m.entry(p, unfolded))
		case p.File == "":
			unread.entries = append(unread.entries, fixedEntry(m.line(p)))
		default:
			warnings.entries = append(warnings.entries, fixedEntry(m.line(p)))
		}
	}
	pressing.entries = slices.Insert(pressing.entries, open, ended...)
	for _, title := range s.Fixed() {
		fixed.entries = append(fixed.entries, fixedEntry("- "+inline(title)))
	}
	for _, note := range s.Gaps(func(part *story.Part) bool { return part.Old }) {
		unread.entries = append(unread.entries, fixedEntry("- "+inline(note)))
	}

	head, foot := m.head(), blocks(inline(result.Sentences(s.Background(), s.NotLookedFor())), m.foot())
	if host.Roots != nil {
		foot = blocks(rootsSection(host.Roots, host, cmp.Or(host.MaxBytes, math.MaxInt32)/3), foot)
	}
	sections := []section{pressing, fixed, warnings, unread}
	frame := len(head) + len(foot) + maxApology
	for _, section := range sections {
		frame += section.overhead()
	}
	// In order of importance: the first problems told properly, what was not read, a line for everything, and then depth.
	b := budget{left: cmp.Or(host.MaxBytes, math.MaxInt32) - frame}
	room := b.left
	entries := slices.Concat(pressing.entries, unread.entries, fixed.entries, warnings.entries)
	b.deepen(pressing.entries[:open], oneLine, 0)
	b.deepen(pressing.entries[:open], told, room/4)
	b.deepen(unread.entries, oneLine, b.left-room/10)
	b.deepen(entries, oneLine, 0)
	b.deepen(pressing.entries[:min(len(pressing.entries), toldProblems)], told, 0)
	for _, d := range []depth{linked, told, whole} {
		b.deepen(entries, d, 0)
	}

	parts := []string{head}
	for _, section := range sections {
		parts = append(parts, section.String())
	}
	_, err := io.WriteString(w, blocks(append(parts, apology(entries), foot)...)+"\n")
	return err
}

func (m *markdown) head() string {
	sign := "✅"
	switch severity := m.story.Severity(); {
	case severity == result.Error:
		sign = "❌"
	case severity == result.Warning:
		sign = "⚠️"
	case m.story.PartlyRead():
		sign = "❔"
	}
	title := fmt.Sprintf("## %s tfknot: %s", sign, m.story.Headline())
	if m.Unconfirmed {
		return blocks(title, "**Not confirmed.** An earlier run reported problems here. The latest finds nothing new, but they may be in what it could not read.")
	}
	if m.Resolved {
		return blocks(title, "**Resolved.** An earlier run reported problems here, and the latest has nothing new to report.")
	}
	return title
}

// foot says what was read and how to repeat the check.
func (m *markdown) foot() string {
	const maxCommand = 4000
	command := m.Command
	if len(command) > maxCommand {
		command = story.Command("check") + " # with the folders and flags in this job's log"
	}
	words := m.story.Provenance(m.Commit, m.Base)
	if command != "" {
		words = result.Sentences(words, "To repeat this check:")
	}
	return blocks("---", inline(words), fence("sh", command))
}

// place renders file:line, as a link if the host has that line.
func (m *markdown) place(root result.Part, at *result.Range) string {
	if at == nil {
		return ""
	}
	path := m.path(root, at.File)
	text := codeSpan(fmt.Sprintf("%s:%d", path, at.Line))
	if m.Link != nil && !root.Shared().Sources.Fetched(at.File) {
		if link := m.Link(path, at.Line, at.EndLine); link != "" {
			return "[" + text + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(link) + ")"
		}
	}
	return text
}

func (m *markdown) where(p story.Problem) string {
	if p.At == nil && p.File != "" {
		return codeSpan(m.path(p.Part, p.File))
	}
	return m.place(p.Part, p.At)
}

// line tells a problem as one item of a list.
func (m *markdown) line(p story.Problem) string {
	var text string
	if d := p.Diagnostic; d != nil {
		text = inline(m.story.About(p.Part, result.Say("%s. %s", strings.TrimSuffix(d.Summary, "."), d.Detail)))
	} else {
		text = "**" + p.Label() + ":** " + inline(p.Title)
		if m.story.Several {
			text += ", in " + inline(p.Roots(3))
		}
	}
	if where := m.where(p); where != "" {
		text += " (" + where + ")"
	}
	if like := m.like(p); like != "" {
		text += "\n  " + strings.ReplaceAll(like, "\n", "\n  ")
	}
	return "- " + text
}

// like lists the problems that are told with one.
func (m *markdown) like(p story.Problem) string {
	count, named := p.Like()
	lines := []string{inline(count)}
	for _, other := range named {
		lines = append(lines, "- "+strings.TrimSpace(inline(m.story.About(other.Part, other.Title))+" "+m.where(other)))
	}
	return strings.Join(lines, "\n")
}

// entry tells a problem under a heading of its own if open, and otherwise behind a fold.
func (m *markdown) entry(p story.Problem, open bool) *entry {
	return &entry{render: func(d depth) string {
		var body string
		switch {
		case d == oneLine:
			plain := *m
			plain.Link = nil
			return plain.line(p)
		case d == linked:
			return m.line(p)
		case p.Cycle != nil:
			body = m.cycle(p, d)
		case d == whole:
		case p.Finding != nil:
			body = m.finding(p)
		default:
			body = m.diagnostic(p)
		}
		if body != "" {
			body = blocks(body, m.like(p))
		}
		if open && body != "" {
			return blocks("### "+p.Label()+": "+inline(p.Title), body)
		}
		title := p.Title
		if m.story.Several {
			title = result.Say("%s, in %s", title, p.Roots(1))
		}
		return folded("<b>"+p.Label()+":</b> "+inlineHTML(title), body)
	}}
}

// scope names the roots that a problem is in, if there are others.
func (m *markdown) scope(p story.Problem) string {
	switch {
	case len(p.AlsoIn) > 0:
		return inline(result.Say("It is in shared code, and affects %s.", p.Roots(20)))
	case m.story.Several:
		return inline(result.Say("In %s.", p.Roots(1)))
	default:
		return ""
	}
}

func (m *markdown) finding(p story.Problem) string {
	f := p.Finding
	steps := m.steps(p.Part, f.Chain, nil)
	if steps == "" {
		steps = blocks(m.where(p), m.source(p.Part, p.At))
	}
	rule := result.Say("Rule: `%s`", f.Rule)
	if f.Severity != result.Error && p.At != nil {
		rule = result.Say("To accept this, write `# tfknot:ignore %s` and your reason above the block.", f.Rule)
	}
	remedy := blocks("**What to do.** "+paragraphs(f.Advice), sketchFence(f.Sketch))
	if len(f.Fixes) > 0 {
		remedy = m.firstFix(p)
	}
	return blocks(m.scope(p), paragraphs(result.Sentences(f.Message, p.OtherCalls())), steps, remedy, inline(rule))
}

func (m *markdown) diagnostic(p story.Problem) string {
	return blocks(m.scope(p), m.where(p), m.source(p.Part, p.At), paragraphs(p.Explanation))
}

// source renders the line that a range starts on.
func (m *markdown) source(root result.Part, at *result.Range) string {
	return fence("hcl", sourceLine(root, at))
}

func sourceLine(root result.Part, at *result.Range) string {
	const width = 110
	excerpt, _ := root.Shared().Sources.Excerpt(at) // empty if there is none
	excerpt = excerpt.Trim(width)
	return excerpt.Before + excerpt.Marked + excerpt.After
}
