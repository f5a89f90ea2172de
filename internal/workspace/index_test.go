package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestAListingAnswersAsTheDiskDoes(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err := errors.Join(err, os.Mkdir(filepath.Join(top, "Dir"), 0o755), os.Symlink("Dir", filepath.Join(top, "link")), os.Symlink("gone", filepath.Join(top, "broken"))); err != nil {
		t.Fatal(err)
	}
	files := NewMachine(nil).Snapshot(System)
	if _, err := files.List(top); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Dir", "dir", "link", "link/x", "broken", "gone", "gone/x"} {
		path := filepath.Join(top, name)
		want, wantErr := System.Resolve(path)
		if got, err := files.Resolve(path); got != want || errors.Is(err, fs.ErrNotExist) != (wantErr != nil) || files.Exists(path) != (wantErr == nil) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, got, err, want, wantErr)
		}
	}
	fetched := filepath.Join(top, "cache", "package")
	if err := os.MkdirAll(fetched, 0o755); err != nil {
		t.Fatal(err)
	}
	if files.Arrived(fetched); !files.Exists(fetched) {
		t.Error("a folder that has arrived is not seen")
	}
}
