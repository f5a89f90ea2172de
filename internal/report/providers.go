package report

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// Providers writes which provider configuration each resource gets, as Text or JSON.
func Providers(w io.Writer, format Format, root *result.Root, wiring *result.Wiring, t Terminal) error {
	if format == JSON {
		return encode(w, wiringOf(root, wiring))
	}
	p := newPage(t)
	for _, provider := range wiring.Providers {
		p.gap()
		p.provider(root, wiring, provider)
	}
	p.spaced(plain, story.Gaps(root)...)
	p.spaced(plain, providersSummary(root, wiring))
	return p.flush(w)
}

func providersSummary(root *result.Root, wiring *result.Wiring) result.Prose {
	summary := result.Say("%s for %s, read as %s.", result.Count(len(wiring.Providers), "provider configuration"),
		result.Count(len(wiring.Resources), "resource"), root.Engine.Title())
	summary = result.Sentences(summary, story.Unbound(root, wiring))
	if len(root.Findings) > 0 {
		summary = result.Say("%s `%s` explains %s.", summary, story.Command("check"),
			result.CountFindings(root.Findings))
	}
	return summary
}

func (p *page) provider(root *result.Root, wiring *result.Wiring, provider *result.Provider) {
	p.columns("", "", p.paint(bold, result.Clean(provider.Address))+"  "+result.Clean(provider.Source), p.place(provider.Range))
	if provider.Range == nil {
		p.line("  ", p.paint(faint, story.Undeclared(wiring)))
	}
	p.settings("  ", provider.Settings, func(name string) bool {
		// Each instance shows its own.
		return name == "alias" || (len(provider.Instances) > 0 && string(provider.Settings[name]) == "null")
	})
	if provider.Repeated && len(provider.Instances) == 0 {
		p.line("  ", p.paint(faint, "It has for_each, and the files give no keys."))
	}
	for _, instance := range provider.Instances {
		p.line("  instance ", p.paint(bold, result.Clean(strconv.Quote(instance.Key))))
		p.settings("    ", instance.Settings, func(name string) bool { return string(provider.Settings[name]) != "null" })
	}
	switch {
	case len(provider.Users) > 0:
		p.line("  ", p.paint(faint, "Used by "+result.Count(len(provider.Users), "resource")+":"))
	case len(root.Unread) > 0:
		p.line("  ", p.paint(faint, "No resource in the modules that were read uses it."))
	default:
		p.line("  ", p.paint(faint, "No resource uses it."))
	}
	for _, branch := range provider.Branches() {
		indent, name := strings.Repeat("  ", branch.Depth+2), result.Clean(branch.Name)
		switch {
		case branch.Hop != nil:
			p.columns(indent, indent, p.paint(cyan, name)+p.paint(faint, ", "+result.Clean(branch.Hop.Handed())), p.place(branch.Hop.Range))
		case branch.User.Region != nil:
			p.line(indent, name, "  ", p.paint(green, result.Clean(*branch.User.Region)))
		default:
			p.line(indent, name)
		}
	}
}

func (p *page) settings(indent string, settings result.Settings, skip func(name string) bool) {
	for _, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(settings)), skip) {
		value := p.paint(green, result.Clean(string(settings[name])))
		if string(settings[name]) == "null" {
			value = p.paint(faint, "(not known from the files, or sensitive)")
		}
		p.line(indent, name, " = ", value)
	}
}

func (p *page) place(at *result.Range) string {
	if at == nil {
		return ""
	}
	return p.paint(faint, at.String())
}
