package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/view"
)

// This file has the words and colours that the pictures for Graphviz and Mermaid share.

// mostTitles is how many cycles the legend names.
const mostTitles = 6

// cycleColors are a line and a fill for each cycle in turn.
var cycleColors = [][2]string{
	{"#c62828", "#fdecea"}, {"#6a1b9a", "#f3e5f5"}, {"#d35400", "#fff0e0"}, {"#00695c", "#e0f2f1"}, {"#1565c0", "#e3f2fd"},
}

func colorsOf(cycle int) [2]string { return cycleColors[(cycle-1)%len(cycleColors)] }

// edgeWords label the kinds of edge whose own names would tell a reader nothing.
var edgeWords = map[graph.EdgeKind]string{
	graph.Contains: "waits for all inside", graph.Inside: "is inside", graph.Unread: "not read", graph.UsesProvider: "uses this provider",
	graph.InstanceOf: "is an instance of", graph.Replaces: "replaces", graph.DependencyDestroyed: "its dependency goes first",
	graph.DestroyOrder: "its user goes first", graph.DependentDestroyed: "its user goes first",
	graph.BeforeAction: "action runs first", graph.Unproven: "not proven", graph.CheckedLast: "checks run last",
}

type sketch struct{ *view.Sketch }

// direction is downwards for a picture that is deeper than it is bushy. Names are wide, so any other reads better across.
func (s sketch) direction() string {
	const fitsAcross = 6
	awaited := map[*view.Box][]*view.Box{}
	for _, a := range s.Arrows {
		awaited[a.From] = append(awaited[a.From], a.To)
	}
	// A box's rank is the length of the longest way down from it.
	ranks, inRank := map[*view.Box]int{}, map[int]int{}
	var rank func(*view.Box) int
	rank = func(b *view.Box) int {
		if ranks[b] == 0 {
			ranks[b] = 1
			for _, next := range awaited[b] {
				ranks[b] = max(ranks[b], rank(next)+1)
			}
		}
		return ranks[b]
	}
	widest := 0
	for _, b := range s.Boxes {
		inRank[rank(b)]++
		widest = max(widest, inRank[rank(b)])
	}
	if widest > max(fitsAcross, len(inRank)) {
		return "LR"
	}
	return "TB"
}

func moduleLabel(m *view.Module) string {
	switch {
	case m.Unread:
		return m.Name + " (not read)"
	case m.Foreign && !m.Parent.Foreign:
		return m.Name + " (not your code)"
	}
	return m.Name
}

// boxLines returns what a box says.
func (s sketch) boxLines(b *view.Box) []string {
	lines := []string{s.NameOf(b)}
	switch {
	case s.Lists[b] != nil:
		return s.listLines(s.Lists[b])
	case b.Module != nil && s.OfRoots:
		lines = append(lines, result.Count(len(b.Nodes), "root"))
	case b.Module != nil && b.Module.Unread:
		lines = []string{moduleLabel(b.Module)}
	case b.Module != nil:
		_, noun, _ := strings.Cut(result.Count(b.Module.Resources, "resource"), " ")
		lines = []string{moduleLabel(b.Module), b.Size() + " " + noun}
	case b.Node == nil:
		lines = append(lines, result.Count(len(b.Nodes), "block"))
	case !s.OfRoots && !b.Node.Kind.IsValue() && address.Call(b.Node) == "":
		// Two short lines make a far more compact picture than one long one.
		if head, _, _ := strings.Cut(lines[0], "["); len(head) > 30 {
			at := strings.LastIndexByte(head, '.') + 1
			lines = []string{lines[0][:at], lines[0][at:]}
		}
	}
	if len(b.Cycles) > 0 {
		lines[0] = fmt.Sprint(b.Cycles[:min(len(b.Cycles), mostTitles)], " ", lines[0])
	}
	return lines
}

// listLines names the roots and folders that are joined to no other.
func (s sketch) listLines(boxes []*view.Box) []string {
	const most, width = 30, 44
	names := list(boxes[:min(len(boxes), most)], func(b *view.Box) string {
		if b.Module != nil {
			return fmt.Sprintf("%s (%d)", result.Clean(s.NameOf(b)), len(b.Nodes))
		}
		return result.Clean(s.NameOf(b))
	})
	if len(boxes) > most {
		names = append(names, fmt.Sprintf("and %d more", len(boxes)-most))
	}
	lines := []string{"With no arrow:", names[0]}
	for _, name := range names[1:] {
		if last := len(lines) - 1; len(lines[last])+len(name) < width {
			lines[last] += ", " + name
		} else {
			lines = append(lines, name)
		}
	}
	return lines
}

// arrowLines returns what stands beside an arrow. Only those in a cycle say anything.
func arrowLines(a *view.Arrow, sources *result.Sources) (lines []string) {
	if a.Cycle == 0 {
		return nil
	}
	if a.Cut {
		lines = append(lines, "CUT HERE")
	}
	why := a.Telling()
	if why.Kind != graph.Reference {
		lines = append(lines, cmp.Or(edgeWords[why.Kind], string(why.Kind)))
	}
	if why.Range != nil && (a.Loop || why.Kind.Written()) {
		lines = append(lines, sources.Locate(why.Range).String())
	}
	return lines
}

// legend names the root's cycles, and says how to read the picture.
func (s sketch) legend(root result.Part) []string {
	lines := []string{story.PartOf(root).Summary.Plain()}
	for i, c := range root.Shared().Cycles[:min(len(root.Shared().Cycles), mostTitles)] {
		lines = append(lines, fmt.Sprintf("[%d] %s", i+1, c.Title.Plain()))
	}
	lines = append(lines, "", "An arrow points at what is waited for.")
	for _, key := range []struct {
		shown func(*view.Arrow) bool
		text  string
	}{
		{func(a *view.Arrow) bool { return a.Cycle > 0 }, "Thick arrows and numbered boxes are in a cycle."},
		{func(a *view.Arrow) bool { return a.From.Node != nil && view.IsRemoval(a.From.Node) }, "A box with cut corners removes an object."},
		{func(a *view.Arrow) bool { return a.Cut }, "Dashed is the suggested cut."},
		{func(a *view.Arrow) bool { return a.Cycle == 0 && a.Implied }, "Dotted is implied: a provider, or a module's call."},
	} {
		if slices.ContainsFunc(s.Arrows, key.shown) {
			lines[len(lines)-1] += " " + key.text
		}
	}
	if len(s.Notes) > 0 {
		lines = append(lines, strings.Join(s.Notes, " "))
	}
	return strings.Split(ansi.Wordwrap(strings.Join(list(lines, result.Clean), "\n"), 100, ""), "\n")
}
