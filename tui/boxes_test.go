package tui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
)

var stackNames = strings.Fields("network account_request_framework database customizations iam_roles provisioning_pipeline dns monitoring_and_alarms")

// modules writes a root in which each call reads those that reads gives for it.
func modules(t testing.TB, names []string, reads func(i int) []int) *query.Subject {
	var text strings.Builder
	for i, name := range names {
		var inputs []string
		for _, other := range reads(i) {
			inputs = append(inputs, "module."+names[other]+".id")
		}
		fmt.Fprintf(&text, "module %q {\n  source = \"./part\"\n  needs  = [%s]\n}\n", name, strings.Join(inputs, ", "))
	}
	return checktest.Open(testkit.Write(t, t.TempDir(), map[string]string{
		"main.tf":      text.String(),
		"part/main.tf": "variable \"needs\" {}\nresource \"x_thing\" \"this\" {\n  needs = var.needs\n}\noutput \"id\" {\n  value = x_thing.this.id\n}\n",
	}), check.Options{})
}

func TestACycleOfUpToEightModulesFitsOneScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for size := 2; size <= len(stackNames); size++ {
		for chords := range 2 * size {
			reads := make([][]int, size)
			for i := range size {
				reads[i] = []int{(i + 1) % size}
			}
			for range chords {
				if from, to := random.IntN(size), random.IntN(size); from != to && !slices.Contains(reads[from], to) {
					reads[from] = append(reads[from], to)
				}
			}
			d := drive(modules(t, stackNames[:size], func(i int) []int { return reads[i] }), 120, 35, Session{}).keys("2")
			if chords > 0 {
				d.as(asBoxes)
			}
			if b := d.boxes(t); len(b.Boxes) != size || b.placed.W > b.area.W || b.placed.H > b.area.H {
				t.Errorf("%v does not fit:\n%s", reads, d.screen())
			}
		}
	}
}

func TestAWideLevelUsesTheWindow(t *testing.T) {
	names := []string{"network"}
	for i := range 19 {
		names = append(names, fmt.Sprint("service_number_", i))
	}
	d := drive(modules(t, names, func(i int) []int { return make([]int, min(i, 1)) }), 120, 35, Session{})
	if b := d.boxes(t); len(b.Boxes) != len(names) || b.placed.Crossings > 0 || b.placed.H > 20 {
		t.Errorf("%d rows and %d crossings:\n%s", b.placed.H, b.placed.Crossings, d.screen())
	}
}
