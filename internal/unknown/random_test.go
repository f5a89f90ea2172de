package unknown_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit/synth"
	"github.com/tfknot/tfknot/internal/unknown"
)

var (
	planWith  = flag.String("plan-with", "", "record the answers anew, with a shell command that prints plan -json")
	firstSeed = flag.Uint64("first-seed", 1, "the first seed of the generated roots")
)

func load(t *testing.T, files map[string]string) *config.Tree {
	t.Helper()
	dir := t.TempDir()
	if err := synth.WriteFiles(dir, files); err != nil {
		t.Fatal(err)
	}
	tree, err := config.Load(dir, config.Options{})
	if err != nil || tree.Diagnostics.HasErrors() {
		t.Fatal(err, tree.Diagnostics)
	}
	return tree
}

// record has an engine plan a root, and returns the sites that it could not expand.
func record(t *testing.T, dir string) (failing []string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", *planWith)
	command.Dir = dir
	output, _ := command.Output() // the plan is meant to fail
	for line := range strings.Lines(string(output)) {
		var event struct {
			Diagnostic struct {
				Severity, Detail string
				Range            struct{ Filename string }
			}
		}
		if json.Unmarshal([]byte(line), &event) != nil || event.Diagnostic.Severity != "error" {
			continue
		}
		if d := event.Diagnostic; strings.Contains(d.Detail, "until apply") {
			failing = append(failing, strings.TrimSuffix(filepath.Base(d.Range.Filename), ".tf"))
		} else {
			t.Errorf("the generator wrote an error: %s", line)
		}
	}
	slices.Sort(failing)
	return slices.Compact(failing)
}

// The answers in testdata/random are those of OpenTofu 1.11.5, with the random, null, tls and local providers.
func TestRandomSitesAgainstRecordedPlans(t *testing.T) {
	const roots, sites = 4, 150
	failures, found := 0, 0
	for seed := *firstSeed; seed < *firstSeed+roots; seed++ {
		files := generate(seed, sites)
		tree, path := load(t, files), fmt.Sprintf("testdata/random/%d.txt", seed)
		if *planWith != "" {
			if err := os.WriteFile(path, []byte(strings.Join(record(t, tree.Dir), " ")+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		recorded, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		missed := strings.Fields(string(recorded))
		failures += len(missed)
		for _, site := range unknown.Find(tree) {
			if at := slices.Index(missed, site.Decl.Label); at >= 0 {
				missed, found = slices.Delete(missed, at, at+1), found+1
			} else {
				t.Errorf("seed %d: false alarm in\n%s", seed, textOf(files, site.Decl.Label))
			}
		}
		for _, name := range missed {
			t.Logf("seed %d: missed\n%s", seed, textOf(files, name))
		}
	}
	if t.Logf("found %d of %d failures among %d sites", found, failures, roots*sites); failures < sites || found*10 < failures*9 {
		t.Error("that is too few")
	}
}

func textOf(files map[string]string, site string) (text string) {
	for path := site + ".tf"; files[path] != ""; path = site + "/" + path {
		text += files[path]
	}
	return text
}
