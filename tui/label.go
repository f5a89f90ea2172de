package tui

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A labeller names the boxes of a picture, as they are written in the module base.
type labeller struct {
	*desk
	base  *view.Module
	boxes []*view.Box
	// dim marks, by box, those that are only there for context.
	dim []bool
}

// labels returns the lines in each box. A long address is broken at its dots, or in a slim box abridged.
func (l labeller) labels(slim bool) [][]canvas.Text {
	names, labels := make([]string, len(l.boxes)), make([][]canvas.Text, len(l.boxes))
	for i, b := range l.boxes {
		if names[i] = l.doc.short(address.Within(l.base.Path, b.Address())); b.Node != nil && l.base.Parent != nil && address.Call(b.Node) == l.base.Path {
			names[i] = b.Name()
		}
	}
	width := min(max(l.width/4, 24), 36)
	for i, b := range l.boxes {
		style, parts, most := kindStyle(kindOf(b)), breakAddress(names[i], width), 44
		if l.dim[i] {
			style = faint
		}
		if slim {
			if parts, most = names[i:i+1], width; b.Module != nil {
				parts = []string{strings.ReplaceAll(names[i], "module.", "")} // its sign says what it is
			}
		}
		for _, part := range parts {
			labels[i] = append(labels[i], style.Text(l.theme.abridge(part, most, names...)))
		}
		l.annotate(labels[i], b)
	}
	return labels
}

func (l labeller) annotate(lines []canvas.Text, b *view.Box) {
	if !l.base.Holds(b.Home) {
		lines[0] = faint.Text(l.theme.outside + " ").Join(lines[0])
	}
	lines[0] = l.theme.badges(b.Cycles).Join(lines[0])
	switch last := &lines[len(lines)-1]; {
	case b.Node != nil:
		*last = last.Join(l.verdictSign(b.Node))
	case b.Module != nil && b.Module.Unread:
		*last = last.Add(caution, " unread")
	case b.Module != nil:
		*last = last.Add(faint, " "+b.Size()+" "+l.theme.closed)
	}
}

// kindOf returns the kind of node that a box is drawn as.
func kindOf(b *view.Box) graph.NodeKind {
	switch {
	case b.Node != nil:
		return b.Node.Kind
	case b.File != "":
		return graph.Resource
	}
	return graph.ModuleStart
}

// brackets stand for the border of a slim box.
func brackets(b *view.Box) string {
	switch kind := kindOf(b); {
	case kind == graph.Provider:
		return "<>"
	case kind == graph.Data || kind == graph.Ephemeral || kind.IsValue():
		return "()"
	}
	return "[]"
}

// breakAddress parts a name that is wider than width into its module path, its type and its own name.
func breakAddress(name string, width int) []string {
	calls := address.Calls(name)
	if len(calls) > 0 && !strings.HasPrefix(name[len(calls[len(calls)-1]):], ".") {
		calls = calls[:len(calls)-1] // the name is a module's own
	}
	switch head, _, _ := strings.Cut(name, "["); {
	case canvas.Width(name) <= width:
	case strings.Contains(head, "/"): // a root's folder
		at := strings.LastIndexByte(head, '/') + 1
		return []string{name[:at], name[at:]}
	case len(calls) > 0:
		path := calls[len(calls)-1]
		return append([]string{path + "."}, breakAddress(address.Within(path, name), max(width, len(path)))...)
	case !strings.HasPrefix(name, "module.") && strings.Contains(head, "."):
		at := strings.LastIndexByte(head, '.') + 1
		return []string{name[:at], name[at:]}
	}
	return []string{name}
}

// penFor gives each kind of node its border, so that kinds can be told apart without colour.
func (t *theme) penFor(kind graph.NodeKind) *canvas.Pen {
	switch kind {
	case graph.Resource, graph.Instance, graph.Action, graph.Unit, graph.Root:
		return t.square
	case graph.Provider:
		return t.round
	case graph.ModuleStart, graph.ModuleEnd:
		return t.double
	default:
		return t.dashed
	}
}

func kindStyle(kind graph.NodeKind) canvas.Style {
	switch kind {
	case graph.Provider:
		return canvas.Style{Fg: gold}
	case graph.ModuleStart, graph.ModuleEnd:
		return canvas.Style{Fg: teal}
	case graph.Data, graph.Ephemeral:
		return canvas.Style{Fg: olive}
	case graph.Variable, graph.Local, graph.Output:
		return faint
	case graph.Destroy, graph.Forget, graph.Orphan:
		return canvas.Style{Fg: orange}
	default:
		return plain
	}
}
