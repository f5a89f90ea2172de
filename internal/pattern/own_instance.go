package pattern

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// ownInstance: an instance of a block with count or for_each reads itself, and no sibling.
var ownInstance = pattern{
	id: "own-instance", rank: needsRedesign, match: view.ownInstance,
	moves: []proposal.Move{proposal.Split, proposal.Correct},
}

func (l view) ownInstance() *match {
	d := l.repeatedReader()
	if d.Block == nil || !l.staysInInstance(d) {
		return nil
	}
	return &match{
		later: -1,
		title: say("`%s` reads its own instance", d.Address()),
		explanation: say("An instance of `%s` needs a value that it reads from itself%s. That value exists only once the instance does, so it can never start.",
			d.Address(), l.throughValues()),
		advise: func() []proposal.Fix { return ownValueAdvice(d.Address()) },
	}
}

// staysInInstance reports whether step 0 can lead from an instance of d to no other instance.
func (l view) staysInInstance(d config.Decl) bool {
	k := l.At(0)
	// A block's own depends_on and provisioners may name the instance itself, so it takes a sibling to make them fail.
	if k.Ref.Arg == d.Repeat() || (k.Dependent == k.Dependency && k.Only(graph.DependsOn, graph.Provisioner)) {
		return false
	}
	return hasOneAtMost(d) || (k.In == d && !slices.ContainsFunc(k.Refs, func(ref *config.Ref) bool { return !hasOwnKey(ref, d) }))
}

// hasOneAtMost reports whether a block has no second instance, whatever the variables are.
func hasOneAtMost(d config.Decl) bool {
	if condition, _ := syntax.OnOff(d); condition != nil {
		return true
	}
	instances, known := d.Scope.Instances(d.Block)
	return known && len(instances) <= 1 && len(d.Repeat().Expr.Variables()) == 0
}

// hasOwnKey reports whether a reference in d picks an instance by the key of the one that reads it.
func hasOwnKey(ref *config.Ref, d config.Decl) bool {
	key, isName := syntax.UseOf(ref).Key.(*hclsyntax.ScopeTraversalExpr)
	if !isName || len(key.Traversal) != 2 {
		return false
	}
	call, isCall := d.Repeat().Expr.(*hclsyntax.FunctionCallExpr)
	name, _ := syntax.KeyOf(key.Traversal[1])
	switch key.Traversal.RootName() + "." + name {
	case "count.index", "each.key":
		return true
	case "each.value":
		return isCall && call.Name == "toset"
	}
	return false
}
