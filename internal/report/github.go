package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// maxAnnotation is the most characters of a message that GitHub keeps, less room for an ellipsis.
const maxAnnotation = 4090

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes a workflow command for each problem. GitHub shows only the first ten
// of each level, so the order of problems matters, and those from before a change are mere notices.
func writeAnnotations(w io.Writer, s *story.Story, host Host) error {
	var text strings.Builder
	for _, p := range s.Problems {
		p = p.Placed(committed(p, p.At))
		level := string(p.Severity)
		if p.Severity == result.Note || p.Status == result.Existing {
			level = "notice"
		}
		title := fmt.Sprintf("%s: %s", p.Label(), p.Title.Plain())
		if p.Finding != nil {
			title += " (" + p.Finding.Rule + ")"
		}
		// The log shows the message alone, so that starts with the title too.
		message := append([]string{title}, host.account(s, p)...)
		if diff := shortDiff(p); diff != "" {
			message = append(message, diff)
		}
		if steps := annotationSteps(p, host); steps != "" {
			message = append(message, steps)
		}
		annotate(&text, level, annotationPlace(p, host), title, strings.Join(message, "\n\n"))
	}
	for _, note := range s.Gaps(func(*story.Part) bool { return false }) {
		annotate(&text, "notice", "", "tfknot", note.Plain())
	}
	for _, title := range s.Fixed() {
		annotate(&text, "notice", "", "tfknot", "Fixed: "+title.Plain())
	}
	text.WriteString(s.Total() + "\n")
	_, err := io.WriteString(w, text.String())
	return err
}

// shortDiff returns the masked diff of a problem's best fix, if that leaves room for the loop.
func shortDiff(p story.Problem) string {
	if len(p.Fixes) == 0 || len(p.Fixes[0].Shown) > maxAnnotation/4 {
		return ""
	}
	return strings.TrimRight(result.CleanLines(p.Fixes[0].Shown), "\n")
}

func annotate(text *strings.Builder, level, place, title, message string) {
	if runes := []rune(message); len(runes) > maxAnnotation {
		message = string(runes[:maxAnnotation]) + "…"
	}
	fmt.Fprintf(text, "::%s %s::%s\n", level, defuse(place+"title="+escapeProperty.Replace(title)), escapeMessage.Replace(defuse(message)))
}

// annotationPlace returns the properties that say where a problem is, each followed by a comma.
func annotationPlace(p story.Problem, host Host) string {
	if p.File == "" {
		return ""
	}
	place := "file=" + escapeProperty.Replace(result.Clean(host.path(p.Part, p.File))) + ","
	if at := p.At; at != nil {
		place += fmt.Sprintf("line=%d,endLine=%d,", at.Line, at.EndLine)
		if at.Line == at.EndLine { // columns are refused across lines
			place += fmt.Sprintf("col=%d,endColumn=%d,", at.Column, at.EndColumn)
		}
	}
	return place
}

func annotationSteps(p story.Problem, host Host) string {
	var lines []string
	for i, knot := range p.Loops {
		switch {
		case len(knot.Loop) == 0:
		case p.Finding != nil:
			lines = append(lines, "How it happens:")
		case i == 0:
			lines = append(lines, "The loop:")
		default:
			lines = append(lines, "Another loop, "+knot.Title.Plain()+":")
		}
		for j, run := range story.Fold(knot.Loop) {
			line := fmt.Sprintf("%d. %s", j+1, run.Reason.Plain())
			if run.Range != nil {
				line += fmt.Sprintf(" (%s:%d)", result.Clean(host.path(p.Part, run.Range.File)), run.Range.Line)
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
