package pattern

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
)

// siblingInstances: a block with count or for_each reads its own address, to get at another instance.
var siblingInstances = pattern{
	id: "sibling-instances", rank: needsRedesign, match: view.siblingInstances,
	moves: []proposal.Move{proposal.Relocate, proposal.Recheck},
}

func (l view) siblingInstances() *match {
	d := l.repeatedReader()
	if d.Block == nil || l.staysInInstance(d) {
		return nil
	}
	repeat := d.Repeat().Name
	return &match{
		later: -1,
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
					"If all you need from a sibling is a name that you choose, build it from the key instead, which creates no dependency."),
				Fallback: true,
				Sketch: hcltext.Format(
					hcltext.Block(head(d.Label+"_first"), []string{firstRepeat}),
					hcltext.Block(head(d.Label), []string{hcltext.Assign(repeat, "THE_REST # these now read "+first)}),
					hcltext.Moved(d.Name+key, moved),
				),
				Effects: say("Each instance that changes address needs a `moved` block, or it is replaced."),
			}}
		},
	}
}

// repeatedReader returns the block with count or for_each that reads its own address on this loop. Its Block is nil if there is none.
func (l view) repeatedReader() config.Decl {
	k := l.At(0)
	if call := l.ownCall(); call.Block != nil || !l.readsItself() || l.RestsOn(graph.Import) || k.To.Repeat() == nil {
		return call
	}
	// An instance reads a sibling only within its own module, and not by way of what says which instances there are.
	inRepeat := func(ref *config.Ref) bool { return ref.Arg == k.To.Repeat() }
	for _, other := range l.Links {
		decidesInstances := other.Dependent == k.Dependency && slices.ContainsFunc(other.Refs, inRepeat)
		if other.Dependent.Kind == graph.Variable || (decidesInstances && len(l.Links) > 1) {
			return config.Decl{}
		}
	}
	return k.To
}

// ownCall returns the repeated call whose output step 0 reads, if the loop leads from there back into the inputs of
// that call through values alone.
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
