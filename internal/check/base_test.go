package check

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestBase(t *testing.T) {
	type files = map[string]string
	const (
		manifest = `{"Modules": [{"Key": "m", "Source": "registry.terraform.io/acme/m/aws", "Version": "2.0.0", "Dir": ".terraform/modules/m"}]}`
		remote   = "module \"m\" {\n  source  = \"acme/m/aws\"\n  version = \"2.0.0\"\n}\n"
	)
	installed := files{".terraform/modules/modules.json": manifest, ".terraform/modules/m/main.tf": waits("a>b", "b>a")}
	for name, c := range map[string]struct {
		before, after files
		remove        string
		want          []string
	}{
		"closed by its first line": {files{"main.tf": waits("a", "b>c", "c>a")}, files{"main.tf": waits("a>b", "b>c", "c>a")}, "", []string{". cyclic, cycle new at main.tf:1"}},
		"closed by its last line":  {files{"main.tf": waits("a>b", "b>c", "c")}, files{"main.tf": waits("a>b", "b>c", "c>a")}, "", []string{". cyclic, cycle new at main.tf:3"}},
		"closed while the file is renamed": {
			files{"old.tf": waits("a>b", "b", "c>a")}, files{"new.tf": waits("a>b", "b>c", "c>a")}, "old.tf",
			[]string{". cyclic, cycle new at new.tf:2"},
		},
		"closed while line ends are converted": {
			files{"main.tf": waits("a>b", "b")}, files{"main.tf": strings.ReplaceAll(waits("z", "a>b", "b>a"), "\n", "\r\n")}, "",
			[]string{". cyclic, cycle new at main.tf:3"},
		},
		"moved":            {files{"old.tf": waits("a>b", "b>a")}, files{"new.tf": waits("z", "b>a", "a>b")}, "old.tf", []string{". cyclic, cycle existing"}},
		"grown":            {files{"main.tf": waits("a>b", "b>a")}, files{"main.tf": waits("a>b", "b>a,c", "c>a")}, "", []string{". cyclic, cycle existing"}},
		"one for another":  {files{"main.tf": waits("a>b", "b>a", "c")}, files{"main.tf": waits("a>c", "b", "c>a")}, "", []string{". cyclic, cycle new at main.tf:1, fixed"}},
		"fixed":            {files{"main.tf": waits("a>b", "b>a")}, files{"main.tf": waits("a>b", "b")}, "", []string{". acyclic, fixed"}},
		"hidden by a typo": {files{"main.tf": waits("a>b", "b>a")}, files{"main.tf": "resource {"}, "", []string{". error"}},
		"hidden in a module that is no longer read": {
			files{"main.tf": calling("m", "./m"), "m/main.tf": waits("a>b", "b>a")}, files{"main.tf": remote}, "m",
			[]string{". incomplete"},
		},
		"in a new root": {files{"a/main.tf": waits("a")}, files{"b/main.tf": waits("a>a")}, "", []string{"a acyclic", "b cyclic, cycle new at main.tf:1"}},
		"in a module that another root begins to call": {
			files{"a/main.tf": calling("m", "../m"), "b/main.tf": "", "m/main.tf": waits("a>b", "b>a")}, files{"b/main.tf": calling("m", "../m")}, "",
			[]string{"a cyclic, cycle existing told in b", "b cyclic, cycle new at main.tf:1 also in a"},
		},
		"in an installed module":     {files{"main.tf": remote}, installed, "", []string{". cyclic, cycle existing"}},
		"in a module's next version": {files{"main.tf": strings.Replace(remote, "2.0", "1.0", 1)}, with(installed, "main.tf", remote), "", []string{". cyclic, cycle new at main.tf:3"}},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			repo.Commit(c.before)
			repo.Write(c.after)
			t.Chdir(repo.Dir)
			if err := os.RemoveAll(c.remove); err != nil {
				t.Fatal(err)
			}
			base, err := FindBase(".", "HEAD")
			if err != nil {
				t.Fatal(err)
			}
			report, err := reported(t.Context(), Selection{Dirs: []string{"."}, Recursive: true, Base: base}, Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, outline(report)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestASparseCloneFetchesItsBaseInOneBatch(t *testing.T) {
	origin := gittest.New(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	before, after := map[string]string{}, map[string]string{"root0/main.tf": waits("a>b", "b>a")}
	for i := range 100 {
		before[fmt.Sprintf("root%d/main.tf", i)] = waits(fmt.Sprint("r", i))
	}
	for i := range 5 {
		name := fmt.Sprint("gone", i)
		before["root0/"+name+".tf"], before["modules/"+name+"/main.tf"] = calling(name, "../modules/"+name), waits(name+">"+name)
		after["root0/"+name+".tf"] = ""
	}
	origin.Commit(before)
	origin.Git("rm", "-r", "--quiet", "modules")
	origin.Commit(after)
	clone := origin.Clone("--filter=blob:none", "--sparse")
	clone.Git("sparse-checkout", "set", "root0")
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	t.Chdir(clone.Dir)

	base, err := FindBase(".", "HEAD^")
	testkit.Must(t, err)
	report, err := reported(t.Context(), Selection{Dirs: []string{"root0"}, Base: base}, Options{})
	testkit.Must(t, err)
	if root := report.Roots[0]; len(root.Fixed) != 5 || root.Cycles[0].Status != result.New {
		t.Errorf("got %v", outline(report))
	}
	if fetches := strings.Count(testkit.Read(t, trace), "built-in: git fetch"); fetches != 1 {
		t.Errorf("it took %d fetches", fetches)
	}
	if missing := strings.Count(clone.Git("rev-list", "--objects", "--missing=print", "HEAD"), "?"); missing != 99 {
		t.Errorf("%d files were left unfetched, and the other roots have 99", missing)
	}
}

func with(files map[string]string, name, text string) map[string]string {
	more := map[string]string{name: text}
	maps.Copy(more, files)
	return more
}
