package pattern

import (
	"github.com/tfknot/tfknot/graph"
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
	k := l.At(0)
	if !l.readsItself() || l.passesImport() || l.repeatedReader().Block != nil {
		return nil
	}
	m := &match{
		title:       say("`%s` reads itself", k.ToName()),
		explanation: say("`%s` needs a value that it reads from itself%s. That value exists only once `%s` does, so it can never start.", k.ToName(), l.throughValues(), k.ToName()),
	}
	if k.Dependency.Kind == graph.Local {
		m.explanation = say("A local is worked out in one go, so no part of `%s` can read `%s`, not even another of its keys.", k.ToName(), k.ToName()) +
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
