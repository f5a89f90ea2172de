package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// providerNeedsOwnResource: a provider's settings come from something that it manages or reads itself.
var providerNeedsOwnResource = pattern{
	id: "provider-needs-own-resource", rank: splitsProvider, match: view.providerNeedsOwnResource,
	moves: []proposal.Move{proposal.Bootstrap},
}

func (l view) providerNeedsOwnResource() *match {
	k, user := l.At(0), l.At(-1)
	if k.Dependent.Kind != graph.Provider || (user.Kind != graph.UsesProvider && user.Kind != graph.ProviderFunction) {
		return nil
	}
	if !l.All(func(k loop.Link) bool {
		return k.Kind != graph.DependsOn && k.Dependency.Kind != graph.ModuleEnd && k.Dependency.Kind != graph.ModuleStart
	}) {
		return nil
	}
	does := map[graph.NodeKind]string{graph.Resource: "is created", graph.Data: "is read", graph.Ephemeral: "is opened"}[user.Dependent.Kind]
	if user.Kind == graph.ProviderFunction {
		does = "calls a function that is run"
	}
	var via result.Prose
	if k.Dependency != user.Dependent {
		via = say(", by way of `%s`", k.ToName())
	}
	m := &match{
		advise: l.passIn,
		title:  say("`%s` is configured from `%s`, which needs that provider", k.FromName(), user.FromName()),
		explanation: say("A provider has to be configured before it can read or create anything. `%s` takes its %s from `%s`%s. But `%s` %s by this same provider%s.",
			k.FromName(), k.Setting(), user.FromName(), via, user.FromName(), does, map[bool]string{true: ", by default"}[user.Kind == graph.UsesProvider && user.From.Provider.Range == nil]),
	}
	for _, ref := range k.From.Refs {
		m.also = append(m.also, &ref.Range)
	}
	return m
}

func (l view) passIn() []proposal.Fix {
	return []proposal.Fix{{
		Title: say("pass the %s of `%s` in from outside", l.At(0).Setting(), l.At(0).FromName()),
		Detail: say("Make it a variable. If `%s` has to be created first, put it in a root module of its own, and feed that one's output to this one.",
			l.At(-1).FromName()),
		Effects: say("An object that changes roots needs an `import` block there, and here a `removed` block with `destroy = false`. Without that setting it is destroyed."),
	}}
}
