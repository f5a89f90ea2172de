package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// What is longer than these is no longer read in a comment, and crowds out the next cycle.
const (
	maxOpenDiffLines = 40
	maxDiffBytes     = 12_000
	maxListedMembers = 60
	maxToldLoops     = 5
)

// cycle renders a cycle below its title.
func (m *markdown) cycle(p story.Problem, d depth) string {
	c := p.Cycle
	var closed, drawing string
	if c.ClosedBy != nil {
		closed = blocks("**"+p.Change()+"** is at "+m.place(p.Part, c.ClosedBy)+":", m.source(p.Part, c.ClosedBy))
	}
	if !m.OneDiagram || m.drawn == c {
		drawing = fence("mermaid", mermaid(p.Loops[0].Loop))
	}
	steps := m.steps(p.Part, p.Loops[0].Loop, c.ClosedBy)
	cut := story.Cut(c, func(file string) string { return m.path(p.Part, file) })
	parts := []string{m.scope(p), paragraphs(c.Explanation), closed, drawing, steps, inline(cut)}
	if len(c.Fixes) > 0 {
		parts = append(parts, m.firstFix(p))
	}
	if d < whole {
		return blocks(parts...)
	}

	for i, fix := range c.Fixes {
		if i > 0 {
			parts = append(parts, folded(fmt.Sprintf("Another fix (%s): %s", story.FixLabel(fix), inlineHTML(fix.Title)), m.fix(p, i)))
		}
	}
	for i, more := range p.Loops[1:] {
		if i == maxToldLoops {
			parts = append(parts, fmt.Sprintf("This cycle has %s.", result.Plural(len(c.MoreLoops)-i, "further loop", "further loops")))
			break
		}
		parts = append(parts, folded(fmt.Sprintf("Loop %d in this cycle: %s", i+2, inlineHTML(more.Title)),
			blocks(paragraphs(more.Explanation), m.steps(p.Part, more.Loop, c.ClosedBy))))
	}
	return blocks(append(parts, members(c))...)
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

func (m *markdown) firstFix(p story.Problem) string {
	return blocks(fmt.Sprintf("#### Fix (%s): %s", story.FixLabel(p.Fixes[0]), inline(p.Fixes[0].Title)), m.fix(p, 0))
}

// fix renders a fix below its title.
func (m *markdown) fix(p story.Problem, index int) string {
	fix := p.Fixes[index]
	var effects string
	if fix.Effects != "" {
		effects = "**Effects.** " + paragraphs(fix.Effects)
	}
	if fix.Diff == nil {
		return blocks(paragraphs(fix.Detail), sketchFence(fix.Sketch), effects)
	}
	diff, lines := fence("diff", fix.Shown), strings.Count(fix.Shown, "\n")
	switch {
	case len(diff) > maxDiffBytes:
		diff = inline(result.Say("The diff is too long for a comment. See its %d lines with `%s`.", lines, p.FixCommand(index)))
	case lines > maxOpenDiffLines:
		diff = folded(fmt.Sprintf("The diff, %d lines", lines), diff)
	}
	body := blocks(paragraphs(fix.Detail), diff, effects)
	if story.NeedsCare(fix) {
		body = blocks(effects, paragraphs(fix.Detail), diff)
	}
	return blocks(body, sketchFence(fix.Sketch),
		inline(result.Say("Apply it with `%s`.", p.FixCommand(index, story.Write))))
}

var engineCommand = regexp.MustCompile(`(?m)^(terraform|tofu) [a-z-]`)

// sketchFence renders the commands or the configuration that go with advice.
func sketchFence(code string) string {
	if engineCommand.MatchString(code) {
		return fence("sh", code)
	}
	return fence("hcl", code)
}

// members lists what is caught in a cycle besides its first loop.
func members(c *result.Cycle) string {
	var addresses []string
	for _, member := range c.Members {
		if len(addresses) == maxListedMembers {
			addresses = append(addresses, fmt.Sprintf("... and %d more", c.Others()-maxListedMembers))
			break
		}
		if !slices.ContainsFunc(c.Loop, func(s result.Step) bool { return s.From == member.Address }) {
			addresses = append(addresses, result.Clean(member.Address))
		}
		if len(addresses) == c.Others() {
			break
		}
	}
	return folded(result.Plural(c.Others(), "more member", "more members"), fence("", strings.Join(addresses, "\n")))
}
