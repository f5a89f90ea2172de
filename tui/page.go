package tui

import (
	"slices"

	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A page is an answer that covers the screen: a chain, an impact, the fixes, the help.
type page struct {
	title string
	// tell is called for each frame, so that a page follows reloads and resizes.
	tell func(*sheet)
	// keys are the page's own. It may be nil.
	keys []action
	// sourced gives the page a source pane, if any of its rows has a line.
	sourced bool
	// under and underSpot are where closing it leads.
	under     *page
	underSpot spot
}

// A pageScreen shows the page that is open.
type pageScreen struct {
	*desk
	fixer  *fixer
	source sourcePane
}

func (p *pageScreen) draw(a canvas.Area) {
	text, source := a, canvas.Area{}
	if p.at.page.sourced {
		text, source = p.splitSource(a)
	}
	s := p.sheet(textWidth(text.W))
	if p.at.page.tell(s); !slices.ContainsFunc(s.rows, func(r row) bool { return r.place != nil }) {
		text, source = a, canvas.Area{}
	}
	text, source = yieldToSource(text, source, s.rows)
	l := p.text(inPage, s.rows)
	p.drawList(inPage, text, plain.Text(p.at.page.title))
	p.source.draw(p.desk, source, l.current())
}

func (p *pageScreen) actions() []action {
	r := p.current()
	return slices.Concat(p.lists[inPage].actions("move"), r.actions(), p.at.page.keys, p.fixer.actions(r.fix),
		[]action{bind("esc", "close", "close this page", do(p.closePage))})
}

func (p *pageScreen) copy(s *sheet) string {
	p.at.page.tell(s)
	return "the text"
}
