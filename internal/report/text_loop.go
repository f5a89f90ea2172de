package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// loop draws steps with a line that leads from the last back to the first.
func (p *page) loop(told story.Problem) {
	steps, rail := told.Loops[0].Loop, "  "+p.paint(faint, p.glyph("│", "|"))+"   "
	p.steps(told.Part.Sources, steps, "  "+p.paint(faint, p.glyph("╭─▶", "+->"))+" ", rail, told.OpenCommand())
	p.line("  ", p.paint(faint, p.glyph("╰──", "+--")+" back to "+result.Clean(steps[0].Subject)))
}

// chain draws steps that lead from one thing to another.
func (p *page) chain(sources *result.Sources, steps []result.Step) {
	p.steps(sources, steps, "  ", "  ", "--format json")
}

// steps draws each step as its subject, why that waits, and the line that says so. first stands before the first
// subject, and whole is what to type for the steps that a long loop loses.
func (p *page) steps(sources *result.Sources, steps []result.Step, first, rail, whole string) {
	for i, run := range story.Abridge(steps) {
		if run.Hidden > 0 {
			p.line(rail, p.paint(faint, fmt.Sprintf("... %d more steps (%s has them all)", run.Hidden, result.Clean(whole))))
			continue
		}
		lead := rail
		if i == 0 {
			lead = first
		}
		p.step(lead, rail, run.Step)
		if run.Kind.Written() {
			note := ""
			if run.Guilty {
				note = "this closes the loop"
			}
			p.excerpt(sources, rail+"  ", run.Range, note)
		}
	}
}

// step writes a subject and why it waits, on one line if they fit. Its place ends the first line that has room.
func (p *page) step(lead, rail string, step result.Step) {
	const installed = ".terraform/"
	subject, place := lead+p.paint(bold, result.Clean(step.Subject)), p.place(step.Range)
	fits := func(line string) bool { return ansi.StringWidth(p.spelled(line))+2+ansi.StringWidth(place) <= p.Width }
	lines := []string{subject}
	for _, line := range p.wrap(step.Phrase, plain, p.Width-ansi.StringWidth(rail)-2) {
		lines = append(lines, rail+"  "+line)
	}
	if len(lines) == 2 {
		if joined := subject + " " + strings.TrimPrefix(lines[1], rail+"  "); fits(joined) {
			lines = []string{joined}
		}
	}
	at := slices.IndexFunc(lines, fits)
	if at < 0 && step.Range != nil && strings.HasPrefix(step.Range.File, installed) {
		// The subject names the module, and nobody is to edit it there.
		place = p.place(&result.Range{File: installed + ".../" + step.Range.Base(), Line: step.Range.Line})
		at = slices.IndexFunc(lines, fits)
	}
	if at < 0 {
		at = len(lines) - 1
	}
	for i, line := range lines {
		if i == at {
			p.columns("", rail, p.spelled(line), place)
		} else {
			p.line(line)
		}
	}
}

// columns writes one text at the left and another at the right edge, or below if both do not fit.
func (p *page) columns(lead, rail, left, right string) {
	room := p.Width - ansi.StringWidth(lead) - ansi.StringWidth(right)
	if gap := room - ansi.StringWidth(left); gap >= 2 || right == "" {
		p.line(lead, left, strings.Repeat(" ", max(gap, 0)), right)
		return
	}
	p.line(lead, left)
	p.line(rail, strings.Repeat(" ", max(room, 0)), right)
}

// excerpt writes the source line of a range. With a note, the range is underlined and the note follows.
func (p *page) excerpt(sources *result.Sources, indent string, at *result.Range, note string) {
	if excerpt, found := sources.Excerpt(at); found {
		p.quote(excerpt, indent, note, note != "")
	}
}

func (p *page) quote(excerpt result.Excerpt, indent, note string, underline bool) {
	number, bar := fmt.Sprintf("%3d", excerpt.Line), " "+p.glyph("│", "|")+" "
	room := p.Width - ansi.StringWidth(indent+number+bar)
	for _, part := range []*string{&excerpt.Before, &excerpt.Marked, &excerpt.After} {
		*part = p.spelled(*part) // before the carets are counted out
	}
	excerpt = excerpt.Trim(room)
	color := bold
	if underline {
		color = alarm
	}
	p.line(indent, p.paint(faint, number+bar), excerpt.Before, p.paint(color, excerpt.Marked), excerpt.After)
	if !underline {
		return
	}
	lead := strings.Repeat(" ", ansi.StringWidth(excerpt.Before))
	marks := strings.Repeat("^", max(ansi.StringWidth(excerpt.Marked), 1))
	if len(lead)+len(marks)+len(note)+1 > room && len(lead) > len(note) {
		lead, marks, note = lead[len(note)+1:], note+" "+marks, ""
	}
	p.line(indent, p.paint(faint, strings.Repeat(" ", len(number))+bar), lead, p.paint(alarm, strings.TrimSpace(marks+" "+note)))
}
