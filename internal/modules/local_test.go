//go:build unix

package modules

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

func TestALocalRepositoryIsRefusedEvenFromTheCache(t *testing.T) {
	s, repo := newSite(t), gittest.New(t)
	repo.Commit(files{"main.tf": "local"})
	source := "git::file://" + repo.Dir
	s.gives(true, source, "", "local")
	for _, fetch := range []bool{true, false} {
		if _, err := s.store(fetch).Find(Request{Source: source, Fetched: true})(); !errors.Is(err, errLocalFromFetched) {
			t.Errorf("a fetched module got %v", err)
		}
	}
	s.allows = func(path string) bool { return path != repo.Dir }
	for _, source := range []string{source, source + "/x/..", source + "/x/%2e%2e"} {
		s.fails(source, "", errLocalWithheld.Error())
	}
}

func TestAnAllowedRepositoryCannotLeadToAnother(t *testing.T) {
	s, own, private := newSite(t), gittest.New(t), gittest.New(t)
	own.Commit(files{"main.tf": "own"})
	commit := private.Commit(files{"main.tf": "private"})
	s.allows = func(path string) bool { return workspace.Within(own.Dir, path) }
	s.gives(true, "git::file://"+own.Dir, "", "own")

	objects := private.Path(".git/objects")
	for _, bare := range []string{"alternate", "common", "linked"} {
		own.Write(files{bare + "/HEAD": "ref: refs/heads/x\n", bare + "/refs/heads/x": commit + "\n"})
	}
	own.Write(files{
		"alternate/objects/info/alternates": objects + "\n", "common/commondir": private.Path(".git") + "\n",
		"pointer": "gitdir: " + private.Path(".git") + "\n", "near/empty": "",
	})
	testkit.Must(t, os.Symlink(objects, own.Path("linked/objects")))
	testkit.Must(t, os.Symlink(private.Dir, own.Path("near.git")))
	for _, name := range []string{"alternate", "common", "linked", "pointer"} {
		s.fails("git::file://"+filepath.Join(own.Dir, name), "", errLocalBorrows.Error())
	}
	s.fails("git::file://"+own.Path("near"), "", "does not appear to be a git repository")
}
