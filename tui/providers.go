package tui

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// The providersScreen lists the provider configurations, and tells who gets one of them.
type providersScreen struct {
	*desk
	source sourcePane
	// users tells one configuration. It is kept from frame to frame, since that can have thousands.
	told  *result.Provider
	users *sheet
}

// wiring is the bindings, with each provider's routes as a tree.
type wiring struct {
	*result.Wiring
	branches map[*result.Provider][]result.Branch
}

// wiring returns nil until it is ready.
func (v *providersScreen) wiring() *wiring {
	doc := v.doc
	return doc.wiring.get(v.window, struct{}{}, func() wiring {
		w := wiring{doc.Wiring(), map[*result.Provider][]result.Branch{}}
		for _, p := range w.Providers {
			w.branches[p] = p.Branches()
		}
		return w
	})
}

// shown returns the configuration that the sidebar's cursor is on, at first the most used. It may be nil.
func (v *providersScreen) shown() *result.Provider {
	w := v.wiring()
	if w == nil || len(w.Providers) == 0 {
		return nil
	}
	if at := slices.IndexFunc(w.Providers, func(p *result.Provider) bool { return p.Address == v.at.spots[inProviders].key }); at >= 0 {
		return w.Providers[at]
	}
	return slices.MaxFunc(w.Providers, func(a, b *result.Provider) int { return len(a.Users) - len(b.Users) })
}

// providerOf returns the configuration that n gets, n itself if it is one, or nil.
func providerOf(n *graph.Node) *graph.Node {
	if n == nil || n.Kind == graph.Provider {
		return n
	}
	for _, edge := range n.Out() {
		if slices.ContainsFunc(edge.Evidence, func(why graph.Evidence) bool { return why.Kind == graph.UsesProvider }) {
			return edge.Dependency
		}
	}
	return nil
}

func showProvider(h *history, n *graph.Node) {
	h.show(providersTab)
	h.focusOn(inUsers)
	h.at.spots[inProviders], h.at.spots[inUsers] = spot{key: providerOf(n).Address}, spot{key: address.Bare(n.Address)}
}

func (v *providersScreen) draw(a canvas.Area) {
	shown := v.shown()
	if shown == nil {
		text := story.NoProviders
		if v.wiring() == nil {
			text = "Working out the providers" + v.theme.ellipsis
		}
		v.theme.frame(a, plain.Text("Providers"), true).Print(1, 0, faint.Text(text))
		return
	}
	sidebar, text, source := v.splitBrowser(a, inProviders, min(max(a.W/4, 26), 44), true)
	rows := make([]row, len(v.wiring().Providers))
	for i, p := range v.wiring().Providers {
		rows[i] = row{key: p.Address, node: v.doc.Graph.Lookup(p.Address), place: result.PlaceOf(p.Range), lazy: func() canvas.Text {
			name := kindStyle(graph.Provider).Text(strings.TrimPrefix(p.Address, "provider."))
			if slices.ContainsFunc(v.doc.Findings, func(f *result.Finding) bool { return f.Address == p.Address }) {
				name = name.Add(caution, " "+v.theme.warning)
			}
			return v.theme.spread(name, faint.Text(strconv.Itoa(len(p.Users))), textWidth(sidebar.W))
		}}
	}
	v.at.spots[inProviders].key = shown.Address
	v.list(inProviders, rows, func() { v.at.spots[inUsers] = spot{} })
	v.drawList(inProviders, sidebar, plain.Text("Configurations"))
	if v.told != shown || v.users.width != textWidth(text.W) {
		v.told, v.users = shown, v.sheet(textWidth(text.W))
		v.copy(v.users)
	}
	users := v.list(inUsers, v.users.rows, nil)
	v.drawList(inUsers, text, plain.Text(shown.Address))
	v.source.draw(v.desk, source, users.current())
}

func (v *providersScreen) actions() []action {
	return slices.Concat(v.lists[v.focused()].actions("move"), v.current().actions(), v.sideActions())
}

func (v *providersScreen) copy(s *sheet) string {
	if p := v.shown(); p != nil {
		s.provider(p, v.wiring())
	}
	return "the text"
}

// provider tells a configuration, then each route that it takes, and under each the resources at its end.
func (s *sheet) provider(p *result.Provider, w *wiring) {
	branches := w.branches[p]
	s.link(p.Address, bold.Text(p.Source), s.doc.Graph.Lookup(p.Address), result.PlaceOf(p.Range))
	if p.Range == nil {
		s.text(2, faint.Text(story.Undeclared(w.Wiring)))
	}
	if len(p.Instances) == 0 {
		s.settings(2, p.Settings)
	}
	if p.Repeated && len(p.Instances) == 0 {
		s.text(2, faint.Text("It has for_each, with keys that the files do not give."))
	}
	for _, instance := range p.Instances {
		s.text(2, bold.Text("["+strconv.Quote(instance.Key)+"]"))
		s.settings(4, instance.Settings)
	}
	for _, f := range s.doc.Findings {
		if f.Address == p.Address {
			s.gap()
			s.add(row{
				key: f.ID, place: result.PlaceOf(f.Range), lines: s.hang(s.theme.severity(f.Severity), styled(f.Title, plain)),
				opens: "read", open: do(func() { s.showProblem(f.ID) }),
			})
		}
	}
	if len(p.Users) == 0 {
		s.heading(faint.Text("Nothing uses it."))
		return
	}
	s.heading(bold.Text("Used by " + result.Count(len(p.Users), "resource")))
	s.routes(p, branches)
}

func (s *sheet) settings(indent int, settings result.Settings) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if name == "alias" {
			continue // the address has it
		}
		value := canvas.Style{Fg: olive}.Text(string(settings[name]))
		if text := value.String(); text == "null" || text == "" {
			value = faint.Text("(not known, or sensitive)")
		}
		s.text(indent, canvas.Style{Fg: blue}.Text(name).Add(plain, " = ").Join(value))
	}
}

// routes adds resources as a tree of the calls that hand the configuration down to them.
func (s *sheet) routes(p *result.Provider, branches []result.Branch) {
	s.rows = slices.Grow(s.rows, len(branches))
	for _, b := range branches {
		r := row{}
		if b.Hop != nil {
			r.key, r.node, r.place = "route "+b.Hop.Module+" "+b.Hop.As, s.doc.nodeAt(b.Hop.Module), result.PlaceOf(b.Hop.Range)
		} else {
			r.key, r.node, r.place = b.User.Address, s.doc.Graph.Lookup(b.User.Address), result.PlaceOf(b.User.Range)
			r.opens, r.open = "show in graph", func() tea.Cmd { s.jumpTo(b.User.Address); return nil }
		}
		place := r.place
		r.lazy = func() canvas.Text { return s.placed(branchText(p, b), place) }
		s.add(r)
	}
}

func branchText(p *result.Provider, b result.Branch) canvas.Text {
	name := spaces(2*b.Depth) + b.Name
	switch {
	case b.Hop != nil:
		return kindStyle(graph.ModuleStart).Text(name).Add(faint, " "+b.Hop.Handed())
	case b.User.Region != nil && strconv.Quote(*b.User.Region) != string(p.Settings["region"]):
		return plain.Text(name).Add(canvas.Style{Fg: olive}, " "+*b.User.Region)
	}
	return plain.Text(name)
}
