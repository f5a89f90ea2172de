package destroy

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

// declares reports whether the configuration still has an instance, and whether it can tell.
func (c *Config) declares(a engineio.Address) (declared, known bool) {
	if c.Unread(a.Module) != "" {
		return true, false
	}
	block, scope := c.Declaration(a.Block())
	if block == nil {
		return false, true
	}
	declared, known = repeats(scope, block, a.Key)
	calls := a.Module.Calls()
	for i := len(calls) - 1; i >= 0 && declared; i-- {
		has, sure := repeats(scope.Parent, scope.Call, calls[i].Key)
		declared, known, scope = has, sure && (known || !has), scope.Parent
	}
	return declared, known
}

// repeats reports whether a block has an instance with a key. Where it cannot tell, it says yes.
func repeats(scope *config.Scope, block *config.Block, key engineio.Key) (has, known bool) {
	repeat := block.Repeat()
	if repeat == nil {
		return key == "", key != "" || block.Lifecycle("enabled") == nil
	}
	if key == "" || (repeat.Name == "for_each") != strings.HasPrefix(string(key), `["`) {
		return false, true
	}
	// A variable may have had another value when the engine ran, so only constants count.
	if len(repeat.Expr.Variables()) > 0 {
		return true, false
	}
	instances, known := scope.Instances(block)
	return !known || slices.ContainsFunc(instances, func(in config.Instance) bool { return engineio.KeyFor(in.Key) == key }), known
}

func keyOf(step hcl.Traverser) engineio.Key {
	if index, ok := step.(hcl.TraverseIndex); ok {
		return engineio.KeyFor(index.Key)
	}
	return ""
}

// maxDerived is how many instances of one block are put into a derived state.
const maxDerived = 64

// instancesOf returns the instances of a resource, and whether those are known. Where keys are not, one stands for them.
func instancesOf(d config.Decl) (addresses []engineio.Address, known bool) {
	modules, known := address.Modules(d.Scope, maxDerived, keysOf)
	keys, sure := keysOf(d)
	for _, module := range modules {
		for _, key := range keys {
			if len(addresses) == maxDerived {
				return addresses, false
			}
			addresses = append(addresses, engineio.Address{Module: module, Mode: engineio.Managed, Type: d.Type, Name: d.Label, Key: key})
		}
	}
	return addresses, known && sure || len(addresses) == 0
}

func keysOf(d config.Decl) (keys []engineio.Key, known bool) {
	instances, known := d.Scope.Instances(d.Block)
	switch repeat := d.Repeat(); {
	case d.SwitchedOff():
		return nil, true
	case repeat == nil:
		return []engineio.Key{""}, true
	case !known && repeat.Name == "count":
		return []engineio.Key{engineio.IntKey(0)}, false
	case !known:
		return []engineio.Key{engineio.StringKey("*")}, false
	}
	for _, in := range instances[:min(len(instances), maxDerived)] {
		keys = append(keys, engineio.KeyFor(in.Key))
	}
	return keys, len(keys) == len(instances)
}

// SameInstances reports whether two versions of a block have the same keys, as far as the files tell.
func SameInstances(now, before config.Decl) bool {
	if now.Kind != graph.Resource && now.Kind != config.Call {
		return true
	}
	is, known := keysOf(now)
	was, knownBefore := keysOf(before)
	return !known || !knownBefore || slices.Equal(is, was)
}
