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
)

// cost is what one run of a command took, in seconds and in memory at its peak.
type cost struct{ wall, cpu, megabytes float64 }

// table collects and prints the median cost of each command.
type table struct {
	runs int
	rows map[string]cost
	// share is the CPU of tfknot against that of tofu validate, or 0 if that is not on the PATH.
	share float64
	// roots is the CPU of roots --base against that of check --recursive.
	roots float64
	err   error
}

func (t *table) add(name, folder string, exitCode int, command ...string) {
	costs := make([]cost, t.runs)
	for i := range costs {
		var err error
		if costs[i], err = measure(folder, exitCode, command...); err != nil {
			t.err = errors.Join(t.err, err)
			return
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	median := costs[len(costs)/2]
	t.rows[name] = median
	fmt.Printf("%-20s %7.2f s %7.2f s of CPU %6.0f MB\n", name, median.wall, median.cpu, median.megabytes)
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

// measure runs a command in a folder. One that exits with 1 has to have found a cycle.
func measure(folder string, exitCode int, command ...string) (cost, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "CHECKPOINT_DISABLE=1")
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall, state := time.Since(start), cmd.ProcessState
	if state == nil || state.ExitCode() != exitCode || (exitCode == 1 && !bytes.Contains(out, []byte("Cycle")) && !bytes.Contains(out, []byte(`"cut"`))) {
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
