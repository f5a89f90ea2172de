package providers

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agext/levenshtein"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

var missingRule = rule{
	id: "provider-missing", severity: result.Error, find: missing,
	title: "Provider configuration that does not exist",
}

// missing finds references to a configuration, or an instance of one, that is not there.
func missing(w *survey) []finding {
	var findings []finding
	// Below a call that is at fault, the resources only repeat its complaint.
	excused := map[*config.Scope]bool{}
	for _, s := range w.Tree.Scopes[1:] {
		before := len(findings)
		for _, pass := range s.Call.Passes {
			if f, bad := w.badReference(s.CallDecl(), pass.Outer, &pass.Range); bad {
				findings = append(findings, f)
			}
		}
		if f, bad := w.notPassed(s); bad {
			findings = append(findings, f)
		}
		if excused[s.Parent] || len(findings) > before {
			excused[s] = true
		}
	}
	for _, u := range w.uses {
		if excused[u.scope] || (u.found && keyFits(u.scope, u.ref)) {
			continue
		}
		for _, b := range u.blocks {
			if f, bad := w.badReference(config.Decl{Scope: u.scope, Block: b}, b.Provider, b.Provider.Range); bad {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (w *survey) badReference(d config.Decl, ref config.ProviderRef, at *graph.Range) (f finding, bad bool) {
	switch _, found := d.Scope.Provider(ref); {
	case ref.Alias == "" || (found && keyFits(d.Scope, ref)) || w.refuses(ref) || mayBeComputed(d.Scope, ref):
		return f, false
	case !found && d.Scope.Module.Broken(): // a Terragrunt unit may generate it from what is not known
		return f, false
	case !found && d.Scope.Tree.Awaits(d.Scope.Module, "provider."+ref.String()):
		return f, false
	case !slices.Contains(aliasesIn(d.Scope, d.Scope.Module.Source(ref.Name)), ref.Alias):
		f = w.noSuchAlias(d, ref)
	case !keyFits(d.Scope, ref):
		f = w.wrongKey(d, ref)
	default:
		return f, false
	}
	f.on, f.at = d, at
	return f, true
}

// mayBeComputed reports whether a reference may mean a configuration whose name is computed, which is a finding of its own.
func mayBeComputed(s *config.Scope, ref config.ProviderRef) bool {
	return passesComputed(s) || slices.ContainsFunc(s.Module.Providers, func(b *config.Block) bool { return b.Type == ref.Name && b.AliasComputed() })
}

func passesComputed(s *config.Scope) bool {
	return s.Call != nil && slices.ContainsFunc(s.Call.Passes, func(pass config.Pass) bool { return pass.Inner.Computed })
}

// aliasesIn returns the aliases of one provider that a module declares, asks for or is given. The default is the empty one.
func aliasesIn(s *config.Scope, source string) []string {
	var aliases []string
	for _, b := range s.Module.Providers {
		if s.Module.Source(b.Type) == source {
			aliases = append(aliases, b.Label)
		}
	}
	for _, required := range s.Module.Requirements {
		if required.Source == source {
			aliases = append(aliases, required.Aliases...)
		}
	}
	if s.Call != nil {
		for _, pass := range s.Call.Passes {
			if s.Module.Source(pass.Inner.Name) == source {
				aliases = append(aliases, pass.Inner.Alias)
			}
		}
	}
	slices.Sort(aliases)
	return aliases
}

func (w *survey) noSuchAlias(d config.Decl, ref config.ProviderRef) finding {
	s, source := d.Scope, d.Scope.Module.Source(ref.Name)
	verb, failure := "uses", `"Provider configuration not present", which mentions the state even if there is none`
	if d.Kind == config.Call {
		verb, failure = "is passed", `"missing provider"`
	}
	f := finding{
		title:   say("`%s` %s `%s`, which %s does not have", d.Address(), verb, ref, moduleName(s)),
		message: say("No provider block in %s has the alias `%s`.", moduleName(s), ref.Alias),
	}
	if s.Parent != nil {
		f.message = say("%s The call does not pass one either, and an alias is never inherited.", f.message)
	}
	f.message = say("%s Every plan fails with %s.", f.message, failure)

	var owner *config.Scope
	owner, f.sketch = w.supply(s, source, ref.Alias)
	switch {
	case s.Parent == nil:
		f.advice = say("To add `%s`, write a provider block for it.", ref)
	case owner != nil:
		f.advice = say("To use the `%s` of %s, declare the alias in `configuration_aliases`, and pass it in each call on the way down.", ref, moduleName(owner))
	default:
		f.advice = say("To add `%s`, write its provider block in the root module, declare the alias in `configuration_aliases`, and pass it in each call on the way down.", ref)
	}
	var others []string
	for _, alias := range slices.Compact(aliasesIn(s, source)) {
		if alias != "" {
			others = append(others, nameIn(s, source, alias))
		}
	}
	if len(others) > 0 {
		distance := func(name string) int { return levenshtein.Distance(name, ref.String(), nil) }
		slices.SortStableFunc(others, func(a, b string) int { return distance(a) - distance(b) })
		f.advice = say("If it is a typo, %s has %s. %s", moduleName(s), result.Names(others, 3), f.advice)
	}
	return f
}

// supply sketches how a module comes by an alias: from the nearest one above that has it, or else from a new block in the root.
func (w *survey) supply(s *config.Scope, source, alias string) (owner *config.Scope, sketch string) {
	for owner = s; owner != nil; owner = owner.Parent {
		if slices.Contains(aliasesIn(owner, source), alias) {
			return owner, w.handedDown(owner, alias, "", s, source, alias)
		}
	}
	declared := providerBlock(w.Tree.Root.Module.LocalName(source), alias, "# its settings")
	return nil, w.handedDown(w.Tree.Root, alias, declared, s, source, alias)
}

func (w *survey) wrongKey(d config.Decl, ref config.ProviderRef) finding {
	const fails = "OpenTofu refuses the reference, so every plan fails."
	if ref.Key != nil {
		return finding{
			title:   say("`%s` picks an instance of `%s`, which has none", d.Address(), ref),
			message: say("Only a provider block with `for_each` in the same module has instances; a call passes just one. %s", fails),
			advice:  say("Write `%s` without a key.", ref),
		}
	}
	return finding{
		title:   say("`%s` does not say which instance of `%s` it takes", d.Address(), ref),
		message: say("That provider block has `for_each`, and a resource or module gets exactly one of its instances. %s", fails),
		advice:  say("Add a key, such as `%s[each.key]`.", ref),
	}
}

// notPassed finds the configuration_aliases that a call leaves out. Even a default that is listed there must be passed.
func (w *survey) notPassed(s *config.Scope) (f finding, bad bool) {
	if s.Module == nil || passesComputed(s) {
		return f, false
	}
	var names, lacking, sketches []string
	var entries []passing
	var at *graph.Range
	for _, name := range slices.Sorted(maps.Keys(s.Module.Requirements)) {
		required := s.Module.Requirements[name]
		for _, alias := range required.Aliases {
			if own := s.Declared(required.Source, alias); s.Passed(required.Source, alias) != nil || (own != nil && configured(own)) {
				continue
			}
			inner := config.ProviderRef{Name: name, Alias: alias}.String()
			names, entries = append(names, inner), append(entries, passing{inner, nameIn(s.Parent, required.Source, alias)})
			at = cmp.Or(at, &required.Range)
			if alias != "" && !slices.Contains(aliasesIn(s.Parent, required.Source), alias) {
				_, sketch := w.supply(s.Parent, required.Source, alias)
				lacking, sketches = append(lacking, nameIn(s.Parent, required.Source, alias)), append(sketches, sketch)
			}
		}
	}
	if len(names) == 0 {
		return f, false
	}
	f.on = s.CallDecl()
	f.chain = []result.Step{
		w.step(s.Path, say("lists `%s` in its `configuration_aliases`", names[0]), s.Address("provider."+names[0]), at),
		w.step(s.Path, "is called without it", s.Address("provider."+names[0]), &s.Call.Range),
	}
	f.title = say("`%s` needs %s, which the call does not pass", s.Path, result.Names(names, 3))
	f.message = say("Each entry of a module's `configuration_aliases` must be in the call's `providers` map, whether or not a resource uses it. " +
		`Every plan fails with "Missing required provider configuration".`)
	f.advice = say("Add %s to the map.", result.Names(names, 3))
	if len(lacking) > 0 {
		f.advice = say("%s There is no %s in %s yet, so put a configuration that exists to the right of the equals sign, or declare one.",
			f.advice, result.Names(lacking, 3), moduleName(s.Parent))
	}
	f.sketch = paragraphs(append(sketches, w.callBlock(s, entries...))...)
	return f, true
}
