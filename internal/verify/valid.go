package verify

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// A rule of validity returns what an engine would refuse a block for. Each flaw is a sentence without its subject,
// so that one which has only moved to another block is known again.
type rule func(*trace.Tracer, config.Decl) []result.Prose

// textRules look at how a block is written, and valueRules also at what it is given.
var (
	textRules  = []rule{reservedName, missingArguments, invalidTargets, shadowedNames, recentAttributes}
	valueRules = []rule{missingKeys, missingTemplateVariables, unmarkedHolder, storedMarks}
)

// checkValid refuses an edit that gives a block a flaw. One that was there before is no fault of the edit.
func (j *judge) checkValid() {
	earlier := j.earlier()
	for _, rule := range slices.Concat(textRules, valueRules) {
		j.apply(rule, j.edited, earlier)
	}
	var readers []config.Decl
	for _, d := range j.reached {
		if now := counterpart(j.Tree, d); now.Block != nil && !slices.Contains(j.edited, now) {
			readers = append(readers, now)
		}
	}
	for _, rule := range valueRules {
		for _, d := range readers {
			j.apply(rule, []config.Decl{d}, []config.Decl{counterpart(j.root.Tree, d)})
		}
	}
	j.checkInputsGiven()
	j.checkImportTargets()
}

// apply refuses the flaws of some blocks that none of some earlier ones had.
func (j *judge) apply(flawsOf rule, blocks, earlier []config.Decl) {
	for _, d := range blocks {
		for _, flaw := range flawsOf(j.after, d) {
			had := func(was config.Decl) bool { return slices.Contains(flawsOf(j.before, was), flaw) }
			if !slices.ContainsFunc(earlier, had) {
				j.add(Harm, say("`%s` %s.", cmp.Or(d.Address(), string(d.Kind)), flaw))
			}
		}
	}
}

// checkInputsGiven proves that each call sets the variables that have no default.
func (j *judge) checkInputsGiven() {
	isUnset := func(d config.Decl) bool {
		return d.Block != nil && d.Arg("default") == nil && d.Scope.Call.Input(d.Label) == nil
	}
	for _, d := range j.edited {
		var variables []*config.Block
		scope := d.Scope
		switch {
		case d.Kind == graph.Variable && scope.Parent != nil:
			variables = append(variables, d.Block)
		case d.Kind == config.Call:
			if scope = d.Scope.Child(d.Label); scope != nil && scope.Module != nil {
				variables = scope.Module.OfKind(graph.Variable)
			}
		}
		for _, b := range variables {
			variable := config.Decl{Scope: scope, Block: b}
			if isUnset(variable) && !isUnset(counterpart(j.root.Tree, variable)) {
				j.add(Harm, say("`%s` does not set `%s`, which has no default.", scope.Path, b.Label))
			}
		}
	}
}

// checkImportTargets proves that no import block is left without its resource.
func (j *judge) checkImportTargets() {
	for _, b := range j.Tree.Root.Module.Imports {
		to := b.Arg("to")
		if to == nil {
			continue
		}
		address := config.Address(to.Expr)
		isTarget := func(d config.Decl) bool { return d.Kind == graph.Resource && d.Address() == address }
		if slices.ContainsFunc(j.gone, isTarget) {
			j.add(Harm, say("An `import` block names `%s`, which would be gone.", address))
		}
	}
}
