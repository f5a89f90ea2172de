package pattern

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
)

// readsItself covers two patterns: a block that reads its own address, directly or through values,
// is sibling-instances if it has count or for_each, and self-reference if it has not.
func readsItself(l view) *match {
	k := l.At(0)
	if call := l.ownCall(); call.Block != nil {
		return l.siblings(call)
	}
	if !k.Dependency.Kind.IsObject() && len(l.Links) > 1 {
		return nil
	}
	if !l.All(func(other loop.Link) bool {
		return other.Ref != nil && (other.Dependent == k.Dependency || other.Dependent.Kind.IsValue())
	}) {
		return nil
	}
	// An instance reads a sibling only within its own module, and not by way of what says which instances there are.
	if k.To.Repeat() != nil && l.All(func(other loop.Link) bool {
		return other.Dependent.Kind != graph.Variable && (other.Dependent != k.Dependency || !slices.ContainsFunc(other.Refs, func(ref *config.Ref) bool { return ref.Arg == k.To.Repeat() }) || len(l.Links) == 1)
	}) {
		return l.siblings(k.To)
	}
	m := &match{
		pattern: "self-reference", rank: needsRedesign, moves: []proposal.Move{proposal.Split, proposal.Correct},
		title:       say("`%s` reads itself", k.ToName()),
		explanation: say("`%s` needs a value that it reads from itself%s. That value exists only once `%s` does, so it can never start.", k.ToName(), l.throughValues(), k.ToName()),
	}
	if k.Dependency.Kind == graph.Local {
		m.explanation = say("A local is worked out in one go, so no part of `%s` can read `%s`, not even another of its keys.", k.ToName(), k.ToName()) +
			" That value would have to exist before it is computed."
	}
	m.advise = func() []proposal.Fix {
		return []proposal.Fix{{
			Title: say("take the value from where `%s` gets it", k.ToName()),
			Detail: say("If you set that value yourself, put it in a local that both places read. If it is known only once `%s` exists, "+
				"use it in a second block that comes after.", k.ToName()),
			Rank: 5, Fallback: true,
		}}
	}
	return m
}

// ownCall returns the repeated call whose output step 0 reads, if the loop leads from there back into the inputs of that call through values alone.
func (l view) ownCall() config.Decl {
	k := l.At(0)
	if k.Dependency.Kind != graph.Output && k.Dependency.Kind != graph.ModuleEnd {
		return config.Decl{}
	}
	call := config.Decl{Scope: k.In.Scope, Block: k.In.Scope.Module.Block(k.Ref.Target)}
	for back := 0; call.Repeat() != nil && back > -len(l.Links) && l.At(back).Kind == graph.Reference; back-- {
		if l.At(back).In == call {
			return call
		}
		if l.At(back).Dependent.Kind != graph.Local {
			break
		}
	}
	return config.Decl{}
}

func (l view) throughValues() result.Prose {
	if k := l.At(0); k.Dependent != k.Dependency && k.In != k.To {
		return say(", by way of `%s`", k.FromName())
	}
	return ""
}

func (l view) siblings(d config.Decl) *match {
	repeat := d.Repeat().Name
	return &match{
		pattern: "sibling-instances", rank: needsRedesign, later: -1, moves: []proposal.Move{proposal.Relocate, proposal.Recheck},
		title: say("the instances of `%s` read each other", d.Address()),
		explanation: say("`%s` has `%s`, and reads its own address%s. Dependencies are between whole blocks, not instances: "+
			"an instance that reads a sibling waits for all of them, itself included. So none can go first.", d.Address(), repeat, l.throughValues()),
		advise: func() []proposal.Fix {
			head := func(label string) string { return hcltext.Head(d.Syntax.Type, d.Type, label) }
			first, key := d.Name+"_first", map[string]string{"count": "[0]", "for_each": `["KEY"]`}[repeat]
			firstRepeat, moved := "# only the instances that read no sibling", first
			if repeat == "for_each" {
				firstRepeat, moved = hcltext.Assign(repeat, "FIRST_LEVEL ")+firstRepeat, first+key
			}
			return []proposal.Fix{{
				Title: say("split `%s` into one block for each level", d.Name),
				Detail: say("Give the instances that others read a block of their own, and let the rest read that. " +
					"If all you need from a sibling is a name that you choose, build it from the key instead; that gives no ordering."),
				Fallback: true,
				Sketch: hcltext.Format(
					hcltext.Block(head(d.Label+"_first"), []string{firstRepeat}),
					hcltext.Block(head(d.Label), []string{hcltext.Assign(repeat, "THE_REST # these now read "+first)}),
					hcltext.Block("moved", []string{hcltext.Assign("from", d.Name+key), hcltext.Assign("to", moved)}),
				),
				Effects: say("Each instance that changes address needs a `moved` block, or it is replaced."),
			}}
		},
	}
}
