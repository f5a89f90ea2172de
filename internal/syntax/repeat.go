package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
)

// KnownKeys returns the instance keys of a block as literals, if they are known and the same wherever its module is called.
// fixed is true when no variable can change them.
func KnownKeys(d config.Decl) (keys []string, fixed bool) {
	for i, s := range Callers(d.Scope) {
		instances, known := s.Instances(d.Block)
		here := make([]string, len(instances))
		for j, instance := range instances {
			here[j] = hcltext.Literal(instance.Key)
		}
		if !known || (i > 0 && !slices.Equal(here, keys)) {
			return nil, false
		}
		keys = here
	}
	return keys, len(d.Scope.Module.ThroughLocals(d.Repeat().Expr, keyReferences)) == 0
}

// FirstKey returns the index of an instance that a call always has, in brackets, or nothing for a call that is not repeated.
// It serves to wait for an output, whose node stands for all instances.
func FirstKey(call config.Decl) (string, bool) {
	if call.Repeat() == nil {
		return "", true
	}
	keys, fixed := KnownKeys(call)
	if !fixed || len(keys) == 0 {
		return "", false
	}
	return "[" + keys[0] + "]", true
}

// keyReferences returns the references that the keys of a count or for_each depend on.
func keyReferences(expr hclsyntax.Expression) (references []hcl.Traversal) {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return expr.Variables()
	}
	for _, item := range object.Items {
		references = append(references, item.KeyExpr.Variables()...)
	}
	return references
}

// OnOff returns the condition of a count = CONDITION ? 1 : 0, or nil, and whether the instance is there when it holds.
func OnOff(d config.Decl) (condition hclsyntax.Expression, present bool) {
	if count := d.Arg("count"); count != nil {
		if choice, ok := count.Expr.(*hclsyntax.ConditionalExpr); ok {
			yes, no := eval.Constant(choice.TrueResult), eval.Constant(choice.FalseResult)
			one := cty.NumberIntVal(1)
			if present = yes.RawEquals(one) && no.RawEquals(cty.Zero); present || (yes.RawEquals(cty.Zero) && no.RawEquals(one)) {
				return choice.Condition, present
			}
		}
	}
	return nil, false
}
