package story

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
)

// isGuess reports whether a cycle rests on a module that was not read.
func isGuess(c *result.Cycle) bool {
	betweenRoots := len(c.Members) > 0 && (c.Members[0].Kind == graph.Unit || c.Members[0].Kind == graph.Root)
	return !c.Certain && c.Stage != result.Apply && !betweenRoots
}

// Loops returns a cycle's loops, the one that tells it best first. In a guess, no step is to blame.
func Loops(c *result.Cycle) []result.Knot {
	loops := append([]result.Knot{c.Knot}, c.MoreLoops...)
	if !isGuess(c) {
		return loops
	}
	for i := range loops {
		loops[i].Loop = slices.Clone(loops[i].Loop)
		for j := range loops[i].Loop {
			loops[i].Loop[j].Guilty = false
		}
	}
	return loops
}

// Change is what to call the line, changed since the base commit, that brought a cycle.
func (p Problem) Change() string {
	if p.Guess {
		return "The change that may have made a loop"
	}
	return "The change that made the loop"
}

// Cut says how many more members are caught in a cycle, which lines free them, and where the same lines make more
// cycles. It may be empty. rename, unless it is nil, gives a file's name as the reader knows it.
func Cut(c *result.Cycle, rename func(file string) string) result.Prose {
	var calls []string
	for _, twin := range c.Twins {
		outermost := slices.MinFunc(twin.Set.Members, func(a, b *graph.Node) int { return len(a.Module) - len(b.Module) })
		calls = append(calls, outermost.Module)
	}
	if len(calls) == 0 {
		return cutLines(c, rename)
	}
	twins := result.Say("The same lines make %s, in %s.", result.Count(len(calls), "more cycle"), result.Names(calls, few))
	return result.Sentences(cutLines(c, rename), twins)
}

// Cut says which lines end a cycle and where it repeats, unless the loop's marked line says it all. rename is as in Cut.
func (p Problem) Cut(rename func(file string) string) result.Prose {
	c, blamed := p.Cycle, p.Cycle.Blamed()
	if blamed == nil || blamed.Range == nil || len(c.Twins) > 0 {
		return Cut(c, rename)
	}
	isBlamed := func(at *result.Range) bool { return at.String() == blamed.Range.String() }
	if others := slices.DeleteFunc(slices.Clone(c.Cut), isBlamed); len(others) == 0 || len(others) == len(c.Cut) {
		return "" // it is the only line, or the first fix goes another way than the fewest lines
	}
	return Cut(c, rename)
}

// OtherFix names a fix that is not the first, with the command that shows it.
func (p Problem) OtherFix(index int) result.Prose {
	return result.Say("%s. See it with: `%s`", p.Fixes[index].Title, p.FixCommand(index))
}

func cutLines(c *result.Cycle, rename func(string) string) result.Prose {
	if isGuess(c) {
		return "" // until the loop is known to be there, no line is to be changed
	}
	var others result.Prose
	if count := c.Others(); count > 0 {
		others = result.Say("%s caught in this cycle.", result.Plural(count, "more is", "more are"))
	}
	var lines []string
	seen := map[string]bool{} // by the file's own name
	for _, at := range c.Cut {
		if seen[at.String()] {
			continue
		}
		seen[at.String()] = true
		if rename != nil {
			at = &result.Range{File: rename(at.File), Line: at.Line}
		}
		lines = append(lines, at.String())
	}
	// Where the first fix changes another line than the fewest would, only that one is named.
	blamed := c.Blamed()
	blamesAnother := blamed != nil && blamed.Range != nil && !seen[blamed.Range.String()]
	switch {
	case len(lines) == 0 || blamesAnother:
		return others
	case len(lines) == 1 && others == "":
		return result.Say("Changing one line, `%s`, ends this cycle.", lines[0])
	case len(lines) == 1:
		return result.Say("%s Changing one line, `%s`, frees them all.", others, lines[0])
	}
	return result.Sentences(others, result.Say("Changing %d lines ends it: %s.", len(lines), result.Names(lines, 6)))
}
