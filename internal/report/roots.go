package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// List is only the folders of some roots, one a line.
const List Format = "list"

// Roots writes a rollout as Text, a List or JSON. A List leaves the rest to RootNotes.
func Roots(w io.Writer, format Format, r *result.Rollout, t Terminal) error {
	p := newPage(t)
	switch {
	case format == JSON:
		return rootsJSON(w, r)
	case format == List:
		for _, stage := range r.Roots {
			if result.Clean(stage.Dir) != stage.Dir {
				return fmt.Errorf("the folder %q cannot be written on a line; use --format json", stage.Dir)
			}
		}
		_, err := io.WriteString(w, strings.Join(list(r.Roots, func(s result.Planned) string { return s.Dir + "\n" }), ""))
		return err
	case r.Compared:
		p.plan(r)
	default:
		p.rootTable(story.TableOf(r), t.Width)
	}
	p.spaced(plain, story.RolloutNotes(r)...)
	return p.flush(w)
}

// RootNotes writes what a List leaves out.
func RootNotes(w io.Writer, r *result.Rollout, t Terminal) error {
	p := newPage(t)
	p.spaced(plain, story.RolloutNotes(r)...)
	return p.flush(w)
}

func rootsJSON(w io.Writer, r *result.Rollout) error {
	type root struct {
		Dir     string     `json:"dir"`
		Wave    int        `json:"wave"`
		Why     *string    `json:"why"`
		Assumed bool       `json:"assumed"`
		Range   *rangeJSON `json:"range"`
		Needs   []string   `json:"needs"`
	}
	return encode(w, struct {
		FormatVersion string     `json:"format_version"`
		Gaps          []any      `json:"gaps"`
		Roots         []root     `json:"roots"`
		Deleted       []string   `json:"deleted"`
		Cycles        [][]string `json:"cycles"`
	}{formatVersion, list(r.Gaps, gapJSON), list(r.Roots, func(s result.Planned) root {
		return root{s.Dir, s.Wave, orNull(string(s.Why)), s.Assumed, at(s.Range), names(s.Needs)}
	}), names(r.Deleted), list(r.Cycles, names)})
}

func (p *page) plan(r *result.Rollout) {
	p.paragraph("", bold, story.PlanHeadline(r))
	rows := list(r.Roots, func(s result.Planned) []string {
		words, place := story.PlanReason(r, s)
		reason := words.Plain()
		if place != nil {
			reason += place.String()
		}
		return []string{strconv.Itoa(s.Wave), result.Clean(s.Dir), reason}
	})
	for i, line := range aligned(rows, "rll") {
		if i == 0 {
			p.gap()
		}
		p.line(line)
	}
}

func (p *page) rootTable(t story.RootTable, width int) {
	const providers, leastRoom, usualRoom = 4, 16, 36
	signs := map[result.Verdict]string{
		result.Acyclic: p.glyph("✓", " "), result.Cyclic: p.glyph("✗", "x"), result.Failed: p.glyph("✗", "x"), result.Incomplete: "?",
	}
	rows := [][]string{{" ", "WAVE", "ROOT", "RESOURCES", "PROVIDERS", "STATE", "NEEDS", "NEEDED BY"}}
	for _, r := range t.Rows {
		sign := signs[r.Verdict]
		if r.MayLoop {
			sign = signs[result.Incomplete]
		}
		rows = append(rows, []string{
			sign, strconv.Itoa(r.Wave), result.Clean(r.Name), r.ResourceCount(), "",
			result.Clean(cmp.Or(r.State, story.NotKnown)), strconv.Itoa(len(r.Needs)), strconv.Itoa(len(r.NeededBy)),
		})
	}
	const sides = "lrlrllrr"
	room := usualRoom
	if width > 0 {
		room = max(width-ansi.StringWidth(aligned(rows, sides)[0])+widest(rows, providers), leastRoom)
	}
	for i, r := range t.Rows {
		rows[i+1][providers] = r.ProvidersWithin(room)
	}
	p.paragraph("", bold, t.Headline())
	p.gap()
	for i, line := range aligned(rows, sides) {
		if i == 0 {
			line = p.paint(faint, line)
		}
		p.line(line)
	}
	if len(t.Cycles)+t.Incomplete+t.Failed > 0 {
		p.spaced(faint, result.Say("%s has a cycle or an error, and ? is incomplete or may have a cycle. `%s` says more.", signs[result.Cyclic], story.Command("check", "--recursive")))
	}
}

func widest(rows [][]string, column int) (width int) {
	for _, row := range rows {
		width = max(width, ansi.StringWidth(row[column]))
	}
	return width
}

// aligned lays rows out in columns. sides has an l or an r for each, for the side that its cells keep to.
func aligned(rows [][]string, sides string) []string {
	lines := make([]string, len(rows))
	for column, side := range sides {
		width := widest(rows, column)
		for i, row := range rows {
			if pad := strings.Repeat(" ", width-ansi.StringWidth(row[column])); side == 'r' {
				lines[i] += pad + row[column] + "  "
			} else {
				lines[i] += row[column] + pad + "  "
			}
		}
	}
	return list(lines, func(line string) string { return strings.TrimRight(line, " ") })
}

// rootsSection returns a rollout as a section of a comment, in at most some bytes.
func rootsSection(r *result.Rollout, host Host, most int) string {
	const reserved = 200
	head, notes := blocks("### Roots to plan", inline(story.PlanHeadline(r))), ""
	for _, note := range story.RolloutNotes(r) {
		if longer := blocks(notes, inline(note)); len(longer) < most/2 {
			notes = longer
		}
	}
	room, lines := most-len(head)-len(notes)-reserved, []string(nil)
	for i, s := range r.Roots {
		words, place := story.PlanReason(r, s)
		line := fmt.Sprintf("- **%d** %s %s", s.Wave, codeSpan(result.Clean(s.Dir)), inline(words))
		if place != nil {
			line += " " + (&markdown{Host: host}).place(r.Estate, place)
		}
		if room -= len(line) + 1; room < 0 {
			lines = append(lines, fmt.Sprintf("- and %d more, which the job's log lists", len(r.Roots)-i))
			break
		}
		lines = append(lines, line)
	}
	return blocks(head, strings.Join(lines, "\n"), notes)
}
