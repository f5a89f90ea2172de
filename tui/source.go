package tui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
	"github.com/tfknot/tfknot/tui/internal/layout"
	"github.com/tfknot/tfknot/tui/internal/syntax"
)

// A sourcePane shows the file behind the cursor's row. Files are masked in the background, as a large one takes a while.
type sourcePane struct {
	shown    *graph.Range
	scrolled int
}

// draw shows what goes with a row: its line, with the reference underlined, or what its fix changes.
func (p *sourcePane) draw(d *desk, frame canvas.Area, r *row) {
	if frame.W == 0 || frame.H == 0 {
		return
	}
	if r.fix != nil && r.fix.Shown+r.fix.Sketch != "" {
		s := d.sheet(textWidth(frame.W))
		s.caution(r.fix)
		s.diff(0, r.fix, frame.H/8)
		s.code(0, r.fix.Sketch)
		(&list{rows: s.rows, spot: &spot{}}).draw(d.theme, frame, plain.Text("The fix"), false)
		return
	}
	if r.place == nil {
		d.theme.frame(frame, plain.Text("Source"), false).Print(1, 0, faint.Text("This has no source line."))
		return
	}
	sources := d.doc.Sources
	at := sources.Locate(r.place)
	title := plain.Text(at.String())
	if sources.Call(at) != nil {
		title = title.Add(faint, d.theme.dot+installed+", not your code")
	}
	a := d.theme.frame(frame, title, false)
	d.zones = append(d.zones, zone{area: a, scroll: func(by layout.Point) { p.scrolled += by.Y }})
	var lines []string
	if read := d.doc.files.get(d.window, at.File, func() []string { return sources.Lines(at) }); read != nil {
		lines = *read
	}
	if p.shown != r.place {
		p.shown, p.scrolled = r.place, 0
	}
	if at.Line < 1 || at.Line > len(lines) {
		return
	}
	centre := at.Line - 1 - (a.H-1)/2
	first := max(min(centre+p.scrolled, len(lines)-a.H), 0)
	if p.scrolled != 0 {
		p.scrolled = first - centre
	}
	excerpt, _ := d.doc.Sources.Excerpt(at)
	mark := func(canvas.Style) canvas.Style { return canvas.Style{Fg: red, Bold: true, Underline: true} }
	if r.node != nil && r.node.Range == r.place { // a declaration, and no reference
		mark = func(s canvas.Style) canvas.Style { return canvas.Style{Fg: s.Fg, Bold: true} }
	}
	drawLines(d.theme, a, lines, first, excerpt, mark)
}

// drawLines draws a file from the line at index first. It shifts sideways as far as the marked part needs,
// unless enough of that is in sight already.
func drawLines(t *theme, a canvas.Area, lines []string, first int, marked result.Excerpt, mark func(canvas.Style) canvas.Style) {
	const enoughMarked = 24
	end := min(first+a.H, len(lines))
	// Lexing starts at the block's first line, so that it knows of a heredoc or comment that began out of sight.
	start := first
	for start > 0 && first-start < 200 && (lines[start] == "" || lines[start][0] == ' ' || !strings.HasSuffix(lines[start], "{")) {
		start--
	}
	digits := len(strconv.Itoa(end))
	text := a.Sub(digits+3, 0, a.W-digits-3, a.H)
	from, width := canvas.Width(marked.Before), canvas.Width(marked.Marked)
	shift := max(min(from+width+1-text.W, from-4), 0)
	if from+enoughMarked < text.W {
		shift = 0
	}
	for y, line := range highlight(lines[start:end])[first-start:] {
		number := fmt.Sprintf(" %*d", digits, first+y+1)
		a.Print(0, y, faint.Text(number))
		if text.Print(-shift, y, line); line.Width()-shift > text.W {
			text.Print(text.W-canvas.Width(t.ellipsis), y, faint.Text(t.ellipsis))
		}
		if strings.TrimSpace(line.Slice(0, shift).String()) != "" {
			text.Print(0, y, faint.Text(t.ellipsis))
		}
		if first+y+1 == marked.Line {
			a.Print(0, y, accent.Text(t.cursor+number[1:]))
			text.Sub(from-shift, y, width, 1).Restyle(mark)
		}
	}
}

// longestLexed bounds the work for one frame: a minified file is one line of any length.
const longestLexed = 2000

// highlight colours lines of configuration.
func highlight(lines []string) []canvas.Text {
	var src []byte
	for _, line := range lines {
		if len(line) > longestLexed {
			line = "" // it stays plain
		}
		src = append(append(src, line...), '\n')
	}
	classes := syntax.Classify(src)
	texts := make([]canvas.Text, len(lines))
	for i, line := range lines {
		if len(line) > longestLexed {
			texts[i], classes = plain.Text(line), classes[1:]
			continue
		}
		for from, to := 0, 1; to <= len(line); to++ {
			if to == len(line) || classes[to] != classes[from] {
				texts[i], from = append(texts[i], canvas.Span{Text: line[from:to], Style: syntaxStyles[classes[from]]}), to
			}
		}
		classes = classes[len(line)+1:]
	}
	return texts
}
