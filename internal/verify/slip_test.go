package verify

import (
	"testing"

	"github.com/tfknot/tfknot/internal/result"
)

func TestASlipLosesNoOrder(t *testing.T) {
	order, value := concern{LostOrder, "Order."}, concern{Unproved, "Value."}
	for _, c := range []struct {
		name    string
		verdict Verdict
		want    result.Prose
	}{
		{"beside another reason", Verdict{concerns: []concern{order, value}, freed: []result.Prose{"Freed."}}, "Value."},
		{"as the only reason", Verdict{concerns: []concern{order}}, "Order."},
		{"that the state remembers", Verdict{concerns: []concern{order, value}, Stalls: true}, "Order. Value."},
	} {
		told := c.verdict.OfSlip()
		if got := result.Sentences(append(told.Reasons(), told.Notes()...)...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if c.verdict.Weight() != LostOrder {
			t.Errorf("%s: the verdict itself has changed", c.name)
		}
	}
}
