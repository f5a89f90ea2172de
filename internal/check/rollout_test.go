package check_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

var estates = flag.Int("estates", 4, "how many random estates to edit")

// A model is an estate as its generator knows it. No HCL is read to say what a root is made from.
type model struct {
	*rand.Rand
	// files has the text of each, in which @ stands for its number. One whose number is 0 is not there.
	files   map[string]string
	numbers map[string]int
	// optional are the files that may come and go.
	optional []string
	roots    []modelRoot
}

type modelRoot struct {
	dir string
	// reads are the files that it is made from, and feeds those of them that its output "value" is made from.
	reads, feeds []string
	// takes is the root whose "value" goes into its own, or -1.
	takes int
}

func (m *model) file(name, text string) string {
	if m.files[name] == "" {
		m.files[name], m.numbers[name] = text, 1
	}
	return name
}

func (m *model) maybe(name, text string) string {
	if m.files[name] == "" {
		m.files[name], m.numbers[name], m.optional = text, m.IntN(2), append(m.optional, name)
	}
	return name
}

// code writes a module whose output "value" is made from a random choice of files, and returns those and its others.
func (m *model) code(dir, given string, depth int) (feeds, others []string) {
	up := strings.Repeat("../", strings.Count(dir, "/")+1)
	values, blocks := []string{"local.keys.used", given}, "locals { keys = { used = [@, var.size], fixed = 0 } }\n"
	for _, kind := range m.Perm(8)[:3] {
		switch kind {
		case 0:
			values, feeds = append(values, `templatefile("${path.module}/t/a.tpl", {})`), append(feeds, m.file(dir+"/t/a.tpl", "@"))
		case 1:
			values, feeds = append(values, `filemd5("${path.module}/`+up+`data/shared.json")`), append(feeds, m.file("data/shared.json", "@"))
		case 2:
			values = append(values, `[for f in fileset(path.module, "set/*.json") : file("${path.module}/${f}")]`)
			feeds = append(feeds, m.file(dir+"/set/a.json", "@"), m.maybe(dir+"/set/b.json", "@"))
		case 3:
			blocks += `data "archive_file" "zip" { source_dir = "${path.module}/` + up + `apps/one" }` + "\n"
			values, feeds = append(values, "data.archive_file.zip.output_md5"), append(feeds, m.file("apps/one/src/main.py", "@"), m.maybe("apps/one/README.md", "@"))
		case 4:
			values, feeds = append(values, `file("${path.module}/`+up+`data/${terraform.workspace}.yaml")`), append(feeds, m.file("data/default.yaml", "@"))
		case 5:
			values = append(values, "local.extra")
			feeds = append(feeds, m.file(dir+"/locals.tf.json", `{"locals": {"extra": @}}`), m.maybe(dir+"/override.tf", "locals {\n  extra = -@\n}"))
			// The override hides the other, so that one feeds the output only at times.
			others, feeds = append(others, feeds[len(feeds)-2]), slices.Delete(feeds, len(feeds)-2, len(feeds)-1)
		default:
			if depth < 2 {
				child := fmt.Sprint("modules/m", len(m.files))
				m.file(child+"/aside.tf", `resource "terraform_data" "aside" { input = @ }`)
				more, aside := m.code(child, "0", depth+1)
				blocks += fmt.Sprintf("module \"c%d\" { source = %q }\n", kind, up+child)
				values, feeds, others = append(values, fmt.Sprintf("module.c%d.value", kind)), append(feeds, more...), append(others, aside...)
			}
		}
	}
	main := m.file(dir+"/main.tf", blocks+"variable \"given\" { default = 0 }\nvariable \"size\" { default = 0 }\noutput \"fixed\" { value = local.keys.fixed }\n"+
		"resource \"terraform_data\" \"main\" { input = ["+strings.Join(values, ", ")+"] }\noutput \"value\" { value = terraform_data.main.output }")
	return append(feeds, main), append(others, m.maybe(dir+"/aside.tf", `resource "terraform_data" "aside" { input = @ }`))
}

func (m *model) addRoot(i int) {
	r := modelRoot{dir: fmt.Sprintf("live/e%d/r%d", m.IntN(2), i), takes: m.IntN(i+1) - 1}
	output, from := "value", r.takes
	if m.IntN(3) == 0 {
		output, r.takes = "fixed", -1
	}
	given, reader := "var.given", ""
	isUnit := m.IntN(2) == 0
	if from >= 0 && isUnit && m.files[m.roots[from].dir+"/terragrunt.hcl"] != "" {
		reader = fmt.Sprintf("dependency \"d\" { config_path = %q }\n", "../../../"+m.roots[from].dir)
	} else if from >= 0 {
		given = "var.given, data.terraform_remote_state.s.outputs." + output
	}
	code := r.dir
	if isUnit && m.IntN(2) == 0 {
		code = fmt.Sprint("modules/source", i)
	}
	r.feeds, r.reads = m.code(code, given, 0)
	if from >= 0 && reader == "" {
		r.reads = append(r.reads, m.file(code+"/state.tf", fmt.Sprintf(
			"# @\ndata \"terraform_remote_state\" \"s\" {\n  backend = \"s3\"\n  config = { bucket = \"b\", key = %q }\n}", m.roots[from].dir)))
	}
	r.reads = append(r.reads, m.maybe(r.dir+"/.terraform.lock.hcl", `provider "example.com/a/b" { version = "1.@.0" }`),
		m.file(r.dir+"/backend.tf", fmt.Sprintf("# @\nterraform {\n  backend \"s3\" {\n    bucket = \"b\"\n    key = %q\n  }\n}", r.dir)))
	switch {
	case isUnit:
		taken := "0"
		if reader != "" {
			taken = "dependency.d.outputs." + output
		}
		r.feeds = append(r.feeds,
			m.file(r.dir+"/terragrunt.hcl", reader+fmt.Sprintf("include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"+
				"terraform { source = %q }\ninputs = { given = [@, %s] }", "../../../"+code, taken)),
			m.file("live/root.hcl", "locals { env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\")) }\n"+
				"inputs = { size = [@, local.env.locals.n, sops_decrypt_file(\"${get_parent_terragrunt_dir()}/../secrets/all.yaml\")] }"),
			m.file("secrets/all.yaml", "@"), m.maybe(path.Dir(r.dir)+"/env.hcl", "locals { n = -@ }"))
		m.file("live/env.hcl", "locals { n = @ }")
	case m.IntN(2) == 0:
		r.feeds = append(r.feeds, m.maybe(r.dir+"/a.auto.tfvars", "size = @"))
	default:
		r.feeds = append(r.feeds, m.maybe(fmt.Sprintf("variables/%s.tfvars", []string{"prod", path.Base(r.dir)}[m.IntN(2)]), "size = @"))
	}
	m.roots = append(m.roots, r)
}

// states returns for each root the text of all that it is made from and takes from others.
func (m *model) states() map[string]string {
	states, values := map[string]string{}, make([]string, len(m.roots))
	numbers := func(files []string) (text string) {
		for _, name := range files {
			if text += fmt.Sprint(m.numbers[name], " "); strings.HasSuffix(name, "/env.hcl") && m.numbers[name] == 0 {
				text += fmt.Sprint("above ", m.numbers["live/env.hcl"], " ")
			}
		}
		return text
	}
	for i, r := range m.roots {
		if values[i] = numbers(r.feeds); r.takes >= 0 {
			values[i] += values[r.takes]
		}
		states[r.dir] = values[i] + numbers(r.reads)
	}
	return states
}

func (m *model) write(t *testing.T, repo gittest.Repo, name string) {
	if m.numbers[name] == 0 {
		testkit.Must(t, os.RemoveAll(repo.Path(name)))
	} else {
		repo.Write(map[string]string{name: strings.ReplaceAll(m.files[name], "@", fmt.Sprint(m.numbers[name])) + "\n"})
	}
}

// toPlan returns the rollout of a repository's change, with the folders as the repository names them.
func toPlan(t *testing.T, repo gittest.Repo) (dirs []string, rollout *result.Rollout) {
	t.Helper()
	base, err := check.FindBase(repo.Dir, "HEAD")
	testkit.Must(t, err)
	rollout, err = check.Rollout(t.Context(), check.Selection{Dirs: []string{repo.Dir}, Recursive: true, Base: base}, check.Options{})
	testkit.Must(t, err)
	for _, root := range rollout.Roots {
		dirs = append(dirs, strings.TrimPrefix(root.Dir, filepath.ToSlash(repo.Dir)+"/"))
	}
	return dirs, rollout
}

func TestNoRootIsMissedAfterARandomEdit(t *testing.T) {
	const edits = 12
	needed, listed := 0, 0
	for seed := range uint64(*estates) {
		m := &model{Rand: rand.New(rand.NewPCG(seed, 1)), files: map[string]string{}, numbers: map[string]int{}}
		for i := range 4 + m.IntN(5) {
			m.addRoot(i)
		}
		repo, names := gittest.New(t), slices.Sorted(maps.Keys(m.files))
		for _, name := range names {
			m.write(t, repo, name)
		}
		repo.Commit(nil)
		before := m.states()
		for _, at := range m.Perm(len(names))[:edits] {
			name := names[at]
			was := m.numbers[name]
			if m.numbers[name]++; was > 0 && slices.Contains(m.optional, name) && m.IntN(2) == 0 {
				m.numbers[name] = 0
			}
			m.write(t, repo, name)
			got, _ := toPlan(t, repo)
			listed += len(got)
			after := m.states()
			for _, r := range m.roots {
				if after[r.dir] == before[r.dir] {
					continue
				}
				if needed++; !slices.Contains(got, r.dir) {
					t.Errorf("seed %d: after %s went from %d to %d, %s is not among %v", seed, name, was, m.numbers[name], r.dir, got)
				} else if r.takes >= 0 && slices.Index(got, m.roots[r.takes].dir) > slices.Index(got, r.dir) {
					t.Errorf("seed %d: %s comes before the root that it reads, in %v", seed, r.dir, got)
				}
			}
			m.numbers[name] = was
			m.write(t, repo, name)
		}
	}
	// Listing every root would miss none either.
	if t.Logf("%d roots listed, of which %d needed a plan", listed, needed); needed == 0 || 2*listed > 3*needed {
		t.Error("too many of them are needless")
	}
}

func TestAChangeToARootThatIsNotSelected(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(map[string]string{
		"module/main.tf": `output "id" { value = 1 }`,
		"net/main.tf":    "module \"m\" { source = \"../module\" }\noutput \"id\" { value = module.m.id }",
		"app/main.tf": "data \"terraform_remote_state\" \"net\" {\n  backend = \"local\"\n  config = { path = \"../net/terraform.tfstate\" }\n}\n" +
			"locals { id = data.terraform_remote_state.net.outputs.id }",
	})
	repo.Write(map[string]string{"module/main.tf": `output "id" { value = 2 }`})
	base, err := check.FindBase(repo.Dir, "HEAD")
	testkit.Must(t, err)
	for _, sel := range []check.Selection{
		{Dirs: []string{repo.Path("app")}, Base: base},
		{Dirs: []string{repo.Path("app")}, Base: base, Recursive: true},
		{Dirs: []string{repo.Dir}, Base: base, Recursive: true, Exclude: []string{"net"}},
	} {
		rollout, err := check.Rollout(t.Context(), sel, check.Options{})
		testkit.Must(t, err)
		if !slices.ContainsFunc(rollout.Roots, func(r result.Planned) bool { return path.Base(r.Dir) == "app" }) {
			t.Errorf("%+v misses the root that reads the other's state", sel)
		}
	}
}

func TestAChangeIsSeenThroughLinks(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(map[string]string{
		"a/main.tf": `variable "x" {}`, "a/prod.tfvars": "x = 1", "b/main.tf": `variable "x" {}`, "lib/util.py": "1", "shared/variables.tf": `variable "y" {}`,
		"c/main.tf": `data "archive_file" "z" { source_dir = "${path.module}/src" }`, "c/src/main.py": "1",
	})
	for link, target := range map[string]string{"b/prod.tfvars": "../a/prod.tfvars", "c/src/lib": "../../lib", "b/variables.tf": "../shared/variables.tf"} {
		if err := os.Symlink(filepath.FromSlash(target), repo.Path(link)); err != nil {
			t.Skip(err)
		}
	}
	repo.Commit(nil)
	repo.Write(map[string]string{"a/prod.tfvars": "x = 2", "lib/util.py": "2"})
	if got, rollout := toPlan(t, repo); !slices.Equal(got, []string{"a", "b", "c"}) || rollout.Total != 3 {
		t.Errorf("got %v of %d roots", got, rollout.Total)
	}
}

func TestRootsToPlan(t *testing.T) {
	const (
		code = "variable \"a\" { default = 0 }\nvariable \"b\" { default = 0 }\n" +
			"output \"a\" { value = var.a }\noutput \"b\" { value = var.b }\n"
		source = "terraform { source = \"../code\" }\n"
		state  = "data \"terraform_remote_state\" \"s\" {\n  backend = \"consul\"\n}\nlocals { x = data.terraform_remote_state.s.outputs.%s }\n"
	)
	reading := func(dir, inputs string) string {
		return source + "dependency \"d\" { config_path = \"../" + dir + "\" }\ninputs = { " + inputs + " }\n"
	}
	chain := map[string]string{
		"code/main.tf": code, "one/terragrunt.hcl": source + "inputs = { a = 1, b = 1 }\n",
		"two/terragrunt.hcl":     reading("one", "a = dependency.d.outputs.a, b = 1"),
		"takes-a/terragrunt.hcl": reading("two", "a = dependency.d.outputs.a"),
		"takes-b/terragrunt.hcl": reading("two", "a = dependency.d.outputs.b"),
		"waits/terragrunt.hcl":   reading("one", ""),
	}
	type files = map[string]string
	// keyed gives the keys of one object to two resources, and each of those to an output.
	keyed := func(object string) files {
		return files{
			"one/main.tf": "variable \"v\" { default = 0 }\nlocals { m = " + object + " }\n" +
				"resource \"terraform_data\" \"a\" { input = local.m.a }\noutput \"a\" { value = terraform_data.a.id }\n" +
				"resource \"terraform_data\" \"b\" { count = local.m.b }\noutput \"b\" { value = terraform_data.b[*].id }\n",
			"one/terragrunt.hcl": "", "one/n.txt": "1", "code/main.tf": code,
			"a/terragrunt.hcl": reading("one", "a = dependency.d.outputs.a"), "b/terragrunt.hcl": reading("one", "a = dependency.d.outputs.b"),
		}
	}
	const backend = "terraform {\n  backend \"s3\" {}\n}"
	// zipping has a root that hands a path to a provider, and perhaps one more file with its text.
	zipping := func(path string, more ...string) files {
		all := files{"one/main.tf": code + `data "archive_file" "z" { source_dir = ` + path + " }", "src/prod.yaml": "a: 1", "src/dev.yaml": "a: 1"}
		if len(more) > 0 {
			all[more[0]] = more[1]
		}
		return all
	}
	edit := files{"src/prod.yaml": "a: 2"}
	edited := func(object string) files { return files{"one/main.tf": keyed(object)["one/main.tf"]} }
	for _, c := range []struct {
		name         string
		base, change files
		// want has each root with its wave, and a ? if it is assumed. An empty text in change deletes its file.
		want string
	}{
		{"an input is followed by name", chain, files{"one/terragrunt.hcl": source + "inputs = { a = 2, b = 1 }\n"}, "1 one, 2 two, 3 takes-a"},
		{"an output that nobody takes", chain, files{"one/terragrunt.hcl": source + "inputs = { a = 1, b = 2 }\n"}, "1 one"},
		{"a known input beside an unknown one", chain, files{"two/terragrunt.hcl": reading("one", "a = dependency.d.outputs.a, b = 2")}, "1 two, 2 takes-b"},
		{"one unknown value for another", chain, files{"two/terragrunt.hcl": reading("one", "a = dependency.d.outputs.b, b = 1")}, "1 two, 2 takes-a"},
		{"a comment reaches nothing", chain, files{"one/terragrunt.hcl": "# note\n" + chain["one/terragrunt.hcl"]}, "1 one"},
		{"order through a root that is not listed", chain, files{"one/x.tf": "locals {}", "takes-a/x.tf": "locals {}"}, "1 one, 2 takes-a"},
		{"one key of a local", keyed("{ a = 1, b = 1 }"), edited("{ a = 2, b = 1 }"), "1 one, 2 a"},
		{"a key that is a count", keyed("{ a = 1, b = 1 }"), edited("{ a = 1, b = 0 }"), "1 one, 2 b"},
		{"a key that only the default hides", keyed("{ a = var.v == 0 ? 0 : 1, b = 1 }"), edited("{ a = var.v == 0 ? 0 : 2, b = 1 }"), "1 one, 2 a"},
		{"a variable in one key", keyed("{ a = 1, b = var.v }"), files{"one/terraform.tfvars": "v = 1"}, "1 one, 2 b"},
		{"a file in one key", keyed(`{ a = file("n.txt"), b = 1 }`), files{"one/n.txt": "2"}, "1 one, 2 a, 2 b"},
		{"documents", chain, files{"one/README.md": "text", "ci.yml": "text"}, ""},
		{"a file that nothing names", chain, files{"waits/run.sh": "text"}, "1 waits?, gap"},
		{"a deleted root", chain, files{"two/terragrunt.hcl": ""}, "1 takes-a, 1 takes-b, 1 deleted"},
		{"a new root", chain, files{"new/main.tf": code}, "1 new"},
		{
			"a cycle", files{"code/main.tf": code, "one/terragrunt.hcl": reading("two", "a = dependency.d.outputs.b"), "two/terragrunt.hcl": reading("one", "")},
			files{"code/more.tf": "locals {}"}, "1 one, 1 two, cycle",
		},
		{
			"a state that matches no root", files{"one/main.tf": code, "a/main.tf": fmt.Sprintf(state, "a"), "b/main.tf": fmt.Sprintf(state, "b")},
			files{"one/terraform.tfvars": "a = 1"}, "1 one, 2 a?, gap",
		},
		{
			"an unknown dependency", files{"one/main.tf": code, "two/main.tf": code, "two/terragrunt.hcl": `dependency "d" { config_path = run_cmd("where") }`},
			files{"one/terraform.tfvars": "a = 1"}, "1 one, 2 two?, gap",
		},
		{
			"a variable file for several roots", files{"one/main.tf": code, "two/main.tf": `variable "a" {}`, "three/main.tf": `variable "b" {}`, "prod.tfvars": "a = 1\nb = 1"},
			files{"prod.tfvars": "a = 2\nb = 1"}, "1 one?, 1 two?, gap",
		},
		{
			"a variable file with a root's name", files{"one/main.tf": code, "two/main.tf": `variable "a" {}`, "vars/one.tfvars": "a = 1\nb = 1"},
			files{"vars/one.tfvars": "a = 2\nb = 1"}, "1 one, gap",
		},
		{
			"a variable file in a root", files{"one/main.tf": code, "two/main.tf": code, "one/env/prod.tfvars": "a = 1"},
			files{"one/env/prod.tfvars": "a = 2"}, "1 one",
		},
		{
			"code that a script copies", files{"shared/main.tf": "locals { x = 1 }", "one/main.tf": `output "x" { value = local.x }`, "two/main.tf": code},
			files{"shared/main.tf": "locals { x = 2 }"}, "1 one?, gap",
		},
		{
			"a shared folder that had a resource",
			files{"shared/main.tf": "locals { x = 1 }\nresource \"terraform_data\" \"a\" {}", "one/main.tf": `output "x" { value = local.x }`},
			files{"shared/main.tf": "locals { x = 1 }"}, "1 one?, 1 shared, gap",
		},
		{
			"a unit's folder over a module of its source",
			files{"code/main.tf": `module "m" { source = "./m" }`, "code/m/main.tf": code, "one/terragrunt.hcl": source, "one/m/more.tf": "locals {}"},
			files{"one/m/more.tf": "locals { a = 1 }"}, "1 one",
		},
		{
			"a root that a test calls", files{"one/main.tf": backend, "test/main.tf": `module "m" { source = "../one" }`},
			files{"one/more.tf": code}, "1 one, 1 test",
		},
		{"a folder in a variable file", zipping("var.a", "one/terraform.tfvars", `a = "../src"`), edit, "1 one"},
		{"a folder in a variable file for a command line", zipping("var.a", "one/env/prod.tfvars", `a = "../src"`), edit, "1 one"},
		{"a folder in inputs", zipping("var.a", "one/terragrunt.hcl", `inputs = { a = "${get_repo_root()}/src" }`), edit, "1 one"},
		{"another folder in inputs", zipping("var.a", "one/terragrunt.hcl", `inputs = { a = "${get_repo_root()}/lib" }`), edit, ""},
		{"a folder above", zipping(`".."`), edit, "1 one"},
		{"a folder above abspath", zipping(`"${abspath(path.root)}/../src"`), edit, "1 one?, gap"},
		{"a folder by format", zipping(`format("%s/../src", path.root)`), edit, "1 one?, gap"},
		{"a folder by dirname", zipping(`"${dirname(path.cwd)}/src"`), edit, "1 one?, gap"},
		{"a name that rests on a default", zipping(`file("../src/${var.a}.yaml")`), edit, "1 one?"},
		{"a name that is given", zipping(`file("../src/${var.a}.yaml")`, "one/terraform.tfvars", `a = "dev"`), edit, ""},
		{"a name from the environment", zipping("0", "one/terragrunt.hcl", `inputs = yamldecode(file("../src/${get_env("STAGE_OF_TEST", "dev")}.yaml"))`), edit, "1 one?"},
		{"a whole name in another root", zipping(`file("${terraform.workspace}/prod.yaml")`, "src/main.tf", code), edit, "1 one?, 1 src?, gap"},
		{
			"a backend's settings in a variable file", files{"one/main.tf": backend, "env/backend.tfvars": `bucket = "a"`},
			files{"env/backend.tfvars": `bucket = "b"`}, "1 one?, gap",
		},
		{
			"a moved block", files{"one/main.tf": `resource "terraform_data" "a" {}`},
			files{"one/moved.tf": "moved {\n  from = terraform_data.b\n  to = terraform_data.a\n}"}, "1 one",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			repo := gittest.New(t)
			repo.Commit(c.base)
			repo.Write(c.change)
			for name, text := range c.change {
				if text == "" {
					testkit.Must(t, os.Remove(repo.Path(name)))
				}
			}
			dirs, rollout := toPlan(t, repo)
			var got []string
			for i, root := range rollout.Roots {
				got = append(got, fmt.Sprint(root.Wave, " ", dirs[i], map[bool]string{true: "?"}[root.Assumed]))
			}
			if len(rollout.Deleted) > 0 {
				got = append(got, fmt.Sprint(len(rollout.Deleted), " deleted"))
			}
			if len(rollout.Cycles) > 0 {
				got = append(got, "cycle")
			}
			if len(rollout.Gaps) > 0 {
				got = append(got, "gap")
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", strings.Join(got, ", "), c.want)
			}
		})
	}
}
