package tui

import (
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
)

// The members of such a cycle are not in the root's graph.
func TestACycleOfMovedBlocks(t *testing.T) {
	root := checktest.Open(configuration(t, `resource "terraform_data" "a" {}
moved {
  from = terraform_data.a
  to   = terraform_data.b
}
moved {
  from = terraform_data.b
  to   = terraform_data.a
}
`), check.Options{})
	drive(root, 120, 40, Session{}).shows(t, "moved blocks lead from")
	for _, start := range []string{"", "n", "n down", "tab down", "2"} {
		for _, key := range harmlessKeys {
			drive(root, 120, 40, Session{}).keys(start + " " + key + " enter").fillsWindow(t)
		}
	}
}
