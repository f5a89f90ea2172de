package tui

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestAFileThatStaysEmptyOrGoneIsASave(t *testing.T) {
	for name, change := range map[string]func(string) error{"gone": os.Remove, "empty": func(file string) error { return os.Truncate(file, 0) }} {
		dir := configuration(t, "locals {}\n")
		w := newWatcher(t.Context(), dir, nil)
		testkit.Must(t, w.broken)
		testkit.Must(t, change(filepath.Join(dir, "main.tf")))
		if _, reloads := w.next()().(event); !reloads {
			t.Errorf("no reload for a file that is %s", name)
		}
	}
}

func TestAFileOfWholeBuffersMayBeHalfWritten(t *testing.T) {
	file := filepath.Join(configuration(t, "locals {}\n"), "main.tf")
	for size, want := range map[int64]bool{0: false, 10: true, 8192: false, 8200: true} {
		if testkit.Must(t, os.Truncate(file, size)); looksSaved(file) != want {
			t.Errorf("a file of %d bytes looks saved: %t", size, !want)
		}
	}
}
