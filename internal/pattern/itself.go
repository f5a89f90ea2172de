package pattern

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// selfReference: a block with neither count nor for_each reads its own address, directly or through values.
var selfReference = pattern{
	id: "self-reference", rank: needsRedesign, match: view.selfReference,
	moves: []proposal.Move{proposal.Split, proposal.Correct},
}

func (l view) selfReference() *match {
	advice, isSlip := l.slipAdvice()
	if !isSlip {
		return l.ownAddress()
	}
	for step := range min(len(l.Links), maxSteps) {
		if m := l.from(step).ownAddress(); m != nil {
			m.later, m.advise = -1, func() []proposal.Fix { return []proposal.Fix{advice} }
			return m
		}
	}
	return nil
}

// slipAdvice returns what to do if step 0 is the likely mistake on a loop of one block: an object that is named
// after its own address, or a module that is given its own output.
func (l view) slipAdvice() (proposal.Fix, bool) {
	k := l.At(0)
	advice := proposal.Fix{Fallback: true}
	switch {
	case k.Kind != graph.Reference || k.Ref.Arg == nil || len(k.Ref.Within) > 0:
		return advice, false
	case k.Dependent.Kind == graph.Resource && catalog.IsOwnName(k.In.Type, k.Ref.Arg.Name):
		advice.Title = say("give `%s` a `%s` that you choose", k.FromName(), k.Ref.Arg.Name)
		advice.Detail = say("An object cannot be named after what it gets once it exists. Write the text there, or read it from a variable or a local of its own.")
	case k.In.Kind == config.Call && k.In.Repeat() == nil && k.Ref.Target == k.In.Name && k.Dependency.Kind == graph.Output:
		advice.Title = say("stop giving `%s` its own output `%s`", k.In.Address(), k.To.Label)
		advice.Detail = say("That output is made from the input `%s`. Give the input a value from outside the module, or let the module read the value itself.", k.Ref.Arg.Name)
	default:
		return advice, false
	}
	return advice, true
}

// ownAddress matches at the step that leads to the block.
func (l view) ownAddress() *match {
	k := l.At(0)
	if k.Ref == nil || !l.readsItself() || l.RestsOn(graph.Import) || l.repeatedReader().Block != nil {
		return nil
	}
	m := &match{
		title:       say("`%s` reads itself", k.ToName()),
		explanation: say("`%s` needs a value that it reads from itself%s. That value exists only once `%s` does, so it can never start.", k.ToName(), l.throughValues(), k.ToName()),
	}
	if k.Dependency.Kind == graph.Local {
		m.explanation = say("A local is evaluated as a whole, so no part of `%s` can read `%s`, not even another of its keys.", k.ToName(), k.ToName()) +
			" That value would have to exist before it is computed."
	}
	m.advise = func() []proposal.Fix { return ownValueAdvice(k.ToName()) }
	return m
}

func ownValueAdvice(block string) []proposal.Fix {
	return []proposal.Fix{{
		Title: say("take the value from where `%s` gets it", block),
		Detail: say("If you set that value yourself, put it in a local that both places read. If it is known only once `%s` exists, "+
			"use it in a second block that comes after.", block),
		Rank: 5, Fallback: true,
	}}
}

// readsItself reports whether the loop holds one block, at the end of step 0, and otherwise only values.
func (l view) readsItself() bool {
	block := l.At(0).Dependency
	return (block.Kind.IsObject() || len(l.Links) == 1) && l.All(func(k loop.Link) bool {
		return k.Ref != nil && (k.Dependent == block || k.Dependent.Kind.IsValue())
	})
}

func (l view) throughValues() result.Prose {
	if k := l.At(0); k.Dependent != k.Dependency && k.In != k.To {
		return say(", by way of `%s`", k.FromName())
	}
	return ""
}
