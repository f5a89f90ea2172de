package check

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

// choice is a path with what it may hold. "-> x" is a link.
type choice struct {
	path  string
	texts []string
}

// repositoryChoices has plain roots, modules, units and a stack, and the files that steer them.
func repositoryChoices() []choice {
	code := []string{waits("a>b", "b"), waits("a>b", "b>a"), waits("a>c", "c>a"), "resource {", "-> ../shared/code.txt"}
	switched := "variable \"m\" { default = \"m0\" }\nmodule \"m\" { source = \"../${var.m}\" }\n"
	values := []string{"m = \"m1\"\n", "m = \"linked\"\n", "m = \"gone\"\n"}
	lists := []string{"[../u0]\n", "[../u1]\n", "[../u2]\n", "-> ../shared/deps.yaml"}
	unit := []string{
		`dependencies { paths = try(yamldecode(file("deps.yaml")), []) }`,
		`dependencies { paths = fileexists("deps.yaml") ? ["../u0"] : ["../u1"] }`,
		`dependencies { paths = [for f in fileset("needs", "*") : "../${f}"] }`,
		`dependencies { paths = yamldecode(templatefile("../shared/deps.tpl", { n = 1 })) }`,
		`dependencies { paths = length(file("../shared/deps.yaml")) == 8 ? ["../u2"] : [] }`,
		`include { path = find_in_parent_folders("root.hcl") }`,
		`terraform { source = "../linked" }`,
	}
	stack := "unit \"x\" {\n  source = \"../u%d\"\n  path = \"x\"\n}\n"
	choices := []choice{
		{".gitattributes", []string{"*.yaml eol=crlf\n", "* text=auto eol=crlf\n", "*.tf text\n"}},
		{"root.hcl", unit[:2]},
		{"linked", []string{"-> m0", "-> m1", "-> gone"}},
		{"shared/code.txt", code[:3]},
		{"shared/deps.yaml", lists[:3]},
		{"shared/deps.tpl", []string{"[../u${n}]\n", "[../u${n + 1}]\n"}},
		{"stack/terragrunt.stack.hcl", []string{fmt.Sprintf(stack, 0), fmt.Sprintf(stack, 1)}},
	}
	for i := range 2 {
		root := fmt.Sprintf("r%d/", i)
		choices = append(choices, choice{fmt.Sprintf("m%d/main.tf", i), code}, choice{root + "main.tf", code},
			choice{root + "calls.tofu", []string{switched, calling("m", "../m0"), calling("m", "../linked")}},
			choice{root + "terraform.tfvars", values}, choice{root + "x.auto.tfvars", values})
	}
	for i := range 3 {
		dir := fmt.Sprintf("u%d/", i)
		choices = append(choices, choice{dir + "terragrunt.hcl", unit}, choice{dir + "main.tf", code}, choice{dir + "deps.yaml", lists},
			choice{dir + "needs/u0", []string{""}}, choice{dir + "needs/u2", []string{""}})
	}
	return choices
}

// shuffle gives a share of the paths new contents, or none.
func shuffle(t *testing.T, random *rand.Rand, share float64) {
	for _, c := range repositoryChoices() {
		if random.Float64() > share {
			continue
		}
		testkit.Must(t, os.RemoveAll(c.path))
		testkit.Must(t, os.MkdirAll(filepath.Dir(c.path), 0o755))
		text := c.texts[random.IntN(len(c.texts))]
		switch target, isLink := strings.CutPrefix(text, "-> "); {
		case random.IntN(5) == 0:
		case !isLink:
			testkit.Must(t, os.WriteFile(c.path, []byte(text), []os.FileMode{0o644, 0o755}[random.IntN(2)]))
		case os.Symlink(target, c.path) != nil:
			t.Skip("cannot make symbolic links")
		}
	}
}

// allThatIsSeen returns the report of a whole repository, and every file in it.
func allThatIsSeen(t *testing.T, top string, opts Options) string {
	analysis, err := Analyze(t.Context(), Request{Selection{Dirs: []string{"."}, Recursive: true}, opts, EachRoot})
	testkit.Must(t, err)
	var seen strings.Builder
	found := analysis.Report(t.Context(), func(*result.Common, *result.Cycle) bool { return false })
	testkit.Must(t, report.Write(&seen, report.JSON, found, report.Options{}))
	var list func(files *workspace.Snapshot, dir string)
	list = func(files *workspace.Snapshot, dir string) {
		entries, err := files.List(dir)
		testkit.Must(t, err)
		for _, e := range entries {
			if e.Name == ".git" {
				continue
			}
			text, err := files.Read(e.At)
			if fmt.Fprintf(&seen, "%s %s %q %t\n", e.At, e.Path, text, err == nil); e.IsDir {
				list(files, e.At)
			}
		}
	}
	list(opts.Cache.Files(), top)
	return seen.String()
}

func TestTheBaseIsReadAsItsCheckoutIs(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, repo := rand.New(rand.NewPCG(seed, 0)), gittest.New(t)
			t.Chdir(repo.Dir)
			shuffle(t, random, 1)
			commit := repo.Commit(map[string]string{"kept/main.tf": "", ".gitignore": "own.auto.tfvars\n"})
			repo.Git("clean", "-dfq")
			repo.Git("rm", "-rfq", ".")
			repo.Git("reset", "--hard", "--quiet")
			repo.Write(map[string]string{"kept/own.auto.tfvars": "undeclared = 1\n"})
			fresh := func() Options {
				machine := workspace.NewMachine(nil)
				if seed%2 == 0 {
					machine = machine.Guarded(workspace.Policy{Folders: []string{"."}})
				}
				return Options{Options: config.Options{Machine: machine, Cache: config.NewCache(machine)}}
			}
			want := allThatIsSeen(t, repo.Dir, fresh())

			shuffle(t, random, 0.3)
			testkit.Must(t, os.RemoveAll([]string{"m0", "r1", "u2", "shared", "u0/needs"}[random.IntN(5)]))
			repo.Commit(map[string]string{"added/main.tf": ""})
			shuffle(t, random, 0.1)
			repo.Git("add", "--all")
			shuffle(t, random, 0.2)

			base, err := FindBase(".", commit)
			testkit.Must(t, err)
			opts := fresh()
			s, err := base.open(opts)
			testkit.Must(t, err)
			got := allThatIsSeen(t, repo.Dir, s.options(opts))
			testkit.Must(t, s.close())
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
