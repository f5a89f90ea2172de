//go:build linux

// Command bench runs tfknot, both engines and a parse-only floor side by side, and holds tfknot to its ratios.
// docs/performance.md has the method and the figures.
//
//	go run ./internal/bench [-runs N] [DIR]
//	go run ./internal/bench [-runs N] -commands FOLDER
//
// DIR keeps the configurations between runs. One that is already there is used as it is.
// -commands only times each command in a FOLDER of a Git repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tfknot/tfknot/internal/testkit/synth"
)

var shapes = []struct {
	name string
	make func() synth.Config
}{
	{"realistic-5000", func() synth.Config { return synth.Realistic(5_000, 5) }},
	{"realistic-50000", func() synth.Config { return synth.Realistic(50_000, 5) }},
	{"realistic-100000", func() synth.Config { return synth.Realistic(100_000, 5) }},
	{"chain-100000", func() synth.Config { return synth.Chain(100_000, 5) }},
	{"dense-5000", func() synth.Config { return synth.Dense(5_000, 5) }},
	{"cycles-500", func() synth.Config { return synth.Realistic(5_000, 500) }},
	{"shared-pairs-60", func() synth.Config { return synth.SharedPairs(60, 4) }},
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 5, "how often to run each command; the median counts")
	parse := flag.String("parse", "", "only parse the files under this `folder`, which is the floor")
	commands := flag.String("commands", "", "only time each command in this `folder` of a Git repository")
	flag.Parse()
	var err error
	if *parse != "" {
		err = parseAll(*parse)
	} else {
		err = compare(flag.Arg(0), *commands, *runs)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func compare(dir, onlyCommandsIn string, runs int) error {
	scratch, err := os.MkdirTemp("", "tfknot-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if dir == "" {
		dir = scratch
	}
	tfknot := filepath.Join(scratch, "tfknot")
	if out, err := exec.Command("go", "build", "-o", tfknot, "./cmd/tfknot").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build tfknot; run this from the top of the repository: %s", out)
	}
	t := table{runs: runs, rows: map[string]cost{}}
	if onlyCommandsIn != "" {
		t.addCommands(onlyCommandsIn, tfknot)
		return t.err
	}
	for _, shape := range shapes {
		folder := filepath.Join(dir, shape.name)
		if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
			t.err = errors.Join(t.err, shape.make().Write(folder))
		}
		t.add(shape.name, folder, 1, tfknot, "check")
	}
	for _, small := range []struct {
		name           string
		cycles, shared int
	}{{"one-file-100", 100, 0}, {"one-file-1000", 1_000, 0}, {"on-all-500", 500, 4_000}} {
		folder := filepath.Join(dir, small.name)
		t.err = errors.Join(t.err, synth.WriteFiles(folder, synth.SmallCycles(small.cycles, small.shared)))
		t.add(small.name, folder, 1, tfknot, "check", "--format", "json") // which has the fixes of every cycle
	}
	for providers := 1; providers <= 2; providers++ {
		name := fmt.Sprint("destroy-450x", providers)
		folder := filepath.Join(dir, name)
		t.err = errors.Join(t.err, synth.WriteFiles(folder, synth.ReversedChain(450, providers)))
		t.add(name, folder, 1, tfknot, "explain", "--error", synth.ErrorFile)
	}
	for _, units := range []int{1_000, 10_000} {
		name := fmt.Sprint("units-", units)
		folder := filepath.Join(dir, name)
		t.err = errors.Join(t.err, synth.WriteFiles(folder, synth.Estate(units, 5)))
		t.add(name, folder, 1, tfknot, "check", "--recursive")
	}
	t.addPeers(filepath.Join(dir, shapes[0].name), tfknot)
	t.addChanges(scratch, tfknot)
	return errors.Join(t.err, t.judge())
}

// addChanges measures each command on a root and on 1,000 units, each with a change to a module since its last commit.
// That of the units reaches nearly all of them.
func (t *table) addChanges(scratch, tfknot string) {
	root, units := filepath.Join(scratch, "realistic-5000-changed"), filepath.Join(scratch, "units-1000-changed")
	t.err = errors.Join(t.err, shapes[0].make().Write(root), synth.WriteFiles(units, synth.Estate(1_000, 5)))
	t.commitAndChange(root, map[string]string{"common/more.tf": `resource "terraform_data" "more" {}`})
	t.commitAndChange(units, map[string]string{"modules/m1/override.tf": `output "id" { value = "other" }`})
	t.roots = t.inTurns(units, 0, []string{tfknot, "roots", "--base", "HEAD"}, []string{tfknot, "check", "--recursive"})
	t.addCommands(root, tfknot)
	t.addCommands(units, tfknot)
}

func (t *table) commitAndChange(folder string, change map[string]string) {
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-m", "base"}} {
		_, err := measure(folder, 0, append([]string{"git"}, args...)...)
		t.err = errors.Join(t.err, err)
	}
	t.err = errors.Join(t.err, synth.WriteFiles(folder, change))
}

// addPeers measures the floor and each engine that is on the PATH.
func (t *table) addPeers(folder, tfknot string) {
	self, err := os.Executable()
	t.err = errors.Join(t.err, err)
	t.add("parse only", folder, 0, self, "-parse", ".")
	for _, engine := range []string{"tofu", "terraform"} {
		if _, err := exec.LookPath(engine); err != nil {
			fmt.Printf("%s is not on the PATH, so it is left out\n", engine)
			continue
		}
		_, err := measure(folder, 0, engine, "get")
		t.err = errors.Join(t.err, err)
		t.add(engine+" validate", folder, 1, engine, "validate")
		if engine == "tofu" {
			t.share = t.inTurns(folder, 1, []string{tfknot, "check"}, []string{engine, "validate"})
		}
	}
}

// judge prints each ratio beside its limit, and fails if one is past it.
func (t *table) judge() error {
	var missed error
	hold := func(what string, ratio, limit float64) {
		fmt.Printf("%-52s %7.3f  (at most %.3g)\n", what, ratio, limit)
		if ratio > limit {
			missed = errors.Join(missed, fmt.Errorf("past its limit: %s", what))
		}
	}
	fmt.Println()
	if t.share > 0 {
		hold("CPU, realistic-5000 against tofu validate", t.share, 1.0/12)
	}
	hold("CPU, roots --base against check, on 1,000 units", t.roots, 2)
	hold("CPU, the slowest command against check", t.worstCommand, 4)
	hold("Memory of realistic-50000, in MB", t.rows["realistic-50000"].megabytes, 600)
	hold("Memory of one-file-1000, in MB", t.rows["one-file-1000"].megabytes, 300)
	hold("Memory of cycles-500, in MB", t.rows["cycles-500"].megabytes, 300)
	for _, shape := range []string{"one-file-1000", "on-all-500", "shared-pairs-60", "destroy-450x1", "destroy-450x2"} {
		hold("Seconds for "+shape, t.rows[shape].wall, 3)
	}
	hold("CPU, one-file-1000 against one-file-100", t.rows["one-file-1000"].cpu/t.rows["one-file-100"].cpu, 15)
	for _, pair := range []struct {
		shape, against string
		limit          float64
	}{
		{"realistic-50000", "realistic-5000", 12}, {"chain-100000", "realistic-100000", 5},
		{"dense-5000", "realistic-5000", 5}, {"cycles-500", "realistic-5000", 5}, {"units-10000", "units-1000", 12},
	} {
		hold("Time, "+pair.shape+" against "+pair.against, t.rows[pair.shape].wall/t.rows[pair.against].wall, pair.limit)
	}
	return missed
}
