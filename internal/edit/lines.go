package edit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfknot/tfknot/internal/workspace"
)

// hunks returns the runs of lines in which two texts differ.
func hunks(before, after []byte) []udiff.Edit {
	start, end := workspace.SameEnds(before, after)
	edits := udiff.Lines(string(before[start:len(before)-end]), string(after[start:len(after)-end]))
	for i := range edits {
		edits[i].Start, edits[i].End = edits[i].Start+start, edits[i].End+start
	}
	return edits
}

// Size counts the lines that a change takes out and puts in, less those that are empty or only realigned.
func Size(change workspace.Change) int {
	counts := map[string]int{}
	for _, hunk := range hunks(change.Before, change.After) {
		for sign, text := range map[int]string{-1: string(change.Before[hunk.Start:hunk.End]), 1: hunk.New} {
			for line := range strings.Lines(text) {
				counts[strings.Join(strings.Fields(line), "")] += sign
			}
		}
	}
	delete(counts, "")
	size := 0
	for _, n := range counts {
		size += max(n, -n)
	}
	return size
}

// Revert returns a text with the run of changed lines around an offset as it was in an earlier one.
func Revert(earlier, text []byte, at int) []byte {
	edits := hunks(text, earlier)
	i := slices.IndexFunc(edits, func(hunk udiff.Edit) bool { return hunk.Start <= at && at < hunk.End })
	if i < 0 {
		return text
	}
	first, last := i, i
	for first > 0 && edits[first-1].End == edits[first].Start {
		first--
	}
	for last+1 < len(edits) && edits[last+1].Start == edits[last].End {
		last++
	}
	reverted, _ := udiff.ApplyBytes(text, edits[first:last+1]) // they are edits of this very text
	return reverted
}

// Merge returns the changes that make all of some others, which start from the same files. It fails if any two touch the same lines.
func Merge(all []workspace.Changes) (workspace.Changes, error) {
	var edits []Edit
	files := map[string][]byte{}
	for _, change := range slices.Concat(all...) {
		if files[change.Path] = change.Before; change.After == nil {
			return nil, ErrOverlap
		}
		for _, hunk := range hunks(change.Before, change.After) {
			edits = append(edits, Edit{Path: change.Path, Start: hunk.Start, End: hunk.End, Text: hunk.New})
		}
	}
	return Splice(edits, func(path string) []byte { return files[path] })
}
