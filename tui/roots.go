package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// This file holds what the screens add when their nodes are the roots of a repository.

// rootAt returns the result of the root that a node stands for. It is nil for any other node, and for a root that was not checked.
func (doc *document) rootAt(n *graph.Node) *result.Root {
	if len(doc.units) == 0 || n == nil {
		return nil
	}
	return doc.units[n.ID()].Root
}

// troubled returns the roots that have a cycle, a finding or an error of their own, the worst first.
func (doc *document) troubled() (roots []*result.Root) {
	for _, unit := range doc.units {
		if root := unit.Root; root != nil && (root.Verdict == result.Failed || len(root.Cycles)+len(root.Findings) > 0) {
			roots = append(roots, root)
		}
	}
	order := []result.Verdict{result.Failed, result.Cyclic, result.Incomplete, result.Acyclic}
	slices.SortStableFunc(roots, func(a, b *result.Root) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
	return roots
}

// standing gives a root's own verdict as a sign and a word or two.
func (t *theme) standing(root *result.Root) (style canvas.Style, sign, words string) {
	switch {
	case root.Verdict == result.Failed:
		return bad, t.cross, "unreadable"
	case root.Verdict == result.Cyclic:
		return bad, t.cross, result.Count(len(root.Cycles), "cycle") + " inside"
	case len(root.Cycles) > 0:
		return caution, "?", result.Count(len(root.Cycles), "possible cycle")
	case len(root.Findings) > 0 && root.Verdict == result.Incomplete:
		return caution, "?", result.Count(len(root.Findings), "finding") + ", incomplete"
	case len(root.Findings) > 0:
		return caution, t.warning, result.Count(len(root.Findings), "finding")
	case root.Verdict == result.Incomplete:
		return caution, "?", "incomplete"
	default:
		return good, t.tick, "no cycles inside"
	}
}

// verdictSign goes after the name of a node that is a root. For any other it is empty.
func (d *desk) verdictSign(n *graph.Node) canvas.Text {
	root := d.doc.rootAt(n)
	if root == nil {
		return nil
	}
	style, sign, _ := d.theme.standing(root)
	return style.Text(" " + sign)
}

// verdictWords is verdictSign with its meaning.
func (d *desk) verdictWords(n *graph.Node) canvas.Text {
	root := d.doc.rootAt(n)
	if root == nil {
		return nil
	}
	style, sign, words := d.theme.standing(root)
	return style.Text(" " + sign + " " + words)
}

// rootsVerdict counts the cycles inside roots and between them alike, and then all that could hide one.
func (doc *document) rootsVerdict() canvas.Text {
	cycles, failed, certain := slices.Clone(doc.Cycles), 0, 0
	for _, member := range doc.Members {
		if cycles = append(cycles, member.Cycles...); member.Verdict == result.Failed {
			failed++
		}
	}
	for _, cycle := range cycles {
		if cycle.Certain {
			certain++
		}
	}
	var text canvas.Text
	count := func(style canvas.Style, n int, one, many string) {
		if n > 0 && text != nil {
			text = text.Add(faint, ", ")
		}
		if n > 0 {
			text = text.Add(style, result.Plural(n, one, many))
		}
	}
	count(bad, certain, "cycle", "cycles")
	count(caution, len(cycles)-certain, "possible cycle", "possible cycles")
	count(bad, failed, "unreadable", "unreadable")
	count(caution, doc.table.Incomplete, "incomplete", "incomplete")
	count(caution, len(doc.Gaps), "gap", "gaps")
	switch {
	case text != nil:
		return text
	case doc.Verdict == result.Incomplete || slices.ContainsFunc(doc.Members, func(m *query.Subject) bool { return m.Verdict == result.Incomplete }):
		return caution.Text("incomplete")
	}
	return good.Text("no cycles")
}

// rootProblems lists the troubled roots for the Cycles screen.
func (c *cyclesScreen) rootProblems() []problem {
	roots := c.doc.troubled()
	problems := make([]problem, len(roots))
	for i, root := range roots {
		style, sign, words := c.theme.standing(root)
		problems[i] = problem{
			key: "root " + root.Dir, group: "Inside roots", sign: style.Text(sign + " "), name: root.Dir, aside: words,
			title: root.Dir, root: root, tell: func(s *sheet) { s.root(root) },
		}
	}
	return problems
}

// rootActions lead into a root that is listed. It may be nil.
func (c *cyclesScreen) rootActions(root *result.Root) []action {
	return when(root != nil, bind("enter", "open", "go into this root", func() tea.Cmd { return c.enterAt(root.Dir, nil) }))
}

// root sums up what is wrong inside one root.
func (s *sheet) root(root *result.Root) {
	s.add(row{key: "title", node: s.doc.Graph.Lookup(root.Dir), lines: s.hang(nil, styled(story.PartOf(root).Summary, bold))})
	item := func(severity result.Severity, title result.Prose) {
		s.gap()
		s.add(row{lines: s.hang(s.theme.severity(severity), styled(title, plain))})
	}
	for _, d := range root.Diagnostics {
		if d.Severity == result.Error {
			item(d.Severity, result.Say("%s%s", d.Where(), d.Summary))
		}
	}
	for _, cycle := range root.Cycles {
		item(cycle.Severity(), cycle.Title)
	}
	for _, f := range root.Findings {
		item(f.Severity, f.Title)
	}
	s.heading(faint.Text("Press enter to go into this root."))
}

// short leaves the folder that holds them all out of a root's name. It leaves any other name as it is.
func (doc *document) short(name string) string { return strings.TrimPrefix(name, doc.top) }

// signRoom is the width of the verdict after the name in a row of the matrix.
func signRoom(r view.Row) int {
	if r.Box != nil && r.Box.Node != nil && (r.Box.Node.Kind == graph.Unit || r.Box.Node.Kind == graph.Root) {
		return 2
	}
	return 0
}
