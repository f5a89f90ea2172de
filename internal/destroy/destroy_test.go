package destroy_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

// applyCase is a folder with what one engine made of it. testdata/apply/README.md describes the files.
type applyCase struct {
	dir    string
	engine config.Engine
	Cycles [][]string
	Failed int `json:"failed_runs"`
}

func caseNamed(t testing.TB, name string, engine config.Engine) applyCase {
	t.Helper()
	for _, c := range applyCases(t) {
		if filepath.Base(c.dir) == name && c.engine == engine {
			return c
		}
	}
	t.Fatalf("no case %s for %s", name, engine)
	return applyCase{}
}

func applyCases(t testing.TB) []applyCase {
	t.Helper()
	var cases []applyCase
	for _, pattern := range []string{"../../testdata/cases/apply/*/*.tfstate", "../check/testdata/apply/*/*.tfstate"} {
		states, _ := filepath.Glob(pattern)
		for _, state := range states {
			c := applyCase{dir: filepath.Dir(state), engine: config.Engine(strings.TrimSuffix(filepath.Base(state), ".tfstate"))}
			if err := json.Unmarshal([]byte(testkit.Read(t, c.file("json"))), &c); err != nil {
				t.Fatal(err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

func (c applyCase) name() string { return filepath.Base(c.dir) + "." + string(c.engine) }

// file returns the path of one of the engine's files, or nothing if the engine did not write it.
func (c applyCase) file(suffix string) string {
	path := filepath.Join(c.dir, string(c.engine)+"."+suffix)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// check runs on the case's files, in a workspace that has no local state. They are a copy, so that no edit is held against all the other cases.
func (c applyCase) check(t testing.TB, inputs check.Stateful) *result.Root {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(c.dir)))
	return checktest.Root(t.Context(), dir, check.Options{Options: config.Options{Engine: c.engine, Machine: workspace.NewMachine([]string{"TF_WORKSPACE=other"})}, Stateful: inputs})
}

// log returns the engine's error, or nil if it gave none.
func (c applyCase) log(t testing.TB) *engineio.Log {
	if c.file("error.txt") == "" {
		return nil
	}
	return logOf(t, testkit.Read(t, c.file("error.txt")))
}

func logOf(t testing.TB, text string) *engineio.Log {
	t.Helper()
	log, err := engineio.ReadLog("input", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// oneSpelling writes an engine's name and tfknot's alike.
func oneSpelling(name string) string {
	n, _ := engineio.ParseNode(name)
	switch {
	case n.NeedsState():
		return n.Resource.String() + " " + string(n.Phase)
	case n.Kind == engineio.KindResource:
		return n.Resource.String()
	default:
		return n.Block()
	}
}

func asSets(cycles [][]string) []string {
	var sets []string
	for _, cycle := range cycles {
		names := make([]string, len(cycle))
		for i, name := range cycle {
			names[i] = oneSpelling(name)
		}
		slices.Sort(names)
		sets = append(sets, strings.Join(slices.Compact(names), ", "))
	}
	slices.Sort(sets)
	return sets
}

// agrees checks that a root has the engine's cycles, and that each step of a loop is an edge of the engine's.
func (c applyCase) agrees(t *testing.T, root *result.Root) {
	t.Helper()
	var got [][]string
	for _, cycle := range root.Cycles {
		var names []string
		for _, m := range cycle.Members {
			names = append(names, m.Address)
		}
		got = append(got, names)
	}
	if diff := cmp.Diff(asSets(c.Cycles), asSets(got)); diff != "" {
		t.Fatalf("members (-engine +tfknot):\n%s%+v", diff, root.Diagnostics)
	}
	for _, cycle := range root.Cycles {
		edges := map[[2]string]bool{}
		for line := range strings.Lines(testkit.Read(t, "../check/testdata/apply/edges/"+c.name()+".txt")) {
			from, to, _ := strings.Cut(line, "\t")
			edges[[2]string{oneSpelling(from), oneSpelling(to)}] = true
		}
		for i, step := range cycle.Loop {
			if step.To != cycle.Loop[(i+1)%len(cycle.Loop)].From || step.Reason == "" || !slices.Contains(cycle.Set.Edges, step.Edge) {
				t.Errorf("step %d is not part of a closed loop: %+v", i, step)
			}
			if step.Kind != graph.Unproven && !edges[[2]string{oneSpelling(step.From), oneSpelling(step.To)}] {
				t.Errorf("the engine has no edge %s -> %s", step.From, step.To)
			}
		}
		for _, n := range cycle.Set.Members {
			if root.Graph.Lookup(n.Address) != n {
				t.Errorf("%s is not in the root's graph", n.Address)
			}
		}
	}
}

func TestApplyCyclesAreTheEngines(t *testing.T) {
	for _, c := range applyCases(t) {
		state := c.file("tfstate")
		for way, inputs := range map[string]check.Stateful{
			"error": {State: state, Log: c.log(t)},
			"plan":  {State: state, Plan: c.file("plan.json")},
			"both":  {State: state, Log: c.log(t), Plan: c.file("plan.json")},
		} {
			if inputs.Log == nil && inputs.Plan == "" {
				continue
			}
			t.Run(c.name()+"/"+way, func(t *testing.T) {
				root := c.check(t, inputs)
				c.agrees(t, root)
				if len(root.Diagnostics) > 0 {
					t.Errorf("diagnostics: %+v", root.Diagnostics)
				}
				for _, cycle := range root.Cycles {
					if cycle.Certain != (c.Failed == 0) || cycle.Pattern == "other" || !cycle.Fixes[0].Checked {
						t.Errorf("certain %v, pattern %s, first fix %+v", cycle.Certain, cycle.Pattern, cycle.Fixes[0])
					}
				}
			})
		}
	}
}

func TestWithoutStateNothingIsInventedOrChecked(t *testing.T) {
	for _, c := range applyCases(t) {
		if c.file("error.txt") == "" {
			continue
		}
		t.Run(c.name(), func(t *testing.T) {
			root := c.check(t, check.Stateful{Log: c.log(t)})
			c.agrees(t, root)
			if got, want := root.Cycles[0].Pattern, c.check(t, check.Stateful{State: c.file("tfstate"), Log: c.log(t)}).Cycles[0].Pattern; got != want {
				t.Errorf("the cause is %s, and with the state %s", got, want)
			}
			fixes := root.Cycles[0].Fixes
			if !strings.HasPrefix(fixes[0].Sketch, string(c.engine)+" state pull") || slices.ContainsFunc(fixes, func(f result.Fix) bool { return f.Checked }) {
				t.Errorf("fixes: %+v", fixes)
			}
		})
	}
}

func TestWithoutStateBothEnginesProveTheSameSteps(t *testing.T) {
	for _, name := range []string{"counted-destroy-cycle", "reversed-dependency-destroy-cycle", "awkward-keys-cycle"} {
		proven := map[config.Engine]int{}
		for _, engine := range []config.Engine{config.Terraform, config.Tofu} {
			c := caseNamed(t, name, engine)
			for _, step := range c.check(t, check.Stateful{Log: c.log(t)}).Cycles[0].Loop {
				if step.Kind != graph.Unproven {
					proven[engine]++
				}
			}
		}
		if proven[config.Tofu] == 0 || proven[config.Tofu] != proven[config.Terraform] {
			t.Errorf("%s: proven steps %v", name, proven)
		}
	}
}

// The commands in the golden file have been followed with the engines, and applied.
func TestRemedies(t *testing.T) {
	var got strings.Builder
	for _, c := range applyCases(t) {
		if c.file("error.txt") == "" || c.engine == config.Terraform && (applyCase{dir: c.dir, engine: config.Tofu}).file("error.txt") != "" {
			continue
		}
		cycle := c.check(t, check.Stateful{State: c.file("tfstate"), Log: c.log(t)}).Cycles[0]
		got.WriteString("== " + c.name() + ": " + cycle.Pattern + "\n" + cycle.Title.Plain() + "\n" + cycle.Explanation.Plain() + "\n")
		for _, step := range cycle.Loop {
			got.WriteString("  > " + step.Reason.Plain() + "\n")
		}
		for _, fix := range cycle.Fixes {
			got.WriteString("* " + fix.Title.Plain() + map[bool]string{false: " (not safe)"}[fix.Safe] + "\n    " + strings.ReplaceAll(fix.Sketch, "\n", "\n    ") + "\n")
		}
	}
	testkit.Golden(t, "../check/testdata/apply/remedies.golden", got.String())
}

func TestAFlagComesBeforeManyEdits(t *testing.T) {
	dir, opts := reversedChain(t, 12, 1)
	fixes := checktest.Root(t.Context(), dir, opts).Cycles[0].Fixes
	if !strings.Contains(fixes[0].Sketch, "-refresh=false") || strings.Count(fixes[len(fixes)-1].Sketch, "ignore_changes") != 12 {
		t.Errorf("fixes: %+v", fixes)
	}
}

func TestAPlanWithoutStateLeavesStoredFlagsOpen(t *testing.T) {
	for name, certain := range map[string]bool{"reversed-dependency-cycle": true, "cbd-added-dependency-removed-cycle": false, "cbd-orphan-dependency-replaced-cycle": false} {
		c := caseNamed(t, name, config.Tofu)
		root := c.check(t, check.Stateful{Plan: c.file("plan.json")})
		if c.agrees(t, root); root.Cycles[0].Certain != certain {
			t.Errorf("%s: want certain %v", name, certain)
		}
	}
}

func TestTheStateAloneShowsACycleInPlanning(t *testing.T) {
	c := caseNamed(t, "orphan-in-module-cycle", config.Tofu)
	c.agrees(t, c.check(t, check.Stateful{State: c.file("tfstate")}))
}

func TestReshapedErrorsGiveTheSameCycle(t *testing.T) {
	c := caseNamed(t, "awkward-keys-cycle", config.Tofu)
	text := testkit.Read(t, c.file("error.txt"))
	for name, text := range map[string]string{
		"plan -json":          testkit.Read(t, c.file("stream.jsonl")),
		"redacted key":        strings.ReplaceAll(text, "eu, west", "<redacted>"),
		"redacted member":     strings.Replace(text, "module.api.output.deployment (expand)", "<redacted>", 1),
		"space lost in a key": strings.Replace(text, "GET /a", "GET\n/a", 1),
	} {
		t.Run(name, func(t *testing.T) {
			root := c.check(t, check.Stateful{State: c.file("tfstate"), Log: logOf(t, text)})
			if c.agrees(t, root); root.Cycles[0].Pattern == "other" {
				t.Errorf("not explained: %+v", root.Cycles[0].Loop)
			}
		})
	}
}

func TestAnErrorFromAnUnreadModuleIsToldFromTheState(t *testing.T) {
	c := caseNamed(t, "awkward-keys-cycle", config.Tofu)
	dir := t.TempDir()
	main := regexp.MustCompile(`"\./modules/api"`).ReplaceAllString(testkit.Read(t, c.dir+"/main.tf"), `"acme/api/aws"`)
	if err := os.WriteFile(dir+"/main.tf", []byte(main), 0o600); err != nil {
		t.Fatal(err)
	}
	root := checktest.Root(t.Context(), dir, check.Options{Stateful: check.Stateful{State: c.file("tfstate"), Log: c.log(t)}})
	if len(root.Cycles) != 1 || root.Cycles[0].Pattern != "mixed-create-before-destroy" || len(root.Unread) != 1 {
		t.Errorf("got %+v", root)
	}
}

func TestInputsThatDoNotMatch(t *testing.T) {
	c, other := caseNamed(t, "reversed-dependency-cycle", config.Tofu), caseNamed(t, "cbd-added-dependency-removed-cycle", config.Tofu)
	unreversed := caseNamed(t, "reversed-dependency-cycle", config.Tofu)
	unreversed.dir += "/before"
	for _, tt := range []struct {
		in      applyCase
		inputs  check.Stateful
		verdict result.Verdict
		want    string
	}{
		{c, check.Stateful{Log: logOf(t, "No changes.")}, result.Failed, "holds no cycle error"},
		{c, check.Stateful{Log: other.log(t)}, result.Failed, "The error does not match this folder"},
		{c, check.Stateful{Log: logOf(t, "Error: Cycle: a.b (destroy), c.d (destroy)"), State: c.file("tfstate")}, result.Failed, "which the state does not hold"},
		{c, check.Stateful{Log: logOf(t, "Error: Cycle: terraform_data.app, terraform_data.database")}, result.Failed, "those form no cycle"},
		{c, check.Stateful{Log: c.log(t), State: other.file("tfstate")}, result.Cyclic, "The error does not match the state"},
		{unreversed, check.Stateful{Log: c.log(t), State: c.file("tfstate")}, result.Cyclic, "form no loop"},
		{c, check.Stateful{Plan: other.file("plan.json"), State: c.file("tfstate")}, result.Failed, "The plan does not match this folder"},
		{c, check.Stateful{Plan: c.file("plan.json"), State: other.file("tfstate")}, result.Failed, "The plan does not match the state"},
		{c, check.Stateful{Plan: "missing.json"}, result.Failed, "cannot read missing.json"},
	} {
		root := tt.in.check(t, tt.inputs)
		if root.Verdict != tt.verdict || len(root.Diagnostics) != 1 || !strings.Contains(root.Diagnostics[0].Summary+root.Diagnostics[0].Detail, tt.want) {
			t.Errorf("want %s and %q, got %s and %+v", tt.verdict, tt.want, root.Verdict, root.Diagnostics)
		}
	}
}

func TestWhichLocalStateIsUsed(t *testing.T) {
	for _, tt := range []struct{ settings, selected, want string }{
		{"", "", "terraform.tfstate"},
		{"", "blue", "terraform.tfstate.d/blue/terraform.tfstate"},
		{"", "green", ""},
		{`backend "local" { path = "kept/state.json" }`, "default", "kept/state.json"},
		{`backend "s3" {}`, "", ""},
		{`cloud {}`, "", ""},
	} {
		// Each state is cut short, so a warning names the one that was read.
		root := checktest.Open(testkit.Write(t, t.TempDir(), map[string]string{
			"main.tf": "terraform {\n" + tt.settings + "\n}\n", ".terraform/environment": tt.selected,
			"terraform.tfstate": "{", "terraform.tfstate.d/blue/terraform.tfstate": "{", "kept/state.json": "{",
		}), check.Options{})
		var got string
		for _, d := range root.Diagnostics {
			got, _, _ = strings.Cut(d.Detail, ":")
		}
		if got != tt.want {
			t.Errorf("%+v: got %q, %+v", tt, got, root.Diagnostics)
		}
	}
}
