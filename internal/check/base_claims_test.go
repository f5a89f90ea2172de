package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/testkit"
)

type tree = map[string]string

// compared reports on a change to a repository that ignores what stacks generate.
func compared(t *testing.T, before, after tree, dirs ...string) *result.Report {
	repo := gittest.New(t)
	repo.Commit(with(before, ".gitignore", ".terragrunt-stack\n"))
	repo.Write(after)
	t.Chdir(repo.Dir)
	base, err := FindBase(".", "HEAD")
	testkit.Must(t, err)
	sel := Selection{Dirs: dirs, Base: base}
	if len(dirs) == 0 {
		sel.Dirs, sel.Recursive = []string{"."}, true
	}
	report, err := reported(t.Context(), sel, Options{})
	testkit.Must(t, err)
	return report
}

func TestClaimsAboutAChange(t *testing.T) {
	const (
		remote  = "module \"far\" { source = \"acme/m/aws\" }\n"
		fed     = "module \"m\" {\n  source = \"acme/m/aws\"\n  in = module.m.out\n}\n"
		unknown = `dependencies { paths = [run_cmd("which")] }`
		inner   = "provider \"tls\" {\n  proxy {}\n}\nresource \"tls_private_key\" \"k\" {}\n"
		oneUnit = "unit \"a\" {\n  source = \"../units/a\"\n  path = \"a\"\n}\n"
		twoUnit = oneUnit + "unit \"b\" {\n  source = \"../units/b\"\n  path = \"b\"\n}\n"
	)
	needs := func(dir string) string { return fmt.Sprintf("dependencies { paths = [\"../%s\"] }\n", dir) }
	units := func(a, b, c string) tree {
		return tree{"a/terragrunt.hcl": a, "b/terragrunt.hcl": b, "c/terragrunt.hcl": c, "a/main.tf": "", "b/main.tf": "", "c/main.tf": ""}
	}
	keeps := func(own, read string) string {
		return fmt.Sprintf("terraform {\n  backend \"s3\" {\n    bucket = \"s\"\n    key = %q\n  }\n}\n"+
			"data \"terraform_remote_state\" \"o\" {\n  backend = \"s3\"\n  config = { bucket = \"s\", key = %q }\n}\n", own, read)
	}
	loop := waits("a>b", "b>a")
	for name, c := range map[string]struct {
		before, after tree
		exit, fixed   int
		headline      string
	}{
		"an old error": {
			tree{"a/main.tf": "resource {", "b/main.tf": ""}, tree{"a/main.tf": "\nresource {"}, 0, 0,
			"no cycles in what could be read, 1 root could not be checked (as at the base commit)",
		},
		"a new error":                   {tree{"main.tf": ""}, tree{"main.tf": "resource {"}, 2, 0, "the configuration could not be checked"},
		"a new error beside an old one": {tree{"a.tf": "resource {"}, tree{"b.tf": "resource {"}, 2, 0, "the configuration could not be checked"},
		"one error for its like":        {tree{"a.tf": "resource \"a\" {}"}, tree{"a.tf": "resource \"b\" {}"}, 2, 0, "the configuration could not be checked"},
		"a new cycle beside an old error": {
			tree{"a.tf": "resource {"}, tree{"b.tf": loop}, 1, 0, "1 new cycle, the configuration could not be checked (as at the base commit)",
		},
		"a cycle that goes to an unread module": {
			tree{"main.tf": calling("m", "./m"), "m/main.tf": loop}, tree{"main.tf": remote}, 0, 0, "no new cycles in what could be read, 1 existing problem",
		},
		"a cycle that is cut beside a new unread module": {
			tree{"main.tf": loop}, tree{"main.tf": waits("a>b", "b") + remote}, 0, 1, "no cycles in what could be read",
		},
		"a finding that is silenced": {
			tree{"main.tf": calling("m", "./m"), "m/main.tf": inner}, tree{"m/main.tf": "# tfknot:ignore provider-in-module old\n" + inner}, 0, 0, "no cycles",
		},
		"a possible cycle that is silenced": {
			tree{"main.tf": fed}, tree{"main.tf": "# tfknot:ignore possible-cycle fine\n" + fed}, 0, 0, "no cycles in what could be read",
		},
		"a cycle of units that is cut":      {units(needs("b"), needs("a"), ""), units(needs("b"), "", ""), 0, 1, "no cycles"},
		"one unknown unit for another":      {units(needs("b"), needs("a"), unknown), units(needs("b"), unknown, ""), 0, 0, "no cycles in what could be read"},
		"an unknown unit that is untouched": {units("", "", unknown), tree{"a/main.tf": waits("a")}, 0, 0, "no new cycles"},
		"an edge to an unknown unit":        {units("", "", unknown), units(needs("c"), "", unknown), 0, 0, "no new cycles in what could be read"},
		"a read of state that matches no root any more": {
			tree{"a/main.tf": keeps("a", "b"), "b/main.tf": keeps("b", "a")}, tree{"b/main.tf": keeps("b", "elsewhere")}, 0, 0, "no cycles in what could be read",
		},
		"a stack that has been generated since": {
			tree{"s/terragrunt.stack.hcl": twoUnit, "units/a/terragrunt.hcl": needs("b"), "units/b/terragrunt.hcl": "", "units/a/main.tf": "", "units/b/main.tf": ""},
			tree{
				"units/b/terragrunt.hcl": needs("a"), "s/.terragrunt-stack/a/main.tf": "", "s/.terragrunt-stack/b/main.tf": "",
				"s/.terragrunt-stack/a/terragrunt.hcl": needs("b"), "s/.terragrunt-stack/b/terragrunt.hcl": needs("a"),
			}, 1, 0, "2 new cycles", // among the copies, and among their sources
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := compared(t, c.before, c.after)
			told := story.Of(report)
			if exit := report.ExitCode(result.OnError, false); exit != c.exit || len(told.Fixed()) != c.fixed || told.Headline() != c.headline {
				t.Errorf("exit %d, fixed %q: %s", exit, told.Fixed(), told.Headline())
			}
			if told.Failed() > 0 && report.ExitCode(result.Never, true) != result.ExitTrouble {
				t.Error("--strict passes a root with errors")
			}
		})
	}
	t.Run("a folder that never was", func(t *testing.T) {
		if exit := compared(t, tree{"main.tf": ""}, nil, "typo").ExitCode(result.OnError, false); exit != result.ExitTrouble {
			t.Errorf("exit %d", exit)
		}
	})
}

func TestASourceThatAChangeBreaksFailsTheRun(t *testing.T) {
	unit := func(source string) string { return fmt.Sprintf("terraform { source = %q }", source) }
	for name, c := range map[string]struct {
		before, after tree
		exit          int
	}{
		"a call":             {tree{"main.tf": calling("m", "./m"), "m/main.tf": ""}, tree{"main.tf": calling("m", "./other")}, result.ExitFound},
		"a unit":             {tree{"u/terragrunt.hcl": unit("../m"), "m/main.tf": ""}, tree{"u/terragrunt.hcl": unit("../other")}, result.ExitFound},
		"one that never was": {tree{"main.tf": calling("m", "./m")}, tree{"main.tf": calling("m", "./other")}, result.ExitClean},
		"one that is ignored": {
			tree{"main.tf": calling("m", "./m"), "m/main.tf": ""}, tree{"main.tf": "# tfknot:ignore module-gone made\n" + calling("m", "./other")}, result.ExitClean,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if exit := compared(t, c.before, c.after).ExitCode(result.OnError, false); exit != c.exit {
				t.Errorf("exit %d", exit)
			}
		})
	}
}

// Each row was applied and then planned with OpenTofu 1.11.5 and Terraform 1.15.5, which agree.
func TestRemovalsThatStrandObjects(t *testing.T) {
	const (
		provider = "provider \"tls\" {\n  proxy {\n    from_env = false\n  }\n}\n"
		resource = "resource \"tls_private_key\" \"k\" {\n  algorithm = \"ED25519\"\n}\n"
		forget   = "removed {\n  from = module.m\n  lifecycle {\n    destroy = false\n  }\n}\n"
	)
	moved := func(from, to string) string { return fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, to) }
	having := func(argument string) string { return strings.Replace(resource, "{", "{\n  "+argument, 1) }
	holding := func(code string) tree { return tree{"main.tf": calling("m", "./m"), "m/main.tf": code} }
	own, gone, renamed := holding(provider+resource), tree{"main.tf": ""}, calling("n", "./m")
	for name, c := range map[string]struct {
		before, after tree
		strands       bool
	}{
		"the call":                     {own, gone, true},
		"the call, with removed":       {own, tree{"main.tf": forget}, true},
		"renamed":                      {own, tree{"main.tf": renamed}, true},
		"renamed, with moved":          {own, tree{"main.tf": renamed + moved("module.m", "module.n")}, false},
		"moved, less the resource":     {own, tree{"main.tf": renamed + moved("module.m", "module.n"), "m/main.tf": provider}, true},
		"the resource moved out":       {own, tree{"main.tf": resource + moved("module.m.tls_private_key.k", "tls_private_key.k")}, false},
		"the block moved to the root":  {own, tree{"main.tf": provider + calling("m", "./m"), "m/main.tf": resource}, false},
		"the block and its resource":   {own, tree{"m/main.tf": ""}, true},
		"a call that only reads":       {holding(provider + "data \"tls_public_key\" \"k\" {}\n"), gone, false},
		"a call with no instance":      {holding(provider + having("count = 0")), gone, false},
		"a call with an empty block":   {holding("provider \"tls\" {}\n" + resource), gone, true},
		"an alias and what it manages": {tree{"main.tf": "provider \"tls\" { alias = \"x\" }\n" + having("provider = tls.x")}, gone, true},
	} {
		t.Run(name, func(t *testing.T) {
			root, warned := compared(t, c.before, c.after, ".").Roots[0], false
			for _, f := range root.Findings {
				warned = warned || (f.Rule == "provider-stranded" && f.Severity == result.Warning && f.Status == result.New)
			}
			if warned != c.strands || (warned && len(root.Fixed) > 0) {
				t.Errorf("warned: %t, fixed: %v", warned, root.Fixed)
			}
		})
	}
}
