package check

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
)

func patternsOf(root *result.Root) []string {
	var patterns []string
	for _, cycle := range root.Cycles {
		patterns = append(patterns, cycle.Pattern)
	}
	return patterns
}

func TestPatterns(t *testing.T) {
	variants, nearMisses := map[string]int{}, map[string]int{}
	for _, c := range testkit.Cases(t, "cases/field", "variants") {
		t.Run(c.Name, func(t *testing.T) {
			got := patternsOf(checkAs(t, testkit.Copy(t, c.Dir), c.CyclicIn(t)))
			if want := c.Note("PATTERN"); want != "" && want != "none" {
				if variants[want]++; !slices.Contains(got, want) {
					t.Errorf("patterns %q, want %s", got, want)
				}
			}
			if miss := c.Note("NOT_PATTERN"); miss != "" {
				if nearMisses[miss]++; len(got) == 0 || slices.Contains(got, miss) {
					t.Errorf("patterns %q, want any but %s", got, miss)
				}
			}
			if renamed := patternsOf(checkAs(t, withOpaqueNames(t, c.Dir), c.CyclicIn(t))); !slices.Equal(renamed, got) {
				t.Errorf("renamed, the patterns are %q and not %q", renamed, got)
			}
		})
	}
	for pattern, count := range variants {
		if count < 3 || nearMisses[pattern] == 0 {
			t.Errorf("%s needs a case, one on another cloud, one across modules and a near miss", pattern)
		}
	}
}

// rewrite passes every configuration file in a folder through a function.
func rewrite(t testing.TB, dir string, change func(text string) string) {
	testkit.Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || (ext != ".tf" && ext != ".tofu") {
			return err
		}
		return os.WriteFile(path, []byte(change(testkit.Read(t, path))), 0o644)
	}))
}

var declaration = regexp.MustCompile(`(?m)^(?:(?:resource|data) "(\w+)"|(module)) "(\w+)"`)

// withOpaqueNames returns a copy of a configuration in which no resource, data source or call has a telling name.
func withOpaqueNames(t testing.TB, dir string) string {
	dir = testkit.Copy(t, dir)
	var found [][]string
	rewrite(t, dir, func(text string) string {
		found = append(found, declaration.FindAllStringSubmatch(text, -1)...)
		return text
	})
	rewrite(t, dir, func(text string) string {
		for i, match := range found {
			name := regexp.MustCompile(`\b(` + match[1] + match[2] + `(?:\.|"? "))` + match[3] + `\b`)
			text = name.ReplaceAllString(text, fmt.Sprintf("${1}x%d", i))
		}
		return text
	})
	return dir
}

// TestWordsAndEdits keeps what each case is told, and each diff, for review.
func TestWordsAndEdits(t *testing.T) {
	for _, c := range testkit.Cases(t, "cases/field", "variants") {
		var told strings.Builder
		for _, cycle := range checkAs(t, testkit.Copy(t, c.Dir), c.CyclicIn(t)).Cycles {
			fmt.Fprintf(&told, "%s: %s\n%s\n", cycle.Pattern, cycle.Title.Plain(), cycle.Explanation.Plain())
			for i, fix := range cycle.Fixes {
				fmt.Fprintf(&told, "\nFix %d (checked %t, safe %t): %s\n%s\n%s\n%s%s", i+1, fix.Checked, fix.Safe,
					fix.Title.Plain(), fix.Detail.Plain(), fix.AllEffects.Plain(), fix.Sketch, fix.Shown)
			}
		}
		testkit.Golden(t, filepath.Join("testdata", "told", c.Name+".golden"), told.String())
	}
}

var (
	manualExample = regexp.MustCompile("(?s)\n## ([a-z-]+)\n.*?```diff\n(.*?)```")
	manualFile    = regexp.MustCompile(`(?m)^# (\S+\.tf)$`)
)

func TestExamplesInTheManual(t *testing.T) {
	examples := manualExample.FindAllStringSubmatch(testkit.Read(t, "../../docs/patterns.md"), -1)
	if len(examples) < 15 {
		t.Fatalf("only %d examples", len(examples))
	}
	for _, example := range examples {
		without := func(side string) *result.Root {
			text := regexp.MustCompile(`(?m)^[`+side+`].*\n|^[ +-]`).ReplaceAllString(example[2], "")
			return checkAs(t, testkit.Folder(t, manualFile.ReplaceAllString(text, "-- $1 --")), "terraform")
		}
		if before, after := patternsOf(without("+")), without("-"); !slices.Equal(before, example[1:2]) || after.Verdict != result.Acyclic || len(after.Diagnostics) > 0 {
			t.Errorf("%s: before %q, after %s %v", example[1], before, after.Verdict, after.Diagnostics)
		}
	}
}
