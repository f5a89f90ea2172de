package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// rootKey stands for the root's path in the tree, since a row needs a key and that path is empty.
const rootKey = "root"

// The treePane lists the modules, and the blocks of those that are open. Its rows are kept from frame to frame.
type treePane struct {
	*explorer
	key  treeKey
	rows []row
}

// treeKey is what the tree's rows depend on.
type treeKey struct {
	atlas              *view.Atlas
	edits, width       int
	values, cyclesOnly bool
	// kept is the selection, if it would not be listed otherwise.
	kept *graph.Node
}

func (p *treePane) draw(a canvas.Area) {
	if a.W == 0 && p.focused() != inTree {
		return
	}
	key := treeKey{atlas: p.doc.atlas, edits: p.treeEdits, width: textWidth(a.W), values: p.values, cyclesOnly: p.cyclesOnly}
	if n := p.doc.Graph.Lookup(p.at.graph.selected); n != nil && !p.has(n) {
		key.kept = n
	}
	if p.key != key {
		p.key = key
		p.rows = p.treeRows(p.rows[:0], p.doc.atlas.Root, 0, key.width)
	}
	p.list(inTree, p.rows, p.follow)
	p.drawList(inTree, a, plain.Text("Tree"))
}

func (p *treePane) has(n *graph.Node) bool {
	atlas := p.doc.atlas
	return (!p.cyclesOnly || atlas.CycleOf(n) > 0) && (p.values || !n.Kind.IsValue() || atlas.OnLoop(n))
}

// treeRows appends a module's row and, if it is open, those of its calls and its nodes.
func (p *treePane) treeRows(rows []row, module *view.Module, depth, width int) []row {
	t := p.theme
	r := row{key: cmp.Or(module.Path, rootKey), node: module.Start, lazy: func() canvas.Text {
		sign, aside := t.closed, faint.Text(strconv.Itoa(module.Resources))
		if p.expanded[module.Path] {
			sign = t.open
		}
		if module.Unread {
			aside = caution.Text("?")
		}
		if len(module.Cycles) > 0 {
			aside = t.badges(module.Cycles)
		}
		name := t.abridge(shortName(module), width-depth-2-canvas.Width(" "+strings.TrimSpace(aside.String())), siblings(module)...)
		return treeLine(t, faint.Text(spaces(depth)+sign+" "), kindStyle(graph.ModuleStart).Text(name), aside, width)
	}}
	r.place = declaredAt(module.Start)
	if rows = append(rows, r); !p.expanded[module.Path] {
		return rows
	}
	for _, child := range module.Children {
		if !p.cyclesOnly || len(child.Cycles) > 0 {
			rows = p.treeRows(rows, child, depth+1, width)
		}
	}
	nodes := module.Listed()
	rows = slices.Grow(rows, len(nodes))
	for i, n := range nodes {
		if !p.has(n) && n != p.key.kept {
			continue
		}
		rows = append(rows, row{key: n.Address, node: n, place: n.Range, lazy: func() canvas.Text {
			aside, before, after := t.badges(p.doc.cyclesAt(n.Address)).Join(p.verdictSign(n)), nodes[max(i-1, 0)], nodes[min(i+1, len(nodes)-1)]
			name := t.abridge(p.doc.short(ownName(n)), width-depth-2-aside.Width(), ownName(before), ownName(after))
			return treeLine(t, plain.Text(spaces(depth+2)), kindStyle(n.Kind).Text(name), aside, width)
		}})
	}
	return rows
}

// shortName is a call's label.
func shortName(module *view.Module) string { return strings.TrimPrefix(module.Name, "module.") }

func siblings(module *view.Module) (names []string) {
	if module.Parent != nil {
		for _, other := range module.Parent.Children {
			names = append(names, shortName(other))
		}
	}
	return names
}

func treeLine(t *theme, lead, name, aside canvas.Text, width int) canvas.Text {
	if strings.HasSuffix(aside.String(), " ") {
		width++ // the space after a cycle's sign may lie in the margin
	}
	return lead.Join(t.spread(name, aside, width-lead.Width()))
}

// follow selects what the tree's cursor is on.
func (p *treePane) follow() {
	spot := p.at.spots[inTree]
	if spot.key == rootKey {
		p.goTo("")
	} else {
		p.goTo(spot.key)
	}
	p.at.spots[inTree] = spot
}

func (p *treePane) actions() []action {
	g := &p.at.graph
	module := p.doc.atlas.Module(g.selected)
	return append(p.lists[inTree].actions("move"),
		bind("←→", "fold", "fold or unfold a module; on anything else, go up or to the graph", do(func() {
			if module != nil && !p.expanded[module.Path] {
				p.expand(module, true)
			} else {
				p.focusOn(inFigure)
			}
		}), "right", "l"),
		bind("left", "", "", do(func() {
			if module != nil && module.Parent != nil && p.expanded[module.Path] {
				p.expand(module, false)
			} else {
				p.goTo(p.doc.homeOf(g.selected).Path)
			}
		}), "left", "h"),
	)
}
