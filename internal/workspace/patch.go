package workspace

import "bytes"

// Patch holds Changes at the cost of the bytes that differ. A thousand edits of one file then share one copy of it.
type Patch []difference

// difference is a Change whose After lacks the start and the end that it has in common with Before.
type difference struct {
	Change
	start, end int
}

// Patch returns s in the form to keep.
func (s Changes) Patch() (patch Patch) {
	for _, change := range s {
		start, end := SameEnds(change.Before, change.After)
		change.After = bytes.Clone(change.After[start : len(change.After)-end])
		patch = append(patch, difference{change, start, end})
	}
	return patch
}

// Changes returns the whole files again.
func (p Patch) Changes() (changes Changes) {
	for _, d := range p {
		if d.After != nil {
			d.After = bytes.Join([][]byte{d.Before[:d.start], d.After, d.Before[len(d.Before)-d.end:]}, nil)
		}
		changes = append(changes, d.Change)
	}
	return changes
}

// SameEnds returns how many bytes of whole lines two texts both start with, and how many of the others both end with.
func SameEnds(before, after []byte) (start, end int) {
	shortest := min(len(before), len(after))
	for _, stride := range []int{1024, 32, 1} {
		for start+stride <= shortest && bytes.Equal(before[start:start+stride], after[start:start+stride]) {
			start += stride
		}
	}
	start = bytes.LastIndexByte(before[:start], '\n') + 1
	for _, stride := range []int{1024, 32, 1} {
		for start+end+stride <= shortest && bytes.HasSuffix(before[:len(before)-end], after[len(after)-end-stride:len(after)-end]) {
			end += stride
		}
	}
	_, wholeLines, _ := bytes.Cut(before[len(before)-end:], []byte("\n"))
	return start, len(wholeLines)
}
