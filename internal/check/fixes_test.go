package check

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

// editsHold writes each offered edit to disk, loads all afresh, and undoes it. It returns how many there were.
func editsHold(t testing.TB, dir, engine string) (edits int) {
	before := checkAs(t, dir, engine)
	for _, cycle := range before.Cycles {
		isTold(t, cycle)
		for _, fix := range cycle.Fixes {
			if fix.Diff == nil {
				continue
			}
			edits++
			testkit.Must(t, fix.Patch.Changes().Write(t.Context()))
			after := solved(t.Context(), dir, Options{Options: config.Options{Engine: before.Engine}})
			if after.Verdict == result.Failed || slices.ContainsFunc(after.Diagnostics, func(d result.Diagnostic) bool {
				return !slices.ContainsFunc(before.Diagnostics, func(old result.Diagnostic) bool { return old.Summary == d.Summary })
			}) {
				t.Errorf("%q breaks the configuration: %v\n%s", fix.Title.Plain(), after.Diagnostics, *fix.Diff)
			}
			for _, left := range after.Cycles {
				if left.Certain && !slices.ContainsFunc(before.Cycles, func(old *result.Cycle) bool { return old != cycle && holdsAll(old, left) }) {
					t.Errorf("%q leaves %q\n%s", fix.Title.Plain(), left.Title.Plain(), *fix.Diff)
				}
			}
			testkit.Must(t, fix.Patch.Changes().Reverse().Write(t.Context()))
		}
	}
	return edits
}

func holdsAll(whole, part *result.Cycle) bool {
	return !slices.ContainsFunc(part.Members, func(m result.Member) bool {
		return !slices.ContainsFunc(whole.Members, func(other result.Member) bool { return other.Address == m.Address })
	})
}

func TestEveryEditOfACaseEndsItsCycle(t *testing.T) {
	adviceAlone := []string{"aws-cognito-trigger", "azure-cosmos-ip-filter"}
	for _, group := range []string{"cases/field", "cases/rules", "variants"} {
		for _, c := range testkit.Cases(t, group) {
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				if len(c.Recordings(t)) == 0 {
					return
				}
				edits := editsHold(t, testkit.Copy(t, c.Dir), c.CyclicIn(t))
				if group == "cases/field" && edits == 0 && !slices.Contains(adviceAlone, c.Name) {
					t.Error("no edit")
				}
			})
		}
	}
}

const randomSeeds = 120

func TestEveryEditOfARandomConfigurationEndsItsCycle(t *testing.T) {
	edits := 0
	for seed := range uint64(randomSeeds) {
		dir := testkit.Write(t, t.TempDir(), synth.Random(seed).Files(4))
		edits += editsHold(t, dir, "tofu")
		first := repairAll(t, dir)
		if again := repairAll(t, dir); first.Left == 0 && (len(again.Changes) > 0 || again.Part.Shared().Verdict != result.Acyclic) {
			t.Errorf("after a complete repair, the verdict is %s with the diff\n%s", again.Part.Shared().Verdict, again.Diff)
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
	if edits < randomSeeds/4 {
		t.Errorf("only %d edits were tried", edits)
	}
}

func repairAll(t testing.TB, dir string) *result.Repair {
	repair, err := analyzed(dir, Options{}).Repair(t.Context(), fix.Choice{})
	testkit.Must(t, err)
	testkit.Must(t, repair.Changes.Write(t.Context()))
	return repair
}

func TestOrderOfBlocksAndFilesChangesNoCycle(t *testing.T) {
	summary := func(files map[string]string) (cycles []string) {
		for _, cycle := range checkAs(t, testkit.Write(t, t.TempDir(), files), "terraform").Cycles {
			cycles = append(cycles, cycle.ID+strings.Repeat(" cut", len(cycle.Cut)))
		}
		return cycles
	}
	for seed := range uint64(randomSeeds) {
		c, random := synth.Random(seed), rand.New(rand.NewPCG(seed, 1))
		want := summary(c.Files(100))
		for _, dir := range slices.Sorted(maps.Keys(c)) {
			random.Shuffle(len(c[dir]), func(i, j int) { c[dir][i], c[dir][j] = c[dir][j], c[dir][i] })
		}
		if got := summary(c.Files(3)); !slices.Equal(got, want) {
			t.Fatalf("seed %d: cycles %q, but %q in another order", seed, want, got)
		}
	}
}

// An edit to a file that was saved another way is the clean file's edit, saved that way.
func TestEditsKeepHowAFileWasSaved(t *testing.T) {
	ways := map[string]func(string) string{
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":              func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, c := range testkit.Cases(t, "cases/field", "variants") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			clean := checkAs(t, testkit.Copy(t, c.Dir), c.CyclicIn(t)).Cycles[0]
			for way, save := range ways {
				dir := testkit.Copy(t, c.Dir)
				rewrite(t, dir, save)
				saved := checkAs(t, dir, c.CyclicIn(t)).Cycles[0]
				if saved.ID != clean.ID || saved.Explanation != clean.Explanation || len(saved.Fixes) != len(clean.Fixes) {
					t.Fatalf("%s: another result", way)
				}
				for i, fix := range clean.Fixes {
					for j, change := range fix.Patch.Changes() {
						got, want := string(saved.Fixes[i].Patch.Changes()[j].After), save(string(change.After))
						// Where the last block goes, the line break of the one before it stays.
						if change.Before != nil && strings.TrimSuffix(got, "\n") != strings.TrimSuffix(want, "\n") {
							t.Errorf("%s: %q gives\n%q\nwant\n%q", way, fix.Title.Plain(), got, want)
						}
					}
				}
			}
		})
	}
}

func TestManyCyclesAreRepairedInBatches(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), synth.SmallCycles(2*fix.BatchSize+3, 0))
	if repair := repairAll(t, dir); repair.Left > 0 || len(repair.Steps) != 2*fix.BatchSize+3 {
		t.Errorf("%d steps leave %d cycles", len(repair.Steps), repair.Left)
	}
	if after := checkAs(t, dir, "tofu"); after.Verdict != result.Acyclic || len(after.Diagnostics) > 0 {
		t.Errorf("the verdict is %s, with %v", after.Verdict, after.Diagnostics)
	}
}

func TestBlocksOnOneLineAreEdited(t *testing.T) {
	dir := testkit.Folder(t, `
locals { settings = { name = "a", late = terraform_data.a.id } }
resource "terraform_data" "a" { input = local.settings.name }
output "all" { value = local.settings }
`)
	if edits := editsHold(t, dir, "tofu"); edits == 0 {
		t.Error("no edit")
	}
}
