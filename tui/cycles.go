package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The cyclesScreen lists what was found, and tells one entry.
type cyclesScreen struct {
	*desk
	loader *loader
	fixer  *fixer
	source sourcePane
}

// A problem is an entry of the Cycles screen's sidebar: a cycle, a finding, a diagnostic, or the summary.
type problem struct {
	key, group string
	// sign and name are its first line in the sidebar. place and, if there is room, aside are its second.
	sign        canvas.Text
	name, aside string
	place       *graph.Range
	// sentence says that the start of name tells most, and not its end.
	sentence bool
	title    string
	tell     func(*sheet)
	// cycle is set for a cycle, and root for one of a repository's roots.
	cycle *result.Cycle
	root  *result.Root
}

const summaryKey = "summary"

// problems lists what the check found, the most pressing first.
func (c *cyclesScreen) problems() []problem {
	var unreadable, cycles, rest []problem
	for i, cycle := range c.doc.cycles {
		p := problem{
			key: cycle.ID, group: "Cycles", cycle: cycle, sign: c.theme.badges([]int{i + 1}), aside: result.Count(len(cycle.Members), "member"),
			title: fmt.Sprintf("Cycle %d of %d", i+1, len(c.doc.cycles)), tell: func(s *sheet) { s.cycle(cycle, i+1) },
		}
		if len(cycle.Loop) > 0 {
			p.name, p.place = cycle.Loop[0].Subject, result.PlaceOf(cycle.Loop[0].Range)
		}
		if !cycle.Certain {
			p.group, p.title = "Possible cycles", p.title+" (possible)"
		}
		if cycle.Pattern != "other" {
			p.title += c.theme.dot + cycle.Pattern
		}
		cycles = append(cycles, p)
	}
	for i, f := range c.doc.Findings {
		rest = append(rest, problem{
			key: f.ID, group: "Findings", sign: c.theme.severity(f.Severity), name: f.Address, place: result.PlaceOf(f.Range), tell: func(s *sheet) { s.finding(f) },
			title: fmt.Sprintf("Finding %d of %d", i+1, len(c.doc.Findings)) + c.theme.dot + string(f.Severity) + c.theme.dot + f.Rule,
		})
	}
	for i, d := range c.doc.Diagnostics {
		p := problem{
			key: fmt.Sprint("diagnostic ", i), group: "Warnings", sign: c.theme.severity(d.Severity), name: d.Summary, place: result.PlaceOf(d.Range), sentence: true,
			title: "Warning", tell: func(s *sheet) { s.diagnostic(d, c.doc.Sources) },
		}
		if d.Severity == result.Error {
			p.group, p.title = "Errors", "Error"
			unreadable = append(unreadable, p)
		} else {
			rest = append(rest, p)
		}
	}
	cycles = append(cycles, c.rootProblems()...)
	summary := problem{key: summaryKey, name: "Summary", title: "Summary", tell: func(s *sheet) { s.summary(c.loader.ended) }}
	if len(unreadable)+len(cycles)+len(c.doc.Findings) == 0 {
		return append([]problem{summary}, rest...)
	}
	return slices.Concat(unreadable, cycles, rest, []problem{summary})
}

// shown returns the index of the entry that the sidebar's cursor is on. If that has gone, the first takes its place.
func (c *cyclesScreen) shown(problems []problem) int {
	return max(slices.IndexFunc(problems, func(p problem) bool { return p.key == c.at.spots[inProblems].key }), 0)
}

func (c *cyclesScreen) draw(a canvas.Area) {
	problems := c.problems()
	shown, width := problems[c.shown(problems)], min(max(a.W/5, 28), 40)
	// In a small window the story has better use for the room, and in any the list of one cycle has none.
	if c.focused() != inProblems && shown.key != summaryKey && (a.W < narrow || (len(problems) <= 2 && a.W < wide)) {
		width = 0
	}
	sidebar, text, source := c.splitBrowser(a, inProblems, width, shown.place != nil || shown.cycle != nil)
	c.turnTo(shown.key)
	c.list(inProblems, c.rows(problems, textWidth(sidebar.W)), func() { c.at.spots[inStory] = spot{} })
	c.drawList(inProblems, sidebar, plain.Text("Found"))

	s := c.sheet(textWidth(text.W))
	shown.tell(s)
	text, source = yieldToSource(text, source, s.rows)
	story := c.text(inStory, s.rows)
	story.pinned = firstFixKey
	c.drawList(inStory, text, plain.Text(shown.title))
	c.source.draw(c.desk, source, story.current())
}

func (c *cyclesScreen) rows(problems []problem, width int) []row {
	s := c.sheet(width)
	for i, p := range problems {
		if i == 0 || p.group != problems[i-1].group {
			if s.gap(); p.group != "" {
				s.text(0, faint.Text(p.group))
			}
		}
		r := row{key: p.key, place: p.place, lines: []canvas.Text{p.sign.Add(plain, p.name).Fit(width, c.theme.ellipsis)}}
		if !p.sentence {
			r.lines[0] = p.sign.Add(plain, c.theme.abridge(p.name, width-p.sign.Width(), problems[max(i-1, 0)].name, problems[min(i+1, len(problems)-1)].name))
		}
		below := faint.Text(p.aside)
		if p.place != nil {
			if below = s.whereIn(p.place, width-2); below.Width()+len(p.aside)+4 <= width {
				below = c.theme.spread(below, faint.Text(p.aside), width-2)
			}
		}
		if below.Width() > 0 {
			r.lines = append(r.lines, plain.Text("  ").Join(below))
		}
		s.add(r)
	}
	return s.rows
}

func (c *cyclesScreen) actions() []action {
	problems, r := c.problems(), c.current()
	at := c.shown(problems)
	next := func(direction int) func() {
		return func() { c.showProblem(problems[(at+direction+len(problems))%len(problems)].key) }
	}
	hint := ""
	if len(problems) > 2 {
		hint = "next"
	}
	return slices.Concat(c.rootActions(problems[at].root), c.lists[c.focused()].actions("step"), r.actions(), c.cycleActions(problems[at].cycle, r),
		c.findingActions(problems[at].key, r),
		when(len(problems) > 1, bind("n", hint, "go to the next cycle or finding (N: the one before)", do(next(1))), bind("N", "", "", do(next(-1)))),
		c.sideActions())
}

func (c *cyclesScreen) cycleActions(cycle *result.Cycle, r *row) []action {
	if cycle == nil {
		return nil
	}
	return slices.Concat(
		[]action{bind("f", "fixes", "read the fixes, with their diffs and effects", do(func() { showFixes(&c.history, cycle.ID, 0) }))},
		c.fixer.actions(cmp.Or(r.fix, firstEdit(cycle.Fixes))),
		when(len(cycle.Cut) > 0, cutActions(c.desk, cycle, r.edges, query.WhatIf.ToggleFirst)...),
		[]action{bind("m", "", "ask why a block is in the cycle", do(func() { askMember(c.desk, cycle) }))},
	)
}

func (c *cyclesScreen) copy(s *sheet) string {
	problems := c.problems()
	problems[c.shown(problems)].tell(s)
	return "the text"
}
