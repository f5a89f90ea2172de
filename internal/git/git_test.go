package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-shellwords"

	"github.com/tfknot/tfknot/internal/git/gittest"
)

func TestExport(t *testing.T) {
	library := gittest.New(t)
	library.Commit(map[string]string{"lib.tf": "old lib"})
	r := gittest.New(t)
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.Dir, "vendor")
	r.Write(map[string]string{"a b/é.tf": "old\r\n", "empty.tf": "", "common/text": "linked", "README.md": "left out"})
	if err := os.Symlink("../common/text", r.Path("a b/link.tf")); err != nil {
		t.Skip("cannot make symbolic links:", err)
	}
	base := r.Commit(nil)
	r.Commit(map[string]string{"a b/é.tf": "new", "added.tf": "new"})
	r.Write(map[string]string{"vendor/lib.tf": "new lib", "empty.tf": "unsaved"})
	index, _ := os.ReadFile(r.Path(".git/index"))

	repo, err := Open(r.Path("a b"))
	if err != nil {
		t.Fatal(err)
	}
	dest := t.TempDir()
	if err := repo.Export(base, dest, func(name string) bool { return strings.HasSuffix(name, ".tf") }); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dest), ".", func(name string, _ fs.DirEntry, _ error) error {
		if text, err := os.ReadFile(filepath.Join(dest, name)); err == nil {
			got[name] = string(text)
		}
		return nil
	})
	want := map[string]string{"a b/é.tf": "old\r\n", "a b/link.tf": "linked", "common/text": "linked", "empty.tf": "", "vendor/lib.tf": "old lib"}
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
