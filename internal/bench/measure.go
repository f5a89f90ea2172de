//go:build linux

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/result"
)

// cost is what one run of a command took, in seconds and in memory at its peak.
type cost struct{ wall, cpu, megabytes float64 }

func (c cost) String() string {
	return fmt.Sprintf("%7.2f s %7.2f s of CPU %6.0f MB", c.wall, c.cpu, c.megabytes)
}

// table collects and prints the median cost of each command.
type table struct {
	runs int
	rows map[string]cost
	// share is the CPU of tfknot against that of tofu validate, or 0 if that is not on the PATH.
	share float64
	// roots is the CPU of roots --base against that of check --recursive.
	roots float64
	// worstCommand is the most CPU that any command took, against a plain check of the same folder.
	worstCommand float64
	err          error
}

func (t *table) add(name, folder string, exitCode int, command ...string) {
	t.rows[name] = t.median(folder, exitCode, command...)
	fmt.Printf("%-20s %s\n", name, t.rows[name])
}

// median runs a command several times, and returns the cost of the run whose time is in the middle.
func (t *table) median(folder string, exitCode int, command ...string) cost {
	costs := make([]cost, t.runs)
	for i := range costs {
		var err error
		if costs[i], err = measure(folder, exitCode, command...); err != nil {
			t.err = errors.Join(t.err, err)
			return cost{}
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

// inTurns returns the median ratio of the CPU of two commands. The first exits with a code, and the second finds a cycle.
// They run in turns, since a machine's speed drifts.
func (t *table) inTurns(folder string, exitCode int, first, second []string) float64 {
	ratios := make([]float64, 2*t.runs-1)
	for i := range ratios {
		a, errFirst := measure(folder, exitCode, first...)
		b, errSecond := measure(folder, 1, second...)
		ratios[i], t.err = a.cpu/b.cpu, errors.Join(t.err, errFirst, errSecond)
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

// anyAnswer stands for every exit code but the one for trouble.
const anyAnswer = -1

// answered reports whether a command ended as expected. One that is to exit with 1 has to have found a cycle.
func answered(exitCode, expected int, out []byte) bool {
	switch expected {
	case anyAnswer:
		return exitCode >= 0 && exitCode != result.ExitTrouble
	case 1:
		return exitCode == 1 && (bytes.Contains(out, []byte("Cycle")) || bytes.Contains(out, []byte(`"cut"`)))
	default:
		return exitCode == expected
	}
}

// measure runs a command in a folder.
func measure(folder string, exitCode int, command ...string) (cost, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "CHECKPOINT_DISABLE=1")
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall, state := time.Since(start), cmd.ProcessState
	if state == nil || !answered(state.ExitCode(), exitCode, out) {
		return cost{}, fmt.Errorf("%s in %s: %w\n%.1000s", command, folder, cmp.Or(err, errors.New("no cycle found")), out)
	}
	usage, _ := state.SysUsage().(*syscall.Rusage)
	return cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(usage.Maxrss) * 1024 / 1e6}, nil
}

// parseAll parses each file once with hcl, and keeps nothing.
func parseAll(folder string) error {
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" {
			return err
		}
		text, err := os.ReadFile(path)
		if _, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos); diags.HasErrors() {
			return diags
		}
		return err
	})
}
