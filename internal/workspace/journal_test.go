package workspace

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

var (
	allOld = map[string]string{"a.tf": "a", "z.tf": "z"}
	allNew = map[string]string{"a.tf": "A", "m/b.tf": "B", "z.tf": "Z"}
)

// The steps of threeChanges are the journal, three drafts and three renames.
const firstRename, lastStep = 5, 7

// kill stops a write after some steps. Nothing but its lock is cleared up, as when a process ends.
func kill(t *testing.T, set Changes, steps int) {
	t.Helper()
	defer func() {
		if recover() == nil {
			t.Fatalf("the write had fewer than %d steps", steps)
		}
	}()
	testkit.Must(t, set.write(t.Context(), func() {
		if steps--; steps == 0 {
			panic("killed")
		}
	}))
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			found[path] = testkit.Read(t, dir, path)
		}
		return err
	}))
	return found
}

func TestAKillAtAnyStepLeavesWholeFilesThatCanBeFinishedOrUndone(t *testing.T) {
	for step := 1; step <= lastStep; step++ {
		for _, way := range []struct {
			settle func(HalfWrite, context.Context) ([]string, error)
			want   map[string]string
		}{{HalfWrite.Finish, allNew}, {HalfWrite.Undo, allOld}} {
			dir, set := threeChanges(t)
			kill(t, set, step)
			left := filesIn(t, dir)
			for name, text := range left {
				if IsConfigFile(filepath.Base(name)) && (text == "" || (text != allOld[name] && text != allNew[name])) {
					t.Errorf("step %d left %q in %s", step, text, name)
				}
			}
			found := HalfWrites()
			if halfway := step >= firstRename && step < lastStep; halfway != (len(found) == 1) {
				t.Fatalf("step %d: %d half-done writes", step, len(found))
			}
			if !maps.Equal(filesIn(t, dir), left) {
				t.Fatal("looking changed a file")
			}
			for _, w := range found {
				_, err := way.settle(w, t.Context())
				if got := filesIn(t, dir); err != nil || !maps.Equal(got, way.want) || len(readJournals()) > 0 {
					t.Errorf("step %d: %v, and the folder holds %q", step, err, got)
				}
			}
		}
	}
}

func TestAJournalNeedsNoHome(t *testing.T) {
	for _, cache := range []string{"", t.TempDir()} {
		_, set := threeChanges(t)
		for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
			t.Setenv(name, "")
		}
		t.Setenv("TFKNOT_CACHE_DIR", cache)
		kill(t, set, firstRename)
		if found := HalfWrites(); len(found) != 1 || !strings.HasPrefix(found[0].journal.file, cache) {
			t.Errorf("with the cache %q: %v", cache, found)
		}
	}
}

func TestSettlingWritesNothingOnceAFileIsEdited(t *testing.T) {
	dir, set := threeChanges(t)
	kill(t, set, firstRename+1)
	testkit.Write(t, dir, map[string]string{"a.tf": "mine"})
	left := filesIn(t, dir)
	for _, settle := range []func(HalfWrite, context.Context) ([]string, error){HalfWrite.Finish, HalfWrite.Undo} {
		if _, err := settle(HalfWrites()[0], t.Context()); err == nil || !maps.Equal(filesIn(t, dir), left) {
			t.Errorf("%v, and the folder holds %q", err, filesIn(t, dir))
		}
	}
}

func TestTheNextWriteClearsUpOrWaitsForAHalfDoneOne(t *testing.T) {
	dir, set := threeChanges(t)
	kill(t, set, firstRename-1)
	testkit.Must(t, set[:1].Write(t.Context()))
	if got := filesIn(t, dir); len(got) != 2 || len(readJournals()) > 0 {
		t.Errorf("the folder holds %q", got)
	}

	dir, set = threeChanges(t)
	kill(t, set, firstRename)
	err := set[2:].Write(t.Context())
	if err == nil || !strings.Contains(err.Error(), "left half done") || testkit.Read(t, dir, "z.tf") != "z" {
		t.Errorf("got %v", err)
	}
}

func TestAWriteInProgressIsNotHalfDone(t *testing.T) {
	_, set := threeChanges(t)
	testkit.Must(t, set.write(t.Context(), func() {
		if len(HalfWrites()) > 0 {
			t.Error("it is reported")
		}
	}))
}
