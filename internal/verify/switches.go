package verify

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
)

// A setting that a call or a local fixes is a constant in a term. Writing that constant out changes no value today,
// but the setting no longer has its effect. So switches are looked for in the text.

// checkSwitches proves that the edit leaves as many conditionals as it found, and no count that reads nothing.
func (j *judge) checkSwitches() {
	balance := 0
	for _, d := range j.edited {
		balance += len(switchesIn(d))
	}
	earlier := j.earlier()
	for _, d := range earlier {
		balance -= len(switchesIn(d))
	}
	for _, d := range earlier {
		now := counterpart(j.Tree, d)
		if now.Block == nil {
			continue
		}
		isFolded := balance < 0 && len(switchesIn(now)) < len(switchesIn(d)) && j.hasFixedSwitch(d)
		if isFolded || (readsName(d.Repeat()) && now.Repeat() != nil && !readsName(now.Repeat())) {
			j.add(Unproved, say("A switch in `%s` is replaced by the value that it has now, so changing it "+
				"later has no effect there.", d.Address()))
		}
	}
}

func readsName(arg *hclsyntax.Attribute) bool { return arg != nil && len(arg.Expr.Variables()) > 0 }

// switchesIn returns the conditions in a block that read a name.
func switchesIn(d config.Decl) (conditions []hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(d.Body, func(node hclsyntax.Node) hcl.Diagnostics { // the visitor has no diagnostics
		if x, ok := node.(*hclsyntax.ConditionalExpr); ok && len(x.Condition.Variables()) > 0 {
			conditions = append(conditions, x.Condition)
		}
		return nil
	})
	return conditions
}

// hasFixedSwitch reports whether a block has a condition whose outcome is known. Any other is a part of the terms.
func (j *judge) hasFixedSwitch(d config.Decl) bool {
	for _, c := range j.before.Cases(d) {
		for _, condition := range switchesIn(d) {
			if _, known := c.Value(condition).Term().Text(); known {
				return true
			}
		}
	}
	return false
}
