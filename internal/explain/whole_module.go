package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/knot"
	"github.com/tfknot/tfknot/internal/result"
)

// wholeModuleReference: an expression seems to read one output, but waits for the whole module.
func wholeModuleReference(l loop) *match {
	k := l.link(0)
	form := k.form()
	if form == notWhole || form == undeclared || k.Kind == graph.DependsOn || k.Dependent.Kind == graph.ModuleStart || l.undeclaredName() != "" {
		return nil
	}
	call := k.toName()
	cause := say("%s uses `%s` as a whole, which waits for everything in it, not only for the outputs that are needed.", k.opening(), call)
	switch output := useOf(k.ref).first(); {
	case form == computedKey && output != "":
		cause = say("%s reads only `%s` from `%s`, but with a computed key a reference waits for the whole module.", k.opening(), output, call)
	case form == splat && output != "":
		cause = say("%s reads only `%s` from `%s`, but a splat (`[*]`) waits for the whole module.", k.opening(), output, call)
	}
	m := &match{
		pattern: "whole-module-reference", rank: narrowsWait,
		title:       say("%s waits for all of `%s`, and part of that needs it", k.subject(), call),
		explanation: result.Sentences(cause, l.insideStory()),
		propose:     l.readLess,
	}
	if l.needsItsOutputs() {
		m.rank = needsRedesign
	}
	return m
}

// needsItsOutputs reports whether the very outputs that step 0 reads lead back to it, so that narrowing cannot help.
func (l loop) needsItsOutputs() bool {
	k := l.link(0)
	return slices.ContainsFunc(k.outputsRead(), func(output *graph.Node) bool {
		return l.leads(output, k.Dependent, func(e *graph.Edge) bool {
			return e.Dependency.Kind != graph.ModuleEnd || e.Evidence[0].Kind == graph.DependsOn || e.Dependent.Kind == graph.ModuleEnd
		})
	})
}

// outputsRead returns the nodes of the outputs, or of the resources mistaken for outputs, that a link to a module's end spells out.
func (l link) outputsRead() []*graph.Node {
	var nodes []*graph.Node
	for _, edge := range l.Dependency.Out() {
		if slices.ContainsFunc(l.refs, func(ref *config.Ref) bool {
			inner, _ := innerBlock(l.called().Module, useOf(ref).path)
			output, isOutput := strings.CutPrefix(edge.Dependency.Address, l.toName()+".output.")
			return (isOutput && slices.Contains(reader{l.in, ref}.outputs(), output)) || (inner != nil && edge.Dependency.Address == l.called().Address(inner.Name))
		}) {
			nodes = append(nodes, edge.Dependency)
		}
	}
	return nodes
}

// insideStory says what in the module at the end of step 0 closes the loop. For a provider that is configured from
// the module that it is passed to, it says which resources feed the provider and which use it.
func (l loop) insideStory() result.Prose {
	provider, feeding, using := l.providerSides()
	if provider == nil {
		return say("And `%s` cannot finish, because %s.", l.link(0).toName(), l.heldUp())
	}
	return say("Inside it, %s %s `%s` its settings, while %s %s that provider and cannot start until it is configured.",
		result.Names(feeding, 3), verb(len(feeding), "gives", "give"), provider.Address, result.Names(using, 3), verb(len(using), "uses", "use"))
}

// providerSides returns the provider that step 0 configures, if the module at its end both feeds and uses that,
// with the module's objects that do each.
func (l loop) providerSides() (provider *graph.Node, feeding, using []string) {
	k := l.link(0)
	provider = l.link(l.backOver(func(n *graph.Node) bool { return n.Kind == graph.Local })).Dependent
	for _, edge := range provider.In() {
		if edge.Evidence[0].Kind == graph.UsesProvider && k.holds(edge.Dependent) {
			using = append(using, k.inner(edge.Dependent))
		}
	}
	starts := k.outputsRead()
	reached := knot.Reach(starts, func(e *graph.Edge) bool { return k.holds(e.Dependency) })
	for _, n := range starts {
		reached[n] = true
	}
	for n := range reached {
		if isObject(n) {
			feeding = append(feeding, k.inner(n))
		}
	}
	if len(feeding) == 0 || len(using) == 0 {
		return nil, nil, nil
	}
	slices.Sort(feeding)
	slices.Sort(using)
	return provider, feeding, using
}

func verb(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

// holds reports whether a node lies inside the call that the link points at, and inner returns its name there.
func (l link) holds(n *graph.Node) bool {
	return strings.HasPrefix(n.Module+".", l.toName()+".")
}

func (l link) inner(n *graph.Node) string { return name(n)[len(l.toName())+1:] }

// readLess proposes ways for step 0 to wait for only what it reads.
func (l loop) readLess() []Proposal {
	k := l.link(0)
	proposals := slices.Concat(l.narrowReference(), l.extractModule())
	if slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Changes != nil && !p.Risky }) {
		return proposals
	}
	advice := Proposal{
		Title: say("move the late part of `%s` out of it", k.toName()),
		Detail: say("The module holds both what %s reads and something that comes later: %s. Move that late part up to the caller. "+
			"Or wrap both sides in one module and put the `for_each` on that, so that inside it no key is needed.", k.subject(), l.heldUp()),
		Effects: say("Each resource that changes address needs a `moved` block for each instance, or it is replaced."),
		Rank:    5,
	}
	provider, feeding, using := l.providerSides()
	if both := slices.DeleteFunc(feeding, func(object string) bool { return !slices.Contains(using, object) }); len(both) > 0 {
		advice.Title = say("give %s a module of %s own, with another provider configuration", result.Names(both, 2), verb(len(both), "its", "their"))
		advice.Detail = say("What feeds `%s` cannot also use it. Call the new module with a configuration that has credentials of its own, "+
			"and configure `%s` from its outputs.", provider.Address, provider.Address)
		return append(proposals, advice)
	}
	if repeat := k.to.Repeat(); repeat != nil {
		key := map[string]string{"count": "0", "for_each": `"KEY"`}[repeat.Name]
		advice.Sketch = hcltext.Format(hcltext.Block("moved", []string{
			assign("from", fmt.Sprintf("%s[%s].TYPE.NAME", k.to.Name, key)), assign("to", fmt.Sprintf("TYPE.NAME[%s]", key)),
		}))
	}
	return append(proposals, advice)
}
