package moves

import (
	"cmp"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/trace"
	"github.com/tfknot/tfknot/internal/verify"
)

// lookUp returns the attribute of a data source that gives something ambient, and declares one if the module has none.
func (w *speller) lookUp(t *trace.Term) (string, bool) {
	a, scope := catalog.AmbientNamed(t.Name), w.in.Scope
	attribute := a.Attributes[0]
	if !verify.ProviderHas(t.Decl, scope, a.Since) {
		attribute = a.Attributes[1]
	}
	provider, found := providerFor(scope, t.Decl)
	if !found {
		return "", false
	}
	for _, b := range scope.Module.OfKind(graph.Data) {
		if b.Type == a.Data && b.Provider.String() == provider.String() && len(b.Body.Attributes) == count(b.Provider.Range != nil) && !w.Holds(scope.Address(b.Name)) {
			return b.Name + "." + attribute, true
		}
	}
	key := a.Data + " " + provider.String()
	if w.lookups[key] == "" {
		label := w.Name(scope.Module, "data."+a.Data+".", cmp.Or(provider.Alias, "current"))
		text := hcltext.Head("data", a.Data, label) + " {}"
		if lines := providerLines(a.Data, provider); len(lines) > 0 {
			text = hcltext.Block(hcltext.Head("data", a.Data, label), lines)
		}
		w.AddBefore(w.in, text)
		w.lookups[key] = "data." + a.Data + "." + label
	}
	return w.lookups[key] + "." + attribute, true
}

// providerFor returns the name by which a module knows the provider configuration of an object, which may be in another.
func providerFor(s *config.Scope, user config.Decl) (config.ProviderRef, bool) {
	wanted, found := user.Scope.Provider(user.Provider)
	candidates := []config.ProviderRef{{Name: s.Module.LocalName(wanted.Source)}, {Name: wanted.Name, Alias: wanted.Alias}, user.Provider}
	for _, hop := range wanted.Route {
		if hop.Pass != nil {
			candidates = append(candidates, hop.Pass.Outer, hop.Pass.Inner)
		}
	}
	for _, ref := range candidates {
		if binding, bound := s.Provider(ref); found && bound && ref.Key == nil && binding.Address() == wanted.Address() {
			return ref, true
		}
	}
	return config.ProviderRef{}, false
}

// providerLines returns the argument that gives a new block a configuration, unless its type implies that.
func providerLines(resourceType string, provider config.ProviderRef) []string {
	if provider.String() == config.ImpliedProvider(resourceType) {
		return nil
	}
	return []string{hcltext.Assign("provider", provider.String())}
}
