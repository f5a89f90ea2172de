package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/result"
)

// maxPerFile is the most diagnostics that are shown for one file. Junk gives one for each character.
const maxPerFile = 10

// fail records that tfknot could not do its job for this root.
func (r *reading) fail(err error) {
	d := result.Diagnostic{Severity: result.Error, Kind: result.Clean(err.Error()), Summary: result.Clean(err.Error())}
	if empty, ok := errors.AsType[*config.EmptyError](err); ok {
		d.Kind, d.Detail = "no configuration", result.Clean(r.hint(empty.Dir))
	}
	r.root.Diagnostics = append(r.root.Diagnostics, d)
}

// diagnose adds diagnostics to the result: errors first, then by file and place.
func (r *reading) diagnose(diags hcl.Diagnostics) {
	place := func(d *hcl.Diagnostic) hcl.Range { return *cmp.Or(d.Subject, &hcl.Range{}) }
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int {
		x, y := place(a), place(b)
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(x.Filename, y.Filename), x.Start.Byte-y.Start.Byte, cmp.Compare(a.Summary, b.Summary))
	})
	total, shown, counters := map[string]int{}, map[string]int{}, map[string]int{}
	for _, diag := range diags {
		total[place(diag).Filename]++
	}
	for _, diag := range diags {
		at := place(diag)
		d := result.Diagnostic{
			Severity: result.Warning, Kind: config.KindOf(diag), Summary: result.Clean(diag.Summary),
			Detail: result.Clean(strings.Join(strings.Fields(diag.Detail), " ")),
		}
		if diag.Severity == hcl.DiagError {
			d.Severity, d.Detail = result.Error, mask.Audience(r.opts.Published).Message(d.Detail)
		}
		if at.Filename != "" {
			d.File = r.root.Sources.Relative(at.Filename)
		}
		if at.Start.Line > 0 {
			d.Range = r.root.Sources.Locate(new(config.Place(at)))
			d.File = d.Range.File // which for generated code is the file that generates it
		}
		shown[at.Filename]++
		if shown[at.Filename] == maxPerFile+1 {
			counters[at.Filename] = len(r.root.Diagnostics)
			r.root.Diagnostics = append(r.root.Diagnostics, result.Diagnostic{
				Severity: d.Severity, Kind: "more problems", File: d.File,
				Summary: result.Plural(total[at.Filename]-maxPerFile, "more problem", "more problems") + " in this file",
			})
		}
		if shown[at.Filename] <= maxPerFile {
			r.root.Diagnostics = append(r.root.Diagnostics, d)
		} else if counter := &r.root.Diagnostics[counters[at.Filename]]; counter.Severity == result.Warning {
			counter.Omitted = append(counter.Omitted, d)
		}
	}
}

// undeclared warns of each name that leads nowhere, once however often its module is called.
func undeclared(dangling []config.Dangling) hcl.Diagnostics {
	const maxSuggestions = 50 // each compares the name with every other in the module
	var diags hcl.Diagnostics
	seen := map[graph.Range]bool{}
	for _, d := range dangling {
		if seen[*d.Range] || d.In.Scope.Tree.Awaits(d.Module, d.Name) {
			continue
		}
		seen[*d.Range] = true
		kind, summary, suggest := "undeclared", d.Name+" is not declared", func(name string) string { return name }
		if d.Module != d.In.Scope.Module {
			prefix, label, _ := strings.Cut(d.Name, ".")
			noun := map[string]string{"var": "variable", "output": "output"}[prefix]
			kind, summary = "no such "+noun, fmt.Sprintf("The called module has no %s %q", noun, label)
			suggest = func(name string) string { return fmt.Sprintf("%q", strings.TrimPrefix(name, prefix+".")) }
		}
		detail := ""
		if len(diags) < maxSuggestions {
			if nearest := d.Module.Nearest(d.Name); nearest != "" {
				detail = "Did you mean " + suggest(nearest) + "?"
			}
		}
		diags = append(diags, config.OfKind(kind, config.Warning(config.Span(*d.Range), summary, detail)))
	}
	return diags
}
