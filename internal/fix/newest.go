package fix

import (
	"maps"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/result"
)

// maxDated is the longest loop whose lines Git is asked about.
const maxDated = 40

// newest is the part of a loop that was written last. It is empty if Git tells no line from another.
type newest struct {
	// lines has the newest line of each such step, by its position in the loop.
	lines map[int]*graph.Range
	age   git.Age
}

// newestOf asks Git which of a loop's lines were written last.
func (r *Root) newestOf(l loop.Loop) newest {
	files := r.Baseline.Tree.Files()
	if r.History == nil || len(l.Links) > maxDated {
		return newest{}
	}
	found := newest{lines: map[int]*graph.Range{}, age: git.Old}
	written := 0
	for step := range l.Links {
		refs := l.At(step).Refs
		if l.At(step).Ref == nil {
			continue
		}
		if written++; l.At(step).In.Scope.Installed {
			continue
		}
		for _, ref := range refs {
			text, err := files.Read(ref.Range.File)
			if err != nil {
				return newest{}
			}
			age := r.History.Age(ref.Range.File, text, ref.Range.Line)
			if age < found.age {
				found = newest{lines: map[int]*graph.Range{}, age: age}
			}
			if age == found.age && found.lines[step] == nil {
				found.lines[step] = &ref.Range
			}
		}
	}
	if len(found.lines) == written || found.age == git.Old {
		return newest{}
	}
	return found
}

// told says which line is the newest, and why the first fix leaves it alone if it does.
func (n newest) told(first offer, sources *result.Sources) result.Prose {
	if len(n.lines) == 0 {
		return ""
	}
	line, changed := n.lines[first.Step]
	if !changed {
		line = n.lines[slices.Min(slices.Collect(maps.Keys(n.lines)))]
	}
	sentence := say("`%s` is the newest line on the loop", sources.Locate(line))
	if len(n.lines) > 1 {
		sentence = say("`%s` came with the last change to the loop", sources.Locate(line))
	}
	if n.age == git.Uncommitted {
		sentence = say("You changed `%s`, and have not committed it", sources.Locate(line))
	}
	if changed || first.Changes == nil {
		return say("%s.", sentence)
	}
	return say("%s, but the best fix that tfknot found is on another line.", sentence)
}
