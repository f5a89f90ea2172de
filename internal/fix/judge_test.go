package fix

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/verify"
	"github.com/tfknot/tfknot/internal/workspace"
)

var someEdit = workspace.Changes{{Path: "/root/a.tf", Before: []byte("a = 1\n"), After: []byte("a = 2\n")}}

func TestADoubtIsToldAndStaysWithItsProposal(t *testing.T) {
	j, verdict := &Judge{Top: "/root"}, &verify.Verdict{}
	fix := j.label(proposal.Fix{Changes: someEdit, Temporary: true, Risk: "There is a gap."}, verdict)
	if fix.Safe || !strings.Contains(string(fix.Effects), "a gap") || !strings.Contains(string(fix.Effects), "undo it") {
		t.Errorf("safe: %v, effects: %s", fix.Safe, fix.Effects)
	}
	if other := j.label(proposal.Fix{Changes: someEdit}, verdict); !other.Safe {
		t.Errorf("another proposal with the same verdict needs care: %s", other.Effects)
	}
}

func TestWhatIsNotAnEditIsAdvice(t *testing.T) {
	refused := proposal.Fix{Title: "hold it", Changes: someEdit, Rehearsed: true, Temporary: true}
	refused.Otherwise = []proposal.Fix{refused}
	proposals := []proposal.Fix{{Title: "do it by hand"}, refused}
	fixes := (&Judge{Top: "/root"}).each(slices.Values(proposals), func(proposal.Fix) *verify.Verdict { return nil }, 9)
	if len(fixes) != 2 {
		t.Fatalf("got %d fixes, want 2", len(fixes))
	}
	for _, fix := range fixes {
		if fix.Safe || fix.Diff != nil {
			t.Errorf("%s is safe, or has an edit", fix.Title)
		}
	}
}
