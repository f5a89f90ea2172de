package verify

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// row is an edit and its verdict. testdata/README.md describes how one is written.
type row struct {
	// want is what is true of the edit. today is what the verifier says, where that is something else.
	want, today []string
	sparse      bool
	// before and after hold the files, by their path from the repository's top.
	before, after map[string]string
}

// rootName is the folder of the root in which a row's edit is made.
const rootName = "root"

func parseRow(t *testing.T, text string) row {
	t.Helper()
	r := row{before: map[string]string{}, after: map[string]string{}}
	file := filepath.Join(rootName, "main.tf")
	for line := range strings.Lines(text) {
		switch word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); word {
		case "#":
		case "want":
			r.want = append(r.want, rest)
		case "today":
			r.today = append(r.today, rest)
		case "sparse":
			r.sparse = true
		case "@":
			file = filepath.Join(rootName, rest)
		case "-":
			r.before[file] += rest + "\n"
		case "+":
			r.after[file] += rest + "\n"
		case "":
			if rest != "" {
				r.before[file] += rest[1:] + "\n"
				r.after[file] += rest[1:] + "\n"
			}
		default:
			t.Fatalf("cannot read the line %q", line)
		}
	}
	if len(r.want) == 0 || maps.Equal(r.before, r.after) {
		t.Fatal("a row needs a verdict and an edit")
	}
	return r
}

// write puts the files as they were before into a new folder, and returns that.
func (r row) write(t *testing.T) (top string) {
	t.Helper()
	return testkit.Write(t, testkit.Folder(t, ""), r.before)
}

func (r row) changes(top string) workspace.Changes {
	var changes workspace.Changes
	for _, name := range slices.Sorted(maps.Keys(r.after)) {
		if before, after := r.before[name], r.after[name]; before != after {
			changes = append(changes, workspace.Change{
				Path: filepath.Join(top, name), Before: []byte(before), After: []byte(after),
			})
		}
	}
	return changes
}

// judge returns the verdict on the edit, or nil if it is refused before anything is compared.
func (r row) judge(t *testing.T, top string, machine *workspace.Machine) *Verdict {
	t.Helper()
	opts := config.Options{Engine: config.Engine("tofu"), Machine: machine, Cache: config.NewCache(machine)}
	reader, dir := (*units.Reader)(nil).For(opts), filepath.Join(top, rootName)
	if reader.Unit(dir) != nil {
		estate := reader.Estate(units.Selection{Members: []units.Member{{Dir: dir, Name: rootName}}, Here: top})
		return Units(estate.Explain(estate.Cycles()[0]), r.changes(top))
	}
	tree, err := config.Load(dir, opts)
	testkit.Must(t, err)
	if tree.Diagnostics.HasErrors() {
		t.Fatalf("the root does not load: %v", tree.Diagnostics)
	}
	root := linkDeployed(tree)
	var watched []*graph.Cycle
	for _, cycle := range root.Graph.Cycles() {
		watched = append(watched, root.CycleOf(cycle.Members[0].Address))
	}
	trial := root.Try(r.changes(top), watched...)
	if trial == nil {
		return nil
	}
	repository := &Repository{
		Reader: reader, Top: top, Name: filepath.Base,
		IsSparse: func() bool { return r.sparse },
		OtherEngine: func() *config.Tree {
			other, err := config.Load(dir, config.Options{Engine: config.Engine("terraform")})
			testkit.Must(t, err)
			return other
		},
	}
	return repository.Judge(trial)
}

var weightNames = map[Weight]string{Step: "step", Unproved: "unproved", LostOrder: "lost order", Harm: "harm"}

// spell returns a verdict as a row gives it, but with each concern in full.
func spell(v *Verdict) []string {
	if v == nil {
		return []string{"refused"}
	}
	if v.Weight() == Proved {
		return []string{"proved"}
	}
	var lines []string
	for _, c := range v.concerns {
		lines = append(lines, weightNames[c.weight]+": "+c.why.Plain())
	}
	return lines
}

// fits reports whether each wanted line is said, and nothing else is.
func fits(said, wanted []string) bool {
	heard := map[string]bool{}
	for _, line := range said {
		i := slices.IndexFunc(wanted, func(want string) bool {
			weight, words, _ := strings.Cut(want, ": ")
			return strings.HasPrefix(line, weight) && strings.Contains(line, words)
		})
		if i < 0 {
			return false
		}
		heard[wanted[i]] = true
	}
	return len(heard) == len(wanted)
}

func (r row) check(t *testing.T, v *Verdict) {
	t.Helper()
	said, expected := spell(v), r.want
	if len(r.today) > 0 {
		if fits(said, r.want) {
			t.Fatal("the verdict is now the true one, so take the lines that start with today out of the row")
		}
		expected = r.today
	}
	if !fits(said, expected) {
		t.Errorf("got\n  %s\nwant\n  %s", strings.Join(said, "\n  "), strings.Join(expected, "\n  "))
	}
}
