package verify

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/workspace"
)

func runRow(t *testing.T, name, text string) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		r := parseRow(t, text)
		r.check(t, r.judge(t, r.write(t), nil))
	})
}

func TestVerdicts(t *testing.T) {
	tables, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(tables) == 0 {
		t.Fatalf("no tables: %v", err)
	}
	for _, table := range tables {
		for _, section := range txtar.Parse([]byte(testkit.Read(t, table))).Files {
			runRow(t, strings.TrimSuffix(filepath.Base(table), ".txtar")+"/"+section.Name, string(section.Data))
		}
	}
}

// times repeats some lines of a row, each time with another number in place of NUMBER.
func times(n int, lines string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(lines, "NUMBER", strconv.Itoa(i)) + "\n")
	}
	return text.String()
}

func TestAnEditPastALimitIsNotProved(t *testing.T) {
	runRow(t, "values", `
want unproved: reaches more blocks than tfknot compares
want unproved: changes the order of more blocks than tfknot compares
want lost order: no longer waits for terraform_data.source
- locals { name = terraform_data.source.output }
+ locals { name = "a" }
  resource "terraform_data" "source" { input = "a" }
`+times(max(maxCompared, maxWaiters)+2, `  resource "terraform_data" "rNUMBER" { input = local.name }`))

	runRow(t, "roots", `
want unproved: read by 61 other roots, of which tfknot compared 60
  module "m" { source = "../m" }
@ ../m/main.tf
  output "a" { value = 1 }
+ output "b" { value = 2 }
`+times(maxRoots+1, `@ ../otherNUMBER/main.tf
  module "m" { source = "../m" }`))
}

func TestAnUnreadPartOfAnotherRootLeavesAnEditUnproved(t *testing.T) {
	runRow(t, "an unknown block type", `
want unproved: A part of the configuration is not there or not understood
  module "m" { source = "../m" }
@ ../m/main.tf
- output "a" { value = "a" }
+ output "a" { value = lower("A") }
@ ../other/main.tf
  module "m" { source = "../m" }
  novelty "n" { value = module.m.a }
`)
}

func TestAWithheldFileLeavesAnEditUnproved(t *testing.T) {
	r := parseRow(t, `
want unproved: A linked file was not read
- resource "terraform_data" "a" { input = "a" }
+ resource "terraform_data" "a" { input = lower("A") }
`)
	top, outside := r.write(t), testkit.Folder(t, `resource "terraform_data" "a" { input = "b" }`)
	if err := os.Symlink(filepath.Join(outside, "main.tf"), filepath.Join(top, rootName, "override.tf")); err != nil {
		t.Skip("cannot make a symbolic link:", err)
	}
	r.check(t, r.judge(t, top, workspace.NewMachine(nil).Guarded(workspace.Policy{Paths: []string{top}})))
}

func TestConcernsAreToldWorstFirstAndOnce(t *testing.T) {
	v := &Verdict{}
	v.add(Step, "A step.")
	v.add(Unproved, "A doubt.")
	v.add(Unproved, "A doubt.")
	if got, want := v.Concerns().Plain(), "A doubt. A step."; got != want || v.Weight() != Unproved {
		t.Errorf("got %q of weight %d, want %q", got, v.Weight(), want)
	}
	v.add(Step, "Another step.")
	v.add(LostOrder, "A wait.")
	v.add(Harm, "Harm.")
	want := "Harm. A wait. A doubt. A step. There are more risks than these, so read the whole plan."
	if got := v.Concerns().Plain(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
