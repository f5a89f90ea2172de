package check

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/fix"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the first random deployment to fix and give to OpenTofu")
	seedCount = flag.Uint64("seeds", 6, "how many random deployments to fix and give to OpenTofu")
)

// Each deployment is applied, changed so that it has cycles, and fixed. OpenTofu must then make the same of it as of
// its twin, which means the same and has no cycle.
func TestFixesOfRandomDeployments(t *testing.T) {
	if _, err := exec.LookPath("tofu"); err != nil {
		t.Skip("tofu is not on the PATH")
	}
	var tried, safe atomic.Uint64
	t.Cleanup(func() {
		t.Logf("safe edits ended every cycle in %d of %d deployments", safe.Load(), tried.Load())
		if tried.Load() >= 5 && safe.Load() == 0 {
			t.Error("no deployment was fixed by safe edits, so none was compared with its twin")
		}
	})
	for i := range *seedCount {
		t.Run(fmt.Sprint("seed ", *firstSeed+i), func(t *testing.T) {
			t.Parallel()
			if tried.Add(1); fixDeployment(t, synth.Deployed(*firstSeed+i)) {
				safe.Add(1)
			}
		})
	}
}

// fixDeployment reports whether the edits that `fix --write` makes were enough.
func fixDeployment(t *testing.T, d synth.Deployment) (safe bool) {
	deployed, err := applyIn(t, laidOut(t, d.Before), d.IsUnit, "")
	testkit.Must(t, err)
	top := laidOut(t, d.Changed)
	testkit.Write(t, top, map[string]string{"live/terraform.tfstate": deployed})
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the changed configuration:\n%s%s", d.Changed["live/main.tf"], d.Changed["app/main.tf"])
		}
	})

	written := writeFixes(t, top, fix.Choice{OnlySafe: true})
	if len(written.Steps) == 0 {
		t.Fatalf("no cycle was found: %v", written.Part.Shared().Diagnostics)
	}
	if written.Left == 0 {
		sameAsTwin(t, d, top, deployed)
	} else if rest := writeFixes(t, top, fix.Choice{}); rest.Left == 0 {
		stillApplies(t, d, top, deployed, rest)
	}
	return written.Left == 0
}

func laidOut(t *testing.T, files map[string]string) (top string) {
	return testkit.Write(t, testkit.Folder(t, ""), files)
}

func writeFixes(t *testing.T, top string, choice fix.Choice) *result.Repair {
	live := filepath.Join(top, "live")
	opts := Options{Options: config.Options{Engine: config.Tofu}}
	opts.State = filepath.Join(live, "terraform.tfstate")
	request := Request{Selection: Selection{Dirs: []string{live}}, Options: opts, Want: OneGraph}
	analysis, err := Analyze(t.Context(), request)
	testkit.Must(t, err)
	repair, err := analysis.Repair(t.Context(), choice)
	testkit.Must(t, err)
	testkit.Must(t, analysis.Close())
	testkit.Must(t, repair.Changes.Write(t.Context()))
	for _, step := range repair.Steps {
		t.Logf("%s (safe: %t). %s", step.Fix.Title.Plain(), step.Fix.Safe, step.Fix.AllEffects.Plain())
	}
	t.Log(repair.Diff)
	return repair
}

// sameAsTwin holds safe edits to their promise: the same objects, values and providers, and every meant wait.
func sameAsTwin(t *testing.T, d synth.Deployment, top, deployed string) {
	twin := laidOut(t, d.Twin)
	got, err := applyIn(t, top, d.IsUnit, deployed)
	testkit.Must(t, err)
	// The twin may end in a cycle of destroys that the edits avoid.
	if want, err := applyIn(t, twin, d.IsUnit, deployed); err == nil {
		sameState(t, "on the state", got, want, deployed)
	} else if !strings.Contains(err.Error(), "Error: Cycle") {
		t.Fatal("the twin:", err)
	}

	got, err = applyOther(t, top, d.IsUnit)
	testkit.Must(t, err)
	want, err := applyOther(t, twin, d.IsUnit)
	testkit.Must(t, err)
	sameState(t, "from an empty state", got, want, "")
	waits := storedWaits(t, got)
	for _, wait := range d.Meant {
		if !waits[wait] {
			t.Errorf("%s no longer waits for %s", wait.Waiter, wait.Object)
		}
	}
}

func sameState(t *testing.T, when, got, want, deployed string) {
	if diff := udiff.Unified("twin", "fixed", described(t, want, deployed), described(t, got, deployed)); diff != "" {
		t.Errorf("%s:\n%s", when, diff)
	}
}

// stillApplies holds edits that need care to less: they are valid, and end in no cycle that they have not warned of.
func stillApplies(t *testing.T, d synth.Deployment, top, deployed string, repair *result.Repair) {
	_, err := applyOther(t, top, d.IsUnit)
	testkit.Must(t, err)
	says := func(words string) bool {
		return slices.ContainsFunc(repair.Steps, func(step result.RepairStep) bool {
			return strings.Contains(step.Fix.AllEffects.Plain(), words)
		})
	}
	_, err = applyIn(t, top, d.IsUnit, deployed)
	if stalls := err != nil && strings.Contains(err.Error(), "Error: Cycle"); stalls && says("ends in a cycle") {
		return
	}
	testkit.Must(t, err)
	if says("and so ends in a cycle") {
		t.Error("the cycle of destroys that a fix called certain did not come")
	}
}
