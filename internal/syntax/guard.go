package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// IsTried reports whether a reference stands in a call of try or can.
func IsTried(within hclsyntax.Node, reference hcl.Range) bool {
	return slices.ContainsFunc(Nodes[*hclsyntax.FunctionCallExpr](within), func(call *hclsyntax.FunctionCallExpr) bool {
		return (call.Name == "try" || call.Name == "can") && call.Range().ContainsOffset(reference.Start.Byte)
	})
}

// IsGuarded reports whether a reference stands where an error may go unnoticed: in try or can, or in a branch.
func IsGuarded(within hclsyntax.Node, reference hcl.Range) bool {
	return IsTried(within, reference) || slices.ContainsFunc(Nodes[*hclsyntax.ConditionalExpr](within), func(choice *hclsyntax.ConditionalExpr) bool {
		return choice.TrueResult.Range().ContainsOffset(reference.Start.Byte) || choice.FalseResult.Range().ContainsOffset(reference.Start.Byte)
	})
}
