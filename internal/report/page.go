package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/result"
)

// Terminal says what text may use.
type Terminal struct {
	// Width is the number of columns, or 0 if that is not known.
	Width        int
	Color, ASCII bool
}

// ink is one of the sixteen basic colours or an attribute, which suit light and dark terminals alike.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "31"
	green  ink = "32"
	yellow ink = "33"
	cyan   ink = "36"
	alarm  ink = "1;31"
)

const codeIndent = "      "

// page collects lines of text for a terminal or a log.
type page struct {
	Terminal
	text strings.Builder
}

func newPage(t Terminal) *page {
	const widest, narrowest = 100, 40
	t.Width = max(min(cmp.Or(t.Width, widest), widest), narrowest)
	return &page{Terminal: t}
}

// flush writes the page. A CI runner obeys commands that it finds in a log, so those are broken up.
func (p *page) flush(w io.Writer) error {
	lines := strings.Split(strings.ReplaceAll(p.text.String(), "##[", "## ["), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(ansi.Strip(line)), "::") {
			lines[i] = strings.Replace(line, "::", ": :", 1)
		}
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n"))
	return err
}

// glyph picks a drawing character, or its ASCII stand-in.
func (p *page) glyph(drawn, ascii string) string {
	if p.ASCII {
		return ascii
	}
	return drawn
}

// spelled returns quoted source with an ellipsis that the terminal can draw.
func (p *page) spelled(text string) string {
	return strings.ReplaceAll(text, mask.Ellipsis, p.glyph(mask.Ellipsis, "..."))
}

func (p *page) paint(color ink, text string) string {
	if !p.Color || color == plain || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// line writes text that has been cleaned.
func (p *page) line(parts ...string) {
	p.text.WriteString(strings.TrimRight(p.spelled(strings.Join(parts, "")), " "))
	p.text.WriteByte('\n')
}

// gap leaves one empty line, unless the page is empty or has just had one.
func (p *page) gap() {
	if text := p.text.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.line()
	}
}

// paragraph writes prose in one colour, wrapped, with every line behind an indent.
func (p *page) paragraph(indent string, color ink, prose result.Prose) {
	for _, line := range p.wrap(prose, color, p.Width-ansi.StringWidth(indent)) {
		p.line(indent, line)
	}
}

// remarks writes paragraphs at the margin, with no empty line between them.
func (p *page) remarks(all ...result.Prose) {
	for _, remark := range all {
		p.paragraph("", plain, remark)
	}
}

// spaced writes paragraphs at the margin, each after an empty line.
func (p *page) spaced(color ink, all ...result.Prose) {
	for _, prose := range all {
		p.gap()
		p.paragraph("", color, prose)
	}
}

// heading writes a label and a title. Further lines of the title are indented.
func (p *page) heading(indent string, color ink, label string, title result.Prose) {
	for i, line := range p.wrapFrom(ansi.StringWidth(label)-1, title, bold, p.Width-len(indent)-2) {
		if i == 0 {
			p.line(indent, p.paint(color, label), " ", line)
		} else {
			p.line(indent, "  ", line)
		}
	}
}

// sketch writes the code or commands that go with advice, if there are any.
func (p *page) sketch(text string) {
	for line := range strings.Lines(result.CleanLines(text)) {
		p.line(codeIndent, strings.TrimSuffix(line, "\n"))
	}
}

func (p *page) wrap(prose result.Prose, color ink, width int) []string {
	return p.wrapFrom(0, prose, color, width)
}

// wrapFrom breaks prose between words, and never inside a name. The first line starts at a column.
func (p *page) wrapFrom(column int, prose result.Prose, color ink, width int) []string {
	var lines []string
	var line, word string
	wordWidth := 0
	endWord := func() {
		switch {
		case word == "":
			return
		case line == "":
		case column+1+wordWidth > width:
			lines, line, column = append(lines, line), "", 0
		default:
			line, column = line+" ", column+1
		}
		line, column, word, wordWidth = line+word, column+wordWidth, "", 0
	}
	extend := func(color ink, text string) {
		word, wordWidth = word+p.paint(color, text), wordWidth+ansi.StringWidth(p.spelled(text))
	}
	for _, span := range prose.Spans() {
		if span.Code {
			extend(cmp.Or(color, cyan), span.Text)
			continue
		}
		for i, row := range strings.Split(span.Text, "\n") {
			if i > 0 {
				endWord()
				lines, line, column = append(lines, line), "", 0
			}
			for j, piece := range strings.Split(row, " ") {
				if j > 0 {
					endWord()
				}
				extend(color, piece)
			}
		}
	}
	if endWord(); line != "" {
		lines = append(lines, line)
	}
	return lines
}
