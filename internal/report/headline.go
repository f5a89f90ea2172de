package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// headline is the verdict of a whole report in a few words, such as "2 new cycles and 1 warning".
func headline(report *result.Report, all []problem) string {
	type tally struct {
		noun  string
		count int
	}
	var tallies []tally
	existing, cycles := 0, 0
	for _, p := range all {
		noun := "provider " + string(p.severity)
		if p.cycle != nil {
			noun = map[bool]string{true: "cycle", false: "possible cycle"}[p.cycle.Certain]
		}
		switch {
		case p.diagnostic != nil:
			continue
		case p.status == result.Existing:
			existing++
			continue
		case p.status == result.New:
			noun = "new " + noun
		}
		if p.cycle != nil {
			cycles++
		}
		if i := slices.IndexFunc(tallies, func(t tally) bool { return t.noun == noun }); i >= 0 {
			tallies[i].count++
		} else {
			tallies = append(tallies, tally{noun, 1})
		}
	}

	var parts []string
	failed := countRoots(report, func(r *result.Root) bool { return r.Verdict == result.Failed })
	if cycles == 0 && failed < len(report.Roots) {
		clean := "no cycles"
		if existing > 0 {
			clean = "no new cycles"
		}
		if failed+countRoots(report, partlyRead) > 0 {
			clean += " in what could be read"
		}
		parts = append(parts, clean)
	}
	for _, t := range tallies {
		parts = append(parts, result.Plural(t.count, t.noun, t.noun+"s"))
	}
	switch {
	case failed > 0 && len(report.Roots) == 1:
		parts = append(parts, "the configuration could not be checked")
	case failed > 0:
		parts = append(parts, result.Plural(failed, "root", "roots")+" could not be checked")
	}
	if existing > 0 {
		parts = append(parts, result.Plural(existing, "existing problem", "existing problems"))
	}
	return strings.Join(parts, ", ")
}

func partlyRead(root *result.Root) bool {
	return len(root.Unread) > 0 || (root.Verdict == result.Incomplete && len(root.Cycles) == 0)
}

// loaded tells a root that was read from an entry that only says why a folder was not.
func loaded(root *result.Root) bool { return len(root.Folders) > 0 }

func countRoots(report *result.Report, matches func(*result.Root) bool) (count int) {
	for _, root := range report.Roots {
		if matches(root) {
			count++
		}
	}
	return count
}

// total sums up a report of several roots in one sentence.
func total(report *result.Report, all []problem) string {
	return fmt.Sprintf("%s read: %s.", result.Plural(countRoots(report, loaded), "root", "roots"), headline(report, all))
}
