package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// loop draws steps with a line that leads from the last back to the first.
func (p *page) loop(sources *result.Sources, steps []result.Step) {
	rail := "  " + p.paint(faint, p.glyph("│", "|")) + "   "
	p.steps(sources, steps, "  "+p.paint(faint, p.glyph("╭─▶", "+->"))+" ", rail)
	p.line("  ", p.paint(faint, p.glyph("╰──", "+--")+" back to "+result.Clean(steps[0].Subject)))
}

// chain draws steps that lead from one thing to another.
func (p *page) chain(sources *result.Sources, steps []result.Step) {
	p.steps(sources, steps, "  ", "  ")
}

// steps draws each step as its subject, why that waits, and the line that says so. first stands before the first subject.
func (p *page) steps(sources *result.Sources, steps []result.Step, first, rail string) {
	for i, run := range story.Abridge(steps) {
		if run.Hidden > 0 {
			p.line(rail, p.paint(faint, fmt.Sprintf("... %d more steps (--format json has them all)", run.Hidden)))
			continue
		}
		lead := rail
		if i == 0 {
			lead = first
		}
		p.columns(lead, rail, p.paint(bold, result.Clean(run.Subject)), p.place(run.Range))
		p.paragraph(rail+"  ", plain, run.Phrase)
		if run.Kind.Written() {
			note := ""
			if run.Guilty {
				note = "this closes the loop"
			}
			p.excerpt(sources, rail+"  ", run.Range, note)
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
