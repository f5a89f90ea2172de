package tui

import (
	"fmt"

	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

func (m *model) severitySign(severity result.Severity) canvas.Text {
	switch severity {
	case result.Error:
		return bad.Text(m.theme.cross + " ")
	case result.Warning:
		return caution.Text(m.theme.warning + " ")
	default:
		return faint.Text("i ")
	}
}

func (s *sheet) finding(f *result.Finding) {
	s.add(row{
		key: "title", node: s.m.nodeAt(f.Address), place: placeOf(f.Range),
		lines: s.hang(s.m.severitySign(f.Severity), styled(f.Title, bold)),
	})
	s.prose(0, f.Message)
	if len(f.Chain) > 0 {
		s.gap()
		s.steps("chain", f.Chain, caution)
	}
	s.heading(good.Text("What to do"))
	s.prose(2, f.Advice)
	s.code(4, f.Sketch)
}

// diagnostic quotes its line itself, since the file may be newer than the one that the source pane has.
func (s *sheet) diagnostic(d result.Diagnostic, sources *result.Sources) {
	s.gap()
	s.add(row{
		key: fmt.Sprint("diagnostic ", len(s.rows)), place: placeOf(d.Range),
		lines: s.hang(s.m.severitySign(d.Severity), bold.Text(d.Where()+d.Summary)),
	})
	s.prose(2, result.Prose(result.CleanLines(d.Detail)))
	if e, ok := sources.Excerpt(d.Range); ok && sources != s.m.doc.Sources {
		e = e.Trim(s.width - 12)
		s.gap()
		s.verbatim(2, faint.Text(fmt.Sprint(e.Line, "  ")).Add(plain, e.Before).Add(canvas.Style{Fg: red, Underline: true}, e.Marked).Add(plain, e.After))
	}
}

// showBroken lists the errors of the files as they are now.
func (m *model) showBroken() {
	m.openPage(&page{title: "Errors", rows: func(width int) []row {
		s := m.sheet(width)
		if m.loader.broken == nil {
			s.text(0, good.Text(m.theme.tick+" The files can be read again."))
			return s.rows
		}
		for _, d := range m.loader.broken.Diagnostics {
			if d.Severity == result.Error {
				s.diagnostic(d, m.loader.broken.Sources)
			}
		}
		return s.rows
	}})
}

func (s *sheet) summary() {
	m, doc := s.m, s.m.doc
	style := bold
	if doc.Verdict == result.Acyclic {
		style = good
	}
	s.text(0, styled(report.Summary(doc.Root), style))
	for _, c := range m.loader.ended {
		s.gap()
		s.add(row{lines: s.hang(good.Text("Gone: "), styled(c.Title, plain))})
	}
	for _, note := range doc.Notes {
		s.gap()
		s.prose(0, note)
	}
	if len(doc.Cycles) == 0 && !doc.Stateful {
		s.heading(faint.Text("Cycles that appear only on replace or destroy need tfknot --error FILE, or --plan FILE."))
	}
}
