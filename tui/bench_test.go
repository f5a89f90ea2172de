package tui

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfknot/tfknot/internal/check"
)

// The benchmarks run on the configuration in $TFKNOT_BENCH_DIR, or else on the small one of the tests.
func benchDriver(b *testing.B) driver {
	dir := os.Getenv("TFKNOT_BENCH_DIR")
	if dir == "" {
		dir = shop
	}
	root := load(dir, check.Options{})
	if len(root.Cycles) == 0 {
		b.Fatalf("%s has no cycle to explore", dir)
	}
	return drive(root, 160, 50, Session{})
}

// timeKeys reports how long it takes from a key to its finished frame. Background work is done between keys.
func timeKeys(b *testing.B, d driver, script string) {
	var times []time.Duration
	keys := strings.Fields(script)
	for b.Loop() {
		for _, name := range keys {
			start := time.Now()
			_, cmd := d.Update(keyMsg(name))
			times = append(times, time.Since(start))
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
	timeKeys(b, benchDriver(b), "1 n "+strings.Repeat("down ", 8)+"home x x f pgdown esc g "+
		"down right down up enter down down v v c c esc shift+tab "+strings.Repeat("down ", 25)+
		"right down down enter + down d esc tab down enter esc 3 down tab down down pgdown tab 2 [ ] ? esc")
}

// BenchmarkSearch types queries a letter at a time, and goes to the first match.
func BenchmarkSearch(b *testing.B) {
	var script string
	for _, query := range []string{"module.m", "r123", "mdtdr7", "zzqx", "output"} {
		script += "/ " + strings.Join(strings.Split(query, ""), " ") + " backspace backspace backspace backspace enter "
	}
	timeKeys(b, benchDriver(b), script)
}
