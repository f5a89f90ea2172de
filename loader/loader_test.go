package loader

import (
	"path/filepath"
	"testing"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestWhatIsNotUnderstoodIsUnread(t *testing.T) {
	loaded, err := Load(testkit.Folder(t, "gadget {}\ngadget {}\n"), Options{})
	testkit.Must(t, err)
	if len(loaded.Unread) != 1 || filepath.Base(loaded.Unread[0]) != "main.tf" {
		t.Errorf("unread: %q", loaded.Unread)
	}
}
