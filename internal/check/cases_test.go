package check

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

func checkAs(t testing.TB, dir, engine string) *result.Root {
	return solved(t.Context(), dir, Options{Options: config.Options{Engine: config.Engine(engine)}})
}

var (
	engineProvider = regexp.MustCompile(`provider\["[^"]*/([^"/]+)"\]`)
	ownProvider    = regexp.MustCompile(`provider\.[^.]+`)
	instanceKey    = regexp.MustCompile(`\[(\d+|"[^"]*")\]`)
	moduleCall     = regexp.MustCompile(`^(module\.[^.]+\.)*module\.[^.]+$`)
	localValue     = regexp.MustCompile(`(^|\.)local\.[^.]+$`)
)

// asAddress spells an engine's name for a node as tfknot does, but for a provider, which goes by its type.
func asAddress(name string) string {
	base, phase, _ := strings.Cut(instanceKey.ReplaceAllString(engineProvider.ReplaceAllString(name, "provider.$1"), ""), " ")
	switch {
	case !moduleCall.MatchString(base):
		return base
	case phase == "(close)":
		return base + config.EndSuffix
	default:
		return base + config.StartSuffix
	}
}

func asSets[T any](cycles [][]T, address func(T) string) []string {
	var sets []string
	for _, cycle := range cycles {
		var names []string
		for _, member := range cycle {
			names = append(names, address(member))
		}
		slices.Sort(names)
		sets = append(sets, strings.Join(slices.Compact(names), ", "))
	}
	slices.Sort(sets)
	return sets
}

func memberSets(root *result.Root) []string {
	var cycles [][]result.Member
	for _, cycle := range root.Cycles {
		cycles = append(cycles, cycle.Members)
	}
	return asSets(cycles, func(m result.Member) string {
		if m.Kind == graph.Provider {
			return ownProvider.ReplaceAllLiteralString(m.Address, "provider."+m.Source[strings.LastIndex(m.Source, "/")+1:])
		}
		return m.Address
	})
}

func TestCyclesAreTheEngines(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/rules", "cases/field", "variants") {
		recordings := c.Recordings(t)
		for _, recording := range recordings {
			t.Run(c.Name+"/"+recording.Engine, func(t *testing.T) {
				root, recorded := checkAs(t, c.Dir, recording.Engine), recording.Cycles
				// Terraform stops at a loop of locals. tfknot goes on, to what OpenTofu finds.
				if all := slices.Concat(recorded...); len(all) > 0 && !slices.ContainsFunc(all, func(name string) bool { return !localValue.MatchString(asAddress(name)) }) {
					recorded = recordings[len(recordings)-1].Cycles
				}
				for name := range strings.FieldsSeq(c.Note("SELF")) {
					recorded = append(recorded, []string{name})
				}
				if got, want := memberSets(root), asSets(recorded, asAddress); !slices.Equal(got, want) {
					t.Errorf("cycles:\n got %q\nwant %q", got, want)
				}
				if want := map[bool]result.Verdict{true: result.Cyclic, false: result.Acyclic}[len(recorded) > 0]; root.Verdict != want {
					t.Errorf("verdict %s, want %s: %v", root.Verdict, want, root.Diagnostics)
				}
				for _, cycle := range root.Cycles {
					isTold(t, cycle)
				}
			})
		}
	}
}

// isTold holds a cycle to what every report relies on.
func isTold(t testing.TB, cycle *result.Cycle) {
	t.Helper()
	if len(cycle.Fixes) == 0 || len(cycle.Cut) == 0 {
		t.Errorf("%s has no fix or no cut", cycle.ID)
	}
	for _, knot := range append([]result.Knot{cycle.Knot}, cycle.MoreLoops...) {
		if knot.Title == "" || knot.Explanation == "" || strings.Contains(string(knot.Title+knot.Explanation), "%!") {
			t.Errorf("%s is told as %q: %q", cycle.ID, knot.Title, knot.Explanation)
		}
		for i, step := range knot.Loop {
			if next := knot.Loop[(i+1)%len(knot.Loop)]; step.To != next.From || step.Reason == "" {
				t.Errorf("%s: step %d (%s) does not lead to %s", cycle.ID, i, step.Reason, next.From)
			}
		}
	}
	for _, fix := range cycle.Fixes {
		if fix.Checked != (fix.Diff != nil) || (fix.Checked && fix.Effects == "") || strings.Contains(string(fix.Title+fix.Detail+fix.Effects), "%!") {
			t.Errorf("%s: malformed fix %q", cycle.ID, fix.Title)
		}
	}
}
