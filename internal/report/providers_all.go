package report

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// Wired is a root with its providers.
type Wired struct {
	*result.Root
	Wiring *result.Wiring
}

// ProvidersOfAll writes the provider configurations of each root of an estate, as Text or JSON.
func ProvidersOfAll(w io.Writer, format Format, estate *result.Estate, roots []Wired, t Terminal) error {
	if format == JSON {
		return encode(w, struct {
			FormatVersion string `json:"format_version"`
			Gaps          []any  `json:"gaps"`
			Roots         []any  `json:"roots"`
		}{formatVersion, list(estate.Gaps, gapJSON), list(roots, wiredJSON)})
	}
	p, all, configurations := newPage(t), &result.Report{Estate: estate}, 0
	for _, root := range roots {
		all.Roots, configurations = append(all.Roots, root.Root), configurations+len(root.Wiring.Providers)
		p.gap()
		p.line(p.paint(bold, result.Clean(root.Dir)))
		switch {
		case root.Verdict == result.Failed:
			p.paragraph("  ", plain, result.Say("It has errors, which `%s` shows.", story.CommandIn([]string{root.Dir}, "check")))
		case len(root.Wiring.Providers) == 0:
			p.line("  ", p.paint(faint, story.NoProviders))
		}
		for _, provider := range root.Wiring.Providers {
			p.line("  ", p.paint(cyan, result.Clean(provider.Address)), p.paint(green, knownSettings(provider.Settings)),
				p.paint(faint, "  "+result.Count(len(provider.Users), "resource")))
		}
	}
	p.gap()
	p.remarks(story.Of(all).Gaps(func(part *story.Part) bool { return part.Clean })...)
	p.paragraph("", plain, result.Say("%s in %s. Name one root to see which resources get each.",
		result.Count(configurations, "provider configuration"), result.Count(len(roots), "root")))
	return p.flush(w)
}

// knownSettings puts the settings that the files give on one line, each after two spaces.
func knownSettings(settings result.Settings) string {
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if value := string(settings[name]); value != "null" && name != "alias" {
			line.WriteString("  " + name + " = " + result.Clean(value))
		}
	}
	return line.String()
}

func wiredJSON(root Wired) any {
	return struct {
		Dir string `json:"dir"`
		wiringJSON
	}{root.Dir, wiringOf(root.Root, root.Wiring)}
}
