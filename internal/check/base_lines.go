package check

import (
	"bytes"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
)

// untouched reports whether all that was read of a root is as the base commit has it.
func (s *snapshot) untouched(now, before units.Origins) bool {
	if len(now.Folders) == 0 || !slices.Equal(now.Folders, before.Folders) || !slices.Equal(now.Files, before.Files) {
		return false
	}
	paths := slices.Clone(now.Files)
	for _, dir := range now.Folders {
		today, _ := s.now.Files().List(dir) // a folder that cannot be listed is an error of the root's
		earlier, _ := s.then.Files().List(dir)
		for _, e := range slices.Concat(today, earlier) {
			if !e.IsDir && (config.IsConfigFile(e.Name) || strings.Contains(e.Name, ".tfvars")) {
				paths = append(paths, e.At)
			}
		}
	}
	return !slices.ContainsFunc(paths, s.differs)
}

// differs reports whether a file has been added, removed or changed in more than its line ends.
func (s *snapshot) differs(path string) bool {
	was, is := s.texts(path)
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return s.now.Files().Exists(path) != s.then.Files().Exists(path) || (!bytes.Equal(was, is) && !bytes.Equal(plain(was), plain(is)))
}

// texts returns a file as it was and as it is. One that is missing is empty.
func (s *snapshot) texts(path string) (was, is []byte) {
	was, _ = s.then.Files().Read(path)
	is, _ = s.now.Files().Read(path)
	return was, is
}

// changes knows which lines of a root's files differ from the base commit's.
type changes struct {
	base *snapshot
	// tree may be nil.
	tree  *config.Tree
	lines map[string]map[int]bool // by absolute path, filled on demand
}

// closing returns the changed line that best explains a new cycle, or nil if there is none.
// A line that makes an edge which the base lacked beats the source or version of a module that has such an edge, and that
// beats a line that was merely touched. A reference beats a declaration. Among equals, the first in the loop wins.
func (ch *changes) closing(c *result.Cycle, before *graph.Graph) *graph.Range {
	const touched, written, upgraded, added = 1, 1, 3, 4
	var edges []*graph.Edge
	for _, step := range c.Loop {
		if step.Edge != nil {
			edges = append(edges, step.Edge)
		}
	}
	var best *graph.Range
	bestScore := 0
	offer := func(at *graph.Range, score int) {
		if score > bestScore && at != nil && ch.touches(at) {
			best, bestScore = at, score
		}
	}
	for _, edge := range slices.Concat(edges, c.Set.Edges) {
		score := touched
		from, to := before.Lookup(edge.Dependent.Address), before.Lookup(edge.Dependency.Address)
		if from == nil || to == nil || !slices.ContainsFunc(from.Out(), func(e *graph.Edge) bool { return e.Dependency == to && (e.Certain() || !edge.Certain()) }) {
			score = added
			for _, at := range ch.origins(edge.Dependent) {
				offer(at, upgraded)
			}
		}
		for _, why := range edge.Evidence {
			if why.Kind.Written() {
				offer(why.Range, score+written)
			} else {
				offer(why.Range, score)
			}
		}
	}
	return best
}

// origins returns the arguments that choose the code which a node is in.
func (ch *changes) origins(n *graph.Node) (places []*graph.Range) {
	if ch.tree == nil {
		return nil
	}
	for s := ch.tree.Scope(n.Module); s != nil && s.Call != nil; s = s.Parent {
		for _, name := range []string{"source", "version"} {
			if arg := s.Call.Arg(name); arg != nil {
				places = append(places, new(config.Place(arg.Expr.Range())))
			}
		}
	}
	return places
}

func (ch *changes) touches(r *graph.Range) bool {
	lines, known := ch.lines[r.File]
	if !known {
		was, is := ch.base.texts(r.File)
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
