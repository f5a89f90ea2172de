package tui

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

// A running UI watches its files, and does its background work in the background, as under bubbletea.
type running struct {
	driver
	messages chan tea.Msg
}

func run(b *testing.B, dir string) running {
	parsed := config.NewCache(nil)
	session := Session{Dir: dir, Load: func(context.Context, query.Request) *query.Subject {
		return checktest.Open(dir, check.Options{Options: config.Options{Cache: parsed.Fresh(nil)}})
	}}
	r := running{driver{newModel(b.Context(), session, termenv.ANSI256)}, make(chan tea.Msg, 64)}
	r.watcher = newWatcher(b.Context(), dir, nil)
	r.send(tea.WindowSizeMsg{Width: 160, Height: 50})
	r.begin(r.Init())
	r.until(func() bool { return r.doc != nil })
	return r
}

func (r running) begin(cmd tea.Cmd) {
	if cmd != nil {
		go func() { r.messages <- cmd() }()
	}
}

// until handles messages, each with its frame, until something holds.
func (r running) until(holds func() bool) {
	for !holds() {
		switch msg := (<-r.messages).(type) {
		case tea.BatchMsg:
			for _, cmd := range msg {
				r.begin(cmd)
			}
		case event:
			_, cmd := r.Update(msg)
			r.begin(cmd)
		}
	}
}

// save writes a file, and returns how long it takes until a frame shows the load that follows. It then waits for the fixes.
func (r running) save(b *testing.B, file, text string, cycles int) time.Duration {
	runtime.GC()
	before, began := r.doc, time.Now()
	testkit.Must(b, os.WriteFile(file, []byte(text), 0o600))
	r.until(func() bool { return r.doc != before })
	took := time.Since(began)
	if len(r.doc.Cycles) != cycles {
		b.Fatalf("want %d cycles:\n%s", cycles, r.screen())
	}
	r.until(func() bool { return !r.doc.solving })
	return took
}

// coldCheck returns how long the text report takes with nothing parsed before. A process would take longer, as it must start.
func coldCheck(b *testing.B, dir string) time.Duration {
	runtime.GC()
	began := time.Now()
	found := checktest.Analyze(check.EachRoot, dir, check.Options{}).Report(b.Context(), report.Text.Shows)
	testkit.Must(b, report.Write(io.Discard, report.Text, found, report.Options{}))
	return time.Since(began)
}

// BenchmarkSave times a save from the write to the frame with its verdict, the watcher's quiet time included. It reports the
// least time for a save that makes a cycle, one that changes only a comment, one that ends the cycle, and a cold check.
func BenchmarkSave(b *testing.B) {
	b.Run("modules", func(b *testing.B) { timeSaves(b, synth.Realistic(10_000, 0)) })
	b.Run("flat", func(b *testing.B) { timeSaves(b, synth.Chain(10_000, 0)) })
}

func timeSaves(b *testing.B, root synth.Config) {
	const pair = `
resource "terraform_data" "first" { depends_on = [%s] }
resource "terraform_data" "second" { input = terraform_data.first.id }
# Save %d, so that no text was parsed before.
`
	dir := b.TempDir()
	testkit.Must(b, root.Write(dir))
	file, written, r := filepath.Join(dir, "part_0000.tf"), testkit.Read(b, dir, "part_0000.tf"), run(b, dir)
	times, saves := map[string][]time.Duration{}, 0
	save := func(name, waits string, cycles int) {
		saves++
		times[name] = append(times[name], r.save(b, file, written+fmt.Sprintf(pair, waits, saves), cycles))
	}
	for b.Loop() {
		save("makes-ms", "terraform_data.second", 1)
		save("same-ms", "terraform_data.second", 1)
		save("ends-ms", "", 0)
		times["cold-ms"] = append(times["cold-ms"], coldCheck(b, dir))
	}
	for name, all := range times {
		b.ReportMetric(slices.Min(all).Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}
