package report

import (
	"fmt"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// What is longer than these is no longer read in a comment, and crowds out the next cycle.
const (
	maxOpenDiffLines = 40
	maxDiffBytes     = 12_000
	maxToldLoops     = 5
)

// cycle renders a cycle below its title.
func (m *markdown) cycle(p story.Problem, d depth) string {
	c := p.Cycle
	var within, closed, drawing string
	p, module := p.Localized()
	if module != "" {
		within = inline(result.Say("The names below are in `%s`.", module))
	}
	if c.ClosedBy != nil {
		closed = blocks("**"+p.Change()+"** is at "+m.place(p.Part, c.ClosedBy)+":", m.source(p.Part, c.ClosedBy))
	}
	if !m.OneDiagram || m.drawn == c {
		drawing = fence("mermaid", mermaid(p.Loops[0].Loop))
	}
	steps := m.steps(p.Part, p.Loops[0].Loop, c.ClosedBy)
	cut := p.Cut(func(file string) string { return m.path(p.Part, file) })
	parts := []string{m.scope(p), within, paragraphs(p.Explanation), closed, drawing, steps, inline(cut)}
	if len(c.Fixes) > 0 {
		parts = append(parts, m.firstFix(p))
	}
	if d < whole {
		return blocks(parts...)
	}

	var others []string
	for i := 1; i < len(p.Fixes); i++ {
		others = append(others, fmt.Sprintf("- **Fix %d (%s):** %s", i+1, story.FixLabel(p.Fixes[i]), inline(p.OtherFix(i))))
	}
	parts = append(parts, strings.Join(others, "\n"))
	for i, more := range p.Loops[1:] {
		if i == maxToldLoops {
			parts = append(parts, fmt.Sprintf("This cycle has %s.", result.Count(len(c.MoreLoops)-i, "further loop")))
			break
		}
		parts = append(parts, folded(fmt.Sprintf("Loop %d in this cycle: %s", i+2, inlineHTML(more.Title)),
			blocks(paragraphs(more.Explanation), m.steps(p.Part, more.Loop, c.ClosedBy))))
	}
	return blocks(parts...)
}

// steps renders a loop or a chain as a numbered list. A long one loses its middle.
func (m *markdown) steps(root result.Part, steps []result.Step, changed *result.Range) string {
	var items []string
	for _, run := range story.Abridge(steps) {
		if run.Hidden > 0 {
			items = append(items, fmt.Sprintf("%d. *%d more steps, which `--format json` lists*", len(items)+1, run.Hidden))
			continue
		}
		item := fmt.Sprintf("%d. %s", len(items)+1, inline(run.Reason))
		if run.Range != nil {
			item += "<br>" + m.place(root, run.Range)
		}
		if line := sourceLine(root, run.Range); line != "" && run.Kind.Written() && run.Folded == nil {
			item += " " + codeSpan(line)
		}
		// A harmless new line often trips over an old one, and then each gets its own mark.
		switch isChange := changed != nil && run.Range != nil && run.Folded == nil && run.Range.String() == changed.String(); {
		case run.Guilty && (changed == nil || isChange):
			item += " **← this closes the loop**"
		case run.Guilty:
			item += " **← the place to break it**"
		case isChange:
			item += " **← changed**"
		}
		items = append(items, item)
	}
	return strings.Join(items, "\n")
}

// firstFix renders a problem's best fix in full.
func (m *markdown) firstFix(p story.Problem) string {
	fix := p.Fixes[0]
	words := fmt.Sprintf("#### Fix (%s): %s", story.FixLabel(fix), inline(fix.Title))
	for _, paragraph := range story.FixParagraphs(fix) {
		words = blocks(words, paragraphs(paragraph))
	}
	if fix.Diff == nil {
		return blocks(words, sketchFence(fix.Sketch))
	}
	diff, lines := fence("diff", fix.Shown), strings.Count(fix.Shown, "\n")
	switch {
	case len(diff) > maxDiffBytes:
		diff = inline(result.Say("The diff is too long for a comment. See its %d lines with `%s`.", lines, p.FixCommand(0)))
	case lines > maxOpenDiffLines:
		diff = folded(fmt.Sprintf("The diff, %d lines", lines), diff)
	}
	return blocks(words, diff, sketchFence(fix.Sketch), inline(result.Say("Apply it with `%s`.", p.FixCommand(0, story.Write))))
}

var engineCommand = lazy.Regexp(`(?m)^(terraform|tofu|terragrunt) [a-z-]`)

// sketchFence renders the commands or the configuration that go with advice.
func sketchFence(code string) string {
	if engineCommand().MatchString(code) {
		return fence("sh", code)
	}
	return fence("hcl", code)
}
