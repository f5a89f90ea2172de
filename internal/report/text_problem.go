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
	p.gap()
	p.heading("", color, label+":", cycle.Title)
	var closed result.Prose
	if cycle.ClosedBy != nil {
		closed = result.Say("%s is at `%s`.", told.Change(), cycle.ClosedBy)
	}
	p.context(closed, cycle.AlsoIn)
	const drawnLoops = 4
	for i, knot := range told.Loops {
		if p.gap(); i > 0 {
			p.heading("  ", color, fmt.Sprintf("Loop %d in this cycle:", i+1), knot.Title)
		}
		if i < drawnLoops {
			p.gap()
			p.paragraph("  ", plain, knot.Explanation)
			p.gap()
			p.loop(told.Part.Sources, knot.Loop)
		}
	}
	p.gap()
	p.paragraph("  ", plain, story.Cut(cycle, nil))
	for i := range told.Fixes {
		p.fix(told, i)
	}
}

func (p *page) finding(told story.Problem) {
	root, f := told.Part, told.Finding
	about := f.Rule
	if f.Status != "" {
		about += ", " + string(f.Status)
	}
	p.gap()
	p.heading("", severityInk[f.Severity], told.Kind+" ("+about+"):", f.Title)
	p.context(told.OtherCalls(), f.AlsoIn)
	p.gap()
	p.paragraph("  ", plain, f.Message)
	p.gap()
	if len(f.Chain) > 0 {
		p.chain(root.Sources, f.Chain)
	} else if f.Range != nil {
		p.columns("  ", "  ", p.paint(bold, result.Clean(f.Address)), p.place(f.Range))
		p.excerpt(root.Sources, "    ", f.Range, "")
	}
	if len(f.Fixes) > 0 {
		p.fix(told, 0)
		return
	}
	p.gap()
	p.line("  ", p.paint(green, "What to do:"))
	p.paragraph("    ", plain, f.Advice)
	p.sketch(f.Sketch)
}

func (p *page) fix(told story.Problem, index int) {
	fix := told.Fixes[index]
	p.gap()
	p.fixWords(fmt.Sprint("Fix ", index+1), fix)
	if fix.Diff == nil {
		return
	}
	p.gap()
	// Only the best edit is spelled out, so that the report stays short.
	if slices.ContainsFunc(told.Fixes[:index], func(better result.Fix) bool { return better.Diff != nil }) {
		p.paragraph("    ", plain, result.Say("See it with: `%s`", told.FixCommand(index)))
		return
	}
	p.diff(told.Part.Sources, fix.Hunks)
	p.gap()
	p.paragraph("    ", plain, result.Say("Apply it with: `%s`", told.FixCommand(index, story.Write)))
}

// fixWords writes all of a fix but its diff.
func (p *page) fixWords(name string, fix result.Fix) {
	p.heading("  ", green, name+" ("+story.FixLabel(fix)+"):", fix.Title)
	for _, paragraph := range story.FixParagraphs(fix) {
		p.paragraph("    ", plain, paragraph)
	}
	p.sketch(fix.Sketch)
}

// Repair writes the notes that go with the diff of a repair.
func Repair(w io.Writer, repair *result.Repair, written bool, terminal Terminal) error {
	p, notes := newPage(terminal), story.OfRepair(repair, written)
	for _, step := range notes.Steps {
		p.gap()
		p.heading("", bold, step.Label+":", step.Title)
		if step.Instead != "" {
			p.paragraph("  ", plain, step.Instead)
			continue
		}
		p.fixWords("Fix", step.Fix)
		if step.Outcome == result.HeldBack {
			p.gap()
			p.diff(repair.Part.Shared().Sources, step.Fix.Hunks)
			p.gap()
		}
		p.paragraph("    ", yellow, step.Choice)
	}
	p.gap()
	p.paragraph("", plain, notes.Ending)
	p.paragraph("", faint, notes.Footnote)
	return p.flush(w)
}
