package pattern

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Advice returns the ways out of one of the knots, best first. There is always one, and each names every reference to cut.
func (a Account) Advice(knot int) []proposal.Fix {
	l, lead := view{Loop: a.Loops[knot]}, a.matches[knot][0]
	own := l.ownStep(lead.at)
	var all []proposal.Fix
	for _, m := range l.untying(a.matches[knot], a.Cut) {
		if k := l.At(m.at); m.advise == nil || (k.In.Scope.Installed && own != lead.at) || (m.at != lead.at && (k.In.Scope.Installed || k.IsParentLink())) {
			continue
		}
		for _, advice := range m.advise() {
			advice.Step, advice.Rank, advice.Fallback = m.at, advice.Rank+int(m.rank)*10, advice.Fallback || m.pattern != lead.pattern
			if !slices.ContainsFunc(all, func(known proposal.Fix) bool { return known.Title == advice.Title }) {
				all = append(all, advice)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y proposal.Fix) int { return x.Rank - y.Rank })
	if len(all) == 0 {
		all = []proposal.Fix{l.from(own).cutAdvice()}
		all[0].Step, all[0].Fallback = own, true
	}
	for i := range all {
		all[i].Detail = result.Sentences(all[i].Detail, l.from(all[i].Step).references(), l.from(all[i].Step).owner())
	}
	return all
}

// ownStep returns a step, or if that is in installed code, the nearest one before it that the user wrote.
func (l view) ownStep(step int) int {
	for back := 0; back < len(l.Links) && l.At(step).In.Scope.Installed; back++ {
		at := (step - back + len(l.Links)) % len(l.Links)
		if k := l.At(at); k.Ref != nil && !k.In.Scope.Installed && !k.IsParentLink() {
			return at
		}
	}
	return step
}

// owner says so if step 0 is in code that must not be edited.
func (l view) owner() result.Prose {
	e := edit.New()
	if k := l.At(0); k.Ref == nil || !k.In.Scope.Installed || e.May(k.In) {
		return ""
	}
	_, refusal := e.Changes()
	return refusal
}

// references names all the references of step 0, where there are several or one seems not to count.
func (l view) references() result.Prose {
	k := l.At(0)
	var places []string
	for _, ref := range k.Refs {
		written := l.Sources.Expression(k.In.Scope.Module.Text(config.Span(ref.Range)))
		places = append(places, fmt.Sprintf("%s at %s", written, l.Sources.Locate(&ref.Range)))
	}
	var said result.Prose
	if len(places) > 1 {
		said = say("All of these references have to go: %s.", result.Names(places, maxSteps))
	}
	inBranch := func(k loop.Link) bool {
		return k.Ref != nil && slices.ContainsFunc(syntax.UseOf(k.Ref).Parents, func(n hclsyntax.Node) bool {
			conditional, is := n.(*hclsyntax.ConditionalExpr)
			return is && !syntax.Holds(conditional.Condition.Range(), k.Ref)
		})
	}
	if slices.ContainsFunc(l.Links, inBranch) {
		said = result.Sentences(said, say("Both branches of a conditional count as dependencies, even the one that is not taken."))
	}
	return said
}

// cutAdvice says how to do without the reference of step 0.
func (l view) cutAdvice() proposal.Fix {
	k := l.At(0)
	reader := l.At(l.BackOver(func(n *graph.Node) bool { return n.Kind.IsValue() })).FromName()
	p := proposal.Fix{
		Title: say("stop %s from reading `%s`, at `%s`", k.Subject(), k.Written(), l.Sources.Locate(k.Range)),
		Detail: say("If the value is one that you choose, such as a name, put it in a variable or local that both read. "+
			"If it exists only once `%s` does, move the part of `%s` that needs it into a block of its own, which can come after both.", l.Peer(), reader),
		Effects: say("`%s` then no longer waits for `%s`.", reader, l.Peer()),
	}
	if reader == l.Peer() && len(l.Links) > 1 {
		p.Detail = say("If the value is one that you choose, such as a name, put it in a variable or local that both read. "+
			"If it exists only once `%s` does, set what needs it in a block of its own, which can come afterwards.", reader)
		p.Effects = ""
	}
	switch k.Kind {
	case graph.DependsOn:
		p.Title = say("remove `%s` from the `depends_on` of `%s`, at `%s`", k.Written(), k.FromName(), l.Sources.Locate(k.Range))
		p.Detail = say("If a part of `%s` does need that wait, give that part a block of its own, which can come after both.", k.FromName())
	case graph.Import:
		p.Detail = say("An `import` block needs values that are known before anything is applied. Write the id out, or take it from a variable, and remove the block once the import is done.")
	case graph.Count, graph.ForEach, graph.Enabled, graph.ProviderKey:
		p.Detail = say("Decide its `%s` from the variables or locals that `%s` is itself made from. Keep the keys the same, and nothing is replaced.", k.Ref.Arg.Name, k.ToName())
	default:
		if l.All(func(k loop.Link) bool { return k.Dependent.Kind.IsValue() }) {
			p.Detail = say("These values are defined in terms of each other. Decide which comes first, and work that one out from variables or resources alone.")
		}
	}
	return p
}
