package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
)

// chainOfResources has one provider and 200 resources that each read the one before. Closed, it is one long cycle.
func chainOfResources(closed bool) string {
	text := "provider \"a\" {}\n"
	for i := range 200 {
		before := fmt.Sprintf("a_b.r%d.id", (i+199)%200)
		if i == 0 && !closed {
			before = "1"
		}
		text += fmt.Sprintf("resource \"a_b\" \"r%d\" {\n  c = %s\n}\n", i, before)
	}
	return text
}

func TestDOTOfALargeRoot(t *testing.T) {
	for name, c := range map[string]struct {
		closed bool
		view   view.Extent
		hint   string
		arrows int
	}{
		"the default folds it":               {false, "", "so this is --view modules", 0},
		"the default keeps to its cycle":     {true, "", "so this is --view cycles", 200},
		"one arrow to the provider suffices": {false, view.AllView, "201 boxes. Narrow it", 200},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(chainOfResources(c.closed)), 0o600); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		hint, err := report.DOT(&out, checktest.Open(dir, check.Options{}).Part.(*result.Root), view.SketchOptions{View: c.view})
		if arrows := strings.Count(out.String(), "->"); err != nil || !strings.Contains(hint, c.hint) || arrows != c.arrows {
			t.Errorf("%s: %d arrows, hint %q, error %v", name, arrows, hint, err)
		}
	}
}
