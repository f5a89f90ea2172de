package report

import (
	"io"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// Why writes whether one thing waits for another, and the chain by which it does, as Text or JSON.
func Why(w io.Writer, format Format, root *result.Common, answer *query.Answer, t Terminal) error {
	if format == JSON {
		return encode(w, whyJSON(root, answer))
	}
	p := newPage(t)
	p.paragraph("", plain, answer.Summary())
	if steps := answer.Shown(); len(steps) > 0 {
		p.gap()
		p.chain(root.Sources, steps)
		p.line("  ", p.paint(bold, result.Clean(steps[len(steps)-1].To)))
	}
	if !answer.Certain {
		for _, note := range story.Gaps(root) {
			p.gap()
			p.paragraph("", faint, note)
		}
	}
	p.gap()
	p.paragraph("", faint, result.Say("Read as %s.", root.Engine.Title()))
	return p.flush(w)
}
