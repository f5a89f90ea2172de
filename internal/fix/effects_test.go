package fix

import (
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/result"
)

func TestGist(t *testing.T) {
	const more = " Run tfknot fix to see more risks."
	type list = []result.Prose
	for _, c := range []struct {
		effects
		want string
	}{
		{effects{notes: list{"", "A.", "B.", "C.", "D."}}, "A. B. C."},
		{effects{concerns: list{"A. B.", "C."}, notes: list{"D."}}, "A. B. C."},
		{effects{concerns: list{"A. B.", "C. D."}}, "A. B." + more},
		{effects{concerns: list{"A.", "B.", "C.", "D."}}, "A. B." + more},
		{effects{doubts: "A. B. C. Undo it.", concerns: list{"D."}}, "A. B. C. Undo it." + more},
		{effects{notes: list{result.Say("`a. b. c` goes."), "D."}}, "a. b. c goes. D."},
	} {
		if got := c.gist().Plain(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		if all := c.all().Plain(); !strings.Contains(all, "D.") {
			t.Errorf("%q leaves an effect out", all)
		}
	}
}
