package workspace

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestWriteIsAllOrNothing(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, c := range map[string]struct {
		ctx   context.Context
		spoil func(path string) error
	}{
		"has changed since it was read": {t.Context(), func(path string) error { return os.WriteFile(path, []byte("mine"), 0o644) }},
		"is read-only":                  {t.Context(), func(path string) error { return os.Chmod(path, 0o444) }},
		"has another hard link":         {t.Context(), func(path string) error { return os.Link(path, filepath.Join(t.TempDir(), "link")) }},
		"canceled":                      {cancelled, func(string) error { return nil }},
	} {
		dir, set := threeChanges(t)
		testkit.Must(t, c.spoil(set[2].Path))
		err := set.Write(c.ctx)
		left, _ := os.ReadDir(dir)
		if err == nil || !strings.Contains(err.Error(), want) || testkit.Read(t, dir, "a.tf") != "a" || len(left) != 2 {
			t.Errorf("got %v, want %q; the folder holds %v", err, want, left)
		}
	}
}

func TestWriteKeepsModesAndCanBeUndone(t *testing.T) {
	dir, set := threeChanges(t)
	testkit.Must(t, os.Chmod(set[0].Path, 0o640))
	before, _ := os.Stat(set[0].Path)
	testkit.Must(t, set.Write(t.Context()))
	if after, _ := os.Stat(set[0].Path); after.Mode() != before.Mode() || testkit.Read(t, dir, "a.tf")+testkit.Read(t, dir, "m/b.tf") != "AB" {
		t.Errorf("mode %v, was %v", after.Mode(), before.Mode())
	}
	testkit.Must(t, set.Reverse().Write(t.Context()))
	if left, _ := os.ReadDir(dir); len(left) != 2 || testkit.Read(t, dir, "z.tf") != "z" {
		t.Errorf("after the undo the folder holds %v", left)
	}
}

func TestOfTwoWritersOneIsRefused(t *testing.T) {
	dir, set := threeChanges(t)
	second := make(chan error)
	steps := 0
	testkit.Must(t, set.write(t.Context(), func() {
		if steps++; steps == 1 {
			go func() { second <- Changes{{set[2].Path, []byte("z"), []byte("other")}}.Write(t.Context()) }()
		}
		set[2:].whileIdle(func() { t.Errorf("the lock is not held at step %d", steps) })
	}))
	if err := <-second; err == nil || !strings.Contains(err.Error(), "has changed since it was read") {
		t.Errorf("the second got %v", err)
	}
	if got := filesIn(t, dir); !maps.Equal(got, allNew) {
		t.Errorf("the folder holds %q", got)
	}
}

func TestAFileThatIsSavedDuringAWriteIsKept(t *testing.T) {
	dir, set := threeChanges(t)
	steps := 0
	err := set.write(t.Context(), func() {
		if steps++; steps == firstRename-1 {
			testkit.Write(t, dir, map[string]string{"z.tf": "mine"})
		}
	})
	if got := filesIn(t, dir); err == nil || !maps.Equal(got, map[string]string{"a.tf": "a", "z.tf": "mine"}) {
		t.Errorf("got %v, and the folder holds %q", err, got)
	}
}

func TestAFailedRenameUndoesTheOthers(t *testing.T) {
	dir, set := threeChanges(t)
	steps := 0
	err := set.write(t.Context(), func() {
		if steps++; steps == lastStep-1 {
			testkit.Must(t, os.Remove(set[2].draftPath()))
		}
	})
	if got := filesIn(t, dir); err == nil || !maps.Equal(got, allOld) || len(readJournals()) > 0 {
		t.Errorf("got %v, and the folder holds %q", err, got)
	}
}

// threeChanges also gives the test journals of its own.
func threeChanges(t *testing.T) (string, Changes) {
	for _, name := range []string{"TFKNOT_CACHE_DIR", "TMPDIR", "TMP"} {
		t.Setenv(name, t.TempDir())
	}
	dir := testkit.Write(t, t.TempDir(), map[string]string{"a.tf": "a", "z.tf": "z"})
	return dir, Changes{
		{filepath.Join(dir, "a.tf"), []byte("a"), []byte("A")},
		{filepath.Join(dir, "m", "b.tf"), nil, []byte("B")},
		{filepath.Join(dir, "z.tf"), []byte("z"), []byte("Z")},
	}
}
