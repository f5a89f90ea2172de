package tui

import (
	"fmt"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

type impactKey struct {
	address  string
	upstream bool
}

// impactOf returns what an address reaches. It is nil for an unknown one, and until it is ready.
func impactOf(d *desk, key impactKey) (tree *query.Tree, ready bool) {
	const mostKept = 16
	if _, asked := d.doc.impacts[key]; !asked && len(d.doc.impacts) >= mostKept {
		d.doc.impacts = onDemand[impactKey, *query.Tree]{}
	}
	subject := *d.doc.Subject
	made := d.doc.impacts.get(d.window, key, func() *query.Tree {
		if impact, err := query.Reach(subject, key.address, key.upstream); err == nil {
			return impact.Tree()
		}
		return nil
	})
	if made == nil {
		return nil, false
	}
	return *made, true
}

func impactPage(name string) *page {
	key := impactKey{address: name}
	return &page{
		title: "Impact", sourced: true,
		keys: []action{bind("d", "direction", "show what waits for it, or what it waits for", do(func() { key.upstream = !key.upstream }))},
		tell: func(s *sheet) {
			switch tree, ready := impactOf(s.desk, key); {
			case tree != nil:
				s.prose(0, tree.Summary())
				s.gap()
				impactRows{s, tree, key, tree.Fold(s.height / 2), "show in graph", s.jumpTo}.add(tree.Branch, 0)
			case ready:
				s.prose(0, result.Say("`%s` is no longer in the configuration.", name))
			}
		},
	}
}

// impactRows writes an impact to a sheet, as a tree by module.
type impactRows struct {
	sheet *sheet
	tree  *query.Tree
	key   impactKey
	// open holds the modules that are open until the reader says otherwise.
	open map[string]bool
	// opens and visit are what enter does on a block.
	opens string
	visit func(address string)
}

// mostItems are listed of one module until the reader asks for the rest, so that its calls stay in sight.
const mostItems = 100

// scope keeps what was unfolded in one tree apart from that of others.
func (r impactRows) scope() string { return fmt.Sprint("impact ", r.key, " ") }

func (r impactRows) add(b *query.Branch, depth int) {
	s, t := r.sheet, r.sheet.theme
	r.items(b.Items, depth)
	for _, child := range b.Branches {
		key := r.scope() + child.Path
		open, sign, opens := r.open[child.Path] != s.unfolded[key], t.closed, "unfold"
		if open {
			sign, opens = t.open, "fold"
		}
		line := row{key: child.Path, node: s.doc.nodeAt(child.Path), opens: opens, open: do(func() { s.unfolded[key] = !s.unfolded[key] })}
		line.lazy = func() canvas.Text {
			name := faint.Text(spaces(2*depth)+sign+" ").Add(kindStyle(graph.ModuleStart), child.Name)
			counts := plain.Text(r.tree.Counts(child))
			cause, place := r.tree.Cause(child)
			told := counts.Add(faint, ", "+cause)
			if where := s.whereFitting(place, s.width-name.Width()-told.Width()-2); where != nil {
				return t.spread(name, told.Join(where), s.width)
			}
			name[1].Text = t.abridge(child.Name, s.width-counts.Width()-2*depth-3)
			return t.spread(name, counts, s.width)
		}
		line.place = declaredAt(line.node)
		if s.add(line); open {
			r.add(child, depth+1)
		}
	}
	r.items(b.Others, depth)
}

func (r impactRows) items(items []*query.Affected, depth int) {
	s := r.sheet
	for i, a := range items {
		if i == mostItems && !s.unfolded[r.scope()+a.Node.Address] {
			text := faint.Text(fmt.Sprintf("%s%d more %s", spaces(2*depth+2), len(items)-i, s.theme.closed))
			s.add(row{key: a.Node.Address, lines: []canvas.Text{text}, opens: "unfold", open: do(func() { s.unfolded[r.scope()+a.Node.Address] = true })})
			return
		}
		s.add(row{
			key: a.Node.Address, node: a.Node, place: a.Place(), opens: r.opens, open: do(func() { r.visit(a.Node.Address) }),
			lazy: func() canvas.Text {
				return r.item(a, items[max(i-1, 0)].Node, items[min(i+1, len(items)-1)].Node, depth)
			},
		})
	}
}

// item is a block's line: its name, how it is reached and, in a wide pane, where.
func (r impactRows) item(a *query.Affected, before, after *graph.Node, depth int) canvas.Text {
	const roomy, mostNamed = 72, 90
	s, t := r.sheet, r.sheet.theme
	width, where := s.width, canvas.Text(nil)
	if s.width >= roomy {
		width = min(s.width*7/10, mostNamed)
		where = s.whereIn(a.Place(), s.width-width-2)
	}
	lead, note := plain.Text(spaces(2*depth+2)).Join(t.badges(s.doc.cyclesAt(a.Node.Address))), plain.Text(r.tree.Note(a))
	if note = note.Fit(max(width/3, width-lead.Width()-canvas.Width(ownName(a.Node))-2), t.ellipsis); a.How == query.Order {
		note = faint.Text(note.String())
	}
	name := t.abridge(ownName(a.Node), width-lead.Width()-note.Width()-1, ownName(before), ownName(after))
	return t.spread(lead.Add(kindStyle(a.Node.Kind), name), note, width).Add(plain, "  ").Join(where)
}

// ownName is n's address in its module.
func ownName(n *graph.Node) string { return address.Within(n.Module, n.Address) }
