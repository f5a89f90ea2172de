package git

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-shellwords"

	"github.com/tfknot/tfknot/internal/git/gittest"
)

func TestDisk(t *testing.T) {
	library := gittest.New(t)
	library.Commit(map[string]string{"lib.tf": "old lib"})
	r := gittest.New(t)
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.Dir, "vendor")
	r.Write(map[string]string{"a b/é.tf": "old\r\n", "empty.tf": "", "common/text": "linked"})
	if err := os.Symlink("../common/text", r.Path("a b/link.tf")); err != nil {
		t.Skip("cannot make symbolic links:", err)
	}
	base := r.Commit(nil)
	r.Commit(map[string]string{"a b/é.tf": "new", "added.tf": "new"})
	r.Write(map[string]string{"vendor/lib.tf": "new lib", "empty.tf": "unsaved", "own.tfvars": "untracked", "draft.txt": "", ".git/info/exclude": "*.tfvars\nadded.tf"})
	index, _ := os.ReadFile(r.Path(".git/index"))

	repo, err := Open(r.Path("a b"))
	if err != nil {
		t.Fatal(err)
	}
	disk, err := repo.Disk(base, Rules{Keeps: func(_ string, ignored bool) bool { return ignored }})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, dir := range []string{".", "a b", "vendor"} {
		entries, _ := disk.ReadDir(r.Path(dir))
		for _, e := range entries {
			if text, err := disk.ReadFile(r.Path(dir + "/" + e.Name())); err == nil && e.Name()[0] != '.' {
				got[path.Join(dir, e.Name())] = string(text)
			}
		}
	}
	if resolved, _ := disk.Resolve(r.Path("a b/link.tf")); resolved != r.Path("common/text") || disk.Close() != nil {
		t.Errorf("the link leads to %q", resolved)
	}
	want := map[string]string{"a b/é.tf": "old\r\n", "a b/link.tf": "linked", "empty.tf": "", "vendor/lib.tf": "old lib", "own.tfvars": "untracked"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if after, _ := os.ReadFile(r.Path(".git/index")); string(after) != string(index) {
		t.Error("the index changed")
	}
}

func TestTheFetchCommandWorks(t *testing.T) {
	origin := gittest.New(t)
	first := origin.Commit(map[string]string{"main.tf": "1"})
	origin.Commit(map[string]string{"main.tf": "2"})
	origin.Git("checkout", "--quiet", "-b", "topic")
	origin.Commit(map[string]string{"main.tf": "3"})

	for _, c := range []struct{ clone, ref string }{
		{"--depth=1", "origin/main"},
		{"--depth=1", "main"},
		{"--depth=1", "origin/main~1"},
		{"--depth=1", "HEAD^1"},
		{"--depth=1", first},
		{"--depth=1", first[:10]},
		{"--single-branch", "origin/main"},
	} {
		clone := origin.Clone(c.clone)
		repo := Repo{Top: clone.Dir}
		_, err := repo.Resolve(c.ref)
		if err == nil {
			t.Fatalf("%v resolves before the fetch", c)
		}
		_, command, _ := strings.Cut(err.Error(), "\n  git ")
		words, _ := shellwords.Parse(command)
		clone.Git(words...)
		if _, err := repo.Resolve(c.ref); err != nil {
			t.Errorf("%v: after git %s: %v", c, command, err)
		}
	}
}

func TestOpenOutsideARepository(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	if repo, err := Open(dir); err == nil {
		t.Errorf("found %s", repo.Top)
	}
}
