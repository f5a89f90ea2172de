package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emicklei/dot"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
)

const dotFont = "Helvetica"

// DOT writes a root's graph for Graphviz. The hint, if any, is for stderr.
func DOT(w io.Writer, root result.Part, opts view.SketchOptions) (hint string, err error) {
	chosen, err := view.NewSketch(root, opts)
	if err != nil {
		return "", err
	}
	s := sketch{chosen}
	g := dot.NewGraph(dot.Directed).ID("tfknot")
	g.Attrs("fontname", dotFont, "fontsize", "11", "label", dotLegend(s.legend(root)), "labelloc", "b", "labeljust", "l",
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

func (s sketch) styleBox(n dot.Node, b *view.Box) {
	shape, style, fill := "box", "filled", "white"
	switch {
	case b.Module != nil:
		shape, fill = "folder", "#eceff1"
	case b.Node == nil:
		shape = "note"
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
	line, width := "#546e7a", "1"
	if len(b.Cycles) > 0 {
		colors := colorsOf(b.Cycles[0])
		line, fill, width, style = colors[0], colors[1], "2", strings.TrimSuffix(style, ",dotted")
	}
	n.Attrs("label", dotText(s.boxLines(b)...), "tooltip", dotText(b.Address()), "shape", shape, "style", style, "color", line,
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
	color := colorsOf(a.Cycle)[0]
	e.Attrs("color", color, "fontcolor", color, "fontname", dotFont, "fontsize", "10", "penwidth", "1.5")
	if a.Loop {
		e.Attrs("penwidth", "2.5", "weight", "4")
	}
	if a.Unsure {
		e.Attr("style", "dotted")
	}
	if a.Cut {
		e.Attrs("style", "dashed", "penwidth", "3", "fontname", dotFont+"-Bold", "fontsize", "11")
	}
	e.Attr("label", dotText(list(arrowLines(a, sources), func(line string) string { return " " + line })...))
}

// dotLegend sets lines flush left.
func dotLegend(lines []string) dot.Literal {
	var text strings.Builder
	for _, line := range slices.Concat([]string{""}, lines) {
		text.WriteString(dotEscape(line) + `\l`)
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
