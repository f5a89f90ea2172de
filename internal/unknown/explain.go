package unknown

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// arguments gives the argument that each of the engines' errors is about.
var arguments = map[engineio.Heading]string{
	engineio.InvalidCount: "count", engineio.InvalidForEach: "for_each", engineio.InvalidEnabled: "enabled",
	engineio.InvalidImportID: "id", engineio.InvalidProviderKey: "provider",
}

// IsAbout reports whether an engine's error may be about the site. It does not say in which call of a module.
func (s Site) IsAbout(e engineio.Error) bool {
	at := s.Arg.Expr.Range()
	if arguments[e.Heading] != s.Arg.Name {
		return false
	}
	return e.File == "" || (at.Start.Line <= e.Line && e.Line <= at.End.Line && e.IsAt(s.Decl.Scope.Tree.Root.Module.Dir, at.Filename, e.Line))
}

// isOfUnknown and isOfSensitive tell two of the errors that share a heading. Others are of a null, or of a wrong type.
func isOfUnknown(e engineio.Error) bool {
	isCut := !strings.Contains(e.Detail, "The ") && !isOfSensitive(e)
	return isCut || slices.ContainsFunc([]string{"until apply", "after apply", "be determined", "known"}, func(words string) bool {
		return strings.Contains(e.Detail, words)
	})
}

func isOfSensitive(e engineio.Error) bool {
	return e.Heading == engineio.InvalidForEach && strings.Contains(e.Detail, "Sensitive values")
}

// IsOtherFault reports whether an error has the heading of an unknown value, and another cause, such as a null.
func IsOtherFault(e engineio.Error) bool {
	return arguments[e.Heading] != "" && !isOfUnknown(e) && !isOfSensitive(e)
}

// Explain returns the sites that some errors are about. An error shows that a site fails, so where no cause is sure,
// it assumes more and more, until one is possible.
func (r Root) Explain(errors []engineio.Error) (sites []Site) {
	var attempts []func(Site) (Site, bool)
	for _, e := range errors {
		if arguments[e.Heading] == "" || !isOfUnknown(e) {
			continue
		}
		if attempts == nil {
			for _, assumed := range []assumptions{{}, {gloomy: true}, {gloomy: true, open: true}, {gloomy: true, open: true, dated: true}} {
				attempts = append(attempts, r.rehearse(assumed).try)
			}
			attempts = append(attempts, r.tracing())
		}
		for i, explained := 0, false; i < len(attempts) && !explained; i++ {
			for site := range r.candidates {
				if site.IsAbout(e) && (e.File != "" || i == 0) {
					if site, fails := attempts[i](site); fails {
						site.Guessed = i > 0
						sites, explained = append(sites, site), true
					}
				}
			}
		}
	}
	return sites
}

// tracing returns a function that finds any way from a site to a resource, or else to a module that was not read.
func (r Root) tracing() func(Site) (Site, bool) {
	values, sure, guessing := trace.New(r.Tree), NewTracer(r), NewTracer(r)
	guessing.Guess = func(_, _ string) bool { return true }
	return func(s Site) (Site, bool) {
		for _, tracer := range []*Tracer{sure, guessing} {
			for _, v := range s.Values(values) {
				if cause, found := tracer.Cause(v); found {
					s.add(cause, nil)
					return s, true
				}
			}
		}
		return s, false
	}
}

// SensitiveKeys is the rule of a for_each that an engine refused as sensitive.
const SensitiveKeys = "sensitive-for-each"

// Sensitive explains those of some errors that refuse a for_each as sensitive.
func (r Root) Sensitive(errors []engineio.Error) (findings []*result.Finding) {
	values := trace.New(r.Tree)
	for site := range r.candidates {
		if !slices.ContainsFunc(errors, func(e engineio.Error) bool { return isOfSensitive(e) && site.IsAbout(e) }) {
			continue
		}
		all := site.Values(values)
		if at := slices.IndexFunc(all, func(v *trace.Value) bool { return trace.OuterMarks(v).Has(trace.Sensitive) }); at >= 0 {
			findings = append(findings, r.sensitiveFinding(site, wayToMark(all[at])))
		}
	}
	return findings
}

// wayToMark follows a sensitive value back to the variable, output, attribute or call that marks it.
func wayToMark(v *trace.Value) (way []Hop) {
	for v != nil && len(way) <= maxSteps {
		for site := range v.EachOrigin {
			if hop, found := HopAt(site); found {
				way = extended(way, hop)
			}
		}
		t := v.Term()
		next := slices.IndexFunc(t.Args, func(arg *trace.Value) bool { return trace.MarksOf(arg).Has(trace.Sensitive) })
		if read, ok := trace.ReadOf(v); ok {
			if v, ok = read.Written(); !ok || !trace.MarksOf(v).Has(trace.Sensitive) {
				break
			}
		} else if v = nil; next >= 0 {
			v = t.Args[next]
		}
	}
	return way
}

func (r Root) sensitiveFinding(s Site, way []Hop) *result.Finding {
	source := "sensitive()"
	if len(way) > 0 {
		source = way[len(way)-1].In.Scope.Address(way[len(way)-1].Ref.Target)
	}
	return &result.Finding{
		ID: result.FindingID(SensitiveKeys, s.identity()), Rule: SensitiveKeys, RuleTitle: "Sensitive value in a for_each", Topic: result.OfPlans,
		Severity: result.Error, Address: s.Address(), Range: r.Sources.Locate(new(config.Place(s.Arg.Expr.Range()))), Chain: r.Tell(way, source),
		Title: say("The `for_each` of `%s` is sensitive", s.Address()),
		Message: say("Instance keys are printed in every plan, so they cannot come from a sensitive value. "+
			"This one gets the mark on its way from `%s`. Applying something first does not help.", source),
		Advice: say("Loop over keys that are not secret, and look each value up inside the block. " +
			"If a map's keys are safe to show, `nonsensitive(toset(keys(...)))` gives them without its values."),
	}
}
