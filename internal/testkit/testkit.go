// Package testkit holds what the tests of several packages share: golden files, scratch folders and the engines' recorded cases.
package testkit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

// Golden compares text with a file. With UPDATE_GOLDEN=1 it writes the file instead.
func Golden(t testing.TB, file, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		Write(t, filepath.Dir(file), map[string]string{filepath.Base(file): got})
	}
	if diff := udiff.Unified(file, "got", Read(t, file), got); diff != "" {
		t.Errorf("%s differs (UPDATE_GOLDEN=1 refreshes it):\n%s", file, diff)
	}
}

// Read returns the text of a file.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return string(text)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write puts files, by relative path, into a folder and returns that folder.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// Folder returns a new folder with the files of a txtar archive. Text before the first file name is main.tf.
func Folder(t testing.TB, archive string) string {
	t.Helper()
	parsed, files := txtar.Parse([]byte(archive)), map[string]string{}
	if len(parsed.Comment) > 1 {
		files["main.tf"] = string(parsed.Comment)
	}
	for _, f := range parsed.Files {
		files[f.Name] = string(f.Data)
	}
	return Write(t, scratch(t), files)
}

// Copy returns a copy of a folder that the test may change.
func Copy(t testing.TB, dir string) string {
	t.Helper()
	copied := scratch(t)
	Must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// scratch resolves the temporary folder, which is a symbolic link on some systems.
func scratch(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	return dir
}
