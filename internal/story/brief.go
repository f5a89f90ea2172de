package story

import (
	"slices"

	"github.com/tfknot/tfknot/internal/result"
)

// Abbreviate marks as Brief those of one part's problems that would bury its first cycles, and counts the cycles that
// it leaves out altogether. The most pressing must come first.
func Abbreviate(problems []Problem) (told []Problem, rest result.Prose) {
	const inFull, named = 3, 12
	cyclic := slices.ContainsFunc(problems, func(p Problem) bool {
		return p.Cycle != nil && p.Cycle.Certain && p.Status != result.Existing
	})
	cycles := 0
	for _, p := range problems {
		switch {
		case p.Cycle != nil:
			if cycles++; cycles > named {
				rest = result.Say("And %s, which `%s` shows in a terminal, and `--format json` anywhere.", counted(cycles-named, "more cycle"), p.OpenCommand())
				continue
			}
			p.Brief = cycles > inFull || cyclic && p.Guess
		case p.Diagnostic != nil:
			p.Brief = cyclic && p.Severity == result.Warning && p.At != nil && p.Diagnostic.Answer == ""
		}
		told = append(told, p)
	}
	return told, rest
}

// Pointer stands for all but the title of a brief cycle: where it is, and how to learn more.
func (p Problem) Pointer() result.Prose {
	var where result.Prose
	if p.At != nil {
		where = result.Say("It passes through `%s`.", p.At)
	}
	return result.Sentences(where, result.Say("See it in a terminal with: `%s`", p.OpenCommand()))
}
