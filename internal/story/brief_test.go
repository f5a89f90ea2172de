package story

import (
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/result"
)

// cyclesFixedBy returns a part's cycles, one for each letter. Those with the same letter have the same first edit.
func cyclesFixedBy(edits string) (problems []Problem) {
	part := &Part{Common: &result.Common{Dir: "."}}
	for _, diff := range strings.Split(edits, "") {
		c := &result.Cycle{Certain: true, Fixes: []result.Fix{{Diff: &diff}}}
		part.Cycles = append(part.Cycles, c)
		problems = append(problems, Problem{Part: part, Cycle: c, Fixes: c.Fixes})
	}
	return problems
}

func TestAbbreviate(t *testing.T) {
	for _, c := range []struct {
		name  string
		lines int
		// parts has the edits of each part. In want, F is told in full, b is brief, = shares an edit, and + counts the rest.
		parts, want string
	}{
		{"short cycles", 20, "abcd", "FFFb"},
		{"long cycles", 45, "abcd", "FFbb"},
		{"the first is told at any length", 500, "ab", "Fb"},
		{"one edit is told once", 20, "aabab", "F=F=="},
		{"an edit that is not shown is not pointed at", 80, "abb", "Fbb"},
		{"the rest is counted", 80, "abcdefgh", "Fbbbb+"},
		{"roots share the room, and each names a cycle", 80, "abcdef gh i", "Fbbbb+ b+ b"},
	} {
		room := &Room{Full: 100, Brief: 20, Lines: func(p Problem) int {
			if p.Brief {
				return 5
			}
			return c.lines
		}}
		var got []string
		for _, edits := range strings.Fields(c.parts) {
			told, rest := room.Abbreviate(cyclesFixedBy(edits))
			var forms strings.Builder
			for _, p := range told {
				switch {
				case !p.Brief:
					forms.WriteString("F")
				case strings.Contains(p.Pointer().Plain(), "ends this cycle too"):
					forms.WriteString("=")
				default:
					forms.WriteString("b")
				}
			}
			if rest != "" {
				forms.WriteString("+")
			}
			got = append(got, forms.String())
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestWithKey(t *testing.T) {
	for effects, want := range map[result.Prose]string{
		result.Sentences("A.", result.MoreRisks): "A. Press f to see more risks.",
		"A.":                                     "A.",
	} {
		if got := WithKey(result.Fix{Effects: effects}, "f").Effects.Plain(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
