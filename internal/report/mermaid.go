package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/view"
)

const (
	maxBoxes = 8
	maxLabel = 64 // characters
	// maxDiagram is the most characters that GitLab draws without a warning.
	maxDiagram = 2000
)

// mermaid draws a loop as a flowchart. A long loop keeps its ends, and one box stands for its middle.
func mermaid(loop []result.Step) string {
	runs := story.Fold(loop)
	for boxes := maxBoxes; boxes > 1; boxes-- {
		if text := flowchart(runs, boxes); len(text) < maxDiagram {
			return text
		}
	}
	return ""
}

func flowchart(runs []story.Run, boxes int) string {
	gap, hidden := -1, len(runs)-boxes+1
	if hidden > 1 {
		gap = boxes / 2
		runs = append(runs[:gap+1:gap+1], runs[gap+hidden:]...)
	}
	var nodes, edges strings.Builder
	width := 0
	for i, run := range runs {
		next := (i + 1) % len(runs)
		if i == gap {
			fmt.Fprintf(&nodes, "  n%d([\"%d more\"])\n", i, hidden)
			fmt.Fprintf(&edges, "  n%d -.-> n%d\n", i, next)
			continue
		}
		width += len(run.Subject)
		shape := "  n%d[%s]\n"
		if goesAway(run.Step) {
			shape = "  n%d{{%s}}\n"
		}
		fmt.Fprintf(&nodes, shape, i, mermaidLabel(shortAddress(run.Subject)))
		arrow, label := "-->", "waits for"
		if run.Kind.Written() && run.Range != nil {
			label = fmt.Sprintf("%s:%d", run.Range.Base(), run.Range.Line)
		}
		if run.Kind == graph.Unproven {
			arrow, label = "-.->", "not proven"
		} else if run.Kind == graph.Unread {
			arrow, label = "-.->", "may wait for"
		} else if run.Guilty {
			arrow = "==>"
		}
		fmt.Fprintf(&edges, "  n%d %s|%s| n%d\n", i, arrow, mermaidLabel(label), next)
	}
	for i, run := range runs {
		if run.Guilty && i != gap {
			fmt.Fprintf(&edges, "  linkStyle %d stroke:#d1242f\n", i)
		}
	}
	// A drawing is scaled down to the width of the comment, so only a small one can lie on its side.
	const widest, arrowWidth = 130, 16
	direction := "LR"
	if width+arrowWidth*len(runs) > widest {
		direction = "TB"
	}
	return "flowchart " + direction + "\n" + nodes.String() + edges.String()
}

// goesAway reports whether a step starts at the end of an object, which is drawn as a hexagon.
func goesAway(step result.Step) bool {
	return step.Edge != nil && view.IsRemoval(step.Edge.Dependent)
}

// shortAddress leaves out as many of an address's outer modules as it takes to fit a label.
func shortAddress(name string) string {
	short := name
	for _, call := range address.Calls(name) {
		if inside, ok := strings.CutPrefix(name, call+"."); ok && utf8.RuneCountInString(short) > maxLabel {
			short = "…" + inside
		}
	}
	return short
}

// mermaidLabel quotes text, or the end of a long one.
func mermaidLabel(text string) string {
	runes := []rune(result.Clean(text))
	if len(runes) > maxLabel {
		runes = append([]rune("…"), runes[len(runes)-maxLabel+1:]...)
	}
	if strings.TrimSpace(text) == "" {
		runes = []rune("?")
	}
	return `"` + mermaidText(string(runes)) + `"`
}

// mermaidText escapes text. Mermaid reads a label as Markdown, HTML and mathematics in turn,
// so all but the safest characters are written as numbers.
func mermaidText(text string) string {
	runes := []rune(result.Clean(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var label strings.Builder
	for i, r := range runes {
		joins := inWord(i-1) && inWord(i+1) && (strings.ContainsRune("_-/", r) || (r == ':' && unicode.IsDigit(runes[i+1])))
		// "direction TB" is a statement wherever it stands on a line.
		if inWord(i) || joins || strings.ContainsRune(".()…", r) || (r == ' ' && !strings.HasSuffix(label.String(), "direction")) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
