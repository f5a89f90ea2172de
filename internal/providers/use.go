package providers

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// request is blocks of one module that ask for a provider configuration in the same words.
type request struct {
	ref    config.ProviderRef
	blocks []*config.Block
}

// use is a request at one place in the tree, and where it leads.
type use struct {
	request
	scope   *config.Scope
	binding config.Binding
	found   bool
}

// usesOf resolves every request. Most resources of a module make the same one, so this is far less work than one each.
func usesOf(tree *config.Tree) []*use {
	var uses []*use
	requests := map[*config.Module][]request{nil: nil}
	for _, s := range tree.Scopes {
		if _, known := requests[s.Module]; !known {
			requests[s.Module] = requestsOf(s.Module)
		}
		for _, r := range requests[s.Module] {
			binding, found := s.Provider(r.ref)
			uses = append(uses, &use{r, s, binding, found})
		}
	}
	return uses
}

func requestsOf(m *config.Module) []request {
	var requests []request
	index := map[[2]string]int{}
	for _, b := range m.Blocks {
		if !b.UsesProvider() {
			continue
		}
		plain, name := b.Provider.Key == nil && !b.Provider.Computed, [2]string{b.Provider.Name, b.Provider.Alias}
		if i, known := index[name]; known && plain {
			requests[i].blocks = append(requests[i].blocks, b)
			continue
		}
		if plain {
			index[name] = len(requests)
		}
		requests = append(requests, request{b.Provider, []*config.Block{b}})
	}
	return requests
}

// provider returns the configuration that serves u. An implied one has no Block.
func (u *use) provider() config.Decl {
	return config.Decl{Scope: u.binding.Scope, Block: u.binding.Block}
}

// top returns the last call on the way to the configuration, which stands in the same module as that does.
// Its Scope is nil if there is none.
func (u *use) top() config.Hop {
	if route := u.binding.Route; len(route) > 0 {
		return route[len(route)-1]
	}
	return config.Hop{}
}

// accepted reports whether the engine takes every reference on the way to the configuration.
func (u *use) accepted() bool {
	return u.found && keyFits(u.scope, u.ref) && !slices.ContainsFunc(u.binding.Route, func(hop config.Hop) bool {
		return hop.Pass != nil && !keyFits(hop.Scope.Parent, hop.Pass.Outer)
	})
}

// keyFits reports whether a reference in s has an instance key exactly if it needs one.
func keyFits(s *config.Scope, ref config.ProviderRef) bool {
	if !s.Tree.Engine.Dialect().ProviderInstances {
		return ref.Key == nil
	}
	return (ref.Key != nil) == (repeatedProvider(s, ref) != nil)
}

// repeatedProvider returns the provider block with for_each that a reference names, or nil.
// Only one instance can be handed to a module, so such a block is always in s itself.
func repeatedProvider(s *config.Scope, ref config.ProviderRef) *config.Block {
	if ref.Alias == "" {
		return nil
	}
	if b, found := s.Provider(ref); found && b.Scope == s && b.Block != nil && b.Block.Arg("for_each") != nil {
		return b.Block
	}
	return nil
}

// configurations returns the provider blocks of every module, without those that only stand for one that is passed.
func configurations(tree *config.Tree) []config.Decl {
	var all []config.Decl
	for d := range syntax.Decls(tree, graph.Provider) {
		if d.AliasComputed() || !d.Placeholder() || passOf(d) == nil {
			all = append(all, d)
		}
	}
	return all
}

// passOf returns the entry by which the call of a provider block's module passes a configuration of the same name, or nil.
func passOf(provider config.Decl) *config.Pass {
	return provider.Scope.Passed(provider.Scope.Module.Source(provider.Type), provider.Label)
}

// managed returns the managed resources among some uses.
func managed(uses []*use) []config.Decl {
	var resources []config.Decl
	for _, u := range uses {
		for _, b := range u.blocks {
			if b.Kind == graph.Resource {
				resources = append(resources, config.Decl{Scope: u.scope, Block: b})
			}
		}
	}
	return resources
}

func addresses(decls []config.Decl) []string {
	names := make([]string, len(decls))
	for i, d := range decls {
		names[i] = d.Address()
	}
	return names
}

// referenceTo returns how the rest of its module names a provider block: aws, or aws.west.
func referenceTo(provider *config.Block) string {
	return config.ProviderRef{Name: provider.Type, Alias: provider.Label}.String()
}

// askedAt returns the place where a block asks for its provider.
func askedAt(b *config.Block) *graph.Range { return cmp.Or(b.Provider.Range, &b.Range) }
