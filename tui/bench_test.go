package tui

import (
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

// timeKeys reports how long it takes from a key to its finished frame. Background work is done between keys.
// Each round starts afresh, so that it gains nothing from what the last one laid out.
func timeKeys(b *testing.B, config synth.Config, start shape, script string) {
	var times []time.Duration
	root := benchRoot(b, config)
	for b.Loop() {
		d := drive(root, 160, 50, Session{})
		d.graph.shape = start
		for name := range strings.FieldsSeq(script) {
			began := time.Now()
			_, cmd := d.Update(keyMsg(name))
			times = append(times, time.Since(began))
			d.finish(cmd)
		}
	}
	slices.Sort(times)
	for name, at := range map[string]int{"p50-ms": len(times) / 2, "p99-ms": len(times) * 99 / 100, "max-ms": len(times) - 1} {
		b.ReportMetric(times[at].Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkKeyPress tours all three screens.
func BenchmarkKeyPress(b *testing.B) {
	timeKeys(b, synth.Realistic(10_000, 5), asFits, "1 n "+strings.Repeat("down ", 8)+"home x x f pgdown esc g "+
		"down right down up enter down down v v c c esc t "+strings.Repeat("down ", 25)+"enter + down d esc "+
		"t home down down enter down right space space esc tab down enter esc "+
		"3 down tab down down pgdown end tab down down tab pgdown 2 [ ] ? esc")
}

// BenchmarkMatrix moves, cuts, opens and switches in the matrix: of modules, and of one module with a row for every resource.
func BenchmarkMatrix(b *testing.B) {
	script := "2 x x enter esc " + strings.Repeat("down left left right ", 8) + "space down down space pgdown pgdown L L J J end home " +
		"c c v v s down s down s down enter down + down esc i down down d pgdown esc " + strings.Repeat("pgdown left o ", 8)
	b.Run("modules", func(b *testing.B) { timeKeys(b, synth.Realistic(10_000, 5), asMatrix, script) })
	b.Run("flat", func(b *testing.B) { timeKeys(b, synth.Chain(10_000, 5), asMatrix, script) })
}

// BenchmarkOutline moves through files and blocks, walks along arrows and back, and asks about a new reference.
func BenchmarkOutline(b *testing.B) {
	script := "2 " + strings.Repeat("down ", 20) + "pgdown pgdown end up home left down right right down esc down " +
		strings.Repeat("right up right down right left left esc down ", 6) + "space down down left left c c v v W down enter esc"
	b.Run("modules", func(b *testing.B) { timeKeys(b, synth.Realistic(10_000, 5), asOutline, script) })
	b.Run("flat", func(b *testing.B) { timeKeys(b, synth.Chain(10_000, 5), asOutline, script) })
}

// BenchmarkSearch types queries a letter at a time, and goes to the first match.
func BenchmarkSearch(b *testing.B) {
	var script string
	for _, query := range []string{"module.m", "r123", "mdtdr7", "zzqx", "output"} {
		script += "/ " + strings.Join(strings.Split(query, ""), " ") + " backspace backspace backspace backspace enter "
	}
	timeKeys(b, synth.Realistic(10_000, 5), asFits, script)
}
