package tui

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestAFindingsEditIsAppliedAndUndone(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), map[string]string{"error.txt": `Error: Invalid for_each argument

  on main.tf line 8, in resource "null_resource" "keyed":

The "for_each" set includes values derived from resource attributes that cannot be determined until apply.
`})
	log, err := engineio.ReadLogFile(nil, filepath.Join(dir, "error.txt"))
	testkit.Must(t, err)
	t.Run("first apply", func(t *testing.T) { applyAndUndo(t, check.Options{FirstApply: true}) })
	t.Run("error", func(t *testing.T) { applyAndUndo(t, check.Options{Stateful: check.Stateful{Log: log}}) })
}

const keyedByUnknowns = `resource "random_id" "a" {
  byte_length = 4
}
resource "random_id" "b" {
  byte_length = 4
}
resource "null_resource" "keyed" {
  for_each = toset([random_id.a.hex, random_id.b.hex])
  triggers = { id = each.value }
}
`

func applyAndUndo(t *testing.T, opts check.Options) {
	dir := configuration(t, keyedByUnknowns)
	load := func(_ context.Context, request query.Request) *query.Subject {
		opts.Mended = request.Mended
		return checktest.Open(dir, opts)
	}
	unchanged := func() bool {
		text, err := os.ReadFile(filepath.Join(dir, "main.tf"))
		testkit.Must(t, err)
		return string(text) == keyedByUnknowns
	}
	d := drive(load(t.Context(), query.Request{}), 80, 24, Session{Dir: dir, Load: load})
	d.shows(t, "unknown-at-plan", "Fix 1", "a apply")
	if d.keys("a n"); !unchanged() {
		t.Error("a refused edit was written")
	}
	if d.keys("a y").shows(t, "The finding is gone."); unchanged() {
		t.Error("the edit was not written")
	}
	if d.keys("u").shows(t, "The finding is back.", "unknown-at-plan"); !unchanged() {
		t.Error("the edit was not undone")
	}
}

func TestAnEditIsRememberedOutsideItsRoot(t *testing.T) {
	const backend = "terraform {\n  backend \"local\" {}\n}\n"
	t.Chdir(testkit.Write(t, t.TempDir(), map[string]string{"app/main.tf": keyedByUnknowns + backend, "other/main.tf": backend}))
	var mended []string
	load := func(ctx context.Context, request query.Request) *query.Subject {
		if mended = request.Mended; request.Entered {
			return checktest.Analyze(check.AsMember, request.Dir, check.Options{FirstApply: true}).Subject()
		}
		return loadRoots(ctx, request)
	}
	d := drive(load(t.Context(), query.Request{Dir: "."}), 80, 24, Session{Dir: ".", Load: load})
	d.keys("enter a y").shows(t, "The finding is gone.")
	if d.keys("0 enter"); len(mended) != 1 {
		t.Errorf("back in the root, these count as mended: %q", mended)
	}
	if d.keys("0 down enter u").shows(t, "tfknot other", "Undone in ", "app/main.tf"); len(mended) != 0 {
		t.Errorf("after the undo, these count as mended: %q", mended)
	}
}
