package providers

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
)

// valuer gives the static values of the expressions in one block.
type valuer func(hclsyntax.Expression) cty.Value

// eachInstance returns the value of an expression in every instance of a block, or a single one that stands for all.
func eachInstance(d config.Decl, expr hclsyntax.Expression) []cty.Value {
	values := []cty.Value{d.Scope.Value(expr)}
	if values[0].IsWhollyKnown() {
		return values
	}
	if instances, _ := d.Scope.Instances(d.Block); len(instances) > 0 {
		values = values[:0]
		for _, instance := range instances {
			values = append(values, d.Scope.ValueIn(instance, expr))
		}
	}
	return values
}

// keyedInstances returns the instances of a block with for_each, or nil if they are not known.
func keyedInstances(d config.Decl) map[string]config.Instance {
	instances, known := d.Scope.Instances(d.Block)
	if !known || d.Repeat().Name != "for_each" {
		return nil
	}
	keyed := make(map[string]config.Instance, len(instances))
	for _, instance := range instances {
		keyed[instance.Key.AsString()] = instance
	}
	return keyed
}

// isNull reports whether a value is known to be null, which leaves an argument unset.
func isNull(value cty.Value) bool { return value.IsKnown() && value.IsNull() }
