package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/testkit"
)

// schemaNames are those of the files in docs/schema.
var schemaNames = []string{"report", "providers", "providers-all", "why", "why-plan", "impact", "roots"}

func parseJSON(t *testing.T, text string) any {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return document
}

// closeSchema makes a schema refuse the fields and words that it does not list. The published ones allow them,
// for the sake of later releases.
func closeSchema(node any) {
	schema, _ := node.(map[string]any)
	for _, child := range schema {
		closeSchema(child)
	}
	if schema["properties"] != nil {
		schema["additionalProperties"] = false
	}
	if words := schema["examples"]; words != nil {
		schema["enum"] = words
	}
}

func closedSchema(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	for _, name := range schemaNames {
		document := parseJSON(t, testkit.Read(t, "../../docs/schema/"+name+".schema.json"))
		closeSchema(document)
		if err := compiler.AddResource(name+".schema.json", document); err != nil {
			t.Fatal(err)
		}
	}
	schema, err := compiler.Compile(name + ".schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// holdToSchema runs tfknot for JSON. Whatever it finds, it must print a document that the schema describes in full.
func holdToSchema(t *testing.T, schema *jsonschema.Schema, args ...string) {
	t.Helper()
	out, _ := exec.Command("tfknot", append(args, "--format=json")...).Output()
	if err := schema.Validate(parseJSON(t, string(out))); err != nil {
		t.Errorf("tfknot %.200s: %v", strings.Join(args, " "), err)
	}
}

func casesWith(t *testing.T, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob("../../testdata/cases/" + pattern)
	if len(files) == 0 {
		t.Fatalf("no case has %s", pattern)
	}
	return files
}

func TestEveryCaseFitsTheSchema(t *testing.T) {
	t.Parallel()
	schema := closedSchema(t, "report")
	dirs := []string{"no-such-folder"}
	for _, about := range casesWith(t, "*/*/ABOUT") {
		dirs = append(dirs, filepath.Dir(about))
	}
	for _, engine := range []string{"tofu", "terraform"} {
		holdToSchema(t, schema, append([]string{"check", "--engine", engine}, dirs...)...)
		for _, state := range casesWith(t, "apply/*/"+engine+".tfstate") {
			for flag, file := range map[string]string{"check --plan": "plan.json", "explain --error": "error.txt"} {
				if file = strings.TrimSuffix(state, "tfstate") + file; exists(file) {
					holdToSchema(t, schema, append(strings.Fields(flag), file, "--state", state, "--engine", engine, filepath.Dir(state))...)
				}
			}
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestProvidersFitTheirSchema(t *testing.T) {
	t.Parallel()
	schema := closedSchema(t, "providers")
	for _, expected := range casesWith(t, "providers/*/expect.json") {
		holdToSchema(t, schema, "providers", filepath.Dir(expected))
	}
	holdToSchema(t, closedSchema(t, "providers-all"), "providers", "../../testdata/cases/units/firewall-pair-cycle")
}

func TestWhyFitsItsSchema(t *testing.T) {
	schema := closedSchema(t, "why")
	holdToSchema(t, schema, "why", "module.app", "module.network", "../../examples/shop")
	holdToSchema(t, schema, "why", "provider.aws", "module.app", "../../examples/shop")
	const planned = "../../internal/check/testdata/deferred"
	for _, address := range []string{"module.app", "output.far", "terraform_data.follower", "null_resource.calm", "random_id.far.hex"} {
		holdToSchema(t, closedSchema(t, "why-plan"), "why", address, planned, "--plan", planned+"/tofu.plan.json")
	}
	holdToSchema(t, closedSchema(t, "report"), "check", planned, "--plan", planned+"/tofu.plan.json")
}

func TestImpactFitsItsSchema(t *testing.T) {
	schema := closedSchema(t, "impact")
	holdToSchema(t, schema, "impact", "module.network", "../../examples/shop")
	holdToSchema(t, schema, "impact", "--upstream", "module.app", "../../examples/shop")
	repo := gittest.New(t)
	repo.Commit(map[string]string{"main.tf": "locals {\n  a = 1\n  b = local.a\n  c = 3\n}\n"})
	repo.Write(map[string]string{"main.tf": "locals {\n  a = 2\n  b = local.a\n  d = 4\n}\n"})
	holdToSchema(t, schema, "impact", "--base", "HEAD", repo.Dir)
}

func TestRootsFitTheirSchema(t *testing.T) {
	schema := closedSchema(t, "roots")
	holdToSchema(t, schema, "roots", "../../testdata/cases/units/firewall-pair-cycle")
	repo := gittest.New(t)
	repo.Commit(map[string]string{"a/main.tf": straight, "b/main.tf": straight})
	repo.Git("rm", "--quiet", "b/main.tf")
	repo.Write(map[string]string{"a/main.tf": knotted, "other.tfvars": "x = 1"})
	holdToSchema(t, schema, "roots", "--base", "HEAD", repo.Dir)
}

// fieldsOf lists the fields below a schema's node, each with its types and the words that it may hold.
func fieldsOf(path string, s *jsonschema.Schema, optional bool) []string {
	if s.Ref != nil {
		s = s.Ref
	}
	line := path + " " + strings.Join(s.Types.ToStrings(), "|")
	if optional {
		line += " optional"
	}
	lines := []string{line}
	if s.Enum != nil {
		for _, word := range s.Enum.Values {
			lines = append(lines, fmt.Sprintf("%s = %s", path, word))
		}
	}
	if s.Items2020 != nil {
		lines = append(lines, fieldsOf(path+"[]", s.Items2020, false)...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		lines = append(lines, fieldsOf(path+"."+name, s.Properties[name], !slices.Contains(s.Required, name))...)
	}
	return lines
}

func TestPromisedFields(t *testing.T) {
	var lines []string
	for _, name := range schemaNames {
		lines = append(lines, fieldsOf(name, closedSchema(t, name), false)...)
	}
	promised(t, "json.txt", lines)

	all, manual := strings.Join(lines, "\n")+"\n", testkit.Read(t, "../../docs/json.md")
	for _, name := range schemaNames {
		manual += testkit.Read(t, "../../docs/schema/"+name+".schema.json")
	}
	for _, word := range regexp.MustCompile(`= ([\w-]+)`).FindAllStringSubmatch(all, -1) {
		if !strings.Contains(manual, "`"+word[1]+"`") {
			t.Errorf("neither docs/json.md nor a schema's description explains %s", word[1])
		}
	}
	// Some kinds occur in no case's cycle.
	for _, kind := range regexp.MustCompile(`Kind = "(\w+)"`).FindAllStringSubmatch(testkit.Read(t, "testdata/promised/exports.txt"), -1) {
		if !strings.Contains(all, ".kind = "+kind[1]+"\n") {
			t.Errorf("the schema lacks the kind %s", kind[1])
		}
	}
}

func TestEveryFieldIsDescribed(t *testing.T) {
	var walk func(path string, s *jsonschema.Schema)
	walk = func(path string, s *jsonschema.Schema) {
		s = cmp.Or(s.Ref, s)
		if s.Items2020 != nil {
			walk(path+"[]", s.Items2020)
		}
		for name, field := range s.Properties {
			if field.Description == "" && cmp.Or(field.Ref, field).Description == "" {
				t.Errorf("%s.%s has no description in its schema", path, name)
			}
			walk(path+"."+name, field)
		}
	}
	for _, name := range schemaNames {
		walk(name, closedSchema(t, name))
	}
}
