package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// smallEstate is some files, laid over the empty units a and b and a template t that is filtered out.
type smallEstate struct {
	files map[string]string
	// want has each unit but a and b, and each edge. Folders are shown without .terragrunt-stack.
	want string
	// gap is a part of what is said to be unread. Without it, nothing may be.
	gap string
}

func checkEstates(t *testing.T, estates map[string]smallEstate) {
	t.Helper()
	for name, c := range estates {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Write(t, t.TempDir(), map[string]string{
				"a/terragrunt.hcl": "", "b/terragrunt.hcl": "", "t/terragrunt.hcl": "", ".terragrunt-filters": "!./t\n!./t/**\n!./t/** | type=stack\n",
			})
			inRepository(t, testkit.Write(t, dir, c.files))
			report := everything(t)
			found := recordingOf(report)
			parts := slices.DeleteFunc(found.Units, func(unit string) bool { return unit == "a" || unit == "b" })
			for _, edge := range found.Edges {
				parts = append(parts, strings.Join(edge, ">"))
			}
			got, said := strings.ReplaceAll(strings.Join(parts, " "), ".terragrunt-stack/", ""), saidOf(t, report)
			if got != c.want || !strings.Contains(said, c.gap) || (report.Estate.Verdict == result.Incomplete) != (c.gap != "") {
				t.Errorf("got %q, %s: %s", got, report.Estate.Verdict, said)
			}
		})
	}
}

const (
	unitA, template, topStack = "a/terragrunt.hcl", "t/terragrunt.hcl", "s/terragrunt.stack.hcl"
	toA, toB                  = `"${get_repo_root()}/a"`, `"${get_repo_root()}/b"`
)

// copying is a unit or stack block whose path is its name.
func copying(kind, name, source string, more ...string) string {
	return block(kind+` "`+name+`"`, append(more, `source = "`+source+`"`, `path = "`+name+`"`)...)
}

// The answers are those of Terragrunt 1.0.6.
func TestValuesOfAFolder(t *testing.T) {
	const givesB = "values = { p = " + toB + " }"
	shared := block("include", `path = "${get_repo_root()}/r/r.hcl"`)
	checkEstates(t, map[string]smallEstate{
		"a template's own file yields to the stack": {files: map[string]string{
			template: dependency("x", "values.p"), "t/terragrunt.values.hcl": `p = "../../../a"`, topStack: stacked("u") + stacked("v", givesB),
		}, want: "s/u s/v s/u>a s/v>b"},
		"an include does not see the unit's": {files: map[string]string{
			template: shared, "r/r.hcl": dependency("x", "try(values.p, "+toA+")"), topStack: stacked("u", givesB),
		}, want: "s/u s/u>a"},
		"an include sees those beside it": {files: map[string]string{
			template: shared, "r/r.hcl": dependency("x", "values.p"), "r/terragrunt.values.hcl": `p = "../../../a"`, topStack: stacked("u", givesB),
		}, want: "s/u s/u>a"},
		"an include in the template": {files: map[string]string{
			template: block("include", `path = "r.hcl"`), "t/r.hcl": dependency("x", "values.p"), topStack: stacked("u", givesB),
		}, want: "s/u s/u>b"},
		"the unit's file is read": {files: map[string]string{
			template: dependency("x", `read_terragrunt_config("terragrunt.values.hcl", { p = `+toA+` }).p`), topStack: stacked("u", givesB),
		}, want: "s/u s/u>b"},
		"the stack's file is found": {files: map[string]string{
			template:                    dependency("x", `read_terragrunt_config(find_in_parent_folders("terragrunt.values.hcl", "none"), { p = `+toA+` }).p`),
			"t/st/terragrunt.stack.hcl": stacked("u"), topStack: copying("stack", "n", "../t/st", givesB),
			".terragrunt-filters": "!./t\n!./t/**\n!./t/** | type=stack\n!./**/st | type=stack\n",
		}, want: "s/n/u s/n/u>b"},
	})
}

// The answers are those of Terragrunt 1.0.6, which generates what is a gap here.
func TestAllThatAStackCopiesIsSearched(t *testing.T) {
	checkEstates(t, map[string]smallEstate{
		"a unit inside a template": {files: map[string]string{
			"t/in/terragrunt.hcl": dependency("x", `".."`), topStack: stacked("u"),
		}, want: "s/u s/u/in s/u/in>s/u"},
		"a stack inside a template": {files: map[string]string{
			"t/in/terragrunt.stack.hcl": copying("unit", "v", "${get_repo_root()}/a"), topStack: stacked("u"),
		}, want: "s/u", gap: "the stack inside unit.u"},
		"a source inside a stack's template": {files: map[string]string{
			"t/st/terragrunt.stack.hcl": copying("unit", "u", "./lib"), "t/st/lib/terragrunt.hcl": "", topStack: copying("stack", "n", "../t/st"),
		}, want: "s/n/u s/n/lib"},
		"a folder that is not validated": {files: map[string]string{
			"t/many/in/terragrunt.hcl": dependency("x", toA), topStack: copying("unit", "u", "../t/many", "no_validation = true"),
		}, want: "s/u/in s/u/in>a"},
		"a folder beside the stack file": {files: map[string]string{
			"t/many/in/terragrunt.hcl": dependency("x", toA), topStack: copying("unit", "u", "../t/many", "no_dot_terragrunt_stack = true"),
		}, want: "s/u/in s/u/in>a"},
		"a stack that is also a source": {files: map[string]string{
			"p/terragrunt.stack.hcl": stacked("u"), template: dependency("x", toA), topStack: copying("stack", "n", "../p"),
		}, want: "p/u s/n/u p/u>a s/n/u>a"},
	})
}

// The units and edges are those of Terragrunt 1.0.6 under TG_EXPERIMENT=cas.
func TestRewrittenSourcesStartAtTheTemplate(t *testing.T) {
	const rewritten = "update_source_with_cas = true"
	checkEstates(t, map[string]smallEstate{
		"of a unit and its code": {files: map[string]string{
			"t/st/terragrunt.stack.hcl": copying("unit", "u", "../lib", rewritten), topStack: copying("stack", "n", "../t//st"),
			"t/lib/terragrunt.hcl": dependency("x", toA) + block("terraform", `source = "..//code"`, rewritten), "t/code/main.tf": "",
		}, want: "s/n/u s/n/u>a"},
	})
}

// The answers are those of Terragrunt 1.0.6, which has one for each gap too.
func TestWhatAPathMayRead(t *testing.T) {
	checkEstates(t, map[string]smallEstate{
		"a stack's local": {files: map[string]string{
			unitA: dependency("x", `read_terragrunt_config("../s/terragrunt.stack.hcl").local.p`), topStack: block("locals", `p = "../b"`) + stacked("u"),
		}, want: "s/u a>b"},
		"a file of a unit that is not generated": {files: map[string]string{
			unitA:    dependency("x", `read_terragrunt_config("../s/.terragrunt-stack/u/terragrunt.values.hcl", { p = "../t" }).p`),
			topStack: stacked("u", `values = { p = "../b" }`),
		}, want: "s/u", gap: "yet to generate"},
		"abspath of an absolute path": {files: map[string]string{unitA: dependency("x", `abspath("${get_terragrunt_dir()}/../b")`)}, want: "a>b"},
		"abspath of a relative path":  {files: map[string]string{unitA: dependency("x", `abspath("b")`)}, gap: "in which Terragrunt is run"},
	})
}

// The answers are read in the source of Terragrunt 1.1.3. In 1.0.6 a unit sees only its own flags.
func TestFeatureFlagsOfIncludes(t *testing.T) {
	flag := func(value string) string { return block(`feature "f"`, "default = "+value) }
	including := func(how string) string { return block("include", `path = "../r.hcl"`, `merge_strategy = "`+how+`"`) }
	checkEstates(t, map[string]smallEstate{
		"are seen": {files: map[string]string{unitA: including("shallow") + dependency("x", "feature.f.value"), "r.hcl": flag(toB)}, want: "a>b"},
		"yield to the unit's": {files: map[string]string{
			unitA: including("shallow") + flag(toB) + dependency("x", "feature.f.value"), "r.hcl": flag(toA),
		}, want: "a>b"},
		"are merged deeply": {files: map[string]string{
			unitA: including("deep") + flag("{ q = 1 }") + dependency("x", "feature.f.value.p"), "r.hcl": flag("{ p = " + toB + " }"),
		}, want: "a>b"},
	})
}

func TestAFilterThatIsNoGlobKeepsEveryUnit(t *testing.T) {
	checkEstates(t, map[string]smallEstate{
		"open brace":   {files: map[string]string{".terragrunt-filters": "!t{"}, want: "t"},
		"empty choice": {files: map[string]string{".terragrunt-filters": "!t{}"}, want: "t"},
	})
}

// The answers are those of Terragrunt 1.0.6, but for the last, which is read in the source of 1.1.3.
func TestFilters(t *testing.T) {
	filtered := func(lines, want string) smallEstate {
		return smallEstate{want: want, files: map[string]string{
			".terragrunt-filters": lines, "c/x/terragrunt.hcl": "", "c/y/terragrunt.hcl": "", "d/x/terragrunt.hcl": "",
		}}
	}
	checkEstates(t, map[string]smallEstate{
		"a folder is not below itself":        filtered("!./t/**\n!./c/**", "d/x t"),
		"two stars in a name cross folders":   filtered("!./t\n!./c**", "d/x"),
		"each negation removes":               filtered("!./t | !./c/x", "c/y d/x"),
		"a negation removes from other lines": filtered("./c/** | !name=x\n./d/**", "c/y"),
		"a first negation is not narrowed":    filtered("!./c/** | name=x", "d/x t"),
		"what follows a negation is selected": filtered("./a\n!./c/x | ./c/**", "c/y"),
	})
}

// The answer is read in the source of Terragrunt 1.1.3.
func TestAnAutoincludeLeavesTheEdgeOfABlockThatAnIncludeDisables(t *testing.T) {
	checkEstates(t, map[string]smallEstate{"deeply": {files: map[string]string{
		unitA:   block("include", `path = "../r.hcl"`, `merge_strategy = "deep"`) + dependency("x", toB),
		"r.hcl": dependency("x", toA, "enabled = false"), "a/terragrunt.autoinclude.hcl": dependency("x", `"../c"`), "c/terragrunt.hcl": "",
	}, want: "c a>b a>c"}})
}
