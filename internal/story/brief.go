package story

import (
	"slices"

	"github.com/tfknot/tfknot/internal/result"
)

// Room is the space that a report has left for cycles.
type Room struct {
	// Full is the number of lines that may go to cycles told in full, and Brief the number for those that are only named.
	Full, Brief int
	// Lines measures a cycle as the report would lay it out.
	Lines func(Problem) int

	used bool
}

// Abbreviate marks as Brief those of one part's problems that would bury its first cycles, and counts the cycles that
// it leaves out altogether. The most pressing must come first. However little room is left, the first cycle of a
// report is told in full, and the first of each part is named.
func (r *Room) Abbreviate(problems []Problem) (told []Problem, rest result.Prose) {
	const inFull, named = 3, 12
	cyclic := slices.ContainsFunc(problems, func(p Problem) bool {
		return p.Cycle != nil && p.Cycle.Certain && p.Status != result.Existing
	})
	var full []Problem
	cycles, leftOut := 0, 0
	for _, p := range problems {
		switch {
		case p.Cycle != nil:
			if at := slices.IndexFunc(full, p.SharesEdit); at >= 0 {
				p.endedWith = full[at].Cycle
			}
			cycles++
			p.Brief = leftOut > 0 || len(full) == inFull || cyclic && p.Guess || p.endedWith != nil || !r.take(&r.Full, p, !r.used)
			if !p.Brief {
				full, r.used = append(full, p), true
			} else if leftOut > 0 || cycles > named || !r.take(&r.Brief, p, cycles == 1) {
				leftOut++
				rest = result.Say("And %s. See them all with `%s` in a terminal, or with `--format json`.", result.Count(leftOut, "more cycle"), p.OpenCommand())
				continue
			}
		case p.Diagnostic != nil:
			p.Brief = cyclic && p.Severity == result.Warning && p.At != nil && p.Diagnostic.Answer == ""
		}
		told = append(told, p)
	}
	return told, rest
}

// take gives a cycle its lines from what is left, if they fit or it must have them, and reports whether it did.
func (r *Room) take(left *int, p Problem, must bool) bool {
	lines := r.Lines(p)
	if lines > *left && !must {
		return false
	}
	*left -= lines
	return true
}

// SharesEdit reports whether the best fixes of two cycles of a part are the same edit, so that making it once ends both.
func (p Problem) SharesEdit(other Problem) bool {
	if p.Part != other.Part || len(p.Fixes) == 0 || len(other.Fixes) == 0 {
		return false
	}
	mine, theirs := p.Fixes[0].Diff, other.Fixes[0].Diff
	return mine != nil && theirs != nil && *mine == *theirs
}

// Pointer stands for all but the title of a brief cycle: what ends it, or else where it is and how to learn more.
func (p Problem) Pointer() result.Prose {
	if p.endedWith != nil {
		return result.Say("Fix 1 of cycle %d ends this cycle too.", slices.Index(p.Part.Cycles, p.endedWith)+1)
	}
	var where result.Prose
	if p.At != nil {
		where = result.Say("It passes through `%s`.", p.At)
	}
	return result.Sentences(where, result.Say("See it in a terminal with: `%s`", p.OpenCommand()))
}
