package providers

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
	"github.com/tfknot/tfknot/internal/unknown"
)

var fromResourceRule = rule{
	id: "provider-from-resource", severity: result.Warning, find: fromResource,
	title: "Provider configured from a resource of the same configuration",
}

// fromResource finds providers with an argument that is unknown while a managed resource is being replaced.
func fromResource(w *survey) []finding {
	var findings []finding
	tracer := trace.Given(w.Tree)
	sure, guessing := unknown.NewTracer(w.planned()), unknown.NewTracer(w.planned())
	guessing.Guess = mayMakeCluster
	for _, provider := range w.providers {
		// The graph has only the configurations that something uses.
		if len(provider.Refs) == 0 || w.Graph.Lookup(provider.Address()) == nil || w.knotted[provider.Address()] != nil {
			continue
		}
		feeds := feedsOf(tracer, provider)
		if lacking, cause := unknownFeeds(sure, feeds); lacking != nil {
			findings = append(findings, w.configuredFrom(provider, settingsOf(lacking), cause))
		} else {
			findings = append(findings, w.fromUnreadCluster(guessing, provider, feeds)...)
		}
	}
	return findings
}

func (w *survey) configuredFrom(provider config.Decl, settings []setting, cause unknown.Cause) finding {
	resource, chain := cause.Origin.Address(), w.planned().Chain(cause)
	when := say("While `%s` has a change pending", resource)
	if !cause.Waited {
		when = say("While `%s` is being created or replaced", resource)
	}

	var names, variables []string
	var known []assignment
	for _, s := range settings {
		name := unused(provider.Scope.Module, "var.", identifier(slices.Concat([]string{provider.Type, provider.Label}, s.names())...))
		names, variables = append(names, strings.Join(s.names(), ".")), append(variables, "variable "+hcltext.Quote(name)+" {}")
		known = append(known, assignment{s, "var." + name})
	}
	outcome := result.Prose("The provider can then fall back on its defaults, and plan against the wrong account or server, or fail to connect.")
	if slices.Contains(names, "region") {
		outcome = "It then plans in the region of the environment, with no warning."
	}
	return finding{
		on: provider, at: chain[0].Range.Place, chain: chain, cause: resource,
		title: say("`%s` is configured from `%s`, which this configuration manages", provider.Address(), resource),
		message: say("This works as long as nothing changes. %s, a plan does not know the provider's %s, and sets the provider up anyway. %s",
			when, result.Names(names, 3), outcome),
		advice: say("Give the provider values that are known before the plan: variables, or arguments that a resource's own block sets. "+
			"If only `%s` can supply them, move it to a root module that is applied first. "+
			"To get past a plan that is already stuck, run `%s`, then plan again.",
			resource, shellescape.QuoteCommand([]string{w.Tree.Program(), "apply", "-target=" + unknown.Target(cause.Origin)})),
		sketch: paragraphs(strings.Join(variables, "\n"), providerBlock(provider.Type, provider.Label, assignments(known), asBefore)),
	}
}

// settingsOf returns the settings that some feeds go into, each once.
func settingsOf(feeds []feed) []setting {
	var settings []setting
	for _, f := range feeds {
		if s := settingAt(f.Ref); !slices.ContainsFunc(settings, func(other setting) bool { return slices.Equal(other, s) }) {
			settings = append(settings, s)
		}
	}
	return settings
}
