package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/emicklei/dot"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/internal/view"
)

const (
	dotFont = "Helvetica"
	// mostTitles is how many cycles the legend names.
	mostTitles = 6
)

// cycleColors are a line and a fill for each cycle in turn.
var cycleColors = [][2]string{
	{"#c62828", "#fdecea"}, {"#6a1b9a", "#f3e5f5"}, {"#d35400", "#fff0e0"}, {"#00695c", "#e0f2f1"}, {"#1565c0", "#e3f2fd"},
}

// edgeWords label the kinds of edge whose own names would tell a reader nothing.
var edgeWords = map[graph.EdgeKind]string{
	graph.Contains: "waits for all inside", graph.Inside: "is inside", graph.Unread: "not read", graph.UsesProvider: "uses this provider",
	graph.InstanceOf: "is an instance of", graph.Replaces: "replaces", graph.DependencyDestroyed: "its dependency goes first",
	graph.DestroyOrder: "its user goes first", graph.DependentDestroyed: "its user goes first",
	graph.BeforeAction: "action runs first", graph.Unproven: "not proven", graph.CheckedLast: "checks run last",
}

type sketch struct{ *view.Sketch }

// DOT writes a root's graph for Graphviz. The hint, if any, is for stderr.
func DOT(w io.Writer, root result.Part, opts view.SketchOptions) (hint string, err error) {
	chosen, err := view.NewSketch(root, opts)
	if err != nil {
		return "", err
	}
	s := sketch{chosen}
	g := dot.NewGraph(dot.Directed).ID("tfknot")
	g.Attrs("fontname", dotFont, "fontsize", "11", "label", s.legend(root), "labelloc", "b", "labeljust", "l",
		"rankdir", s.direction(), "nodesep", "0.3", "ranksep", "0.45", "pad", "0.2")
	clusters := map[*view.Module]*dot.Graph{s.Atlas.Root: g}
	var cluster func(*view.Module) *dot.Graph
	cluster = func(m *view.Module) *dot.Graph {
		if clusters[m] == nil {
			clusters[m] = cluster(m.Parent).Subgraph(m.Path, dot.ClusterOption{})
			clusters[m].Attrs("label", dotText(moduleLabel(m)), "fontname", dotFont+"-Bold", "fontsize", "12", "fontcolor", "#37474f",
				"labelloc", "t", "labeljust", "l", "style", "rounded,filled", "color", "#b0bec5", "fillcolor", "#607d8b12")
		}
		return clusters[m]
	}
	nodes := make(map[*view.Box]dot.Node, len(s.Boxes))
	for i, b := range s.Boxes {
		// The library writes nodes in the order of these keys.
		nodes[b] = cluster(b.Home).Node(fmt.Sprintf("%08d", i))
		s.styleBox(nodes[b], b)
	}
	for _, a := range s.Arrows {
		styleArrow(g.Edge(nodes[a.From], nodes[a.To]), a, root.Shared().Sources)
	}
	_, err = io.WriteString(w, g.String())
	return s.Hint(), err
}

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

func (s sketch) styleBox(n dot.Node, b *view.Box) {
	shape, style, fill, lines := "box", "filled", "white", []string{b.Name()}
	switch {
	case b.Module != nil:
		shape, fill, lines = "folder", "#eceff1", []string{moduleLabel(b.Module)}
		if !b.Module.Unread {
			_, noun, _ := strings.Cut(result.Plural(b.Module.Resources, "resource", "resources"), " ")
			lines = append(lines, b.Size()+" "+noun)
		}
	case b.Node == nil:
		shape, lines = "note", append(lines, result.Plural(len(b.Nodes), "block", "blocks"))
	case b.Node.Kind == graph.Provider:
		shape, fill = "component", "#fff8e1"
	case b.Node.Kind == graph.ModuleStart || b.Node.Kind == graph.ModuleEnd:
		shape, fill = "tab", "#eceff1"
	case b.Node.Kind == graph.Data || b.Node.Kind == graph.Ephemeral:
		style, fill = "filled,rounded", "#f1f8e9"
	case view.IsRemoval(b.Node):
		shape, style = "octagon", "filled,dashed"
	case b.Node.Kind.IsValue():
		style = "filled,rounded,dotted"
	}
	// Two short lines make a far more compact picture than one long one.
	if head, _, _ := strings.Cut(lines[0], "["); len(head) > 30 && b.Node != nil && !b.Node.Kind.IsValue() && address.Call(b.Node) == "" {
		at := strings.LastIndexByte(head, '.') + 1
		lines = []string{lines[0][:at], lines[0][at:]}
	}
	line, width := "#546e7a", "1"
	if len(b.Cycles) > 0 {
		colors := cycleColors[(b.Cycles[0]-1)%len(cycleColors)]
		line, fill, width, style = colors[0], colors[1], "2", strings.TrimSuffix(style, ",dotted")
		lines[0] = fmt.Sprint(b.Cycles[:min(len(b.Cycles), mostTitles)], " ", lines[0])
	}
	n.Attrs("label", dotText(lines...), "tooltip", dotText(b.Address()), "shape", shape, "style", style, "color", line,
		"fillcolor", fill, "penwidth", width, "fontname", dotFont, "fontsize", "11", "height", "0.35")
	if b == s.Centre {
		n.Attrs("peripheries", "2", "fontname", dotFont+"-Bold")
	}
}

func styleArrow(e dot.Edge, a *view.Arrow, sources *result.Sources) {
	if a.Cycle == 0 {
		e.Attrs("color", "#78909c", "arrowsize", "0.7")
		if a.Implied {
			e.Attrs("color", "#90a4ae", "style", "dotted", "penwidth", "1.4", "arrowhead", "empty")
		}
		return
	}
	color := cycleColors[(a.Cycle-1)%len(cycleColors)][0]
	e.Attrs("color", color, "fontcolor", color, "fontname", dotFont, "fontsize", "10", "penwidth", "1.5")
	if a.Loop {
		e.Attrs("penwidth", "2.5", "weight", "4")
	}
	why := a.Telling()
	var lines []string
	if why.Kind != graph.Reference {
		lines = append(lines, " "+cmp.Or(edgeWords[why.Kind], string(why.Kind)))
	}
	if a.Unsure {
		e.Attr("style", "dotted")
	}
	if why.Range != nil && (a.Loop || why.Kind.Written()) {
		lines = append(lines, " "+sources.Locate(why.Range).String())
	}
	if a.Cut {
		lines = slices.Insert(lines, 0, " CUT HERE")
		e.Attrs("style", "dashed", "penwidth", "3", "fontname", dotFont+"-Bold", "fontsize", "11")
	}
	e.Attr("label", dotText(lines...))
}

// legend names the root's cycles, and says how to read the picture.
func (s sketch) legend(root result.Part) dot.Literal {
	lines := []string{"", story.PartOf(root).Summary.Plain()}
	for i, c := range root.Shared().Cycles[:min(len(root.Shared().Cycles), mostTitles)] {
		lines = append(lines, fmt.Sprintf("[%d] %s", i+1, c.Title.Plain()))
	}
	lines = append(lines, "", "An arrow points at what is waited for.")
	for _, key := range []struct {
		shown func(*view.Arrow) bool
		text  string
	}{
		{func(a *view.Arrow) bool { return a.Cycle > 0 }, "Thick arrows and numbered boxes are in a cycle."},
		{func(a *view.Arrow) bool { return a.From.Node != nil && view.IsRemoval(a.From.Node) }, "An octagon removes an object."},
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
	var text strings.Builder
	for _, line := range lines {
		for wrapped := range strings.SplitSeq(ansi.Wordwrap(line, 100, ""), "\n") {
			text.WriteString(dotEscape(wrapped) + `\l`)
		}
	}
	return dot.Literal(`"` + text.String() + `"`)
}

// dotText quotes lines as a label. The library's own quoting is Go's, whose escapes mean other things to Graphviz.
func dotText(lines ...string) dot.Literal {
	return dot.Literal(`"` + strings.Join(list(lines, dotEscape), `\n`) + `"`)
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotEscape also shortens, since Graphviz refuses a string of over 16,384 bytes.
func dotEscape(line string) string {
	const longest = 240
	if runes := []rune(result.Clean(line)); len(runes) > longest {
		line = string(runes[:longest]) + "..."
	}
	return dotEscaper.Replace(result.Clean(line))
}
