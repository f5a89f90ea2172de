package providers

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/syntax"
)

// These stand for the keys of a block whose instances the files do not tell.
const (
	someIndex engineio.Key = "[INDEX]"
	someKey   engineio.Key = `["KEY"]`
)

// maxInstances bounds the instances of one module that are listed, since nested calls multiply them.
const maxInstances = 1000

// vacancies lists the instances of some resource types that the files declare and the state has no object for.
// A plan would create them, so they are where an object that was moved with no moved block can have gone.
func (a aftermath) vacancies(types map[string]bool) []engineio.Address {
	taken, deployed := map[engineio.Address]bool{}, map[engineio.Block]bool{}
	for _, object := range a.State.Objects {
		if types[object.Address.Type] {
			now := a.Moves.Apply(object.Address)
			taken[now], taken[address.Counterpart(now)], deployed[now.Block()] = true, true, true
		}
	}
	var vacant []engineio.Address
	for d := range syntax.Decls(a.Tree, graph.Resource) {
		if !types[d.Type] {
			continue
		}
		for _, at := range a.instancesOf(d) {
			// With unknown keys, only a block that has no object at all is known to lack one.
			if !taken[at] && (!hasUnknownKey(at) || !deployed[at.Block()]) {
				vacant = append(vacant, at)
			}
		}
	}
	return vacant
}

func (a aftermath) instancesOf(resource config.Decl) []engineio.Address {
	var all []engineio.Address
	modules, _ := address.Modules(resource.Scope, maxInstances, a.keysOf) // a placeholder shows where keys are unknown
	keys, _ := a.keysOf(resource)
	for _, module := range modules {
		for _, key := range keys {
			all = append(all, engineio.Address{
				Module: module, Mode: engineio.Managed, Type: resource.Type, Name: resource.Label, Key: key,
			})
		}
	}
	return all
}

// keysOf returns the keys of a block's instances in order, or one that stands for them if they are unknown.
func (a aftermath) keysOf(d config.Decl) (keys []engineio.Key, known bool) {
	repeat := d.Repeat()
	switch {
	case repeat == nil && d.SwitchedOff():
		return nil, true
	case repeat == nil:
		return []engineio.Key{""}, true
	case a.knownKeys(d) != nil:
		return slices.Sorted(maps.Keys(a.knownKeys(d))), true
	case repeat.Name == "count":
		return []engineio.Key{someIndex}, false
	}
	return []engineio.Key{someKey}, false
}

func hasUnknownKey(at engineio.Address) bool {
	return strings.Contains(at.String(), string(someIndex)) || strings.Contains(at.String(), string(someKey))
}
