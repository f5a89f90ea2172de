package providers

import (
	"path"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

var unconfiguredRule = rule{
	id: "provider-unconfigured", severity: result.Warning, find: unconfigured,
	title: "Resource on a default provider that nothing configures",
}

// unconfigured finds the blocks that fall on an implied default provider by a likely slip. Many roots leave
// their provider to the environment on purpose, and a root without any provider block may be a module.
func unconfigured(w *survey) []finding {
	if len(w.Tree.Root.Module.Providers) == 0 || w.Tree.Root.Module.Broken() {
		return nil
	}
	var findings []finding
	for _, u := range w.uses {
		name := path.Base(u.binding.Source)
		if !u.found || u.binding.Block != nil || u.ref.Alias != "" || !catalog.HasSettings(name) {
			continue
		}
		if alias := w.usualAlias(u); alias != nil {
			findings = append(findings, w.besideAlias(u, alias)...)
		} else if slices.Contains(clusterClients, name) {
			findings = append(findings, w.besideCluster(u)...)
		}
	}
	return findings
}

// usualAlias returns the commonest alias in a use's module, if at least half of the blocks of its provider there name one.
func (w *survey) usualAlias(plain *use) (usual *use) {
	aliased := 0
	for _, u := range w.uses {
		if u.scope != plain.scope || !u.found || u.binding.Source != plain.binding.Source || u.ref.Alias == "" || u.binding.Block == nil {
			continue
		}
		if aliased += len(u.blocks); usual == nil || len(u.blocks) > len(usual.blocks) {
			usual = u
		}
	}
	if aliased < len(plain.blocks) {
		return nil
	}
	return usual
}

func (w *survey) besideAlias(plain, alias *use) (findings []finding) {
	var feeds map[*graph.Node]bool
	if provider := w.Graph.Lookup(alias.binding.Address()); provider != nil {
		feeds = knot.Upstream(nil).Reach(provider)
	}
	for _, b := range plain.blocks {
		d := config.Decl{Scope: plain.scope, Block: b}
		if feeds[w.Graph.Lookup(d.Address())] || !d.MayExist() {
			continue // what the alias is configured from cannot use the alias
		}
		findings = append(findings, finding{
			on: d, chain: w.toImplied(d, plain),
			title: say("`%s` names no provider, and nothing configures the default `%s`", d.Address(), plain.ref.Name),
			message: say("Other blocks there use `%s`. This one gets the account and region from the environment of whoever runs the apply.",
				alias.ref),
			advice: say("Add `provider = %s`. If the environment is what you meant, add an empty `provider \"%s\" {}` block to the root. "+
				"An object that already exists stays where it was made, so read the next plan with care.", alias.ref, plain.binding.Name),
		})
	}
	return findings
}

// besideCluster tells of the first block only, since one provider block mends them all.
func (w *survey) besideCluster(plain *use) []finding {
	resources := managed(w.uses)
	at := slices.IndexFunc(resources, func(d config.Decl) bool { return catalog.IsCluster(d.Type) && d.MayExist() })
	d := config.Decl{Scope: plain.scope, Block: plain.blocks[0]}
	if at < 0 || !d.MayExist() {
		return nil
	}
	return []finding{{
		on: d, chain: w.toImplied(d, plain),
		title: say("`%s` uses the `%s` provider, which nothing points at `%s`", d.Address(), plain.ref.Name, resources[at].Address()),
		message: "This root makes that cluster, but the provider takes its server from the environment of whoever runs the apply. " +
			"That is another cluster, or none.",
		advice: say("Configure the provider for that cluster, best in a root that is applied after this one. "+
			"If the environment is what you meant, add an empty `provider \"%s\" {}` block to the root.", plain.binding.Name),
	}}
}

func (w *survey) toImplied(d config.Decl, u *use) []result.Step {
	return []result.Step{w.step(d.Address(), say("gets `%s`, which no block declares", u.binding.Address()), u.binding.Address(), askedAt(d.Block))}
}
