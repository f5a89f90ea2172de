package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

func usingRegistry(r *modulestest.Registry, fetch bool) Options {
	return Options{Options: config.Options{Machine: workspace.NewMachine(r.Environ), Modules: modules.New(modules.Options{Environ: r.Environ, Fetch: fetch})}}
}

// bucketRegistry has a module whose id waits for its policy in 2.0.0 alone. It calls a folder of its own, which calls another package.
func bucketRegistry(t *testing.T) *modulestest.Registry {
	r := modulestest.New(t)
	for version, id := range map[string]string{"1.0.0": `"name"`, "2.0.0": "var.policy"} {
		r.Publish("acme/bucket/aws", version, modulestest.Files{
			"main.tf":       "variable \"policy\" {}\noutput \"id\" { value = " + id + " }\n" + calling("inner", "./inner"),
			"inner/main.tf": calling("key", "acme/key/aws"),
		})
	}
	r.Publish("acme/key/aws", "3.0.0", modulestest.Files{"main.tf": waits("key")})
	return r
}

func callingBucket(version string) string {
	return "module \"b\" {\n  source  = \"acme/bucket/aws\"\n  version = \"" + version + "\"\n  policy  = module.b.id\n}\n"
}

func origins(root *result.Root) (lines []string) {
	for _, m := range root.Modules {
		line := m.Address + " " + m.Source + " " + m.Origin
		if m.Version != "" {
			line += " " + m.Version
		}
		lines = append(lines, line)
	}
	return lines
}

func TestFetchedModulesAreRead(t *testing.T) {
	registry := bucketRegistry(t)
	dir := testkit.Folder(t, callingBucket("~> 2.0"))
	if root := solved(t.Context(), dir, usingRegistry(registry, false)); root.Verdict != result.Incomplete || !strings.Contains(fmt.Sprint(story.Gaps(root)), "--fetch") {
		t.Errorf("%s: %s", root.Verdict, story.Gaps(root))
	}
	for _, fetch := range []bool{true, false} {
		if asked := registry.Requests(); (len(asked) > 0) == fetch {
			t.Errorf("before a run with fetch=%t, the registry was asked %q", fetch, asked)
		}
		root := solved(t.Context(), dir, usingRegistry(registry, fetch))
		want := []string{"module.b acme/bucket/aws cache 2.0.0", "module.b.module.inner ./inner cache", "module.b.module.inner.module.key acme/key/aws cache 3.0.0"}
		if diff := cmp.Diff(want, origins(root)); diff != "" || root.Verdict != result.Cyclic {
			t.Fatal(root.Verdict, root.Diagnostics, diff)
		}
		at := root.Cycles[0].Members[0].Range
		if at.String() != "acme/bucket/aws 2.0.0, main.tf:2" || root.Sources.Call(at).String() != "main.tf:1" {
			t.Errorf("the output is at %s, called at %s", at, root.Sources.Call(at))
		}
		if text := asJSON(t, root); strings.Contains(text, modules.PackagesFolder) {
			t.Errorf("a path in the cache is shown: %s", text)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 || len(registry.Requests()) > 0 {
		t.Errorf("the root holds %v, or a run without --fetch made a request", left)
	}
}

func TestInstalledModulesComeFirstWhileTheyFit(t *testing.T) {
	registry := bucketRegistry(t)
	const installed = "-- .terraform/modules/b/main.tf --\nvariable \"policy\" {}\noutput \"id\" { value = 1 }\n-- .terraform/modules/modules.json --\n" +
		`{"Modules": [{"Key": "b", "Source": "registry.terraform.io/acme/bucket/aws", "Version": "1.0.0", "Dir": ".terraform/modules/b"}]}`
	for version, want := range map[string]string{">= 1": "installed 1.0.0", ">= 2": "cache 2.0.0"} {
		root := open(testkit.Folder(t, callingBucket(version)+installed), usingRegistry(registry, true)).Part.(*result.Root)
		if got := origins(root)[0]; got != "module.b acme/bucket/aws "+want {
			t.Errorf("%s: %s", version, got)
		}
	}
}

func TestAFailedFetchLeavesJustItsCallsUnread(t *testing.T) {
	registry := bucketRegistry(t)
	registry.Publish("acme/gaps/aws", "1.0.0", modulestest.Files{"main.tf": calling("submodule", "./vendor/x")})
	private := "http://me:hunter2@" + registry.Listener.Addr().String() + "/x.zip?signature=hunter2"
	root := open(testkit.Folder(t, calling("x", "acme/none/aws")+calling("y", "acme/none/aws")+calling("z", private)+
		calling("s3", "s3::"+registry.URL+"/x.zip")+calling("gaps", "acme/gaps/aws")+calling("key", "acme/key/aws")), usingRegistry(registry, true)).Part.(*result.Root)
	if want := []string{"module.gaps.module.submodule", "module.s3", "module.x", "module.y", "module.z"}; root.Verdict != result.Incomplete || !slices.Equal(root.Unread, want) {
		t.Errorf("%s, unread %q", root.Verdict, root.Unread)
	}
	if len(root.Diagnostics) != 2 {
		t.Fatal(root.Diagnostics)
	}
	if d := root.Diagnostics[0]; d.Summary != "Cannot fetch module.x and module.y" || d.Range.String() != "main.tf:1" || !strings.Contains(d.Detail, "registry.terraform.io answered 404") {
		t.Error(d)
	}
	if text := asJSON(t, root); strings.Contains(text+root.Sources.Text(root.Diagnostics[1].Range), "hunter2") {
		t.Errorf("a credential is shown: %s\n%s", text, root.Sources.Text(root.Diagnostics[1].Range))
	}
}

func TestAFetchedModuleCannotCallOutOfItsPackage(t *testing.T) {
	registry := modulestest.New(t)
	registry.Publish("acme/out/aws", "1.0.0", modulestest.Files{"main.tf": calling("up", "../")})
	root := open(testkit.Folder(t, calling("m", "acme/out/aws")), usingRegistry(registry, true)).Part.(*result.Root)
	if root.Verdict != result.Failed || root.Diagnostics[0].Summary != "module.up points outside its package" {
		t.Error(root.Verdict, root.Diagnostics)
	}
}

func TestAFetchedModuleCannotCallALocalRepository(t *testing.T) {
	registry, private := modulestest.New(t), gittest.New(t)
	private.Commit(map[string]string{"main.tf": ""})
	local := calling("local", "git::file://"+filepath.ToSlash(private.Dir))
	registry.Publish("acme/out/aws", "1.0.0", modulestest.Files{"main.tf": local})
	root := open(testkit.Folder(t, local+calling("m", "acme/out/aws")), usingRegistry(registry, true)).Part.(*result.Root)
	if len(root.Unread) != 1 || root.Unread[0] != "module.m.module.local" {
		t.Error(root.Unread, root.Diagnostics)
	}
}

func TestTheBaseGetsItsOwnVersions(t *testing.T) {
	registry, repo := bucketRegistry(t), gittest.New(t)
	registry.Environ = append(registry.Environ, "TFKNOT_CACHE_DIR="+repo.Path("cache")) // as GitLab's caches must be
	t.Chdir(repo.Dir)
	for _, c := range []struct{ before, after, want string }{
		{"1.0.0", "2.0.0", ". cyclic, cycle new at main.tf:3"},
		{"2.0.0", "~> 2.0", ". cyclic, cycle existing"},
		{"2.0.0", "1.0.0", ". acyclic, fixed"},
	} {
		repo.Commit(map[string]string{"main.tf": callingBucket(c.before), ".gitignore": "cache"})
		repo.Write(map[string]string{"main.tf": callingBucket(c.after)})
		base, err := FindBase(".", "HEAD")
		testkit.Must(t, err)
		report, err := reported(t.Context(), Selection{Dirs: []string{"."}, Recursive: true, Base: base}, usingRegistry(registry, true))
		testkit.Must(t, err)
		if diff := cmp.Diff([]string{c.want}, outline(report)); diff != "" {
			t.Errorf("%s to %s: %s", c.before, c.after, diff)
		}
	}
}
