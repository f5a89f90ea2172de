package canvas

import (
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Painter turns a screen into text for a terminal.
type Painter struct {
	renderer *lipgloss.Renderer
	color    bool
	codes    map[Style][2]string
}

// NewPainter returns a painter for a terminal with the given colours. With termenv.Ascii it paints no colour,
// but still bold, underlined and reversed text.
func NewPainter(profile termenv.Profile) *Painter {
	p := &Painter{renderer: lipgloss.NewRenderer(io.Discard), color: profile != termenv.Ascii, codes: map[Style][2]string{}}
	p.renderer.SetColorProfile(min(profile, termenv.ANSI))
	return p
}

// Paint returns the rows of a screen, with a newline between them.
func (p *Painter) Paint(screen Area) string {
	var b strings.Builder
	b.Grow(2 * len(screen.cells))
	for y := range screen.H {
		if y > 0 {
			b.WriteByte('\n')
		}
		for row := screen.cells[y*screen.stride:][:screen.stride]; len(row) > 0; {
			style := row[0].style
			codes := p.codesFor(style)
			b.WriteString(codes[0])
			for ; len(row) > 0 && row[0].style == style; row = row[1:] {
				if text := row[0].text; text == "" {
					b.WriteByte(' ')
				} else if text != covered {
					b.WriteString(text)
				}
			}
			b.WriteString(codes[1])
		}
	}
	return b.String()
}

// codesFor returns what goes before and after text in a style. lipgloss is asked once for each style, since a
// screen has thousands of runs.
func (p *Painter) codesFor(s Style) [2]string {
	codes, ok := p.codes[s]
	if !ok {
		style := p.renderer.NewStyle().Bold(s.Bold).Underline(s.Underline).Reverse(s.Reverse)
		if p.color && s.Fg != 0 {
			style = style.Foreground(lipgloss.Color(strconv.Itoa(int(s.Fg))))
		}
		if p.color && s.Bg != 0 {
			style = style.Background(lipgloss.Color(strconv.Itoa(int(s.Bg))))
		}
		codes[0], codes[1], _ = strings.Cut(style.Render("x"), "x")
		p.codes[s] = codes
	}
	return codes
}
