package moved

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

var (
	shortCall     = regexp.MustCompile(`\b[a-d]\b`)
	shortResource = regexp.MustCompile(`\b[xyz]\b`)
)

// load lays out moves such as "c > d; a: x > y". Letters up to d are calls, x to z are resources, and a block that is not
// in the root has its module before a colon. The nth block is in the file mN.tf. declared goes into the root.
func load(t *testing.T, moves, declared string) *config.Tree {
	t.Helper()
	files := map[string]string{"main.tf": "module \"a\" { source = \"./a\" }\n" + declared, "a/main.tf": `module "b" { source = "./b" }`, "a/b/main.tf": ""}
	for i, move := range strings.Split(moves, "; ") {
		in, ends, nested := strings.Cut(move, ": ")
		if !nested {
			in, ends = "", move
		}
		ends = shortResource.ReplaceAllString(shortCall.ReplaceAllString(ends, "module.$0"), "terraform_data.$0")
		from, to, _ := strings.Cut(ends, " > ")
		files[path.Join(strings.ReplaceAll(in, ".", "/"), fmt.Sprintf("m%d.tf", i+1))] = fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to)
	}
	tree, err := config.Load(testkit.Write(t, t.TempDir(), files), config.Options{})
	testkit.Must(t, err)
	return tree
}

// Each row of verdicts.tsv has some moves, and for Terraform and OpenTofu the blocks in each error of a plan, by number.
// scripts/record-move-verdicts records them again.
func TestCyclesAreTheEngines(t *testing.T) {
	for row := range strings.Lines(testkit.Read(t, "testdata/verdicts.tsv")) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		tree := load(t, fields[0], "")
		order := OrderOf(tree)
		var cycles []string
		for _, set := range order.Cycles() {
			var numbers []string
			for _, n := range set.Members {
				numbers = append(numbers, filepath.Base(n.Range.File)[1:2])
			}
			slices.Sort(numbers)
			cycles = append(cycles, strings.Join(numbers, ""))
			if told := order.Tell(set, result.SourcesOf(tree)); len(told.Knot.Loop) < 2 || len(told.Cut.References) == 0 || len(told.Advice) == 0 {
				t.Errorf("%s is told as %+v", fields[0], told)
			}
		}
		if slices.Sort(cycles); len(cycles) == 0 {
			cycles = []string{"-"}
		}
		if got := strings.Join(cycles, " "); got != fields[1] || got != fields[2] {
			t.Errorf("%s: got %s, and the engines %s and %s", fields[0], got, fields[1], fields[2])
		}
	}
}

// Terraform 1.15 plans these so. OpenTofu refuses the prefix.
func TestResourcePrefixNamesTheSameObject(t *testing.T) {
	for moves, want := range map[string]int{
		"resource.x > y; y > x": 1, "a.resource.x > y; y > a.x": 1, "resource.x[0] > y[0]; y > resource.x": 1,
		"resource.x > resource.y; y > z": 0,
	} {
		if got := len(OrderOf(load(t, moves, "")).Cycles()); got != want {
			t.Errorf("%s: %d cycles, want %d", moves, got, want)
		}
	}
}

func TestAdvice(t *testing.T) {
	const x, y = "resource \"terraform_data\" \"x\" {}\n", "resource \"terraform_data\" \"y\" {}\n"
	for _, c := range []struct{ moves, declared, want string }{
		{"c > d; c.x > d.x", "", "remove the moved block at m2.tf:1."},
		{"c > d; c.x > d.x; c.y > d.y", "", "remove the moved blocks at m2.tf:1 and m3.tf:1."},
		{"c > d; c[0].x > d[0].y", "", "write from = module.d[0].terraform_data.x,"},
		{"c > d; c.x > d.x; c.y > d.z", "", "remove the moved block at m2.tf:1, and start the moved block at m3.tf:1 from"},
		{`x > y; x[0] > y["k"]`, "", "write from = terraform_data.y[0],"},
		{`a: x > y; a: x[0] > y["k"]`, "", "write from = terraform_data.y[0],"},
		{"x > y; y > x", x, "remove the moved block at m1.tf:1."},
		{"x > y; y > z; z > x", y, "remove the moved block at m2.tf:1."},
		{"x > x[0]; x[0] > x", x, "remove the moved block at m1.tf:1."},
		{"x > y; y > x", x + y, "swap the addresses"},
		{"x > y; y > x", "", "direct moves"},
		{"c > d; d.x > c.x", "", "direct moves"},
	} {
		tree := load(t, c.moves, c.declared)
		order := OrderOf(tree)
		advice := order.Tell(order.Cycles()[0], result.SourcesOf(tree)).Advice[0]
		if got := advice.Title.Plain() + ". " + advice.Detail.Plain(); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.moves, got, c.want)
		}
	}
}

func TestAddressesThatNoMoveCanHaveAreLeftOut(t *testing.T) {
	for _, address := range []string{"x[0][1]", "x.id", "x.y", "module", "module[0].n", "1", "x[var.k]", "c"} {
		if moves := movesOf(load(t, address+" > y", "")); len(moves) > 0 {
			t.Errorf("%s is read as %s", address, moves[0].from)
		}
	}
}
