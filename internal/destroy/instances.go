package destroy

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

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
