package report

import "github.com/tfknot/tfknot/internal/result"

// context says where else a problem is and which change brought it. It reports whether another root tells the rest.
func (p *page) context(shared result.Sharing, _ *result.Range) (toldElsewhere bool) {
	return shared.ToldIn != ""
}
