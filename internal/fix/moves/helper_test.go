package moves_test

import (
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// offered returns the fixes for the first cycle of some files.
func offered(t *testing.T, files map[string]string) []result.Fix {
	t.Helper()
	dir := testkit.Write(t, t.TempDir(), files)
	cycles := checktest.Root(t.Context(), dir, check.Options{}).Cycles
	if len(cycles) == 0 {
		t.Fatal("no cycle")
	}
	return cycles[0].Fixes
}

// addedBy returns the lines that the first edit with some words in its title adds, with single spaces. It is empty if there is none.
func addedBy(fixes []result.Fix, title string) string {
	for _, fix := range fixes {
		if fix.Diff == nil || !strings.Contains(fix.Title.Plain(), title) {
			continue
		}
		var words []string
		for line := range strings.Lines(*fix.Diff) {
			if text, isAdded := strings.CutPrefix(line, "+"); isAdded && !strings.HasPrefix(text, "++") {
				words = append(words, strings.Fields(text)...)
			}
		}
		return strings.Join(words, " ")
	}
	return ""
}

// expectAdded fails unless the added text holds what is wanted. Where nothing is wanted, there must be no such edit.
func expectAdded(t *testing.T, fixes []result.Fix, title, want string) {
	t.Helper()
	if got := addedBy(fixes, title); !strings.Contains(got, want) || (want == "" && got != "") {
		t.Errorf("the edit adds %q, want %q", got, want)
	}
}
