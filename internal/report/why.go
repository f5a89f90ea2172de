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
	p.basis(root, answer.Certain)
	return p.flush(w)
}

// basis ends an answer with how the root was read, and if the answer is not certain with what was not.
func (p *page) basis(root *result.Common, certain bool) {
	if !certain {
		p.spaced(faint, story.Gaps(root)...)
	}
	p.spaced(faint, result.Say("Read as %s.", root.Engine.Title()))
}
