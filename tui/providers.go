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
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

// A providerSheet is kept from frame to frame, since a configuration can have thousands of users.
type providerSheet struct {
	provider *result.Provider
	*sheet
}

// provider returns the configuration that the sidebar's cursor is on, at first the most used. It may be nil.
func (m *model) provider() *result.Provider {
	if m.doc.wiring == nil || len(m.doc.wiring.Providers) == 0 {
		return nil
	}
	providers := m.doc.wiring.Providers
	at := slices.IndexFunc(providers, func(p *result.Provider) bool { return p.Address == m.at.spots[providersPane].key })
	if at < 0 {
		return slices.MaxFunc(providers, func(a, b *result.Provider) int { return len(a.Users) - len(b.Users) })
	}
	return providers[at]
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

func (m *model) showProvider(n *graph.Node) {
	m.show(providersScreen)
	m.focusOn(usersPane)
	m.at.spots[providersPane], m.at.spots[usersPane] = spot{key: providerOf(n).Address}, spot{key: address.Bare(n.Address)}
}

func (m *model) drawProviders(a canvas.Area) {
	shown := m.provider()
	if shown == nil {
		text := "No provider is configured or used."
		if m.doc.wiring == nil {
			text = "Working out the providers" + m.theme.ellipsis
		}
		m.theme.frame(a, plain.Text("Providers"), true).Print(1, 0, faint.Text(text))
		return
	}
	sidebar, text, source := m.splitBrowser(a, providersPane, min(max(a.W/4, 26), 44))
	rows := make([]row, len(m.doc.wiring.Providers))
	for i, p := range m.doc.wiring.Providers {
		rows[i] = row{key: p.Address, node: m.doc.Graph.Lookup(p.Address), place: placeOf(p.Range), lazy: func() canvas.Text {
			name := kindStyle(graph.Provider).Text(strings.TrimPrefix(p.Address, "provider."))
			if slices.ContainsFunc(m.doc.Findings, func(f *result.Finding) bool { return f.Address == p.Address }) {
				name = name.Add(caution, " "+m.theme.warning)
			}
			return m.theme.spread(name, faint.Text(strconv.Itoa(len(p.Users))), textWidth(sidebar.W))
		}}
	}
	m.at.spots[providersPane].key = shown.Address
	m.list(providersPane, rows).draw(m.theme, sidebar, plain.Text("Configurations"), m.focused() == providersPane)
	if m.told.provider != shown || m.told.width != textWidth(text.W) {
		m.told = providerSheet{shown, m.sheet(textWidth(text.W))}
		m.told.sheet.provider(shown)
	}
	users := m.list(usersPane, m.told.rows)
	users.draw(m.theme, text, plain.Text(shown.Address), m.focused() == usersPane)
	m.drawSource(source, users.current())
}

// provider tells a configuration, then each route that it takes, and under each the resources at its end.
func (s *sheet) provider(p *result.Provider) {
	if p == nil {
		return
	}
	m := s.m
	s.link(p.Address, bold.Text(p.Source), m.doc.Graph.Lookup(p.Address), placeOf(p.Range))
	if p.Range == nil {
		s.text(2, faint.Text("No block declares it, so the environment configures it."))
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
	for _, f := range m.doc.Findings {
		if f.Address == p.Address {
			s.gap()
			s.add(row{
				key: f.ID, place: placeOf(f.Range), lines: s.hang(m.severitySign(f.Severity), styled(f.Title, plain)),
				opens: "read", open: do(func() { m.showProblem(f.ID) }),
			})
		}
	}
	if len(p.Users) == 0 {
		s.heading(faint.Text("Nothing uses it."))
		return
	}
	s.heading(bold.Text("Used by " + result.Plural(len(p.Users), "resource", "resources")))
	s.routes(p)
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
func (s *sheet) routes(p *result.Provider) {
	branches := s.m.doc.branches[p]
	s.rows = slices.Grow(s.rows, len(branches))
	for _, b := range branches {
		r := row{}
		if b.Hop != nil {
			r.key, r.node, r.place = "route "+b.Hop.Module+" "+b.Hop.As, s.m.nodeAt(b.Hop.Module), placeOf(b.Hop.Range)
		} else {
			r.key, r.node, r.place = b.User.Address, s.m.doc.Graph.Lookup(b.User.Address), placeOf(b.User.Range)
			r.opens, r.open = "show in graph", func() tea.Cmd { s.m.jumpTo(b.User.Address); return nil }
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
