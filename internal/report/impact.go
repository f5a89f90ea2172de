package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// ImpactOptions say how to write an impact.
type ImpactOptions struct {
	Options
	// All folds nothing.
	All bool
}

// The most rows of an impact's tree and of its changes. The text then fits a screen, and the Markdown a comment.
const (
	screenRows  = 16
	commentRows = 100
	changeRows  = 8
)

// Impact writes what something reaches, as Text, Markdown or JSON.
func Impact(w io.Writer, format Format, root *result.Common, impact *query.Impact, opts ImpactOptions) error {
	if impact.Difference != nil && len(impact.Difference.Gaps) > 0 {
		root = new(*root)
		root.Gaps = impact.Difference.Gaps
	}
	if format == JSON {
		return impactJSON(w, root, impact)
	}
	t := impactTable{Tree: impact.Tree(), root: root, ImpactOptions: opts}
	if format == Markdown {
		_, err := io.WriteString(w, t.markdown())
		return err
	}
	return t.text().flush(w)
}

func impactJSON(w io.Writer, root *result.Common, impact *query.Impact) error {
	type entry struct {
		Address string         `json:"address"`
		Kind    graph.NodeKind `json:"kind"`
		How     query.How      `json:"how"`
		Via     string         `json:"via"`
		Range   *rangeJSON     `json:"range"`
	}
	affected := list(impact.Affected, func(a *query.Affected) entry {
		return entry{a.Node.Address, a.Node.Kind, a.How, a.Via, at(root.Sources.Locate(a.Reference.Range))}
	})
	type change struct {
		Address string       `json:"address"`
		Status  query.Status `json:"status"`
		Range   *rangeJSON   `json:"range"`
	}
	var changes []change
	if impact.Difference != nil {
		changes = list(impact.Difference.Changes, func(c query.Change) change {
			return change{c.Address, c.Status, at(root.Sources.Locate(c.Range))}
		})
	}
	slices.SortFunc(affected, func(a, b entry) int { return cmp.Compare(a.Address, b.Address) })
	return encode(w, struct {
		answerJSON
		From     []string `json:"from"`
		Changes  []change `json:"changes,omitzero"`
		Affected []entry  `json:"affected"`
	}{answerAbout(root), names(impact.From), changes, affected})
}

// An impactTable is an impact as rows, which the text and the Markdown share.
type impactTable struct {
	*query.Tree
	ImpactOptions
	root *result.Common
	// folded is set once something has been left out of the rows.
	folded bool
}

// An impactRow is a block, a module, or without a name the count of those left out.
type impactRow struct {
	depth      int
	name, note string
	place      *graph.Range
	// cause is the one line for which a module waits.
	cause string
	// module is set for a module, and closed if its contents are not listed.
	module, closed bool
	// waits is set for a block that only waits.
	waits bool
}

func (t *impactTable) limit(rows int) int {
	if t.All {
		return math.MaxInt
	}
	return rows
}

// changeRows tells a line that several calls share once, and starts with what is nearest the root.
func (t *impactTable) changeRows(limit int) []impactRow {
	if t.Difference == nil {
		return nil
	}
	changes, calls := slices.Clone(t.Difference.Changes), map[graph.Range]int{}
	slices.SortStableFunc(changes, func(a, b query.Change) int {
		return strings.Count(a.Address, "module.") - strings.Count(b.Address, "module.")
	})
	changes = slices.DeleteFunc(changes, func(c query.Change) bool {
		if c.Range == nil || t.All {
			return false
		}
		calls[*c.Range]++
		return calls[*c.Range] > 1
	})
	rows := make([]impactRow, len(changes))
	for i, c := range changes {
		if rows[i] = (impactRow{name: c.Address, note: string(c.Status), place: c.Range}); c.Range != nil && calls[*c.Range] > 1 {
			rows[i].note, t.folded = fmt.Sprintf("%s in %d calls", c.Status, calls[*c.Range]), true
		}
	}
	return t.trim(rows, t.limit(limit), "changes")
}

// treeRows leaves the root's own resources a third of the rows, and its modules the rest, if they need them.
func (t *impactTable) treeRows(limit int) []impactRow {
	const leastOthers = 2
	limit = t.limit(limit)
	room := limit - min(len(t.Others), leastOthers)
	rows := t.trim(t.itemRows(t.Items, 0), max(room-len(t.Branches), room/3), "in the root")
	rows = append(rows, t.trim(t.branchRows(t.Branch, 0, t.Fold(limit)), room-len(rows), "modules")...)
	return append(rows, t.trim(t.itemRows(t.Others, 0), limit-len(rows), "that are not resources")...)
}

func (t *impactTable) trim(rows []impactRow, limit int, what string) []impactRow {
	if len(rows) <= limit {
		return rows
	}
	t.folded = true
	return append(rows[:limit-1], impactRow{note: fmt.Sprintf("and %d more %s", len(rows)-limit+1, what)})
}

func (t *impactTable) itemRows(items []*query.Affected, depth int) []impactRow {
	rows := make([]impactRow, len(items))
	for i, a := range items {
		rows[i] = impactRow{depth: depth, name: address.Within(a.Node.Module, a.Node.Address), waits: a.How == query.Order}
		rows[i].note, rows[i].place = t.Note(a), a.Place()
	}
	return rows
}

func (t *impactTable) branchRows(parent *query.Branch, depth int, open map[string]bool) (rows []impactRow) {
	for _, b := range parent.Branches {
		row := impactRow{depth: depth, name: b.Name, note: t.Counts(b), module: true, closed: !open[b.Path] && !b.Empty()}
		if cause, place := t.Cause(b); row.closed && place != nil {
			row.cause, row.place = cause, place
		}
		if rows, t.folded = append(rows, row), t.folded || row.closed; !row.closed {
			rows = slices.Concat(rows, t.itemRows(b.Items, depth+1), t.branchRows(b, depth+1, open), t.itemRows(b.Others, depth+1))
		}
	}
	return rows
}

// notes say what could hide a part of the answer, and at last how it was made.
func (t *impactTable) notes() (notes []result.Prose) {
	notes = story.Gaps(t.root)
	if t.Difference != nil && t.Difference.Uncompared > 0 {
		notes = append(notes, result.Say("%s files by computed names. Those files were not compared.",
			result.Plural(t.Difference.Uncompared, "block reads", "blocks read")))
	}
	footer := result.Say("Read as %s.", t.root.Engine.Title())
	if t.folded {
		footer = result.Say("`--all` lists everything. %s", footer)
	}
	return append(notes, footer)
}

func (t *impactTable) markdown() string {
	list := func(rows []impactRow) string {
		lines := make([]string, len(rows))
		for i, r := range rows {
			note := inline(result.Say("%s", r.note))
			if lines[i] = strings.Repeat("  ", r.depth) + "- "; r.name == "" {
				lines[i] += note
				continue
			}
			if lines[i] += codeSpan(r.name); note != "" {
				lines[i] += ": " + note
			}
			if r.place != nil {
				lines[i] += ", " + r.cause + (&markdown{Host: t.Host}).place(t.root, t.root.Sources.Locate(r.place))
			}
		}
		return strings.Join(lines, "\n")
	}
	parts := []string{"## tfknot: impact", inline(t.Summary())}
	if changes := t.changeRows(commentRows / 4); len(changes) > 0 {
		if parts = append(parts, "### The change", list(changes)); !t.Empty() {
			parts = append(parts, "### "+t.reachHeading())
		}
	}
	parts = append(parts, list(t.treeRows(commentRows)))
	for _, note := range t.notes() {
		parts = append(parts, paragraphs(note))
	}
	return blocks(parts...) + "\n"
}

func (t *impactTable) reachHeading() string {
	if t.Upstream {
		return "What it waits for"
	}
	return "What it reaches"
}
