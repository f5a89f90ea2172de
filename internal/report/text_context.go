package report

import "github.com/tfknot/tfknot/internal/result"

// context says where else a problem is and which change brought it. It reports whether another root tells the rest.
func (p *page) context(shared result.Sharing, closedBy *result.Range) (toldElsewhere bool) {
	if shared.ToldIn != "" {
		p.paragraph("  ", plain, result.Say("It is in shared code, and is told under `%s`.", shared.ToldIn))
		return true
	}
	var closed, also result.Prose
	if closedBy != nil {
		closed = result.Say("The change that made the loop is at `%s`.", closedBy)
	}
	if len(shared.AlsoIn) > 0 {
		also = result.Say("It is in shared code, and also affects %s.", result.Names(shared.AlsoIn, 10))
	}
	if words := result.Sentences(closed, also); words != "" {
		p.gap()
		p.paragraph("  ", plain, words)
	}
	return false
}
