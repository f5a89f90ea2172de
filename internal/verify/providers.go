package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
)

// checkProviders proves that each object is served by a configuration with the same settings as before.
func (j *judge) checkProviders() {
	for _, d := range j.rebound() {
		now := counterpart(j.Tree, d)
		was, had := d.Scope.Provider(d.Provider)
		is, found := now.Scope.Provider(now.Provider)
		switch {
		case !found && !had: // no fault of the edit
		case !found:
			j.add(Harm, say("`%s` would be left without a provider configuration.", d.Address()))
		case was.Source != is.Source:
			j.add(Harm, say("`%s` would get another provider.", d.Address()))
		case was.Address() != is.Address():
			j.compareProviders(d, was, is)
		case was.Block != nil && is.Block == nil && !was.Block.Placeholder():
			j.losesBlock(was)
		}
	}
}

// losesBlock adds the concern for a provider block that leaves the root. That is of no account in a module which is
// only looked at as a root because it had the block, and which lies where modules do.
func (j *judge) losesBlock(was config.Binding) {
	above := filepath.Dir(j.Tree.Dir)
	switch {
	case j.Tree.Unit != nil || isDeployed(j.Tree.Root):
		j.add(Harm, say("The root would be left without `%s`.", was.Address()))
	case !isAmongModules(above) && !holdsConfiguration(j.Tree.Files(), above):
		j.add(Unproved, say("If this folder is also run by itself, it is left without `%s`.", was.Address()))
	}
}

func isAmongModules(dir string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), "modules")
}

// rebound returns the objects of the root's tree whose provider configuration the edit can have changed.
func (j *judge) rebound() []config.Decl {
	var decls []config.Decl
	var below []string
	for _, d := range slices.Concat(j.edited, j.gone) {
		switch was := counterpart(j.root.Tree, d); {
		case d.Kind == config.Call && was.Block != nil && written(d, "providers") != written(was, "providers"):
			below = append(below, d.Address())
		case d.Kind == graph.Provider && (was.Block == nil) != (counterpart(j.Tree, d).Block == nil):
			below = append(below, d.Scope.Path)
		case d.UsesProvider() && was.Block != nil:
			decls = append(decls, was)
		}
	}
	for _, s := range j.root.Tree.Scopes {
		if !slices.ContainsFunc(below, func(path string) bool { return j.root.Tree.Scope(path) != nil && s.Within(j.root.Tree.Scope(path)) }) {
			continue
		}
		if s.Module == nil {
			if slices.ContainsFunc(below, func(path string) bool { return path != "" }) {
				j.add(Unproved, say("`%s` is not installed, so tfknot cannot tell what in it gets another provider configuration.", s.Path))
			}
			continue
		}
		for _, b := range s.Module.Blocks {
			decls = append(decls, config.Decl{Scope: s, Block: b})
		}
	}
	return slices.DeleteFunc(decls, func(d config.Decl) bool { return !d.UsesProvider() || counterpart(j.Tree, d).Block == nil })
}

func (j *judge) compareProviders(user config.Decl, was, is config.Binding) {
	before, after := settingsOf(j.before, was), settingsOf(j.after, is)
	if before == nil || after == nil {
		j.add(Unproved, say("`%s` gets `%s`, which must reach the same account and region as `%s`.", user.Address(), is.Address(), was.Address()))
		return
	}
	found := trace.Compare(before, after, nil, true)
	for _, difference := range found.Differences {
		setting := strings.Join(difference.Path, ".")
		switch {
		case len(difference.Path) > 0 && catalog.IsLabel(difference.Path[0]) && user.Kind != graph.Resource:
		case difference.After == nil && catalog.IsEndpoint(difference.Path):
			j.add(Harm, say("`%s` would get `%s`, which cannot connect without `%s`.",
				user.Address(), is.Address(), setting))
		case difference.Before != nil && difference.After == nil && !j.isCaught(difference.Before):
			j.add(Harm, say("`%s` would lose the `%s` of its provider.", user.Address(), setting))
		case len(difference.Path) > 0 && catalog.IsLabel(difference.Path[0]):
			j.add(Step, say("`%s` gets a provider without `%s`, whose value is known only later.", user.Address(), setting))
		default:
			j.add(Unproved, say("`%s` gets `%s`, which lacks `%s`. That needs credentials of its own, and must reach the same account and region, or existing objects are made again.",
				user.Address(), is.Address(), setting))
		}
	}
}

// settingsOf returns the settings of a configuration that has one instance, or nil.
func settingsOf(tracer *trace.Tracer, binding config.Binding) *trace.Value {
	if binding.Block == nil {
		return trace.Nothing()
	}
	if cases := tracer.Cases(config.Decl{Scope: binding.Scope, Block: binding.Block}); len(cases) == 1 {
		return cases[0].Settings()
	}
	return nil
}
