package providers

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

var passedUnusedRule = rule{
	id: "provider-passed-unused", severity: result.Warning, find: passedUnused,
	title: "Provider passed to a module that does not use it",
}

// passedUnused finds calls that pass an alias to a module which has never heard of it.
func passedUnused(w *survey) []finding {
	var findings []finding
	var within map[*config.Scope][]*use
	for _, s := range w.Tree.Scopes[1:] {
		if s.Module == nil {
			continue
		}
		i := slices.IndexFunc(s.Call.Passes, func(pass config.Pass) bool { return pass.Inner.Alias != "" && !knows(s, pass.Inner) })
		if i < 0 {
			continue
		}
		if within == nil {
			within = w.usesThrough()
		}
		findings = append(findings, w.unusedPass(s, &s.Call.Passes[i], within[s]))
	}
	return findings
}

// knows reports whether a module declares an alias, uses it or passes it on.
func knows(s *config.Scope, alias config.ProviderRef) bool {
	m := s.Module
	source := m.Source(alias.Name)
	same := func(ref config.ProviderRef) bool {
		return ref.Computed || (ref.Alias == alias.Alias && m.Source(ref.Name) == source)
	}
	return s.Declared(source, alias.Alias) != nil || slices.Contains(m.Requirements[alias.Name].Aliases, alias.Alias) ||
		slices.ContainsFunc(m.Blocks, func(b *config.Block) bool {
			return same(b.Provider) || slices.ContainsFunc(b.Passes, func(pass config.Pass) bool { return same(pass.Outer) }) ||
				slices.ContainsFunc(b.Refs, func(ref *config.Ref) bool {
					return ref.Kind == graph.ProviderFunction && ref.Target == "provider."+alias.String()
				})
		})
}

// usesThrough lists for each call the uses whose configuration it hands down.
func (w *survey) usesThrough() map[*config.Scope][]*use {
	through := map[*config.Scope][]*use{}
	for _, u := range w.uses {
		for _, hop := range u.binding.Route {
			through[hop.Scope] = append(through[hop.Scope], u)
		}
	}
	return through
}

func (w *survey) unusedPass(s *config.Scope, pass *config.Pass, through []*use) finding {
	source, outer := s.Module.Source(pass.Inner.Name), w.referenceText(pass.Outer)
	f := finding{
		on: s.CallDecl(), at: &pass.Range,
		title:   say("`%s` is passed `%s`, but never uses that name", s.Path, pass.Inner),
		message: say(`The entry has no effect, and the engine only warns "Reference to undefined provider".`),
		chain:   []result.Step{w.step(s.Path, say("gets the caller's `%s` as its own `%s`", outer, pass.Inner), s.Address("provider."+pass.Inner.String()), &pass.Range)},
		advice:  say("Remove the entry, or change its key to a name that the module uses."),
	}
	i := slices.IndexFunc(through, func(u *use) bool {
		inherits := func(hop config.Hop) bool { return hop.Scope == s && hop.Pass == nil }
		return u.found && u.binding.Source == source && slices.ContainsFunc(u.binding.Route, inherits)
	})
	if i < 0 {
		f.edit = withoutPass(s.CallDecl(), pass)
		return f
	}
	u := through[i]
	user, actual := u.scope.Address(u.blocks[0].Name), u.binding.Address()
	f.message = say("The module asks for the default `%s` provider, so it gets `%s`, with that one's account and region, and not `%s`. "+
		`The engine only warns "Reference to undefined provider".`, pass.Inner.Name, actual, outer)
	f.chain = append(f.chain, w.step(user, say("gets `%s` instead", actual), actual, askedAt(u.blocks[0])))
	f.advice = "Pass it as the module's default. Objects that already exist stay where they were made, so read the next plan with care."
	f.sketch = w.callBlock(s, passing{inner: pass.Inner.String()}, passing{pass.Inner.Name, outer})
	return f
}
