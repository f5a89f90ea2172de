package config

import (
	"path/filepath"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

// valueCase is a root, of which the archive's comment is main.tf, and what its local.it is worth.
type valueCase struct {
	name, archive string
	environ       []string
	vars          []Var
	// want is JSON, "unknown" or "sensitive". complaint starts the only diagnostic, if there is one.
	want, complaint string
}

func (c valueCase) run(t *testing.T) {
	dir := testkit.Folder(t, c.archive)
	for i, v := range c.vars {
		if v.File != "" {
			c.vars[i].File = filepath.Join(dir, v.File)
		}
	}
	tree, err := Load(dir, Options{Machine: workspace.NewMachine(c.environ), Vars: c.vars})
	if err != nil {
		t.Fatal(err)
	}
	value, got := tree.Root.Value(tree.Root.Module.Block("local.it").Arg("it").Expr), "unknown"
	if text, err := (ctyjson.SimpleJSONValue{Value: value}).MarshalJSON(); err == nil {
		got = string(text)
	} else if value.ContainsMarked() {
		got = "sensitive"
	}
	if got != c.want {
		t.Errorf("the value is %s, want %s", got, c.want)
	}
	var complaints []string
	for _, d := range tree.Diagnostics {
		complaints = append(complaints, d.Summary+": "+d.Detail)
	}
	if all := strings.Join(complaints, "\n"); len(complaints) != min(len(c.complaint), 1) || !strings.HasPrefix(all, c.complaint) || strings.Contains(all, "CANARY") {
		t.Errorf("diagnostics %q, want %q", all, c.complaint)
	}
}

func withVariable(body string) string {
	return "variable \"v\" {\n" + body + "\n}\nlocals { it = var.v }\n"
}

// TestVariablePrecedence adds the sources of a value one at a time, weakest first.
func TestVariablePrecedence(t *testing.T) {
	c := valueCase{archive: withVariable(`default = "default"`) + "-- other.tfvars --\nv = \"other.tfvars\"\n"}
	file := func(name string) func() {
		text := `v = "` + name + `"`
		if strings.HasSuffix(name, ".json") {
			text = `{"v": "` + name + `"}`
		}
		return func() { c.archive += "-- " + name + " --\n" + text + "\n" }
	}
	for _, source := range []struct {
		want string
		add  func()
	}{
		{"default", func() { c.environ = []string{"TF_VAR_V=wrong case", "TF_VAR_undeclared=1"} }},
		{"environment", func() { c.environ = append(c.environ, "TF_VAR_v=environment") }},
		{"terraform.tfvars", file("terraform.tfvars")},
		{"terraform.tfvars.json", file("terraform.tfvars.json")},
		{"a.auto.tfvars", file("a.auto.tfvars")},
		{"b.auto.tfvars.json", file("b.auto.tfvars.json")},
		{"c.auto.tfvars", file("c.auto.tfvars")},
		{"first flag", func() { c.vars = append(c.vars, Var{Name: "v", Value: "first flag"}) }},
		{"other.tfvars", func() { c.vars = append(c.vars, Var{File: "other.tfvars"}) }},
		{"last flag", func() { c.vars = append(c.vars, Var{Name: "v", Value: "last flag"}) }},
	} {
		source.add()
		step := c
		step.want, step.vars = `"`+source.want+`"`, append([]Var{}, c.vars...)
		t.Run(source.want, step.run)
	}
}

func TestValues(t *testing.T) {
	flag := func(text string) []Var { return []Var{{Name: "v", Value: text}} }
	const file, refused = "-- terraform.tfvars --\n", ` gives "v" a value that the engine refuses`
	const child = "-- m/main.tf --\nvariable \"a\" {}\nvariable \"b\" { default = 2 }\noutput \"a\" { value = var.a }\noutput \"b\" { value = var.b }\n"
	call := func(args, it string) string {
		return "module \"m\" {\nsource = \"./m\"\n" + args + "\n}\nlocals { it = " + it + " }\n" + child
	}
	for _, c := range []valueCase{
		{name: "no value", archive: withVariable(""), want: "unknown"},
		{name: "text keeps its quotes", archive: withVariable("default = []"), vars: flag(`"a"`), want: `"\"a\""`},
		{name: "number", archive: withVariable("type = number"), vars: flag("03"), want: "3"},
		{name: "bool", archive: withVariable("type = bool"), vars: flag("1"), want: "true"},
		{name: "bad bool", archive: withVariable("type = bool"), vars: flag("True"), want: "unknown", complaint: "--var" + refused},
		{name: "any is parsed", archive: withVariable("type = any"), vars: flag(`["a"]`), want: `["a"]`},
		{name: "any needs quotes", archive: withVariable("type = any"), environ: []string{"TF_VAR_v=CANARY"}, want: "unknown", complaint: "TF_VAR_v" + refused},
		{name: "bad value replaced", archive: withVariable("type = bool"), environ: []string{"TF_VAR_v=no"}, vars: flag("false"), want: "false"},
		{name: "map replaced whole", archive: withVariable("default = { a = 1 }") + file + "v = { b = 2 }", want: `{"b":2}`},
		{name: "null beats the default", archive: withVariable("default = 1") + file + "v = null", want: "null"},
		{name: "not nullable", archive: withVariable("default = 1\nnullable = false") + file + "v = null", want: "1"},
		{name: "optional", archive: withVariable(`type = object({ a = optional(string, "x") })`) + file + "v = {}", want: `{"a":"x"}`},
		{name: "costly optional", archive: withVariable(`type = object({ a = optional(string, "x${1e10000000}") })`) + file + "v = {}", want: "unknown"},
		{name: "costly number", archive: withVariable("type = number"), vars: flag("1e100000000"), want: "unknown"},
		{name: "function in a file", archive: withVariable("default = 1") + file + `v = lower("CANARY")`, want: "unknown", complaint: "This file" + refused},
		{name: "JSON file has no templates", archive: withVariable("") + "-- terraform.tfvars.json --\n" + `{"v": "${a}"}`, want: `"${a}"`},
		{name: "broken file hides the default", archive: withVariable("default = 1") + file + `v = "CANARY`, want: "unknown", complaint: "Invalid multi-line string"},
		{name: "undeclared in a file", archive: withVariable("default = 1") + file + `w = "CANARY"`, want: "1", complaint: `The root declares no variable "w"`},
		{name: "undeclared flag", archive: withVariable("default = 1"), vars: []Var{{Name: "w"}}, want: "1", complaint: `--var sets "w"`},
		{name: "sensitive", archive: withVariable("sensitive = true"), vars: flag("a"), want: "sensitive"},
		{name: "sensitive by override", archive: withVariable("default = 1") + "-- override.tf --\nvariable \"v\" { sensitive = true }", want: "sensitive"},
		{name: "loop", archive: "locals {\nit = local.other\nother = local.it\n}\n", want: "unknown"},
		{name: "through a module", archive: call("a = 1", "[module.m.a, module.m.b]"), want: "[1,2]"},
		{name: "a call feeds itself", archive: call("a = module.m.b", "module.m.a"), want: "2"},
		{name: "beside a secret", archive: call("a = { open = 1, shut = sensitive(2) }", "module.m.a.open"), want: "1"},
		{name: "secret through a module", archive: call("a = { shut = sensitive(2) }", "module.m.a.shut"), want: "sensitive"},
	} {
		t.Run(c.name, c.run)
	}
}
