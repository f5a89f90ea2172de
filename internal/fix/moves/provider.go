package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// bootstrap adds a second configuration without the settings that are caught, for the objects that feed the first.
func (l site) bootstrap() []proposal.Fix {
	k := l.At(0)
	if k.Dependent.Kind != graph.Provider {
		return nil
	}
	provider, e := k.From, l.editor()
	kept, dropped := l.splitSettings()
	var feeders []config.Decl
	var names []string
	for _, edge := range k.Dependent.In() {
		if l.Members[edge.Dependent] && edge.Evidence[0].Kind == graph.UsesProvider {
			feeders, names = append(feeders, l.Tree.Decl(edge.Dependent)), append(names, edge.Dependent.Address)
		}
	}
	slices.Sort(names)
	if len(feeders) == 0 || provider.Repeat() != nil {
		return nil
	}
	alias := e.Name(provider.Scope.Module, "provider."+provider.Type+".", provider.Label, "bootstrap")
	second := hcltext.Block(hcltext.Head("provider", provider.Type), append([]string{hcltext.Assign("alias", hcltext.Quote(alias))}, kept...))
	p := proposal.Fix{
		Title:  say("give %s a second provider configuration, without its %s", result.Names(names, 2), result.Names(dropped, 2)),
		Detail: say("`%s.%s` has all the other settings, and can be configured first. Everything else keeps `%s`.", provider.Type, alias, provider.Name),
		Later:  !catalog.IsLabel(k.Ref.Setting()), Prepares: catalog.IsLabel(k.Ref.Setting()),
	}
	for _, feeder := range feeders {
		if !l.serve(e, feeder, provider.Type+"."+alias) {
			return nil
		}
	}
	e.AddAfter(provider, second)
	return []proposal.Fix{e.Propose(p)}
}

// serve makes a user of the provider of step 0 take another configuration of that module.
// For one in a called module it changes the call, and reports false if that would switch other objects too.
func (l site) serve(e *edit.Editor, user config.Decl, configuration string) bool {
	provider := l.At(0).From
	if user.Scope == provider.Scope {
		if arg := user.Arg("provider"); arg != nil {
			e.Replace(user, arg.Expr.Range(), configuration)
		} else {
			e.AddFirst(user, user.Syntax, hcltext.Assign("provider", configuration))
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
		e.Replace(call, config.Span(*hop.Pass.Outer.Range), configuration)
		return true
	}
	entry := hcltext.Assign(hop.Scope.Module.LocalName(binding.Source), configuration)
	if arg := call.Arg("providers"); arg == nil {
		// The map names the other providers that the module requires too, or the engine would warn of them.
		entries := append([]string{entry}, otherDefaults(hop.Scope, binding.Source)...)
		e.AddLast(call, call.Syntax, hcltext.Assign("providers", "{ "+strings.Join(entries, ", ")+" }"))
	} else if object, ok := arg.Expr.(*hclsyntax.ObjectConsExpr); ok && len(object.Items) > 0 {
		first := syntax.ItemRange(object.Items[0])
		e.Splice(call, first.Start.Byte, first.Start.Byte, entry+strings.Replace(edit.Joiner(call.File, first), ",\n", "\n", 1))
	} else {
		e.Replace(call, arg.Expr.Range(), "{ "+entry+" }")
	}
	return true
}

// servesOthers reports whether a hop also carries the provider to something that does not feed it.
func (l site) servesOthers(hop config.Hop) bool {
	for _, s := range l.Tree.Scopes {
		if !s.Within(hop.Scope) {
			continue
		}
		if s.Module == nil {
			return true
		}
		for _, b := range s.Module.Blocks {
			if !b.UsesProvider() || l.Holds(s.Address(b.Name)) {
				continue
			}
			if binding, _ := s.Provider(b.Provider); binding.Block == l.At(0).From.Block && slices.Contains(binding.Route, hop) {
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
			entries = append(entries, hcltext.Assign(name, s.Parent.Module.LocalName(required.Source)))
		}
	}
	slices.Sort(entries)
	return entries
}

// splitSettings returns the source of the provider's settings that are off the cycle, and the names of those that are on it.
// Of labels, it keeps the keys that are off it. Where the loop runs through those, it keeps every other setting.
func (l site) splitSettings() (kept, dropped []string) {
	d := l.At(0).From
	early := func(arg *hclsyntax.Attribute) []string {
		if rest, _ := l.withoutLate(d, arg.Expr, 0); rest != "" {
			return []string{hcltext.Assign(arg.Name, rest)}
		}
		return nil
	}
	onlyLabels := catalog.IsLabel(l.At(0).Ref.Setting())
	isLate := func(name string, r hcl.Range) bool {
		return (!onlyLabels || catalog.IsLabel(name)) && slices.ContainsFunc(syntax.RefsIn(d.Block, r), func(ref *config.Ref) bool { return l.Caught(l.At(0).Dependent, ref) })
	}
	for _, arg := range config.Args(d.Body) {
		if isLate(arg.Name, arg.SrcRange) {
			dropped = append(dropped, arg.Name)
		}
		if catalog.IsLabel(arg.Name) {
			kept = append(kept, early(arg)...)
		} else if arg.Name != "alias" && !isLate(arg.Name, arg.SrcRange) {
			kept = append(kept, d.File.Source(arg.SrcRange))
		}
	}
	for _, nested := range d.Body.Blocks {
		if !isLate(config.NestedType(nested), nested.Range()) {
			kept = append(kept, "", d.File.Source(nested.Range()))
			continue
		}
		var lines []string
		for _, arg := range config.Args(nested.Body) {
			lines = append(lines, early(arg)...)
		}
		if dropped = append(dropped, config.NestedType(nested)); catalog.IsLabel(nested.Type) && len(lines) > 0 {
			kept = append(kept, "", hcltext.Block(nested.Type, lines))
		}
	}
	return kept, slices.Compact(dropped)
}
