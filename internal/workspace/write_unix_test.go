//go:build unix

package workspace

import (
	"os"
	"syscall"
	"testing"

	"github.com/pkg/xattr"

	"github.com/tfknot/tfknot/internal/testkit"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	_, set := threeChanges(t)
	if os.Chown(set[0].Path, 1234, 5678) != nil {
		t.Skip("only root may give a file away")
	}
	testkit.Must(t, set.Write(t.Context()))
	var stat syscall.Stat_t
	if testkit.Must(t, syscall.Stat(set[0].Path, &stat)); stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("the owner is %d:%d", stat.Uid, stat.Gid)
	}
}

func TestWriteKeepsExtendedAttributes(t *testing.T) {
	_, set := threeChanges(t)
	if !xattr.XATTR_SUPPORTED || xattr.Set(set[0].Path, "user.note", []byte("kept")) != nil {
		t.Skip("this file system has none")
	}
	testkit.Must(t, set.Write(t.Context()))
	if got, err := xattr.Get(set[0].Path, "user.note"); string(got) != "kept" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAJournalThatCameWithACheckoutIsNotBelieved(t *testing.T) {
	_, set := threeChanges(t)
	kill(t, set, firstRename)
	testkit.Must(t, os.Chmod(journalFolders()[0], 0o755))
	if found := HalfWrites(); len(found) > 0 {
		t.Errorf("found %v", found)
	}
}
