package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfknot/tfknot/internal/result"
)

// few is how many problems of one kind are each told, and how many are named behind the first when there are more.
const few = 3

// FoldRepeats returns the problems to tell, of those that are not skipped. A kind that repeats is told by its first,
// whose Like gives the rest.
func (s *Story) FoldRepeats(skip func(Problem) bool) (told []Problem) {
	all := slices.DeleteFunc(slices.Clone(s.Problems), skip)
	counts, first := map[string]int{}, map[string]int{}
	for _, p := range all {
		counts[s.family(p)]++
	}
	for _, p := range all {
		key := s.family(p)
		if key != "" && counts[key] <= few {
			key = p.wording()
		}
		if at, seen := first[key]; seen && key != "" {
			told[at].like = append(told[at].like, p)
		} else {
			first[key], told = len(told), append(told, p)
		}
	}
	return told
}

// wording is the same for warnings that say the same, which even among few is said once. For the rest it is empty.
func (p Problem) wording() string {
	if p.Diagnostic == nil || p.Severity != result.Warning {
		return ""
	}
	return fmt.Sprintln(p.Status, p.Title, p.Diagnostic.Detail)
}

// family is the same for problems that differ only in their names and places. It is empty for one that must be told
// by itself: a cycle that is no guess, and in the only root an error or what is about no file.
func (s *Story) family(p Problem) string {
	aboutNoFile := p.Diagnostic != nil && p.File == ""
	switch {
	case p.Cycle != nil && !p.Guess, !s.Several && (p.Severity == result.Error || aboutNoFile):
		return ""
	case p.Finding != nil:
		return fmt.Sprintln(p.Label(), p.Finding.Rule)
	case p.Diagnostic != nil:
		return fmt.Sprintln(p.Label(), cmp.Or(p.Diagnostic.Kind, p.Diagnostic.Summary))
	}
	return p.Label()
}

// Like counts the problems that are told with p, and picks those to name: first the ones that say something else,
// and of errors one for each root, since each stops a check.
func (p Problem) Like() (count result.Prose, named []Problem) {
	if len(p.like) == 0 {
		return "", nil
	}
	news := func(p Problem) string {
		if p.Severity == result.Error {
			return p.Part.Name
		}
		return string(p.Title)
	}
	var fresh, stale []Problem
	parts, seen := map[*Part]bool{}, map[string]bool{news(p): true}
	for _, other := range p.like {
		if parts[other.Part] = true; seen[news(other)] {
			stale = append(stale, other)
		} else {
			seen[news(other)], fresh = true, append(fresh, other)
		}
	}
	most := few
	if p.Severity == result.Error {
		most = max(few, min(len(fresh), 3*few))
	}
	named = slices.Concat(fresh, stale)[:min(len(p.like), most)]
	count = result.Say("%d more like it", len(p.like))
	if len(parts) > 1 {
		count += result.Say(", in %d roots", len(parts))
	}
	if len(named) < len(p.like) {
		return result.Say("%s (`--format json` has all), such as:", count), named
	}
	return count + ":", named
}
