package config

import (
	"maps"
	"path"
	"slices"
)

// Binding is the provider configuration that a reference leads to.
type Binding struct {
	// Scope is the module that declares the configuration.
	Scope *Scope
	// Block is nil for a configuration that the root only implies.
	Block *Block
	// Source is the provider's source address. Name is its local name in Scope.
	Source, Name, Alias string
	// Route lists the calls between the user and the configuration, the user's own first.
	Route []Hop
}

// Hop is one call that a provider configuration is handed through.
type Hop struct {
	// Scope is the module that receives it.
	Scope *Scope
	// Pass is the entry of the call's providers map, or nil where the configuration is inherited.
	Pass *Pass
}

// Address returns the address of the configuration: provider.aws.west, module.dns.provider.aws.
func (b Binding) Address() string {
	return b.Scope.Address("provider." + ProviderRef{Name: b.Name, Alias: b.Alias}.String())
}

// Provider follows a reference made in s to its configuration. It reports false for an alias that is not there,
// and for a reference that the engines refuse. The Route then ends where the search did.
func (s *Scope) Provider(ref ProviderRef) (Binding, bool) {
	if ref.Computed {
		return Binding{}, false
	}
	return s.ProviderBySource(s.Module.Source(ref.Name), ref.Alias)
}

// ProviderBySource is Provider for a source address, since modules are matched by that and not by local name
// (provider-local-name-cycle).
func (s *Scope) ProviderBySource(source, alias string) (Binding, bool) {
	b := Binding{Scope: s, Source: source, Alias: alias}
	for {
		own, pass := b.Scope.Declared(b.Source, b.Alias), b.Scope.Passed(b.Source, b.Alias)
		switch {
		case own != nil && (pass == nil || !own.Placeholder()):
			b.Block, b.Name = own, own.Type
			return b, true
		case pass != nil:
			b.Route = append(b.Route, Hop{b.Scope, pass})
			if pass.Outer.Computed {
				return b, false
			}
			b.Scope = b.Scope.Parent
			b.Source, b.Alias = b.Scope.Module.Source(pass.Outer.Name), pass.Outer.Alias
		case b.Scope.Parent == nil:
			// A root that lists an alias in configuration_aliases is a module that is checked on its own.
			b.Name = b.Scope.Module.LocalName(b.Source)
			return b, b.Alias == "" || slices.Contains(b.Scope.Module.Requirements[b.Name].Aliases, b.Alias)
		case b.Alias != "":
			return b, false // aliases are never inherited
		default:
			b.Route = append(b.Route, Hop{Scope: b.Scope})
			b.Scope = b.Scope.Parent
		}
	}
}

// FunctionProvider returns the configuration that serves provider::name::alias::f() in s.
// Unlike a resource, a function does not inherit from the modules between s and the root.
func (s *Scope) FunctionProvider(name, alias string) (Binding, bool) {
	source := s.Module.Source(name)
	if alias == "" && s.Declared(source, "") == nil && s.Passed(source, "") == nil {
		s = s.Tree.Root
	}
	return s.ProviderBySource(source, alias)
}

// Declared returns the module's own provider block for a source address and alias, or nil.
func (s *Scope) Declared(source, alias string) *Block {
	if s.Module == nil {
		return nil
	}
	for _, b := range s.Module.Providers {
		if b.Label == alias && s.Module.Source(b.Type) == source && !b.AliasComputed() {
			return b
		}
	}
	return nil
}

// Passed returns the entry of the call's providers map that gives s a configuration, or nil.
func (s *Scope) Passed(source, alias string) *Pass {
	if s.Call == nil || s.Module == nil {
		return nil
	}
	for i, pass := range s.Call.Passes {
		if !pass.Inner.Computed && pass.Inner.Alias == alias && s.Module.Source(pass.Inner.Name) == source {
			return &s.Call.Passes[i]
		}
	}
	return nil
}

// LocalName returns the module's name for a provider. If the usual one means another provider here, it is the whole source.
func (m *Module) LocalName(source string) string {
	usual := path.Base(source)
	if m.Source(usual) == source {
		return usual
	}
	for _, name := range slices.Sorted(maps.Keys(m.Requirements)) {
		if m.Requirements[name].Source == source {
			return name
		}
	}
	if _, taken := m.Requirements[usual]; taken || m.Block("provider."+usual) != nil {
		return source
	}
	return usual
}
