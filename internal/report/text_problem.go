package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

func (p *page) cycle(told story.Problem) {
	cycle, all := told.Cycle, told.Part.Cycles
	label, color := "Cycle", severityInk[told.Severity]
	if !cycle.Certain {
		label = "Possible cycle"
	}
	label = fmt.Sprintf("%s %d of %d", label, slices.Index(all, cycle)+1, len(all))
	if cycle.Status != "" {
		label += " (" + string(cycle.Status) + ")"
	}
	told, module := told.Localized()
	if module != "" {
		told.Title = result.Say("in `%s`, %s", module, told.Title)
	}
	p.heading("", color, label+":", told.Title)
	var closed result.Prose
	if cycle.ClosedBy != nil {
		closed = result.Say("%s is at `%s`.", told.Change(), cycle.ClosedBy)
	}
	p.context(closed, cycle.AlsoIn)
	if told.Brief {
		p.paragraph("  ", plain, told.Pointer())
		return
	}
	p.paragraph("  ", plain, told.Explanation)
	p.loop(told)
	p.moreLoops(told)
	p.paragraph("  ", plain, told.Cut(nil))
	p.fixes(told)
}

// moreLoops names the loops of a cycle that remain once the first is cut, each with its closing line.
func (p *page) moreLoops(told story.Problem) {
	const named = 3
	more := told.Loops[1:]
	for i, knot := range more[:min(len(more), named)] {
		title := knot.Title
		if at := knot.Loop[0].Range; at != nil {
			title = result.Say("%s (`%s`)", title, at)
		}
		p.heading("  ", severityInk[told.Severity], fmt.Sprintf("Loop %d in this cycle:", i+2), title)
	}
	if len(more) > 0 {
		p.paragraph("  ", plain, result.Say("See all %d loops in a terminal with: `%s`", len(told.Loops), told.OpenCommand()))
	}
}

func (p *page) finding(told story.Problem) {
	root, f := told.Part, told.Finding
	about := f.Rule
	if f.Status != "" {
		about += ", " + string(f.Status)
	}
	p.heading("", severityInk[f.Severity], told.Kind+" ("+about+"):", f.Title)
	p.context(told.OtherCalls(), f.AlsoIn)
	p.paragraph("  ", plain, f.Message)
	p.gap()
	if len(f.Chain) > 0 {
		p.chain(root.Sources, f.Chain)
	} else if f.Range != nil {
		p.columns("  ", "  ", p.paint(bold, result.Clean(f.Address)), p.place(f.Range))
		p.excerpt(root.Sources, "    ", f.Range, "")
	}
	if len(f.Fixes) > 0 {
		p.firstFix(told)
		return
	}
	p.gap()
	p.line("  ", p.paint(green, "What to do:"))
	p.paragraph("    ", plain, f.Advice)
	p.sketch(f.Sketch)
}

// fixes tells a cycle's best fix in full, and names the others.
func (p *page) fixes(told story.Problem) {
	for i, fix := range told.Fixes {
		if i == 0 {
			p.firstFix(told)
		} else {
			p.heading("  ", green, fmt.Sprintf("Fix %d (%s):", i+1, story.FixLabel(fix)), told.OtherFix(i))
		}
	}
}

func (p *page) firstFix(told story.Problem) {
	fix := told.Fixes[0]
	p.gap()
	p.fixWords("Fix 1", fix)
	if fix.Diff != nil {
		p.diff(told.Part.Sources, fix.Hunks, told.FixCommand(0))
		p.line("    Apply it with: ", p.paint(cyan, result.Clean(told.FixCommand(0, story.Write))))
	}
}

// fixWords writes all of a fix but its diff.
func (p *page) fixWords(name string, fix result.Fix) {
	p.heading("  ", green, name+" ("+story.FixLabel(fix)+"):", fix.Title)
	p.paragraph("    ", plain, result.Sentences(story.FixParagraphs(fix)...))
	p.sketch(fix.Sketch)
}

// Repair writes the notes that go with the diff of a repair.
func Repair(w io.Writer, repair *result.Repair, asked story.Asked, terminal Terminal) error {
	p, notes := newPage(terminal), story.OfRepair(repair, asked)
	for _, step := range notes.Steps {
		p.gap()
		p.heading("", bold, step.Label+":", step.Title)
		if step.Instead != "" {
			p.paragraph("  ", plain, step.Instead)
			continue
		}
		p.fixWords("Fix", story.InFull(step.Fix))
		if step.Outcome == result.HeldBack {
			p.diff(step.Part.Shared().Sources, step.Fix.Hunks, step.Show)
		}
		p.paragraph("    ", yellow, step.Choice)
	}
	p.gap()
	p.remarks(notes.Gaps...)
	p.paragraph("", plain, notes.Ending)
	return p.flush(w)
}
