package story

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
)

// Gaps says what was not read or not checked in a root or an estate, each in a sentence or two.
func Gaps(part result.Part) (gaps []result.Prose) {
	for _, gap := range part.Shared().Gaps {
		gaps = append(gaps, tellGap(gap, gapNames(gap.Names, few-1)))
	}
	return gaps
}

// GapsAndNotes adds to Gaps the remarks that hide nothing.
func GapsAndNotes(part result.Part) []result.Prose { return append(Gaps(part), part.Shared().Notes...) }

// gapNames lists some of what a gap names. A lone dot would be lost before a full stop.
func gapNames(names []string, most int) result.Prose {
	if slices.Equal(names, []string{"."}) {
		return "this folder"
	}
	return result.Names(names, most)
}

func tellGap(gap result.Gap, what result.Prose) result.Prose {
	lead := result.Prose("Not read")
	if gap.Undecided {
		lead = "Not decided"
	}
	return result.Sentences(result.Say("%s (%s): %s.", lead, gap.Reason, what), gap.Remedy)
}

// Gaps says what was not read or not checked, but for the parts to skip. Of several parts it tells each reason once.
func (s *Story) Gaps(skip func(*Part) bool) []result.Prose {
	parts := slices.DeleteFunc(slices.Clone(s.Parts), skip)
	if !s.Several {
		return s.remarks(parts, func(p *Part) []result.Prose { return GapsAndNotes(p) })
	}
	var first []result.Gap
	names, dirs := map[result.Prose][]string{}, map[result.Prose][]string{}
	for _, part := range parts {
		for _, gap := range part.Gaps {
			if names[gap.Reason] == nil {
				first = append(first, gap)
			}
			names[gap.Reason] = append(names[gap.Reason], gap.Names...)
			dirs[gap.Reason] = append(dirs[gap.Reason], part.dirs...)
		}
	}
	var told []result.Prose
	for _, gap := range first {
		names, dirs := names[gap.Reason], slices.Compact(dirs[gap.Reason])
		what := gapNames(names, few)
		if len(dirs) == 1 {
			what = result.Say("%s in %s", what, gapNames(dirs, 1))
		} else if len(dirs) > 1 {
			what = result.Say("%s in %d roots: %s", CountNames(names), len(dirs), result.Names(dirs, few))
		}
		told = append(told, tellGap(gap, what))
	}
	notes := s.remarks(parts, func(p *Part) []result.Prose { return p.Notes })
	return append(atMost(told, "more reason"), atMost(notes, "more note")...)
}

// CountNames counts what a gap names: as modules if all are calls, and otherwise as parts.
func CountNames(names []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "module.") }) {
		return result.Count(len(names), "part")
	}
	return result.Count(len(names), "module")
}

// atMost keeps the first few remarks, and counts the rest.
func atMost(all []result.Prose, noun string) []result.Prose {
	const most = 2 * few
	if len(all) <= most+1 {
		return all
	}
	return append(all[:most], result.Say("And %s. Check each root by itself to see them.", result.Count(len(all)-most, noun)))
}

// Fixed lists the titles of the problems that the base commit had, and that have ended.
func (s *Story) Fixed() []result.Prose {
	return s.remarks(s.Parts, func(p *Part) (titles []result.Prose) {
		for _, ended := range p.Fixed {
			titles = append(titles, ended.Title)
		}
		return titles
	})
}

// remarks lists what parts have to say. What several say alike is listed once, with their names.
func (s *Story) remarks(parts []*Part, of func(*Part) []result.Prose) (all []result.Prose) {
	dirs := map[result.Prose][]string{}
	for _, part := range parts {
		for _, remark := range of(part) {
			if _, said := dirs[remark]; !said {
				all = append(all, remark)
			}
			dirs[remark] = append(dirs[remark], part.dirs...)
		}
	}
	for i, remark := range all {
		all[i] = s.within(slices.Compact(dirs[remark]), remark)
	}
	return all
}

// About puts a root's name before prose about it, if there are others.
func (s *Story) About(part *Part, prose result.Prose) result.Prose { return s.within(part.dirs, prose) }

func (s *Story) within(dirs []string, prose result.Prose) result.Prose {
	if !s.Several || len(dirs) == 0 {
		return prose
	}
	return result.Say("%s: %s", result.Names(dirs, few), prose)
}
