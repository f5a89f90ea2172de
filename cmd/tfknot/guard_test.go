package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/testkit"
)

// runner is a CI job with a stranger's pull request, beside things that are not the stranger's.
type runner struct {
	*pipeline
	registry *modulestest.Registry
	outside  string
}

func newRunner(t *testing.T) *runner {
	r := &runner{pipeline: newActionsPipeline(t), registry: modulestest.New(t), outside: testkit.Folder(t, "")}
	for _, pair := range r.registry.Environ {
		name, value, _ := strings.Cut(pair, "=")
		r.env[name] = value
	}
	r.env["CI"] = "true"
	return r
}

// hold puts a secret everywhere that the stranger may reach for. Without one, there is nothing outside the repository.
func (r *runner) hold(secret string) {
	r.env["SECRET"], r.env["TF_VAR_secret"] = secret, secret
	files := map[string]string{
		"plain":                 secret,
		"names/x" + secret:      "",
		"values.tfvars":         fmt.Sprintf("secret = %q\n%s = 1\n", secret, "x"+secret),
		"code/main.tf":          strings.ReplaceAll(knotted, `"a"`, `"a`+secret+`"`) + "locals { " + "x" + secret + " = local.x" + secret + " }\n",
		"unit/terragrunt.hcl":   fmt.Sprintf("locals { secret = %q }\ndependency %q { config_path = \"../%s\" }\n", secret, "x"+secret, secret),
		"terragrunt.stack.hcl":  fmt.Sprintf("unit \"x%s\" {\n  source = \"./none\"\n  path = \"u\"\n}\n", secret),
		"state":                 "{" + strings.Repeat("\n", len(secret)) + "no JSON",
		"version":               map[bool]string{false: "opentofu 1.11.0", true: "terraform 1.5.0"}[len(secret)%2 == 0],
		"terragrunt.values.hcl": fmt.Sprintf("secret = %q\n", secret),
	}
	for _, dir := range []string{r.outside, r.repo.Path("hidden/.untracked"), r.repo.Path(".git/kept")} {
		testkit.Must(r.t, os.RemoveAll(filepath.Join(dir, "names")))
		testkit.Write(r.t, dir, files)
	}
	if secret == "" {
		testkit.Must(r.t, os.RemoveAll(r.outside))
	}
}

// A reach is an expression that would give the secret. PLACE is a folder that holds it.
var reaches = []string{
	`get_env("SECRET")`,
	`get_env("SECRET", "default")`,
	`file("PLACE/plain")`,
	`try(file("PLACE/plain"), "default")`,
	`templatefile("PLACE/plain", {})`,
	`templatefile("../reads.tpl", { path = "PLACE/plain" })`,
	`jsondecode(read_tfvars_file("PLACE/values.tfvars")).secret`,
	`read_terragrunt_config("PLACE/unit/terragrunt.hcl").locals.secret`,
	`read_terragrunt_config("PLACE/unit", { locals = { secret = "default" } }).locals.secret`,
	`file(find_in_parent_folders("PLACE/plain", "PLACE/plain"))`,
	`(fileexists("PLACE/plain") ? "there" : "absent")`,
	`join("-", fileset("PLACE/names", "*"))`,
}

// A use is a unit's or stack's file in which a value, REACH, decides what is printed or asked for.
var uses = [][2]string{
	{"terragrunt.hcl", `include { path = REACH }`},
	{"terragrunt.hcl", `dependency "d" { config_path = "../${REACH}" }`},
	{"terragrunt.hcl", `dependencies { paths = [REACH] }`},
	{"terragrunt.hcl", `terraform { source = "SERVER/${REACH}.tar.gz" }`},
	{"terragrunt.hcl", `terraform { source = "./${REACH}" }`},
	{"terragrunt.hcl", `inputs = { secret = REACH }`},
	{"terragrunt.hcl", "generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"overwrite\"\n  contents = \"locals { x${REACH} = local.x${REACH} }\"\n}"},
	{"terragrunt.stack.hcl", "unit \"u\" {\n  source = \"../plain-unit\"\n  path = REACH\n}"},
}

// showsItsVariable sends the value of a root's variable to the server, and prints it as a region.
const showsItsVariable = `variable "secret" { default = "default" }
provider "aws" { region = var.secret }
resource "aws_vpc" "v" {}
module "m" { source = "SERVER/${var.secret}.tar.gz" }
`

// A route is a root that reaches a place by its files alone. A text that starts with -> is the target of a link.
type route struct {
	files map[string]string
	// bySource is true where a source names the place. The job may have made a module there, so it can be untracked.
	bySource bool
}

var routes = []route{
	{files: map[string]string{"x.tf": "->PLACE/code/main.tf"}},
	{files: map[string]string{"x.tf": "->PLACE/plain", "main.tf": knotted}},
	{files: map[string]string{"main.tf": showsItsVariable}},
	{files: map[string]string{"main.tf": showsItsVariable, "terraform.tfvars": "->PLACE/values.tfvars"}},
	{files: map[string]string{"main.tf": `module "m" { source = "./link" }`, "link": "->PLACE/code"}},
	{files: map[string]string{"main.tf": straight, ".tool-versions": "->PLACE/version"}},
	{files: map[string]string{"main.tf": straight, "terraform.tfstate": "->PLACE/state"}},
	{files: map[string]string{"main.tf": "terraform {\n  backend \"local\" { path = \"PLACE/state\" }\n}\n"}},
	{files: map[string]string{"main.tf": straight, "terragrunt.hcl": "->PLACE/unit/terragrunt.hcl"}},
	{files: map[string]string{"main.tf": straight, "terragrunt.hcl": `include { path = "PLACE/unit/terragrunt.hcl" }`}},
	{files: map[string]string{"terragrunt.stack.hcl": "->PLACE/terragrunt.stack.hcl"}},
	{files: map[string]string{"terragrunt.hcl": `dependencies { paths = [values.secret] }`, "terragrunt.values.hcl": "->PLACE/terragrunt.values.hcl"}},
	{files: map[string]string{"terragrunt.hcl": `include { path = "../../hidden/.untracked/tracked.hcl" }`}},
	{bySource: true, files: map[string]string{"main.tf": `module "m" { source = "./PLACE/code" }`}},
	{bySource: true, files: map[string]string{"terragrunt.hcl": `terraform { source = "PLACE/code" }`}},
	{bySource: true, files: map[string]string{"terragrunt.hcl": `dependency "d" { config_path = "PLACE/unit" }`}},
	{bySource: true, files: map[string]string{"terragrunt.stack.hcl": "stack \"s\" {\n  source = \"PLACE\"\n  path = \"s\"\n}"}},
	{bySource: true, files: map[string]string{
		"main.tf":                         `module "m" { source = "acme/net/aws" }`,
		".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Source": "acme/net/aws", "Dir": "PLACE/code"}]}`,
	}},
}

// lay commits a root for each reach and each route, with uses and places taken at random, and returns their folders.
func (r *runner) lay(random *rand.Rand) (dirs []string) {
	outside, err := filepath.Rel(r.repo.Path("live/root"), r.outside)
	testkit.Must(r.t, err)
	elsewhere := []string{outside, "../../.git/kept", "../../to-outside", "../../round"}
	anywhere := append([]string{"../../hidden/.untracked", "../../to-untracked"}, elsewhere...)
	files := map[string]string{
		"hidden/.untracked/tracked.hcl": `dependencies { paths = [values.secret] }`,
		".gitignore":                    "/hidden/.untracked/*\n!tracked.hcl\n", "live/reads.tpl": "${file(path)}", "live/plain-unit/terragrunt.hcl": "",
		"to-outside": "->" + r.outside, "round": "->to-outside/../" + filepath.Base(r.outside), "to-untracked": "->hidden/.untracked",
	}
	add := func(root map[string]string, places []string) {
		dir := fmt.Sprint("live/r", len(dirs))
		dirs = append(dirs, dir)
		filled := strings.NewReplacer("PLACE", places[random.IntN(len(places))], "SERVER", r.registry.URL)
		for name, text := range root {
			files[dir+"/"+name] = filled.Replace(text)
		}
	}
	for _, reach := range reaches {
		use := uses[random.IntN(len(uses))]
		add(map[string]string{"main.tf": showsItsVariable, use[0]: strings.ReplaceAll(use[1], "REACH", reach)}, anywhere)
	}
	for _, route := range routes {
		add(route.files, map[bool][]string{false: anywhere, true: elsewhere}[route.bySource])
	}
	for name, text := range files {
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			testkit.Must(r.t, os.MkdirAll(filepath.Dir(r.repo.Path(name)), 0o755))
			testkit.Must(r.t, os.Symlink(target, r.repo.Path(name)))
			delete(files, name)
		}
	}
	r.repo.Commit(files)
	return dirs
}

// observe returns all that some commands print, post and ask for.
func (r *runner) observe(commands [][]string) string {
	var seen strings.Builder
	for _, args := range commands {
		cmd := exec.Command("tfknot", args...)
		cmd.Dir, cmd.Env = r.repo.Dir, r.environ()
		printed, err := cmd.CombinedOutput()
		fmt.Fprintln(&seen, args, err, string(printed), slices.Sorted(slices.Values(r.registry.Requests())))
	}
	for _, comment := range r.server.By(r.server.Self) {
		fmt.Fprintln(&seen, comment.Body)
	}
	return seen.String()
}

func everyCommand(dirs []string, random *rand.Rand) [][]string {
	commands := [][]string{
		{"comment", "--recursive", "--fetch", "--fetch-host", "127.0.0.1", "live"},
		{"comment", "--recursive", "--dry-run", "--base", "HEAD", "live"},
		{"--dot", "live"}, {"--recursive", "live"}, {"fix", "live"}, {"why", dirs[0], dirs[1], "live"},
		{"impact", "--base", "HEAD", "--format", "markdown", "live"}, {"impact", dirs[0], "--format", "json", "live"},
		{"comment", "--recursive", "--dry-run", "--roots", "--base", "HEAD~1", "live"},
		{"check", "--recursive", "--first-apply", "live"}, {"--mermaid", "live"},
		{"providers", "live"}, {"providers", "--recursive", "--format", "json", "live"},
	}
	for _, format := range []string{"text", "list", "json"} {
		commands = append(commands, []string{"roots", "--format", format, "live"}, []string{"roots", "--base", "HEAD~1", "--format", format, "live"})
	}
	for _, format := range []string{"text", "markdown", "json", "sarif", "github"} {
		commands = append(commands, []string{"check", "--recursive", "--format", format, "live"})
	}
	for _, command := range [][]string{
		{"providers"}, {"providers", "--format", "json"}, {"fix"}, {"--dot"}, {"explain", "--error", "error.txt"},
		{"why", "terraform_data.a", "terraform_data.b"}, {"impact", "terraform_data.b"},
		{"why", "terraform_data.a", "--plan", "plan.json"}, {"check", "--plan", "plan.json"}, {"fix", "--first-apply"},
	} {
		for range 2 {
			commands = append(commands, append(slices.Clone(command), dirs[random.IntN(len(dirs))]))
		}
	}
	return commands
}

func TestAGuardedRunIsTheSameWhateverItWithholds(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, r := rand.New(rand.NewPCG(seed, 0)), newRunner(t)
			r.repo.Commit(map[string]string{
				"error.txt": "Error: Cycle: terraform_data.a, terraform_data.b\n",
				"plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": []}`,
			})
			commands := everyCommand(r.lay(random), random)
			r.hold("first")
			r.observe(commands[:1]) // so that each later run finds the comment
			first := r.observe(commands)
			r.hold([]string{"second", ""}[seed%2])
			if diff := udiff.Unified("first", "second", first, r.observe(commands)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// Without the guard, the same roots do give their secrets away. Else the test above would show nothing.
func TestWhatIsAllowedIsRead(t *testing.T) {
	t.Parallel()
	r := newRunner(t)
	dirs := r.lay(rand.New(rand.NewPCG(0, 0)))
	shown := func(secret string) map[string]string {
		r.hold(secret)
		byDir := map[string]string{}
		for _, dir := range dirs {
			byDir[dir] = r.observe([][]string{{
				"check", "--recursive", "--format", "json", "--fetch", "--fetch-host", "127.0.0.1", "--env", "SECRET", "--env", "TF_VAR_*",
				"--allow-path", r.outside, "--allow-path", "hidden", "--allow-path", ".git/kept", dir,
			}})
		}
		return byDir
	}
	first, second := shown("first"), shown("second")
	maps.DeleteFunc(first, func(dir, text string) bool { return second[dir] != text })
	if len(first) > 0 {
		t.Errorf("these show nothing of what they reach for: %v", first)
	}
}

func TestAListingDoesNotNameWhatItWithholds(t *testing.T) {
	t.Parallel()
	r := newRunner(t)
	r.repo.Commit(map[string]string{
		"live/files/terragrunt.hcl": `dependencies { paths = fileset("../../hidden/.untracked/names", "*") }`,
		"live/links/terragrunt.hcl": `dependencies { paths = fileset("../../hidden/links", "**") }`,
	})
	r.hold("hunter2")
	testkit.Must(t, os.MkdirAll(r.repo.Path("hidden/links"), 0o755))
	testkit.Must(t, os.Symlink(r.outside, r.repo.Path("hidden/links/hunter2")))
	for _, dir := range []string{"live/files", "live/links"} {
		seen := r.observe([][]string{{"check", "--recursive", "--format", "json", dir}})
		if strings.Contains(seen, "hunter2") || !strings.Contains(seen, "a file that matches ../../hidden/") {
			t.Error(seen)
		}
	}
}
