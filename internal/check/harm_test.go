package check

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

// rootsOf returns the roots of a case, the one with the cycle first.
func rootsOf(dir string) []string {
	for _, roots := range [][]string{{"dev", "prod"}, {"a", "b"}} {
		roots = slices.DeleteFunc(roots, func(root string) bool { _, err := os.Stat(filepath.Join(dir, root)); return err != nil })
		if _, err := os.Stat(filepath.Join(dir, "main.tf")); err != nil && len(roots) > 0 {
			return roots
		}
	}
	return []string{"."}
}

func fixesOf(t *testing.T, c testkit.Case, dir string) []result.Fix {
	engine := "terraform"
	if strings.HasPrefix(c.Name, "tofu-") {
		engine = "tofu"
	}
	cycles := checkAs(t, filepath.Join(dir, rootsOf(dir)[0]), engine).Cycles
	if len(cycles) == 0 {
		t.Fatal("no cycle")
	}
	return cycles[0].Fixes
}

// A case's HARMFUL lists diffs that must be neither first nor safe, and its UNSAFE those that must not be safe.
func TestHarmfulEditsDoNotLead(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/field", "cases/harm", "cases/unsafe") {
		if c.Note("HARMFUL")+c.Note("UNSAFE") == "" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			for i, fix := range fixesOf(t, c, testkit.Copy(t, c.Dir)) {
				if fix.Diff != nil && ((fix.Safe && matches(c.Note("UNSAFE"), *fix.Diff)) || ((fix.Safe || i == 0) && matches(c.Note("HARMFUL"), *fix.Diff))) {
					t.Errorf("fix %d:\n%s", i+1, *fix.Diff)
				}
			}
		})
	}
}

// unless is the form in which a note says "this, but for that": Go's expressions do not look ahead.
var unless = regexp.MustCompile(`^\(\?s\)\\A\(\?!(.*?)\)(\.\*\\\+.*)$`)

func matches(note, diff string) bool {
	return note != "" && slices.ContainsFunc(strings.Split(note, "\n"), func(line string) bool {
		if parts := unless.FindStringSubmatch(line); parts != nil {
			return !regexp.MustCompile("(?s)"+parts[1]).MatchString(diff) && regexp.MustCompile("(?s)"+parts[2]).MatchString(diff)
		}
		return regexp.MustCompile("(?m)" + line).MatchString(diff)
	})
}

// Cutting what any advice names ends the loop.
func TestAdviceIsTrue(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/field", "variants") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			checked := analyzed(testkit.Copy(t, c.Dir), Options{Options: config.Options{Engine: config.Engine(c.CyclicIn(t))}}).roots[0]
			for _, cycle := range checked.result.Cycles {
				family := checked.families[cycle]
				account := family.Accounts[slices.Index(family.Cycles, cycle)]
				for _, advice := range account.Advice(0) {
					step := account.Loops[0].At(advice.Step)
					if left := knot.Without(cycle.Set, knot.References(step.Edge)); len(account.Cut.References) == len(step.Refs) && len(left) > 0 {
						t.Errorf("%q leaves a cycle", advice.Title.Plain())
					}
				}
			}
		})
	}
}
