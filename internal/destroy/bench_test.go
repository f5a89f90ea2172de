package destroy_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

// writeLargeRoot writes 1,000 resources of 50 instances each, their state of about 100 MB,
// and an error in which the dependency between two of them is reversed.
func writeLargeRoot(b *testing.B, dir string) {
	const resources, instances, dependencies = 1000, 50, 30
	file, err := os.Create(filepath.Join(dir, "state.json"))
	if err != nil {
		b.Fatal(err)
	}
	state := bufio.NewWriter(file)
	var main strings.Builder
	var members []string
	fmt.Fprint(state, `{"version": 4, "resources": [`)
	for r := range resources {
		reads := r - 1
		if r < 2 {
			reads = map[int]int{0: 1, 1: -1}[r]
		}
		fmt.Fprintf(&main, "resource \"terraform_data\" \"r%d\" {\n  count = %d\n", r, instances)
		if reads >= 0 {
			fmt.Fprintf(&main, "  input = terraform_data.r%d[*].id\n", reads)
		}
		main.WriteString("}\n")

		var stored []string
		for d := max(0, r-dependencies); d < r; d++ {
			stored = append(stored, fmt.Sprintf(`"terraform_data.r%d"`, d))
		}
		objects := make([]string, instances)
		for i := range objects {
			objects[i] = fmt.Sprintf(`{"index_key": %d, "attributes": {%s"id": "x"}, "dependencies": [%s]}`,
				i, strings.Repeat(`"setting": {"name": "a value", "list": [1, 2, 3]}, `, 27), strings.Join(stored, ", "))
			if r < 2 {
				members = append(members, fmt.Sprintf("terraform_data.r%d[%d] (destroy)", r, i))
			}
		}
		fmt.Fprintf(state, `%s{"mode": "managed", "type": "terraform_data", "name": "r%d", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [%s]}`,
			strings.Repeat(",\n", min(r, 1)), r, strings.Join(objects, ",\n"))
	}
	fmt.Fprint(state, "]}")
	for _, err := range []error{
		state.Flush(), file.Close(),
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(main.String()), 0o600),
		os.WriteFile(filepath.Join(dir, "error.txt"), []byte("Error: Cycle: "+strings.Join(members, ", ")), 0o600),
	} {
		if err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkExplainLargeState also reports the memory that the process took from the system, which bounds its peak.
func BenchmarkExplainLargeState(b *testing.B) {
	dir := b.TempDir()
	writeLargeRoot(b, dir)
	inputs := check.Stateful{State: filepath.Join(dir, "state.json"), Log: logOf(b, testkit.Read(b, dir, "error.txt"))}
	for b.Loop() {
		root := checktest.Root(b.Context(), dir, check.Options{Stateful: inputs})
		if root.Verdict != result.Cyclic || len(root.Cycles[0].Members) != 100 || !root.Cycles[0].Fixes[0].Checked {
			b.Fatalf("got %s, %+v", root.Verdict, root.Diagnostics)
		}
	}
	info, err := os.Stat(inputs.State)
	if err != nil {
		b.Fatal(err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(info.Size())/1e6, "state-MB")
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}

func reversedChain(t testing.TB, length, providers int) (string, check.Options) {
	files := synth.ReversedChain(length, providers)
	return testkit.Write(t, t.TempDir(), files), check.Options{Stateful: check.Stateful{Log: logOf(t, files[synth.ErrorFile])}}
}

func BenchmarkExplainDenseCycle(b *testing.B) {
	for providers := 1; providers <= 2; providers++ {
		dir, opts := reversedChain(b, 450, providers)
		b.Run(fmt.Sprintf("providers=%d", providers), func(b *testing.B) {
			for b.Loop() {
				if root := checktest.Root(b.Context(), dir, opts); len(root.Cycles) != 1 || !root.Cycles[0].Fixes[0].Checked {
					b.Fatalf("got %s, %+v", root.Verdict, root.Diagnostics)
				}
			}
		})
	}
}
