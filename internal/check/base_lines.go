package check

import (
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// changes knows which lines of a root's files differ from the base commit's.
type changes struct {
	base    *snapshot
	root    *result.Root
	dataDir string
	lines   map[string]map[int]bool // by absolute path, filled on demand
}

func (s *snapshot) changesIn(root *result.Root) *changes {
	return &changes{base: s, root: root, dataDir: config.DataDir(root.Path, "") + string(os.PathSeparator), lines: map[string]map[int]bool{}}
}

// closing returns the changed line that best explains a new cycle, or nil if none of its lines changed.
// A line that makes an edge which the base lacked beats one that was merely touched, and a reference beats
// a declaration. Among equals, the first in the loop wins.
func (ch *changes) closing(c *result.Cycle, before *graph.Graph) *result.Range {
	var edges []*graph.Edge
	for _, step := range c.Loop {
		if step.Edge != nil {
			edges = append(edges, step.Edge)
		}
	}
	var best *graph.Range
	bestScore := 0
	for _, edge := range slices.Concat(edges, c.Set.Edges) {
		from, to := before.Lookup(edge.Dependent.Address), before.Lookup(edge.Dependency.Address)
		isNew := from == nil || to == nil || !before.HasEdgeFromTo(from.ID(), to.ID())
		for _, why := range edge.Evidence {
			score := 1
			if isNew {
				score += 2
			}
			if why.Kind.Written() {
				score++
			}
			if score > bestScore && why.Range != nil && ch.touches(why.Range) {
				best, bestScore = why.Range, score
			}
		}
	}
	return ch.root.Sources.Locate(best)
}

func (ch *changes) touches(r *graph.Range) bool {
	lines, known := ch.lines[r.File]
	if old, inside := ch.base.counterpart(r.File); !known && inside && !strings.HasPrefix(r.File, ch.dataDir) {
		was, _ := os.ReadFile(old) // a new file is changed throughout
		is, _ := os.ReadFile(r.File)
		lines = changedLines(string(was), string(is))
		ch.lines[r.File] = lines
	}
	for line := r.Line; line <= r.EndLine; line++ {
		if lines[line] {
			return true
		}
	}
	return false
}

// changedLines returns the numbers of the lines of after that are not in before. Spacing does not count,
// since fmt realigns the neighbours of a new argument and Git may have converted line ends.
func changedLines(before, after string) map[int]bool {
	squeeze := func(text string) string {
		return strings.NewReplacer(" ", "", "\t", "", "\r", "").Replace(text) + "\n"
	}
	before = squeeze(before)
	changed := map[int]bool{}
	line, offset := 1, 0
	for _, edit := range udiff.Lines(before, squeeze(after)) {
		line += strings.Count(before[offset:edit.Start], "\n")
		for range strings.Count(edit.New, "\n") {
			changed[line] = true
			line++
		}
		offset = edit.End
	}
	return changed
}
