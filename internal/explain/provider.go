package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// providerNeedsOwnResource: a provider's settings come from something that it manages or reads itself.
func providerNeedsOwnResource(l loop) *match {
	k, user := l.link(0), l.link(-1)
	if k.Dependent.Kind != graph.Provider || (user.Kind != graph.UsesProvider && user.Kind != graph.ProviderFunction) {
		return nil
	}
	if !l.all(func(k link) bool {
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
		via = say(", by way of `%s`", k.toName())
	}
	m := &match{
		pattern: "provider-needs-own-resource", rank: splitsProvider, propose: l.bootstrap,
		title: say("`%s` is configured from `%s`, which needs that provider", k.fromName(), user.fromName()),
		explanation: say("A provider has to be configured before it can read or create anything. `%s` takes its %s from `%s`%s. But `%s` %s by this same provider%s.",
			k.fromName(), k.setting(), user.fromName(), via, user.fromName(), does, map[bool]string{true: ", although no line says so"}[user.Kind == graph.UsesProvider && user.from.Provider.Range == nil]),
	}
	for _, ref := range k.from.Refs {
		m.also = append(m.also, &ref.Range)
	}
	return m
}

// labelSettings are provider settings that do not say which account, region or server it talks to.
// A namespace is among them, since one is created from outside itself.
var labelSettings = []string{"default_tags", "ignore_tags", "default_labels", "namespace"}

// bootstrap adds a second configuration without the settings that are caught, for the objects that feed the first.
func (l loop) bootstrap() []Proposal {
	k := l.link(0)
	provider, e := k.from, newEditor()
	kept, dropped := l.splitSettings()
	var feeders []config.Decl
	var names []string
	for _, edge := range k.Dependent.In() {
		if l.members[edge.Dependent] && edge.Evidence[0].Kind == graph.UsesProvider {
			feeders, names = append(feeders, l.Tree.Decl(edge.Dependent)), append(names, edge.Dependent.Address)
		}
	}
	slices.Sort(names)
	advice := Proposal{
		Title: say("pass %s in from outside", result.Names(dropped, 3)),
		Detail: say("Make it a variable. If `%s` has to be created first, put it in a root module of its own, and feed that one's output to this one.",
			l.link(-1).fromName()),
		Effects: say("An object that changes roots needs a `removed` block here and an `import` block there."), Rank: 5,
	}
	if len(feeders) == 0 || provider.Repeat() != nil {
		return []Proposal{advice}
	}
	alias := e.name(provider.Scope.Module, "provider."+provider.Type+".", provider.Label, "bootstrap")
	second := hcltext.Block(hcltext.Head("provider", provider.Type), append([]string{assign("alias", hcltext.Quote(alias))}, kept...))
	p := Proposal{
		Title:   say("give %s a second provider configuration, without %s", result.Names(names, 2), result.Names(dropped, 2)),
		Detail:  say("`%s.%s` has all the other settings, and can be configured first. Everything else keeps `%s`.", provider.Type, alias, provider.Name),
		Effects: say("%s no longer %s %s.", result.Names(names, 2), verb(len(names), "gets", "get"), result.Names(dropped, 3)),
	}
	if slices.ContainsFunc(dropped, func(setting string) bool { return !slices.Contains(labelSettings, setting) }) {
		p.Risky = slices.ContainsFunc(feeders, func(d config.Decl) bool { return d.Kind == graph.Resource })
		p.Effects = result.Sentences(p.Effects, say("The new configuration needs credentials of its own, and must reach the same account and region, or existing objects are made again."))
	}
	for _, feeder := range feeders {
		if !l.serve(e, feeder, provider.Type+"."+alias) {
			p.Detail = result.Sentences(p.Detail, say("Pass it down to `%s` as an alias, with `configuration_aliases` and the call's `providers`, and name it in the `provider` of `%s`.",
				feeder.Scope.Path, feeder.Name))
			p.Sketch = hcltext.Format(second)
			return []Proposal{p, advice}
		}
	}
	e.addAfter(provider, second)
	advice.Fallback = !p.Risky
	return []Proposal{e.propose(p), advice}
}

// splitSettings returns the source of the provider's settings that are off the cycle, and the names of those that are on it.
func (l loop) splitSettings() (kept, dropped []string) {
	k := l.link(0)
	sort := func(name string, r hcl.Range, nested bool) {
		switch {
		case name == "alias":
		case slices.ContainsFunc(refsIn(k.from.Block, r), func(ref *config.Ref) bool { return l.caught(k.Dependent, ref) }):
			dropped = append(dropped, name)
		case nested:
			kept = append(kept, "", k.from.File.Source(r))
		default:
			kept = append(kept, k.from.File.Source(r))
		}
	}
	for _, arg := range config.Args(k.from.Body) {
		sort(arg.Name, arg.SrcRange, false)
	}
	for _, nested := range k.from.Body.Blocks {
		sort(config.NestedType(nested), nested.Range(), true)
	}
	return kept, slices.Compact(dropped)
}

// serve makes a user of the provider of step 0 take another configuration of that module.
// For one in a called module it changes the call, and reports false if that would switch other objects too.
func (l loop) serve(e *editor, user config.Decl, configuration string) bool {
	provider := l.link(0).from
	if user.Scope == provider.Scope {
		if arg := user.Arg("provider"); arg != nil {
			e.replace(user, arg.Expr.Range(), configuration)
		} else {
			e.addFirst(user, user.Syntax, assign("provider", configuration))
		}
		return true
	}
	binding, _ := user.Scope.Provider(user.Provider)
	hop := binding.Route[len(binding.Route)-1]
	if hop.Scope.Parent != provider.Scope || l.servesOthers(hop) {
		return false
	}
	call := hop.Scope.CallDecl()
	if hop.Pass != nil {
		e.replace(call, config.Span(*hop.Pass.Outer.Range), configuration)
		return true
	}
	entry := assign(hop.Scope.Module.LocalName(binding.Source), configuration)
	if arg := call.Arg("providers"); arg == nil {
		// The map names the other providers that the module requires too, or the engine would warn of them.
		entries := append([]string{entry}, otherDefaults(hop.Scope, binding.Source)...)
		e.addLast(call, call.Syntax, assign("providers", "{ "+strings.Join(entries, ", ")+" }"))
	} else if object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr); ok && len(object.Items) > 0 {
		first := itemRange(object.Items[0])
		e.splice(call, first.Start.Byte, first.Start.Byte, entry+strings.Replace(joiner(call.File, first), ",\n", "\n", 1))
	} else {
		e.replace(call, arg.Expr.Range(), "{ "+entry+" }")
	}
	return true
}

// servesOthers reports whether a hop also carries the provider to something that does not feed it.
func (l loop) servesOthers(hop config.Hop) bool {
	feeding := map[string]bool{}
	for n := range l.members {
		feeding[n.Address] = true
	}
	for _, s := range l.Tree.Scopes {
		if !s.Within(hop.Scope) {
			continue
		}
		if s.Module == nil {
			return true
		}
		for _, b := range s.Module.Blocks {
			if !b.UsesProvider() || feeding[s.Address(b.Name)] {
				continue
			}
			if binding, _ := s.Provider(b.Provider); binding.Block == l.link(0).from.Block && slices.Contains(binding.Route, hop) {
				return true
			}
		}
	}
	return false
}

// otherDefaults returns entries that pass on, as they are, the default configurations that a called module requires, but for one.
func otherDefaults(s *config.Scope, except string) []string {
	var entries []string
	for name, required := range s.Module.Requirements {
		if binding, _ := s.ProviderBySource(required.Source, ""); required.Source != except && binding.Block != nil && binding.Scope != s {
			entries = append(entries, assign(name, s.Parent.Module.LocalName(required.Source)))
		}
	}
	slices.Sort(entries)
	return entries
}
