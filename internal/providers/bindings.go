package providers

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// Bindings lists the provider configurations, and which one each resource gets.
// A resource whose reference is refused or leads nowhere is left out.
func Bindings(tree *config.Tree, sources *result.Sources) *result.Wiring {
	bound := &result.Wiring{Partial: tree.MayDeclareMore()}
	providers := map[string]*result.Provider{}
	for _, d := range configurations(tree) {
		if !d.AliasComputed() {
			providers[d.Address()] = describe(d, sources)
		}
	}
	regions := regions{}
	for _, u := range usesOf(tree) {
		if !u.accepted() {
			continue
		}
		address, route := u.binding.Address(), routeOf(u.binding, sources)
		if providers[address] == nil {
			providers[address] = &result.Provider{Address: address, Source: u.binding.Source, Settings: result.Settings{}}
		}
		served := regions.served(u)
		for _, b := range u.blocks {
			if b.Kind != graph.Action {
				bound.Resources = append(bound.Resources, &result.Binding{
					Address: u.scope.Address(b.Name), Provider: address, Region: regionOf(u, b, served), Route: route, Range: sources.Locate(&b.Range),
				})
			}
		}
	}
	slices.SortFunc(bound.Resources, func(a, b *result.Binding) int { return cmp.Compare(a.Address, b.Address) })
	for _, binding := range bound.Resources {
		providers[binding.Provider].Users = append(providers[binding.Provider].Users, binding)
	}
	for _, address := range slices.Sorted(maps.Keys(providers)) {
		bound.Providers = append(bound.Providers, providers[address])
	}
	return bound
}

func describe(d config.Decl, sources *result.Sources) *result.Provider {
	common := func(expr hclsyntax.Expression) cty.Value { return d.Scope.CommonValue(d.Block, expr) }
	p := &result.Provider{
		Address: d.Address(), Source: d.Scope.Module.Source(d.Type), Range: sources.Locate(&d.Range),
		Settings: shownSettings(d, common), Repeated: d.Arg("for_each") != nil,
	}
	for key, instance := range keyedInstances(d) {
		own := func(expr hclsyntax.Expression) cty.Value { return d.Scope.ValueIn(instance, expr) }
		p.Instances = append(p.Instances, result.ProviderInstance{Key: key, Settings: shownSettings(d, own)})
	}
	slices.SortFunc(p.Instances, func(a, b result.ProviderInstance) int { return cmp.Compare(a.Key, b.Key) })
	return p
}

func routeOf(binding config.Binding, sources *result.Sources) []result.Hop {
	route := make([]result.Hop, 0, len(binding.Route))
	for _, hop := range slices.Backward(binding.Route) {
		if hop.Pass == nil {
			route = append(route, result.Hop{Module: hop.Scope.Path, How: result.Inherited, Range: sources.Locate(&hop.Scope.Call.Range)})
		} else {
			route = append(route, result.Hop{Module: hop.Scope.Path, How: result.Passed, Range: sources.Locate(&hop.Pass.Range), As: hop.Pass.Inner.String()})
		}
	}
	return route
}
