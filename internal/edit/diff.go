package edit

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Diff returns s as a unified diff that git apply and patch -p1 take in the folder base.
func Diff(s workspace.Changes, base string) string {
	files := new(Differ).compare(s)
	diff, _ := files.write(base, texts(files.before), texts(files.after))
	return diff
}

// Differ makes the diffs of many edits, each at the cost of the blocks that it changes.
// The zero value is ready for use, and it is safe for concurrent use.
type Differ struct {
	outlines workspace.Once[*byte, config.Outline]
}

// contextLines is how many unchanged lines stand around a change.
const contextLines = 3

// Diffs returns what Diff does, and the same for display, as text and as hunks: masked for an audience,
// and with control characters replaced.
func (d *Differ) Diffs(s workspace.Changes, base string, to mask.Audience) (exact, shown string, hunks []result.Hunk) {
	files := d.compare(s)
	exact, _ = files.write(base, texts(files.before), texts(files.after))
	before, after := to.Edit(files.before, files.after)
	shown, hunks = files.write(base, before, after)
	return exact, result.CleanLines(shown), hunks
}

// comparison holds, for each file that differs, the whole blocks around the differences.
type comparison struct {
	files         []fileDiff
	before, after [][]byte
}

type fileDiff struct {
	workspace.Change
	hunks []*udiff.Hunk
	// above is how many lines lie before the blocks that the hunks count from.
	above int
}

func (d *Differ) compare(s workspace.Changes) (c comparison) {
	for _, change := range s {
		start, rest := d.window(change)
		hunks := hunksWithin(change, start, rest)
		if len(hunks) == 0 {
			continue
		}
		if last := hunks[len(hunks)-1].Lines; rest > 0 && last[max(len(last)-contextLines, 0)].Kind != udiff.Equal {
			rest, hunks = 0, hunksWithin(change, start, 0) // a run of lines slid to the window's end
		}
		c.files = append(c.files, fileDiff{change, hunks, bytes.Count(change.Before[:start], []byte("\n"))})
		c.before = append(c.before, change.Before[start:len(change.Before)-rest])
		c.after = append(c.after, change.After[start:len(change.After)-rest])
	}
	return c
}

// write takes the lines of the hunks from some texts that match the compared ones line for line.
func (c comparison) write(base string, before, after []string) (diff string, hunks []result.Hunk) {
	var out strings.Builder
	for i, f := range c.files {
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", label("a/", base, f.Path, f.Before), label("b/", base, f.Path, f.After))
		w := hunkWriter{out: &out, before: lines(before[i]), after: lines(after[i]), above: f.above}
		for _, hunk := range f.hunks {
			hunks = append(hunks, w.write(f.Path, hunk))
		}
	}
	return out.String(), hunks
}

func texts(all [][]byte) (converted []string) {
	for _, text := range all {
		converted = append(converted, string(text))
	}
	return converted
}

// window returns how many bytes at the start and at the end of a file have no part in its diff. They are whole blocks.
func (d *Differ) window(change workspace.Change) (start, rest int) {
	text := change.Before
	if len(text) == 0 || len(change.After) == 0 {
		return 0, 0
	}
	start, rest = workspace.SameEnds(text, change.After)
	end := len(text) - rest
	for range contextLines + 1 {
		start, end = bytes.LastIndexByte(text[:max(start-1, 0)], '\n')+1, lineEnd(text, end)
	}
	start, end = d.outlines.Get(&text[0], func() config.Outline { return config.NewOutline(text) }).Widen(start, end)
	return start, len(text) - end
}

func hunksWithin(change workspace.Change, start, rest int) []*udiff.Hunk {
	before, after := byBlock(change.Before[start:len(change.Before)-rest]), byBlock(change.After[start:len(change.After)-rest])
	// Lines gives edits that are in order and in range, so this cannot fail.
	diff, _ := udiff.ToUnifiedDiff("", "", before, slide(before, udiff.Lines(before, after)), contextLines)
	return diff.Hunks
}

// byBlock puts the first line of its top-level block before each line, so that a line is matched only within its block.
// A shortest diff would pair one block's closing brace with another's, which is hard to read.
func byBlock(text []byte) string {
	var out strings.Builder
	out.Grow(3 * len(text))
	head := ""
	for line := range strings.Lines(string(text)) {
		trimmed := strings.TrimRight(line, " \t\r\n")
		if head == "" && strings.HasSuffix(trimmed, "{") {
			head = strings.ToValidUTF8(trimmed[:min(len(trimmed), 100)], "") + "\x00"
		}
		out.WriteString(head)
		if out.WriteString(line); strings.HasPrefix(line, "}") {
			head = ""
		}
	}
	return out.String()
}

// slide moves each run of lines that is only added or only removed as far down as it can go. A new block then
// starts at its own first line, and not within the like block above it.
func slide(before string, edits []udiff.Edit) []udiff.Edit {
	for i := range edits {
		e, limit := &edits[i], len(before)
		if i+1 < len(edits) {
			limit = edits[i+1].Start
		}
		for (e.Start == e.End) != (e.New == "") && (i == 0 || edits[i-1].End < e.Start) {
			run := e.New + before[e.Start:e.End]
			first := run[:strings.IndexByte(run, '\n')+1]
			if !strings.HasSuffix(run, "\n") || !strings.HasPrefix(before[e.End:limit], first) {
				break
			}
			if e.Start, e.End = e.Start+len(first), e.End+len(first); e.New != "" {
				e.New = e.New[len(first):] + first
			}
		}
	}
	return edits
}

func lines(text string) []string { return strings.SplitAfter(text, "\n") }

type hunkWriter struct {
	out           *strings.Builder
	before, after []string
	// above is how many lines of the file lie before those, and shift how many the hunks so far have added.
	above, shift int
}

func (w *hunkWriter) write(path string, hunk *udiff.Hunk) result.Hunk {
	var body strings.Builder
	start := hunk.FromLine - 1
	from, to := start, start+w.shift
	written := result.Hunk{Path: path, Start: w.above + hunk.FromLine}
	for _, line := range hunk.Lines {
		var text string
		switch line.Kind {
		case udiff.Delete:
			text, from = "-"+w.before[from], from+1
		case udiff.Insert:
			text, to = "+"+w.after[to], to+1
		case udiff.Equal:
			text, from, to = " "+w.before[from], from+1, to+1
		}
		body.WriteString(text)
		written.Lines = append(written.Lines, result.CleanLines(strings.TrimSuffix(text, "\n")))
		if !strings.HasSuffix(text, "\n") {
			body.WriteString("\n\\ No newline at end of file\n")
		}
	}
	fmt.Fprintf(w.out, "@@ -%s +%s @@\n%s", extent(w.above+start, w.above+from), extent(w.above+start+w.shift, w.above+to), body.String())
	w.shift = to - from
	return written
}

// extent writes lines from start up to end, counted from 0. An empty stretch goes by the line before it.
func extent(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

// label names a file as both git and patch read it: a tab ends a name with spaces, and odd bytes are quoted as in C.
func label(side, base, path string, text []byte) string {
	if text == nil {
		return "/dev/null"
	}
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	name := side + filepath.ToSlash(path)
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == '"' || r == '\\' }) {
		var quoted strings.Builder
		for _, c := range []byte(name) {
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				fmt.Fprintf(&quoted, `\%03o`, c)
			} else {
				quoted.WriteByte(c)
			}
		}
		return `"` + quoted.String() + `"`
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
