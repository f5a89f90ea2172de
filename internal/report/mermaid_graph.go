package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
)

// Mermaid draws nothing past these limits.
const (
	maxMermaidArrows     = 500
	maxMermaidCharacters = 50_000
)

// Mermaid writes the picture that DOT does, as a flowchart. The hint, if any, is for stderr.
func Mermaid(w io.Writer, root result.Part, opts view.SketchOptions) (hint string, err error) {
	chosen, err := view.NewSketch(root, opts)
	if err != nil {
		return "", err
	}
	c := &chart{
		sketch: sketch{chosen}, flow: sketch{chosen}.direction(),
		ids: map[*view.Box]string{}, within: map[*view.Module][]*view.Box{}, framed: map[*view.Module]bool{},
	}
	for i, b := range c.Boxes {
		c.ids[b], c.within[b.Home] = fmt.Sprint("n", i), append(c.within[b.Home], b)
		for m := b.Home; m != nil; m = m.Parent {
			c.framed[m] = true
		}
	}
	c.line(0, "---\nconfig:\n  flowchart:\n    wrappingWidth: 800\n---") // the lines are broken already
	c.line(0, "flowchart %s", c.flow)
	c.frame(c.Atlas.Root, 1)
	for i, a := range c.Arrows {
		c.arrow(i, a, root.Shared().Sources)
	}
	c.line(1, `legend["%s"]`, strings.Join(list(c.legend(root), mermaidText), "<br>"))
	c.line(1, "style legend fill:none,stroke:none,text-align:left")
	if len(c.Arrows) > maxMermaidArrows || c.text.Len() > maxMermaidCharacters {
		return "", fmt.Errorf("this picture has %d arrows in %d characters, and Mermaid draws at most %d in %d. Narrow it with --view or --focus, or use --dot",
			len(c.Arrows), c.text.Len(), maxMermaidArrows, maxMermaidCharacters)
	}
	_, err = io.WriteString(w, c.text.String())
	return c.Hint(), err
}

// chart is a flowchart in the making.
type chart struct {
	sketch
	text   strings.Builder
	flow   string
	ids    map[*view.Box]string
	within map[*view.Module][]*view.Box
	// framed has the modules with a box in them or below them.
	framed map[*view.Module]bool
	frames int
}

func (c *chart) line(depth int, format string, args ...any) {
	c.text.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
}

func (c *chart) frame(m *view.Module, depth int) {
	for _, b := range c.within[m] {
		c.box(b, depth)
	}
	for _, child := range m.Children {
		if !c.framed[child] {
			continue
		}
		c.frames++
		id := fmt.Sprint("m", c.frames)
		c.line(depth, "subgraph %s[%s]", id, mermaidLabel(moduleLabel(child)))
		c.line(depth+1, "direction %s", c.flow)
		c.frame(child, depth+1)
		c.line(depth, "end")
		c.line(depth, "style %s fill:#607d8b12,stroke:#b0bec5", id)
	}
}

func (c *chart) box(b *view.Box, depth int) {
	shape := `["%s"]`
	switch {
	case b.Node == nil:
		shape = `[["%s"]]`
	case b.Node.Kind == graph.Provider:
		shape = `[/"%s"/]`
	case b.Node.Kind == graph.Data || b.Node.Kind == graph.Ephemeral:
		shape = `("%s")`
	case view.IsRemoval(b.Node):
		shape = `{{"%s"}}`
	case b.Node.Kind.IsValue():
		shape = `(["%s"])`
	}
	c.line(depth, "%s"+shape, c.ids[b], strings.Join(list(c.boxLines(b), mermaidText), "<br>"))
	switch {
	case len(b.Cycles) > 0:
		colors := colorsOf(b.Cycles[0])
		c.line(depth, "style %s stroke:%s,fill:%s,color:#000,stroke-width:2px", c.ids[b], colors[0], colors[1])
	case b == c.Centre:
		c.line(depth, "style %s stroke-width:3px", c.ids[b])
	}
}

func (c *chart) arrow(index int, a *view.Arrow, sources *result.Sources) {
	link := "-->"
	switch {
	case a.Cut, a.Unsure && a.Cycle > 0, a.Implied && a.Cycle == 0:
		link = "-.->"
	case a.Loop:
		link = "==>"
	}
	if lines := arrowLines(a, sources); len(lines) > 0 {
		link += `|"` + strings.Join(list(lines, mermaidText), "<br>") + `"|`
	}
	c.line(1, "%s %s %s", c.ids[a.From], link, c.ids[a.To])
	if a.Cycle > 0 {
		c.line(1, "linkStyle %d stroke:%s,stroke-width:3px", index, colorsOf(a.Cycle)[0])
	}
}
