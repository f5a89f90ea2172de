package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

// benchRoot loads the configuration in $TFKNOT_BENCH_DIR, or else the given one.
func benchRoot(b *testing.B, config synth.Config) *query.Subject {
	dir := os.Getenv("TFKNOT_BENCH_DIR")
	if dir == "" {
		dir = b.TempDir()
		testkit.Must(b, config.Write(dir))
	}
	root := checktest.Open(dir, check.Options{})
	if len(root.Cycles) == 0 {
		b.Fatalf("%s has no cycle to explore", dir)
	}
	return root
}

// timeKeys reports how long it takes from a key to its finished frame, and with -v names the slowest keys.
// Background work is done between keys. Each round starts afresh, so that it gains nothing from what the last one laid out.
func timeKeys(b *testing.B, root *query.Subject, start shape, script string) {
	var times []time.Duration
	keys := strings.Fields(script)
	for b.Loop() {
		d := drive(root, 160, 50, Session{})
		d.graph.shape = start
		for _, name := range keys {
			began := time.Now()
			_, cmd := d.Update(keyMsg(name))
			times = append(times, time.Since(began))
			d.finish(cmd)
		}
	}
	for i, name := range keys {
		least := times[i]
		for at := i; at < len(times); at += len(keys) {
			least = min(least, times[at])
		}
		if least > slowKey && testing.Verbose() {
			fmt.Printf("key %d, %s: %v\n", i+1, name, least)
		}
	}
	slices.Sort(times)
	for name, at := range map[string]int{"p50-ms": len(times) / 2, "p99-ms": len(times) * 99 / 100, "max-ms": len(times) - 1} {
		b.ReportMetric(times[at].Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}

// slowKey is half of a frame at 60 a second.
const slowKey = 8 * time.Millisecond

// timeShapes is timeKeys in a root of modules, in a flat one, and in one that is a single dense cycle.
func timeShapes(b *testing.B, start shape, script string) {
	b.Run("modules", func(b *testing.B) { timeKeys(b, benchRoot(b, synth.Realistic(10_000, 5)), start, script) })
	b.Run("flat", func(b *testing.B) { timeKeys(b, benchRoot(b, synth.Chain(10_000, 5)), start, script) })
	b.Run("dense", func(b *testing.B) { timeKeys(b, benchRoot(b, synth.Dense(10_000, 0)), start, script) })
}

// typing searches for each of some words a letter at a time, and then presses some keys.
func typing(then string, words ...string) (script string) {
	for _, word := range words {
		script += "/ " + strings.ReplaceAll(strings.Join(strings.Split(word, ""), " "), "   ", " space ") + " " + then + " "
	}
	return script
}

// BenchmarkKeyPress tours all three screens.
func BenchmarkKeyPress(b *testing.B) {
	timeShapes(b, asFits, "1 n "+strings.Repeat("down ", 8)+"home x x f pgdown esc g "+
		"down right down up enter down down v v c c esc t "+strings.Repeat("down ", 25)+"enter + down d esc "+
		"t home down down enter down right space space esc tab down enter esc "+
		"3 down tab down down pgdown end tab down down tab pgdown 2 [ ] ? esc")
}

// BenchmarkMatrix moves, cuts, opens and switches in the matrix: of modules, and of one module with a row for every resource.
func BenchmarkMatrix(b *testing.B) {
	script := "2 x x enter esc " + strings.Repeat("down left left right ", 8) + "space down down space pgdown pgdown L L J J end home " +
		"c c v v s down s down s down enter down + down esc i down down d pgdown esc " + strings.Repeat("pgdown left o ", 8)
	timeShapes(b, asMatrix, script)
}

// BenchmarkOutline moves through files and blocks, walks along arrows and back, and asks about a new reference.
func BenchmarkOutline(b *testing.B) {
	script := "2 " + strings.Repeat("down ", 20) + "pgdown pgdown end up home left down right right down esc down " +
		strings.Repeat("right up right down right left left esc down ", 6) + "space down down left left c c v v W down enter esc"
	timeShapes(b, asOutline, script)
}

// BenchmarkBoxes moves among boxes, into a focus and out again.
func BenchmarkBoxes(b *testing.B) {
	timeShapes(b, asBoxes, "2 "+strings.Repeat("down right down left up right ", 8)+"c c v v enter down + down + d d esc "+
		"tab down down enter t pgdown pgdown down enter esc "+strings.Repeat("down down right ", 8))
}

// BenchmarkCycles reads each cycle: its steps, what a cut would leave, its members and its fixes.
func BenchmarkCycles(b *testing.B) {
	script := strings.Repeat("down ", 6) + "home x down x x esc pgdown pgdown end up f down pgdown esc m down enter esc home " +
		strings.Repeat("down enter ", 8) + "esc pgdown pgdown n "
	timeShapes(b, asFits, "1 "+script+script)
}

// BenchmarkSearch types queries, and goes to the first match.
func BenchmarkSearch(b *testing.B) {
	timeShapes(b, asFits, typing("backspace backspace backspace backspace enter", "module.m", "r123", "mdtdr7", "zzqx", "output"))
}

// BenchmarkRepository tours the table of 1,000 units, the search across them, their providers and their graph.
func BenchmarkRepository(b *testing.B) {
	files := synth.Estate(1000, 5)
	files["root.hcl"] += `
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"aws\" { region = \"${local.env.name}\" }"
}
`
	top := checktest.Analyze(check.Overview, testkit.Write(b, b.TempDir(), files), check.Options{}).Subject()
	moves := strings.Repeat("down ", 20) + "pgdown pgdown end up pgup home "
	b.Run("table", func(b *testing.B) { timeKeys(b, top, asFits, moves+"z z ? esc 1 n n down 0 "+moves) })
	b.Run("search", func(b *testing.B) {
		timeKeys(b, top, asFits, typing("down pgdown backspace backspace esc", "terraform_data.r7", "r3 env12/unit4", "tdr9", "zzqx", "output"))
	})
	b.Run("providers", func(b *testing.B) { timeKeys(b, top, asFits, "3 "+moves+"tab "+moves) })
	b.Run("graph", func(b *testing.B) {
		timeKeys(b, top, asFits, "2 "+moves+"left left s down right s c c f + esc i down esc")
	})
}
