package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

func (t *theme) severity(severity result.Severity) canvas.Text {
	switch severity {
	case result.Error:
		return bad.Text(t.cross + " ")
	case result.Warning:
		return caution.Text(t.warning + " ")
	default:
		return faint.Text("i ")
	}
}

func (s *sheet) finding(f *result.Finding) {
	s.add(row{
		key: "title", node: s.doc.nodeAt(f.Address), place: result.PlaceOf(f.Range),
		lines: s.hang(s.theme.severity(f.Severity), styled(f.Title, bold)),
	})
	s.prose(0, f.Message)
	if len(f.Chain) > 0 {
		s.gap()
		s.steps("chain", f.Chain, caution)
	}
	s.heading(good.Text("What to do"))
	s.prose(2, f.Advice)
	s.code(4, f.Sketch)
	if !s.copying && s.doc.Edits != nil {
		doc := s.doc
		if doc.edits.get(s.window, f, func() []result.Fix { return doc.Edits(doc.ctx, f) }) == nil {
			s.working()
		}
	}
	fixes := s.doc.fixesOf(f)
	for i := range fixes {
		s.gap()
		s.fixRow(&fixes[i], i).place = result.PlaceOf(f.Range)
		s.fix(&fixes[i])
	}
}

// fixesOf returns a finding's fixes, once they have been worked out.
func (doc *document) fixesOf(f *result.Finding) []result.Fix {
	if fixes := doc.edits[f]; fixes != nil {
		return *fixes
	}
	return f.Fixes
}

// findingActions apply an edit of the finding with an ID: the one under the cursor, or else the best.
func (c *cyclesScreen) findingActions(id string, r *row) []action {
	at := slices.IndexFunc(c.doc.Findings, func(f *result.Finding) bool { return f.ID == id })
	if at < 0 {
		return nil
	}
	return c.fixer.actions(cmp.Or(r.fix, firstEdit(c.doc.fixesOf(c.doc.Findings[at]))))
}

// diagnostic quotes its line itself, since the file may be newer than the one that the source pane has.
func (s *sheet) diagnostic(d result.Diagnostic, sources *result.Sources) {
	s.gap()
	s.add(row{
		key: fmt.Sprint("diagnostic ", len(s.rows)), place: result.PlaceOf(d.Range),
		lines: s.hang(s.theme.severity(d.Severity), bold.Text(d.Where()+d.Summary)),
	})
	s.prose(2, result.Prose(result.CleanLines(d.Detail)))
	if e, ok := sources.Excerpt(d.Range); ok && sources != s.doc.Sources {
		e = e.Trim(s.width - 12)
		s.gap()
		s.verbatim(2, faint.Text(fmt.Sprint(e.Line, "  ")).Add(plain, e.Before).Add(canvas.Style{Fg: red, Underline: true}, e.Marked).Add(plain, e.After))
	}
}

// brokenPage lists the errors of the files as they are now.
func brokenPage(l *loader) *page {
	return &page{title: "Errors", tell: func(s *sheet) {
		if l.broken == nil {
			s.text(0, good.Text(s.theme.tick+" The files can be read again."))
			return
		}
		for _, d := range l.broken.Diagnostics {
			if d.Severity == result.Error {
				s.diagnostic(d, l.broken.Sources)
			}
		}
	}}
}

// summary gives the verdict, and the cycles that have ended.
func (s *sheet) summary(ended []*result.Cycle) {
	doc := s.doc
	style := bold
	if doc.Verdict == result.Acyclic {
		style = good
	}
	s.text(0, styled(doc.told.Summary, style))
	for _, c := range ended {
		s.gap()
		s.add(row{lines: s.hang(good.Text("Gone: "), styled(c.Title, plain))})
	}
	for _, note := range story.GapsAndNotes(doc.Part) {
		s.gap()
		s.prose(0, note)
	}
	if len(doc.Cycles) == 0 && !doc.told.Stateful && !doc.IsEstate() {
		s.heading(faint.Text("Cycles that appear only on replace or destroy need tfknot --error FILE, or --plan FILE."))
	}
}
